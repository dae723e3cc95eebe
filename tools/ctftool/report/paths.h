/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The parts of a query that is a TYPE or a PATH, for the commands that say more about it. */
#ifndef CTFTOOL_PATHS_H
#define CTFTOOL_PATHS_H

#include "input/input.h"
#include "core/query/query.h"

int find_root(const struct kctf_dict *view, const char *query, struct kctf_type *root);
int find_path(const struct kctf_dict *view, const char *query, struct kctf_member *member);
void follow_root(struct selection *selection, const char *query);
void warn_if_root_is_shared(const struct selection *selection, const char *query,
			    struct kctf_type root);
GPtrArray *part_names(const struct kctf_dict *view, const char *query, size_t len);
GPtrArray *deeper_paths(struct kctf_type holder, const char *name);

#endif /* CTFTOOL_PATHS_H */
