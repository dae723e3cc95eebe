// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Turns the rows of a hex dump into bytes. Two things can be unclear: the base of its offsets, and
 * whether a group of digits is bytes in order or a word. The dump itself or the command above it must
 * settle each, or else the user must. A prefix on its lines settles nothing.
 */

#include "hex_dump.h"
#include "hex_lines.h"
#include "read_file.h"

#define MAX_SIZE	(256U << 20)
#define COMMAND		"(?m)(?:^|[$#>|] *)(?:sudo +)?"
#define NO_SEQUENCE	"its offset does not follow from the line before"
/* Each byte of a row of KASAN's stands for eight of memory. */
#define SHADOW_ROW	16
#define SHADOW_SPAN	128

static const struct row *row_at(const struct hex_lines *lines, unsigned int index)
{
	return &hex_line_at(lines->rows, index)->row;
}

static bool heading_has(const struct hex_lines *lines, const char *pattern)
{
	return g_regex_match_simple(pattern, lines->heading->str, G_REGEX_RAW, 0);
}

static bool parse_offset(const char *digits, unsigned int base, u64 *offset)
{
	char *end;

	*offset = strtoull(digits, &end, base);
	return !g_ascii_isxdigit(*end);
}

/* Gives how many times row @index occurs, by the offset that follows it. @size grows by that much. */
static bool count_row(struct hex_lines *lines, unsigned int index, unsigned int base, u64 *count,
		      u64 *size)
{
	const struct hex_line *line = hex_line_at(lines->rows, index);
	bool is_last = index + 1 == lines->rows->len;
	const char *next = is_last ? lines->end : line[1].row.offset;
	unsigned int number = is_last ? lines->end_number : line[1].number;
	u64 from = 0, to = 0, distance = line->row.size;

	if (!is_last && line->row.size != row_at(lines, 0)->size)
		return hex_lines_fail(lines, number, "the line before it is shorter or longer than the first");
	if (line->is_repeated && !next)
		return hex_lines_fail(lines, line->number + 1, "the dump ends with *, so its length is not known");
	if (next && line->row.style != ROW_PLAIN) {
		if (!parse_offset(line->row.offset, base, &from) || !parse_offset(next, base, &to))
			return hex_lines_fail(lines, number, NO_SEQUENCE);
		/* %p hashes each address by itself, to 32 bits. */
		if (line->row.style != ROW_ADDRESS || from > U32_MAX)
			distance = to - from;
	}
	*count = line->is_repeated ? distance / line->row.size : 1;
	*size += distance;
	/* od and hexdump fill their last word with zeros. */
	if (is_last && *count && distance < line->row.size && line->row.size - distance < line->row.group_size)
		return true;
	if (!*count || (s64)distance < 0 || *count * line->row.size != distance)
		return hex_lines_fail(lines, number, NO_SEQUENCE);
	return true;
}

/* Return: how many times each row occurs if the offsets are in @base, for g_free(); or NULL. */
static u64 *count_rows(struct hex_lines *lines, unsigned int base, u64 *size)
{
	g_autofree u64 *counts = g_new(u64, lines->rows->len + 1);
	unsigned int i;

	*size = 0;
	for (i = 0; i < lines->rows->len; i++) {
		if (!count_row(lines, i, base, &counts[i], size))
			return NULL;
	}
	return g_steal_pointer(&counts);
}

/* With seven digits, od's offsets are octal or decimal, and hexdump's are hex. */
static u64 *lay_out(struct hex_lines *lines, u64 *size)
{
	static const struct {
		unsigned int base;
		const char *unless;
	} bases[] = {
		{ 8, COMMAND "(?:hexdump\\b|od .*-A ?d)" }, { 10, COMMAND "(?:hexdump\\b|od (?!.*-A ?d))" },
		{ 16, COMMAND "od\\b" },
	};
	u64 *counts = NULL, other_size;
	unsigned int i;

	if (!lines->rows->len || row_at(lines, 0)->style != ROW_OD || row_at(lines, 0)->offset_len != 7)
		return count_rows(lines, 16, size);
	for (i = 0; i < ARRAY_SIZE(bases); i++) {
		bool is_excluded = heading_has(lines, bases[i].unless) ||
				   (bases[i].base == 16 && row_at(lines, 0)->group_size != 2);
		g_autofree u64 *other = is_excluded ? NULL : count_rows(lines, bases[i].base, &other_size);

		if (other && counts && (other_size != *size ||
					memcmp(other, counts, lines->rows->len * sizeof(u64))))
			die("its offsets may be octal or decimal, as from od, or hex, as from hexdump; give the command above it too");
		if (other && !counts) {
			counts = g_steal_pointer(&other);
			*size = other_size;
		}
	}
	if (!counts && !lines->fault)
		hex_lines_fail(lines, hex_line_at(lines->rows, 0)->number, NO_SEQUENCE);
	return counts;
}

static bool is_shadow(const struct hex_lines *lines)
{
	const struct hex_line *line = hex_line_at(lines->rows, 0);
	const u8 *bytes = lines->readings[BYTES]->data + line->row.start;
	u64 address = line->row.style == ROW_ADDRESS ? strtoull(line->row.offset, NULL, 16) : 1;
	bool has_poison = line->row.prefix_len && line->text[line->row.prefix_len - 1] == '>';
	unsigned int i;

	if (address % SHADOW_SPAN || line->row.size != SHADOW_ROW || line->row.group_size != 1 ||
	    line->row.has_text)
		return false;
	if (lines->rows->len > 1)
		return strtoull(line[1].row.offset, NULL, 16) == address + SHADOW_SPAN;
	for (i = 0; i < SHADOW_ROW; i++) {
		if (bytes[i] > 7 && bytes[i] < 0xf1)
			return heading_has(lines, "Memory state");
		has_poison |= bytes[i] > 7 && bytes[i] < 0xff;
	}
	return has_poison || heading_has(lines, "Memory state");
}

/* Return: the order that only one program's rows have, or else NR_ORDERS. */
static enum order order_by_look(const struct hex_lines *lines)
{
	const struct hex_line *line = hex_line_at(lines->rows, 0);
	g_autofree char *prefix = g_strndup(line->text, line->row.prefix_len);
	size_t size = line->row.group_size;

	if (heading_has(lines, COMMAND "od .*--endian[= ]big"))
		return BYTES;
	if (line->row.has_0x || line->row.style == ROW_OD || line->row.style == ROW_ADDRESS)
		return WORDS;
	if (line->row.style == ROW_0X && line->row.offset_len == 4 && size == 2)
		return BYTES;
	if (heading_has(lines, COMMAND "(?:od |xxd(?: .*)? -\\w*e\\b)"))
		return WORDS;
	/* No word has another size, so it is from xxd -p. */
	if (heading_has(lines, COMMAND "xxd\\b") ||
	    (line->row.style == ROW_PLAIN && size != 2 && size != 4 && size != 8))
		return BYTES;
	/* These stand where the address would: the first is of dump_page(), the second of early boot. */
	if (line->row.style == ROW_PLAIN && line->row.size > size &&
	    g_regex_match_simple(size == 8 ? "(?:\\braw|ptrval_*\\)): $" : "ptrval_*\\): $", prefix, G_REGEX_RAW, 0))
		return WORDS;
	return NR_ORDERS;
}

static enum order choose_order(const struct hex_lines *lines, const char *form)
{
	bool is_ruled_out[NR_ORDERS] = {}, differs = false;
	enum order order;
	unsigned int i;

	if (form)
		return strcmp(form, "words") ? BYTES : WORDS;
	for (i = 0; i < lines->rows->len; i++) {
		const struct row *row = row_at(lines, i);

		is_ruled_out[BYTES] |= row->is_ruled_out[BYTES];
		is_ruled_out[WORDS] |= row->is_ruled_out[WORDS];
		differs |= !!memcmp(lines->readings[BYTES]->data + row->start,
				    lines->readings[WORDS]->data + row->start, row->size);
	}
	if (is_ruled_out[BYTES] && is_ruled_out[WORDS])
		die("its text does not agree with its digits in any one order");
	if (!differs || is_ruled_out[BYTES] || is_ruled_out[WORDS])
		return is_ruled_out[BYTES] ? WORDS : BYTES;
	order = order_by_look(lines);
	if (order == NR_ORDERS)
		die("groups of %zu digits may be bytes in order, as from xxd, or words, as from the kernel; say which with --dump bytes or --dump words",
		    2 * row_at(lines, 0)->group_size);
	return order;
}

/* Gives the first @size bytes. */
static GBytes *join_rows(const struct hex_lines *lines, const u64 *counts, enum order order, u64 size)
{
	GByteArray *bytes = g_byte_array_new();
	unsigned int i;
	u64 count;

	if (size > MAX_SIZE)
		die("the lines that * stands for make more than 256 MiB");
	for (i = 0; i < lines->rows->len; i++) {
		for (count = 0; count < counts[i] && bytes->len < size; count++)
			g_byte_array_append(bytes, lines->readings[order]->data + row_at(lines, i)->start,
					    min(row_at(lines, i)->size, size - bytes->len));
	}
	return g_byte_array_free_to_bytes(bytes);
}

/* Return: the text, in UTF-8; or NULL if the contents are not text. */
static char *as_text(GBytes *contents)
{
	struct kctf_bytes bytes = bytes_of(contents);
	bool is_utf16 = bytes.size >= 2 && (get_unaligned_le16(bytes.data) == 0xfeff ||
					    get_unaligned_be16(bytes.data) == 0xfeff);
	gsize len = bytes.size;
	const char *c = (const char *)bytes.data;
	g_autofree char *text = is_utf16 ? g_convert(c, len, "UTF-8", "UTF-16", NULL, &len, NULL) :
					   text_of(contents);

	if (!text || !g_utf8_validate_len(text, len, NULL))
		return NULL;
	for (c = text; *c; c++) {
		if (g_ascii_iscntrl(*c) && !g_ascii_isspace(*c))
			return NULL;
	}
	return g_steal_pointer(&text);
}

/*
 * @form is "raw", "bytes" or "words"; or NULL, to tell by the contents. Exits if they are a dump
 * that is damaged or ambiguous. @given receives their size, but the result may stop at
 * @expected_size.
 */
GBytes *bytes_of_dump(GBytes *contents, const char *form, size_t expected_size, u64 *given)
{
	bool could_be_raw = !form && g_bytes_get_size(contents) == expected_size;
	g_autofree char *text = as_text(contents);
	g_autofree u64 *counts = NULL;
	struct hex_lines lines;
	GBytes *bytes;

	if (form && strcmp(form, "raw") && strcmp(form, "bytes") && strcmp(form, "words"))
		die("--dump is raw, bytes or words, not %s", form);
	*given = g_bytes_get_size(contents);
	if (form ? !strcmp(form, "raw") : !text)
		return g_bytes_ref(contents);
	if (!text)
		die("that is not a hex dump, since it is not text");
	if (hex_lines_read(&lines, text, expected_size)) {
		if (!form && lines.rows->len && is_shadow(&lines))
			die("those are KASAN's shadow bytes, which tell of memory but are not its contents; if they are not, use --dump bytes");
		counts = lay_out(&lines, given);
	}
	if (could_be_raw && counts && *given)
		die("that may be raw bytes or a hex dump; say which with --dump raw, bytes or words");
	if (!could_be_raw && !counts && !lines.bad_number)
		die("%s", lines.fault);
	if (!could_be_raw && !counts)
		die("line %u: %s%s", lines.bad_number, lines.fault,
		    lines.rows->len ? "" : "; for raw bytes, use --dump raw");
	if (could_be_raw)
		*given = expected_size;
	bytes = could_be_raw ? g_bytes_ref(contents) :
			       join_rows(&lines, counts, choose_order(&lines, form), min(*given, expected_size));
	hex_lines_free(&lines);
	return bytes;
}
