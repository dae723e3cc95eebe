/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Warnings, on standard error, that an answer may be wrong because its producer was. */
#ifndef CTFTOOL_WARNINGS_H
#define CTFTOOL_WARNINGS_H

#include "input/input.h"

#define DOUBTFUL_ARRAYS \
	"GCC before 14 stores arrays of arrays backwards, and the file names either no GCC or both sorts"

bool has_doubtful_arrays(const struct kctf_dict *view);
bool shows_nested_arrays(const char *text, size_t len);
void warn_of_array_order(const struct kctf_dict *view);
void warn_of_omission(struct kctf_type type, const char *part);
void warn_of_enum_size(struct kctf_type type);
void warn_if_shared(const struct selection *selection, const struct kctf_match *match);
void warn_if_root_is_shared(const struct selection *selection, const char *query,
			    struct kctf_type root);

#endif /* CTFTOOL_WARNINGS_H */
