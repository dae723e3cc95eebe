/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef CTFTOOL_EXPLAIN_H
#define CTFTOOL_EXPLAIN_H

#include "input/selection.h"
#include "core/query/scan.h"

enum exit_status explain_failure(const struct source *source, const char *query, int err,
				 const struct kctf_scan *scan);
enum exit_status explain_missing(const struct source *source, const char *name,
				 unsigned int classes);
enum exit_status find_whole_type(const struct source *source, const char *query,
				 unsigned int classes, struct kctf_type *type);

#endif /* CTFTOOL_EXPLAIN_H */
