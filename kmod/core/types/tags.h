/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The declaration tags of functions and variables, which come from a kernel's BTF. */
#ifndef KCTF_TAGS_H
#define KCTF_TAGS_H

#include "lookup.h"

/* @match is of a function or variable. Only ctftool asks, so there is no limit on work. */
static inline bool kctf_match_has_tag(const struct kctf_match *match, const char *tag)
{
	const struct kctf_ctf_dict *dict = match->view->dicts[match->role];
	const struct kctf_tag_details *tags = kctf_table_entries(dict, KCTF_TABLE_TAGS);
	const char *name = kctf_match_name(match);
	struct kctf_meter unlimited = { S64_MAX };
	u32 i = kctf_seek_name(dict, &unlimited, KCTF_TABLE_TAGS, sizeof(*tags), name, strlen(name));

	for (; i < kctf_table_length(dict, KCTF_TABLE_TAGS, sizeof(*tags)) &&
	     !strcmp(kctf_details_name(dict, tags[i].name), name); i++) {
		if (!strcmp(kctf_details_name(dict, tags[i].text), tag))
			return true;
	}
	return false;
}

#endif /* KCTF_TAGS_H */
