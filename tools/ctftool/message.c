// SPDX-License-Identifier: GPL-2.0-or-later

#include "ctftool.h"

static __printf(1, 0) void print_message(const char *fmt, va_list args)
{
	g_autofree char *raw = g_strdup_vprintf(fmt, args);
	g_autofree char *valid = g_utf8_make_valid(raw, -1);
	const char *c;

	/* Messages quote names from files, which must not drive the terminal. */
	fputs("ctftool: ", stderr);
	for (c = valid; *c; c = g_utf8_next_char(c)) {
		if (g_unichar_isprint(g_utf8_get_char(c)))
			fwrite(c, 1, g_utf8_next_char(c) - c, stderr);
		else
			fputc('?', stderr);
	}
	fputc('\n', stderr);
}

void complain(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	print_message(fmt, args);
	va_end(args);
}

void die(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	print_message(fmt, args);
	va_end(args);
	exit(EXIT_TROUBLE);
}
