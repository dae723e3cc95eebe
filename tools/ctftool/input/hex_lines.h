/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The rows of a hex dump, picked from among the lines around them. Only hex_dump.c uses this. */
#ifndef CTFTOOL_HEX_LINES_H
#define CTFTOOL_HEX_LINES_H

#include "hex_row.h"

struct hex_line {
	struct row row;
	const char *text;
	unsigned int number;
	bool is_row;
	bool is_repeated;	/* a "*" follows it */
};

struct hex_lines {
	char **all;
	GArray *rows;		/* each is a struct hex_line */
	GByteArray *readings[NR_ORDERS];
	GString *heading;
	const char *end;	/* the offset that od and hexdump end with, or NULL */
	unsigned int end_number;
	unsigned int bad_number;	/* of the line at fault, or 0 */
	const char *fault;
};

bool hex_lines_read(struct hex_lines *lines, const char *text, size_t wanted);
void hex_lines_free(struct hex_lines *lines);

static inline struct hex_line *hex_line_at(const GArray *lines, unsigned int index)
{
	return &g_array_index(lines, struct hex_line, index);
}

static inline bool hex_lines_fail(struct hex_lines *lines, unsigned int number, const char *fault)
{
	lines->bad_number = number;
	lines->fault = fault;
	return false;
}

#endif /* CTFTOOL_HEX_LINES_H */
