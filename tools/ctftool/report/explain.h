/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Messages for a question that has no answer. */
#ifndef CTFTOOL_EXPLAIN_H
#define CTFTOOL_EXPLAIN_H

#include "input/input.h"
#include "core/query/query.h"

enum exit_status explain_failure(const struct selection *selection, const char *query, int err,
				 const struct kctf_scan *scan);
void suggest_names(const struct selection *selection, const char *name, unsigned int classes);
void suggest_members(struct kctf_type holder, const char *name);
enum exit_status explain_loss(const char *name, struct kctf_type type);
enum exit_status explain_missing(const struct selection *selection, const char *name,
				 unsigned int classes);
enum exit_status find_whole_type(const struct selection *selection, const char *query,
				 unsigned int classes, struct kctf_type *type);

#endif /* CTFTOOL_EXPLAIN_H */
