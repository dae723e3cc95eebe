/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Appending to a GString without a call or a format, of which a header would take a million. */
#ifndef CTFTOOL_HEADER_TEXT_H
#define CTFTOOL_HEADER_TEXT_H

#include "ctftool.h"

static inline void put_bytes(GString *out, const char *bytes, size_t len)
{
	if (unlikely(out->len + len >= out->allocated_len)) {
		g_string_append_len(out, bytes, len);
		return;
	}
	memcpy(out->str + out->len, bytes, len);
	out->len += len;
	out->str[out->len] = '\0';
}

static inline void put(GString *out, const char *string)
{
	put_bytes(out, string, strlen(string));
}

static inline void put_number(GString *out, u64 number)
{
	char digits[20], *first = digits + sizeof(digits);

	do
		*--first = '0' + number % 10;
	while (number /= 10);
	put_bytes(out, first, digits + sizeof(digits) - first);
}

static inline void put_new_line(GString *out, unsigned int indent)
{
	put(out, "\n");
	while (indent--)
		put(out, "\t");
}

#endif /* CTFTOOL_HEADER_TEXT_H */
