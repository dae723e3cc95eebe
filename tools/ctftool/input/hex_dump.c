// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Reads hex dumps, as the kernel's print_hex_dump(), xxd and hexdump write them.
 *
 * A group of digits can be bytes in the order of memory, as from xxd, or a word of this machine,
 * as from the kernel. Both readings are made. The column of text tells which is right, or else
 * the look of the lines does; if nothing does, the user must.
 */

#include "hex_dump.h"
#include "paste.h"
#include "read_file.h"

#define MAX_SIZE	(256U << 20)
#define DIGITS		"[[:xdigit:]]"
#define GROUP		"(?:" DIGITS "{2})+"

/* Each of these takes a label, an offset, the groups and the text, any of which may be empty. */

/* "00000010  01 02  03 04  |....|" from hexdump -C, or "0000010 0201 0403" from hexdump. */
#define HEXDUMP_LINE \
	"^()(?|(" DIGITS "{8,})  (" DIGITS "{2}(?: {1,2}" DIGITS "{2})*) +\\|(.*)\\||" \
	"(" DIGITS "{7}) (" DIGITS "{4}(?: " DIGITS "{4})*)())$"
/*
 * "0x0010:  0102 0304" from tcpdump, "00000010: 0102 0304  ...." from xxd,
 * "[  1.5] Object ffff888003c1e000: 01 02  ..", or just "01 02".
 */
#define OTHER_LINE \
	"^(?|()0x(" DIGITS "{4}): +|(.*?)(" DIGITS "{8,16}): +|(|.*?[]:] +)())" \
	"(" GROUP "(?: " GROUP ")*)(?:  +(.*))?$"

enum order { BYTES, WORDS, NR_ORDERS };

struct dump {
	GByteArray *readings[NR_ORDERS];
	size_t wanted;			/* repeats past this size are counted, but not kept */
	u64 skipped;
	bool is_ruled_out[NR_ORDERS];	/* by the column of text */
	char *label;			/* of the first line, without what counts or ticks */
	bool has_offsets;
	u64 start;
	bool is_from_hexdump;
	size_t group_size;
	size_t line_size;		/* of the first line */
	size_t last_size;
	bool repeats;			/* a "*" line came last */
	struct kctf_error error;
};

static size_t kept_size(const struct dump *dump)
{
	return dump->readings[BYTES]->len;
}

static u64 size_of(const struct dump *dump)
{
	return kept_size(dump) + dump->skipped;
}

static bool fail(struct dump *dump, const char *reason)
{
	kctf_error_set(&dump->error, "%s", reason);
	return false;
}

/* Fills in the lines that "*" stands for, and checks that nothing else is missing. */
static bool reach_offset(struct dump *dump, u64 offset)
{
	u64 size = offset - dump->start;
	enum order order;

	if (dump->repeats && min(size, dump->wanted) > MAX_SIZE)
		return fail(dump, "the lines that * stands for make more than 256 MiB");
	while (dump->repeats && size_of(dump) < min(size, dump->wanted)) {
		for (order = 0; order < NR_ORDERS; order++) {
			GByteArray *bytes = dump->readings[order];
			size_t end = bytes->len;

			g_byte_array_set_size(bytes, end + dump->line_size);
			memcpy(bytes->data + end, bytes->data + end - dump->line_size,
			       dump->line_size);
		}
	}
	if (dump->repeats && offset >= dump->start && size > size_of(dump))
		dump->skipped += (size - size_of(dump)) / dump->line_size * dump->line_size;
	dump->repeats = false;
	return size == size_of(dump) ||
	       fail(dump, "its offset does not follow from the line before");
}

/* hexdump ends with the size. Without -C, it has padded an odd one. */
static bool take_size(struct dump *dump, u64 offset)
{
	enum order order;

	if (dump->group_size == 1 || offset - dump->start != size_of(dump) - 1)
		return reach_offset(dump, offset);
	for (order = 0; order < NR_ORDERS; order++)
		g_byte_array_set_size(dump->readings[order], dump->readings[order]->len - 1);
	return true;
}

static void add_groups(struct dump *dump, const char *groups)
{
	while (*groups) {
		size_t size = strcspn(groups, " ") / 2, i;

		for (i = 0; i < size; i++) {
			const size_t places[] = {
				[BYTES] = i, [WORDS] = KCTF_BIG_ENDIAN ? i : size - 1 - i
			};
			enum order order;

			for (order = 0; order < NR_ORDERS; order++) {
				const char *digits = groups + 2 * places[order];
				u8 byte = g_ascii_xdigit_value(digits[0]) << 4 |
					  g_ascii_xdigit_value(digits[1]);

				g_byte_array_append(dump->readings[order], &byte, 1);
			}
		}
		dump->group_size = dump->group_size ?: size;
		groups += 2 * size;
		groups += strspn(groups, " ");
	}
}

/* Spaces at the ends of the text are lost among those around it. */
static bool check_text(struct dump *dump, char *text)
{
	enum order order;
	size_t i;

	for (order = 0; order < NR_ORDERS && *g_strstrip(text); order++) {
		const u8 *line = dump->readings[order]->data + kept_size(dump) - dump->last_size;
		g_autofree char *expected = g_malloc0(dump->last_size + 1);

		for (i = 0; i < dump->last_size; i++)
			expected[i] = g_ascii_isprint(line[i]) ? line[i] : '.';
		dump->is_ruled_out[order] |= !!strcmp(g_strstrip(expected), text);
	}
	return !dump->is_ruled_out[BYTES] || !dump->is_ruled_out[WORDS] ||
	       fail(dump, "its text does not agree with its digits");
}

static char *without_numbers(const char *label)
{
	GString *rest = g_string_new(NULL);

	for (; *label; label++) {
		if (!strchr("0123456789 >", *label))
			g_string_append_c(rest, *label);
	}
	return g_string_free(rest, FALSE);
}

/* @parts are the groups of a pattern. */
static bool take_data(struct dump *dump, char **parts)
{
	g_autofree char *label = without_numbers(parts[1]);
	u64 offset = strtoull(parts[2], NULL, 16);
	/* %p hashes each address by itself, to 32 bits. */
	bool has_offset = *parts[2] && (strlen(parts[2]) < 16 || offset > U32_MAX);
	u64 before;

	if (!dump->label) {
		dump->label = g_strdup(label);
		dump->has_offsets = has_offset;
		dump->start = offset;
	} else if (strcmp(label, dump->label) || has_offset != dump->has_offsets) {
		return fail(dump, "it starts otherwise than the first line; give the lines of one object");
	} else if (dump->last_size != dump->line_size) {
		return fail(dump, "the line before it is shorter or longer than the first");
	}
	if (has_offset && !reach_offset(dump, offset))
		return false;
	before = size_of(dump);
	add_groups(dump, parts[3]);
	dump->last_size = size_of(dump) - before;
	dump->line_size = dump->line_size ?: dump->last_size;
	return !parts[4] || check_text(dump, parts[4]);
}

static bool take_line(struct dump *dump, const char *line)
{
	g_auto(GStrv) parts = NULL;

	if (!*line || g_str_has_prefix(line, "```"))
		return true;
	if (!strcmp(line, "*") && dump->has_offsets && dump->last_size == dump->line_size) {
		dump->repeats = true;
		return true;
	}
	if (dump->is_from_hexdump && !line[strspn(line, "0123456789abcdefABCDEF")])
		return take_size(dump, strtoull(line, NULL, 16));
	parts = match_groups(line, HEXDUMP_LINE);
	dump->is_from_hexdump |= !!parts;
	if (!parts)
		parts = match_groups(line, OTHER_LINE);
	return parts ? take_data(dump, parts) : fail(dump, "it is not a line of a hex dump");
}

/* Return: the number of the line at fault, or 0. */
static unsigned int take_lines(struct dump *dump, const char *text)
{
	g_autofree char *plain = paste_plain_spaces(text);
	g_auto(GStrv) lines = g_regex_split_simple("\r\n?|\n", plain, G_REGEX_RAW, 0);
	unsigned int number = 0;

	while (lines[number]) {
		if (!take_line(dump, g_strstrip(g_strdelimit(lines[number++], "\t", ' '))))
			return number;
	}
	if (!dump->repeats)
		return 0;
	fail(dump, "the dump ends with *, so its length is not known");
	return number;
}

static enum order choose_order(const struct dump *dump, const char *form)
{
	size_t size = dump->group_size;

	if (form)
		return strcmp(form, "words") ? BYTES : WORDS;
	if (dump->is_ruled_out[BYTES] || dump->is_ruled_out[WORDS])
		return dump->is_ruled_out[BYTES] ? WORDS : BYTES;
	/* No word has another size, so it is from xxd -p. */
	if ((size != 2 && size != 4 && size != 8) ||
	    !memcmp(dump->readings[BYTES]->data, dump->readings[WORDS]->data, kept_size(dump)))
		return BYTES;
	/* A lone group in the kernel's log may be from %*phN, which gives bytes. */
	if (dump->is_from_hexdump || dump->start > U32_MAX ||
	    (*dump->label && (dump->has_offsets || dump->line_size > size)))
		return WORDS;
	if (size == 2 && dump->has_offsets)
		return BYTES;
	die("groups of %zu digits may be bytes in order, as from xxd, or words, as from the kernel; say which with --dump bytes or --dump words",
	    2 * size);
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
	g_autoptr(GByteArray) as_bytes = g_byte_array_new();
	g_autoptr(GByteArray) as_words = g_byte_array_new();
	struct dump dump = { { [BYTES] = as_bytes, [WORDS] = as_words }, expected_size };
	bool could_be_raw = !form && g_bytes_get_size(contents) == expected_size;
	g_autofree char *text = as_text(contents), *label = NULL;
	unsigned int bad_line;

	if (form && strcmp(form, "raw") && strcmp(form, "bytes") && strcmp(form, "words"))
		die("--dump is raw, bytes or words, not %s", form);
	*given = g_bytes_get_size(contents);
	if (form ? !strcmp(form, "raw") : !text)
		return g_bytes_ref(contents);
	if (!text)
		die("that is not a hex dump, since it is not text");
	bad_line = take_lines(&dump, text);
	label = dump.label;
	if (could_be_raw && (bad_line || !size_of(&dump)))
		return g_bytes_ref(contents);
	if (could_be_raw)
		die("that may be raw bytes or a hex dump; say which with --dump raw, bytes or words");
	if (bad_line)
		die("line %u: %s%s", bad_line, dump.error.text,
		    label ? "" : "; for raw bytes, use --dump raw");
	*given = size_of(&dump);
	return g_bytes_new(dump.readings[choose_order(&dump, form)]->data,
			   dump.skipped ? expected_size : kept_size(&dump));
}
