/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Warnings, on standard error, that an answer may be wrong because its producer was. */
#ifndef CTFTOOL_WARNINGS_H
#define CTFTOOL_WARNINGS_H

#include "input/input.h"

#define DOUBTFUL_ARRAYS \
	"GCC before 14 stores arrays of arrays backwards, and the file names either no GCC or both sorts"

bool has_doubtful_arrays(const struct kctf_dict *view);
void warn_of_array_order(const struct kctf_dict *view);
void warn_of_faults(struct kctf_type type);
void warn_of_enum_size(struct kctf_type type);
void warn_of_enum_values(struct kctf_type type);

#endif /* CTFTOOL_WARNINGS_H */
