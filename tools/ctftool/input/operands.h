/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The names and paths that commands take as operands. */
#ifndef CTFTOOL_OPERANDS_H
#define CTFTOOL_OPERANDS_H

#include "selection.h"
#include "core/query/query.h"

#define ANY_CLASS (BIT(KCTF_NR_CLASSES) - 1)

extern const char *const class_names[KCTF_NR_CLASSES];

int find_root(const struct kctf_dict *view, const char *query, struct kctf_type *root);
int find_path(const struct kctf_dict *view, const char *query, struct kctf_member *member);
void selection_follow_root(struct selection *selection, const char *query);
char *first_word(const char *query);
char *take_tagged_name(char ***args, unsigned int untagged, unsigned int *classes);

#endif /* CTFTOOL_OPERANDS_H */
