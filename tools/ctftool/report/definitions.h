/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Named things, for the commands that list or describe them. */
#ifndef CTFTOOL_DEFINITIONS_H
#define CTFTOOL_DEFINITIONS_H

#include "input/input.h"
#include "json_output.h"
#include "output.h"

/* These give arrays of struct kctf_match, each at one definition. */
GArray *definitions_in(const struct kctf_dict *view, unsigned int classes);
GArray *definitions_named(const struct kctf_dict *view, const char *name, unsigned int classes);

#define for_each_definition(match, array) \
	for (match = (void *)(array)->data; match < (struct kctf_match *)(array)->data + (array)->len; \
	     match++)

char *definition_label(const struct kctf_match *match);
bool definition_is_cut(const struct kctf_match *match);
struct kctf_enumerator definition_enumerator(const struct kctf_match *match);
struct kctf_type definition_type(const struct kctf_match *match);
char *definition_summary(const struct kctf_match *match);
void member_to_json(json_object *object, const struct kctf_member *member);
void definition_to_json(json_object *object, const struct kctf_match *match, bool in_full);

#endif /* CTFTOOL_DEFINITIONS_H */
