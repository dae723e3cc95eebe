/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One line of a hex dump. Only hex_dump.c uses this. */
#ifndef CTFTOOL_HEX_ROW_H
#define CTFTOOL_HEX_ROW_H

#include "ctftool.h"

/* A group of digits is bytes in the order of memory, or a word of this machine. */
enum order { BYTES, WORDS, NR_ORDERS };

enum row_style {
	ROW_PLAIN,	/* "01 02", with no offset */
	ROW_OFFSET,	/* "00000010: 0102", from xxd or the kernel; or "10: 01 02", from lspci */
	ROW_ADDRESS,	/* "ffff888003c1e000: 01020304", from the kernel or crash */
	ROW_0X,		/* "0x0010:  0102" from tcpdump, or "0x601040 <buf>: 0x0201" from gdb */
	ROW_OD,		/* "0000020 0201", from od or hexdump */
	ROW_COLUMNS,	/* "0010   01 02" from Wireshark, or "00000010  01 02" from hexdump -C */
};

struct row {
	enum row_style style;
	size_t prefix_len;	/* of what a log or a mail has put before it */
	const char *offset;	/* its digits, within the line */
	size_t offset_len;
	size_t start;		/* of its bytes in each reading */
	size_t size;
	size_t group_size;	/* of the first group */
	bool has_0x;		/* on each group */
	bool has_text;
	bool is_ruled_out[NR_ORDERS];	/* by the text */
};

bool read_row(const char *line, struct row *row, GByteArray *readings[NR_ORDERS]);
bool looks_like_row(const char *text, size_t len);

#endif /* CTFTOOL_HEX_ROW_H */
