// SPDX-License-Identifier: GPL-2.0-or-later
/* Escapes names, and prints C text, in colour if it goes to a terminal. */

#include <unistd.h>

#include "output.h"

#define MAX_ESCAPE_SIZE 4

/*
 * Return: the name as valid UTF-8, with \xNN for bytes that could drive a terminal or be
 * read as C.
 */
char *escaped(const char *name)
{
	size_t size = MAX_ESCAPE_SIZE * strlen(name) + 1;
	struct kctf_text text = kctf_text_for(g_malloc(size), size);

	kctf_text_name(&text, name);
	kctf_text_finish(&text, 0);
	return text.buffer;
}

/* For the name of a file or a dict, which keeps its punctuation. */
char *escaped_path(const char *path)
{
	return g_strescape(path, NULL);
}

/* @name may be NULL. */
char *declaration_of(struct kctf_type type, const char *name)
{
	int len = kctf_type_declare(type, name, NULL, 0);
	char *text;

	if (len < 0)
		return g_strdup("(too complex to print)");
	text = g_malloc(len + 1);
	kctf_type_declare(type, name, text, len + 1);
	return text;
}

static bool wants_colour(void)
{
	static int is_wanted = -1;

	if (is_wanted < 0)
		is_wanted = isatty(STDOUT_FILENO) && !*(getenv("NO_COLOR") ?: "") &&
			    g_strcmp0(getenv("TERM"), "dumb");
	return is_wanted;
}

void put_coloured(const char *colour, const char *text, size_t len)
{
	if (colour && wants_colour())
		printf("\033[%sm%.*s\033[0m", colour, (int)len, text);
	else
		fwrite(text, 1, len, stdout);
}

/* Dims the comments, each of which runs to the end of its line. */
void put_c_text(const char *text, size_t len)
{
	const char *end = text + len, *comment;

	while ((comment = memmem(text, end - text, "/*", 2))) {
		const char *line_end = memchr(comment, '\n', end - comment) ?: end;

		fwrite(text, 1, comment - text, stdout);
		put_coloured(COLOUR_DIM, comment, line_end - comment);
		text = line_end;
	}
	fwrite(text, 1, end - text, stdout);
}
