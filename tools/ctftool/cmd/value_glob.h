/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The forms of ctftool value that take a glob, such as 'O_*'. */
#ifndef CTFTOOL_VALUE_GLOB_H
#define CTFTOOL_VALUE_GLOB_H

#include "report/report.h"

/* An enumerator, in the same form as a macro. */
struct constant {
	struct kctf_macro macro;
	struct kctf_type in_enum;	/* zeroed for a macro */
};

GArray *matching_constants(const struct selection *selection, const char *glob);
enum exit_status list_constants(const struct selection *selection, const struct options *options,
				const char *glob);
enum exit_status name_by_glob(const struct selection *selection, const char *glob,
			      const char *written, GPtrArray *names);

static inline bool is_glob(const char *text)
{
	return strpbrk(text, "*?[");
}

#endif /* CTFTOOL_VALUE_GLOB_H */
