/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef CTFTOOL_EXPLAIN_H
#define CTFTOOL_EXPLAIN_H

#include "source.h"
#include "core/scan.h"

enum exit_status explain_failure(const struct source *source, const char *query, int err,
				 const struct kctf_scan *scan);

#endif /* CTFTOOL_EXPLAIN_H */
