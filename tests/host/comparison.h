/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the compare-with-* programs share. Each is run as "PROGRAM ARCHIVE", and reads lines of
 * "MODULE<tab>FILE<tab>...". It checks what a peer reads from each file against that module's
 * view of the archive, prints each difference and then a summary, and exits with 1 if any.
 */
#ifndef TESTS_COMPARISON_H
#define TESTS_COMPARISON_H

#include "input/input.h"

/* Each program defines these. The summary is of what it compared, such as "3 types, 2 symbols". */
void compare_file(const struct kctf_context *ours, char **fields);
void print_summary(void);

__printf(1, 2) void report_difference(const char *fmt, ...);
bool match_numbered(const struct kctf_dict *view, const char *name, u32 number,
		    unsigned int classes, struct kctf_match *match);

#endif /* TESTS_COMPARISON_H */
