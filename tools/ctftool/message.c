// SPDX-License-Identifier: GPL-2.0-or-later
/* Messages and progress on standard error. */

#include <unistd.h>

#include "ctftool.h"

#define CLEAR_LINE "\r\033[K"

static bool progress_is_shown;

/* Only on a terminal, where the line can be written over. */
void show_progress(const char *what, unsigned int done, unsigned int total)
{
	if (!isatty(STDERR_FILENO))
		return;
	fprintf(stderr, "\rctftool: %u of %u %s", done, total, what);
	progress_is_shown = true;
}

void clear_progress(void)
{
	if (progress_is_shown)
		fputs(CLEAR_LINE, stderr);
	progress_is_shown = false;
}

static __printf(1, 0) void print_message(const char *fmt, va_list args)
{
	g_autofree char *raw = g_strdup_vprintf(fmt, args);
	g_autofree char *valid = g_utf8_make_valid(raw, -1);
	const char *c;

	clear_progress();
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

/* For a signal's handler, or where memory is short. Of several threads, only the first speaks. */
void die_at_once(const char *line)
{
	static int is_dying;

	while (!g_atomic_int_compare_and_exchange(&is_dying, false, true))
		pause();
	if (progress_is_shown)
		(void)!write(STDERR_FILENO, CLEAR_LINE, strlen(CLEAR_LINE));
	(void)!write(STDERR_FILENO, line, strlen(line));
	_exit(EXIT_TROUBLE);
}
