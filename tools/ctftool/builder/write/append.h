/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Ways to add to a growing array of bytes. */
#ifndef CTFTOOL_APPEND_H
#define CTFTOOL_APPEND_H

#include "ctftool.h"

/* Of each entry of an archive. */
#define ARCHIVE_ALIGNMENT 8

static inline void append_byte(GByteArray *bytes, u8 value)
{
	g_byte_array_append(bytes, &value, 1);
}

static inline void append_padding(GByteArray *bytes)
{
	while (bytes->len % ARCHIVE_ALIGNMENT)
		append_byte(bytes, 0);
}

static inline void append_le32(GByteArray *bytes, u32 value)
{
	value = htole32(value);
	g_byte_array_append(bytes, (const u8 *)&value, sizeof(value));
}

static inline void append_le64(GByteArray *bytes, u64 value)
{
	value = htole64(value);
	g_byte_array_append(bytes, (const u8 *)&value, sizeof(value));
}

static inline void append_string(GByteArray *bytes, const char *string)
{
	g_byte_array_append(bytes, (const u8 *)string, strlen(string) + 1);
}

static inline void append_array(GByteArray *bytes, const GByteArray *more)
{
	g_byte_array_append(bytes, more->data, more->len);
}

/* As an entry of an archive. */
static inline void append_stored(GByteArray *bytes, GBytes *body)
{
	append_le64(bytes, sizeof(u64) + g_bytes_get_size(body));
	g_byte_array_append(bytes, g_bytes_get_data(body, NULL), g_bytes_get_size(body));
	append_padding(bytes);
}

static inline void append_deflated(GByteArray *bytes, const GByteArray *plain, int level)
{
	uLongf size = compressBound(plain->len);
	guint start = bytes->len;

	g_byte_array_set_size(bytes, start + size);
	if (compress2(bytes->data + start, &size, plain->data, plain->len, level) != Z_OK)
		die_of_no_memory();
	g_byte_array_set_size(bytes, start + size);
}

#endif /* CTFTOOL_APPEND_H */
