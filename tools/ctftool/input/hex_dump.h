/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Bytes that the user gives, raw or as a hex dump. */
#ifndef CTFTOOL_HEX_DUMP_H
#define CTFTOOL_HEX_DUMP_H

#include "ctftool.h"

GBytes *bytes_of_dump(GBytes *contents, const char *form, size_t expected_size, u64 *given);

#endif /* CTFTOOL_HEX_DUMP_H */
