/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reaches every definition of a name, even of those that count as one. */
#ifndef TESTS_NUMBERED_H
#define TESTS_NUMBERED_H

#include "core/limits.h"
#include "core/types/lookup.h"

/* Number 0 is the plain name. @match is valid until the next call. */
static inline bool match_numbered(const struct kctf_dict *dict, const char *name, u32 number,
				  unsigned int classes, struct kctf_match *match)
{
	static char text[KCTF_MAX_QUERY];
	struct kctf_key key;

	if (number)
		snprintf(text, sizeof(text), "%s" KCTF_NUMBER_MARK "%u", name, number);
	key = kctf_key_of_string(number ? text : name);
	return !kctf_names_match(dict, &key, classes, match);
}

#endif /* TESTS_NUMBERED_H */
