/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Numbers, as they stand in an oops, a disassembly, a trace or /proc. */
#ifndef CTFTOOL_NUMBER_H
#define CTFTOOL_NUMBER_H

#include "ctftool.h"

char *number_in(const char *text);
u64 number_of(const char *number);

static inline bool is_decimal(const char *number)
{
	return *number != '0' || !number[1];
}

#endif /* CTFTOOL_NUMBER_H */
