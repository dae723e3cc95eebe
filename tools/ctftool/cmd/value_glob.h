/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The forms of ctftool value that take a glob, such as 'O_*'. */
#ifndef CTFTOOL_VALUE_GLOB_H
#define CTFTOOL_VALUE_GLOB_H

#include "report/report.h"

enum exit_status list_constants(const struct selection *selection, const struct options *options,
				const char *glob);
enum exit_status name_by_glob(const struct selection *selection, const char *glob, u64 number,
			      GPtrArray *names);

static inline bool is_glob(const char *text)
{
	return strpbrk(text, "*?[");
}

#endif /* CTFTOOL_VALUE_GLOB_H */
