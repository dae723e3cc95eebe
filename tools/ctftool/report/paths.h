/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Lists of members, for suggestions and for completion. */
#ifndef CTFTOOL_PATHS_H
#define CTFTOOL_PATHS_H

#include "input/input.h"
#include "core/query/query.h"

GPtrArray *part_names(const struct kctf_dict *view, const char *query, size_t len);
GPtrArray *deeper_paths(struct kctf_type holder, const char *name);

#endif /* CTFTOOL_PATHS_H */
