// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Picks the rows of one hex dump from some pasted text. A heading or a command may come before
 * them, and a backtrace or a prompt after; but no line that looks like a row is passed over.
 */

#include "hex_lines.h"
#include "paste.h"

#define NOT_A_ROW "it is not a line of a hex dump, or its text does not agree with its digits"

/* Return: the prefix without what counts or ticks, which is the same for all the rows of a dump. */
static char *label_of(const char *text, size_t len)
{
	GString *label = g_string_new(NULL);

	for (; len; len--, text++) {
		if (!strchr("0123456789 \t\n>", *text))
			g_string_append_c(label, *text);
	}
	return g_string_free(label, FALSE);
}

static bool has_label(const char *text, size_t len, const char *label)
{
	g_autofree char *own = label_of(text, len);

	return !strcmp(own, label);
}

static void add_line(struct hex_lines *lines, GArray *all, const char *text, unsigned int number)
{
	struct hex_line line = { .text = text, .number = number };

	line.is_row = read_row(text, &line.row, lines->readings);
	g_array_append_val(all, line);
}

/* Return: where bpftool's "key:" or "value:" is in the line, or NULL. */
static char *find_part(char *text)
{
	g_auto(GStrv) found = strstr(text, "key:") || strstr(text, "value") ?
		match_groups(text, "^(.*?)(?<!\\w)(?:key|value(?: \\(CPU \\d+\\))?):(?= *$| [[:xdigit:]]{2}\\b)") : NULL;

	return found && !looks_like_row(text, strlen(found[1])) ? text + strlen(found[1]) : NULL;
}

/* bpftool gives a key and a value, on one line if they are short. Each becomes a part of its own. */
static GPtrArray *split_parts(struct hex_lines *lines)
{
	GPtrArray *parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	unsigned int i;

	g_ptr_array_add(parts, g_array_new(FALSE, FALSE, sizeof(struct hex_line)));
	for (i = 0; lines->all[i]; i++) {
		char *text = g_strchomp(lines->all[i]), *part = find_part(text);

		if (!part)
			add_line(lines, parts->pdata[parts->len - 1], text, i + 1);
		while (part) {
			char *next = strstr(part, "  value:");

			if (next)
				*next = '\0';
			/* What is left has the same prefix as the rows that follow. */
			memset(part, ' ', strchr(part, ':') + 1 - part);
			g_ptr_array_add(parts, g_array_new(FALSE, FALSE, sizeof(struct hex_line)));
			add_line(lines, parts->pdata[parts->len - 1], g_strchomp(text), i + 1);
			text = next ? next + 1 : NULL;
			part = next ? next + 2 : NULL;
		}
	}
	return parts;
}

static size_t size_of_part(const GArray *part)
{
	size_t size = 0;
	unsigned int i;

	for (i = 0; i < part->len; i++)
		size += hex_line_at(part, i)->is_row ? hex_line_at(part, i)->row.size : 0;
	return size;
}

/* Return: the one part that has bytes, or else the one that has @wanted of them; or NULL. */
static GArray *choose_part(const GPtrArray *parts, size_t wanted)
{
	GArray *filled = parts->pdata[0], *fitting = NULL;
	unsigned int i, nr_filled = 0, nr_fitting = 0;

	for (i = 0; i < parts->len; i++) {
		size_t size = size_of_part(parts->pdata[i]);

		nr_filled += !!size;
		nr_fitting += size == wanted;
		filled = size ? parts->pdata[i] : filled;
		fitting = size == wanted ? parts->pdata[i] : fitting;
	}
	return nr_filled < 2 ? filled : nr_fitting == 1 ? fitting : NULL;
}

/* Takes the "*" or the last offset that may follow a row. */
static bool take_mark(struct hex_lines *lines, const struct hex_line *line, const char *label)
{
	struct hex_line *last = hex_line_at(lines->rows, lines->rows->len - 1);
	size_t len = strlen(line->text), start = len;

	if (last->row.style == ROW_PLAIN || lines->end || !len ||
	    (line->is_row && line->row.style != ROW_PLAIN))
		return false;
	if (line->text[len - 1] == '*' && has_label(line->text, len - 1, label)) {
		last->is_repeated = true;
		return true;
	}
	while (start && g_ascii_isxdigit(line->text[start - 1]))
		start--;
	if ((last->row.style != ROW_OD && last->row.style != ROW_COLUMNS) ||
	    len - start < last->row.offset_len || !has_label(line->text, start, label))
		return false;
	lines->end = line->text + start;
	lines->end_number = line->number;
	return true;
}

static bool pick_rows(struct hex_lines *lines, const GArray *all)
{
	g_autofree char *label = NULL;
	unsigned int i, first_other = 0;
	bool has_offsets = false;

	for (i = 0; i < all->len; i++)
		has_offsets |= hex_line_at(all, i)->is_row && hex_line_at(all, i)->row.style != ROW_PLAIN;
	for (i = 0; i < all->len; i++) {
		const struct hex_line *line = hex_line_at(all, i);
		size_t len = strlen(line->text);

		if (label && take_mark(lines, line, label))
			continue;
		if (!line->is_row || (has_offsets && line->row.style == ROW_PLAIN)) {
			if (looks_like_row(line->text, len))
				return hex_lines_fail(lines, line->number, NOT_A_ROW);
			if (!label)
				g_string_append_printf(lines->heading, "%s\n", line->text);
			else if (!first_other && !has_label(line->text, len, label) && !has_label(line->text, len, ""))
				first_other = line->number;
			continue;
		}
		label = label ?: label_of(line->text, line->row.prefix_len);
		if (first_other || lines->end)
			return hex_lines_fail(lines, first_other ?: lines->end_number, NOT_A_ROW);
		if (!has_label(line->text, line->row.prefix_len, label) ||
		    (lines->rows->len && line->row.style != hex_line_at(lines->rows, 0)->row.style))
			return hex_lines_fail(lines, line->number,
					      "it starts otherwise than the first line; give the lines of one object");
		g_array_append_val(lines->rows, *line);
	}
	return lines->rows->len || has_label(lines->heading->str, lines->heading->len, "") ||
	       hex_lines_fail(lines, 1, NOT_A_ROW);
}

/* @wanted is the size of the type. Call hex_lines_free() even if it fails. */
bool hex_lines_read(struct hex_lines *lines, const char *text, size_t wanted)
{
	g_autofree char *plain = paste_plain_spaces(text);
	g_autoptr(GPtrArray) parts = NULL;
	const GArray *part;

	*lines = (struct hex_lines) {
		g_regex_split_simple("\r\n?|\n", g_strdelimit(plain, "\f\v", ' '), G_REGEX_RAW, 0),
		g_array_new(FALSE, FALSE, sizeof(struct hex_line)),
		{ g_byte_array_new(), g_byte_array_new() }, g_string_new(NULL),
	};
	parts = split_parts(lines);
	part = choose_part(parts, wanted);
	if (!part)
		return hex_lines_fail(lines, 0,
				      "that has several keys and values, and not just one has the size of the type; give one");
	return pick_rows(lines, part);
}

void hex_lines_free(struct hex_lines *lines)
{
	g_strfreev(lines->all);
	g_array_unref(lines->rows);
	g_byte_array_unref(lines->readings[BYTES]);
	g_byte_array_unref(lines->readings[WORDS]);
	g_string_free(lines->heading, TRUE);
}
