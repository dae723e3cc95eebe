// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Reads one line of a hex dump: any prefix, perhaps an offset, groups of digits, and perhaps a
 * column of text. The dump starts at the first place from which the rest of the line makes sense.
 */

#include "hex_row.h"
#include "paste.h"

#define MAX_PREFIX	512
/* No program puts more bytes in a row that has a column of text. */
#define MAX_TEXT	256
#define DIGITS		"0123456789abcdefABCDEF"
#define BLANKS		" \t"

/* Spaces are not compared: programs add them, pasting loses them, and some show one as a dot. */
static bool text_shows(const char *text, size_t len, const u8 *bytes, size_t size, bool dots_spaces)
{
	const char *end = text + len;
	size_t i;

	for (i = 0; i < size; i++) {
		if (bytes[i] == ' ' && !dots_spaces)
			continue;
		text += strspn(text, BLANKS);
		if (text >= end || *text++ != (g_ascii_isgraph(bytes[i]) ? bytes[i] : '.'))
			return false;
	}
	return text + strspn(text, BLANKS) >= end;
}

static bool column_shows(const char *text, const char *end, const u8 *bytes, size_t size)
{
	size_t len = end - text;
	bool is_framed = len > 1 && ((*text == '|' && end[-1] == '|') || (*text == '>' && end[-1] == '<'));

	return text_shows(text, len, bytes, size, false) || text_shows(text, len, bytes, size, true) ||
	       (is_framed && text_shows(text + 1, len - 2, bytes, size, false));
}

static bool take_text(const char *text, const char *end, struct row *row, GByteArray **readings)
{
	bool shows[NR_ORDERS];
	enum order order;
	size_t fill;

	for (order = 0; order < NR_ORDERS; order++)
		shows[order] = column_shows(text, end, readings[order]->data + row->start, row->size);
	/* od fills its last word with zeros, which its text lacks. */
	for (fill = 1; row->style == ROW_OD && fill < row->group_size && !shows[WORDS]; fill++)
		shows[WORDS] = column_shows(text, end, readings[WORDS]->data + row->start, row->size - fill);
	row->has_text = shows[BYTES] || shows[WORDS];
	for (order = 0; order < NR_ORDERS; order++)
		row->is_ruled_out[order] = row->has_text && !shows[order];
	return row->has_text;
}

static void add_group(const char *digits, size_t size, GByteArray **readings)
{
	enum order order;
	size_t i;

	for (order = 0; order < NR_ORDERS; order++) {
		for (i = 0; i < size; i++) {
			const char *pair = digits + 2 * (order == WORDS && !KCTF_BIG_ENDIAN ? size - 1 - i : i);
			u8 byte = g_ascii_xdigit_value(pair[0]) << 4 | g_ascii_xdigit_value(pair[1]);

			g_byte_array_append(readings[order], &byte, 1);
		}
	}
}

/* Return: the bytes in the group at @text, or 0 if none is there. */
static size_t group_at(const char *text, bool has_0x)
{
	size_t len;

	if (has_0x && strncmp(text, "0x", 2))
		return 0;
	text += 2 * has_0x;
	len = strspn(text, DIGITS);
	return len % 2 || !strchr(has_0x ? BLANKS "," : BLANKS, text[len]) ? 0 : len / 2;
}

static bool is_word_size(size_t size)
{
	return size <= 16 && !(size & (size - 1));
}

/* Whether a group of @size may come next, after @gap blanks. Only the last may be short. */
static bool may_follow(const struct row *row, size_t size, size_t gap)
{
	if (!size || size > row->group_size || row->size % row->group_size || !is_word_size(row->group_size))
		return false;
	if (row->has_0x)
		return size == row->group_size;
	/* Some programs leave a gap after eight bytes, and xxd -e puts one before a short word. */
	return gap == 1 || (row->group_size == 1 ? gap == 2 && !(row->size % 8) :
			    size < row->group_size && gap == 1 + 2 * (row->group_size - size));
}

static bool take_groups(const char *text, struct row *row, GByteArray **readings)
{
	const char *end = text + strlen(text);
	size_t size, gap;

	row->has_0x = !strncmp(text, "0x", 2);
	size = group_at(text, row->has_0x);
	row->group_size = size;
	while (size) {
		text += 2 * row->has_0x;
		add_group(text, size, readings);
		row->size += size;
		text += 2 * size;
		gap = strspn(text, row->has_0x ? BLANKS "," : BLANKS);
		text += gap;
		if (!*text)
			return true;
		size = group_at(text, row->has_0x);
		size = may_follow(row, size, gap) ? size : 0;
		if ((gap > 1 || !size) && row->size <= MAX_TEXT && take_text(text, end, row, readings))
			return true;
	}
	return false;
}

/* Return: what follows the offset at @text, or NULL if none is there. */
static const char *take_offset(const char *line, const char *text, struct row *row)
{
	bool starts_word = text == line || strchr(BLANKS ">]", text[-1]);
	bool has_0x = !strncmp(text, "0x", 2);
	const char *after;
	size_t len, gap;

	row->offset = text + 2 * has_0x;
	len = strspn(row->offset, DIGITS);
	row->offset_len = len;
	after = row->offset + len;
	/* The kernel's callers do not always end their prefix with a space. */
	if (len < 2 - has_0x || len > 16 || (!starts_word && (has_0x || *after != ':' || len % 8)))
		return NULL;
	if (has_0x && !strncmp(after, " <", 2) && strstr(after, ">:"))
		after = strstr(after, ">:") + 1;
	gap = strspn(after + (*after == ':'), BLANKS);
	if (*after == ':') {
		row->style = has_0x ? ROW_0X : len == 16 ? ROW_ADDRESS : ROW_OFFSET;
		after += 1 + gap;
		/* gdb's numbers are decimal unless they have 0x. */
		if (has_0x && strncmp(after, "0x", 2) && (after != row->offset + len + 1 + gap ||
							  gap > 2 || after[-1] == '\t'))
			return NULL;
		return gap ? after : NULL;
	}
	row->style = gap == 1 ? ROW_OD : ROW_COLUMNS;
	if (has_0x || !gap || (gap == 1 ? len != 6 && len != 7 : len != 4 && len != 8))
		return NULL;
	after += gap;
	return (gap == 1 ? is_word_size(group_at(after, false)) : group_at(after, false) == 1) ? after : NULL;
}

/* gdb's offset, or bytes that a marker such as "<0f>", "??" or a comma has cut off. */
#define ENDS_IN_DATA \
	"\\b0x[[:xdigit:]]+(?: <.*>)?:$|\\?\\?$|(?:^|[\\s{])(?:0x[[:xdigit:]]+,|" \
	"[[:xdigit:]]{2}(?:,| <[[:xdigit:]]{2}>))$|^<[[:xdigit:]]{2}>$"

/* With no offset to mark the start, a prefix must end in punctuation, as those of logs and mail do. */
static bool may_be_prefix(const char *line, size_t len)
{
	g_autofree char *prefix = g_strchomp(g_strndup(line, len));
	size_t kept = strlen(prefix);

	if (!kept)
		return true;
	if (!g_ascii_ispunct(prefix[kept - 1]) || (kept == len && !strchr(">]", prefix[kept - 1])))
		return false;
	return !looks_like_row(prefix, kept) &&
	       !matches(prefix, ENDS_IN_DATA);
}

/* Adds the row's bytes to each reading. @line has no blanks at its end. Return: whether it is a row. */
bool read_row(const char *line, struct row *row, GByteArray *readings[NR_ORDERS])
{
	size_t start = readings[BYTES]->len, at;
	unsigned int with_offset;
	const char *groups;

	for (at = 0; line[at] && at < MAX_PREFIX; at++) {
		for (with_offset = 2; g_ascii_isxdigit(line[at]) && with_offset--;) {
			*row = (struct row) { .prefix_len = at, .start = start };
			if (with_offset)
				groups = take_offset(line, line + at, row);
			else
				groups = may_be_prefix(line, at) ? line + at : NULL;
			if (groups && take_groups(groups, row, readings))
				return true;
			g_byte_array_set_size(readings[BYTES], start);
			g_byte_array_set_size(readings[WORDS], start);
		}
	}
	return false;
}

#define HAS_DATA \
	"(?<![\\w:.-])(?:(?:(?:0x)?(?:[[:xdigit:]]{2}){1,8},?[ \\t]+){3}(?:0x)?(?:[[:xdigit:]]{2})+(?![^\\s,])|" \
	"(?:[[:xdigit:]]{8,16}:|0\\d{6}) +(?:[[:xdigit:]]{2})+(?!\\S)|" \
	"0x[[:xdigit:]]+(?: <\\S*>)?:\\s+0x|[[:xdigit:]]{20,}$)"

/* Whether some text that is no row would have been one, were it not damaged or in another base. */
bool looks_like_row(const char *text, size_t len)
{
	g_autofree char *copy = g_strndup(text, len);

	return matches(copy, HAS_DATA);
}
