// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Reads a kernel's symbols from its image. A bootable image has no ELF
 * symbol table, but it has the compressed one behind /proc/kallsyms:
 *
 *	offsets, base	before Linux 6.4: a 32-bit offset for each symbol, and a word
 *	count		a 32-bit number of symbols
 *	names		for each, a length and then that many token numbers
 *	markers		the 32-bit offset of every 256th name
 *	...		in some releases, another table
 *	tokens		256 strings, of which those numbered '0' to '9' are those digits
 *	token index	the 16-bit offset of each
 *	offsets		since Linux 6.4
 *
 * Each is aligned to at most 8 bytes. The tokens spell a type letter, and then the name.
 */

#include "linked_symbols.h"

#define NR_TOKENS		256
#define NAMES_PER_MARKER	256
#define MAX_ALIGNMENT		8
#define MAX_NAMES_SIZE		((size_t)64 << 20)
#define MIN_NAME_SIZE		2
/* In all tries together, so that a strange image cannot make the search quadratic. */
#define MAX_NAMES_READ		(256U << 20)
/* Set in a length's first byte if it has a second. */
#define LONG_LENGTH		0x80

/* Stands for the address that offsets count from. Only their distances from it are kept. */
#define BASE			(1ULL << 40)

/* Nothing says how the offsets are stored, but only the right reading puts them in order. */
enum encoding {
	FROM_BASE,
	/* Until Linux 6.15, x86-64 has its per-CPU variables at small absolute addresses. */
	ABSOLUTE_OR_FROM_BASE,
	FROM_ITSELF,	/* since Linux 7.0 */
	NR_ENCODINGS
};

struct kallsyms {
	u32 count;
	size_t count_at;
	size_t index_end;
	struct kctf_bytes offsets;
	enum encoding encoding;
	struct kctf_bytes before_tokens;
	const char *tokens[NR_TOKENS];
	bool big_endian;
	u32 names_read;
};

/* Whether the index at @index_at describes tokens that end at @end and have "0" at @zero_at. */
static bool read_tokens(struct kallsyms *table, struct kctf_bytes image, size_t zero_at, size_t end,
			size_t index_at)
{
	struct kctf_bytes index;
	size_t start, at;
	unsigned int i;

	if (!kctf_bytes_slice(image, index_at, NR_TOKENS * sizeof(u16), &index))
		return false;
	start = zero_at - kctf_read_uint(index.data + '0' * sizeof(u16), 2, table->big_endian);
	for (i = 0, at = start; i < NR_TOKENS; at += strlen(table->tokens[i++]) + 1) {
		table->tokens[i] = kctf_bytes_name(image, at);
		if (!table->tokens[i] ||
		    kctf_read_uint(index.data + i * sizeof(u16), 2, table->big_endian) != at - start)
			return false;
	}
	table->before_tokens = (struct kctf_bytes) { image.data, start };
	table->index_end = index_at + index.size;
	return at == end;
}

static bool find_tokens(struct kallsyms *table, struct kctf_bytes image)
{
	static const char digits[] = {
		'0', 0, '1', 0, '2', 0, '3', 0, '4', 0, '5', 0, '6', 0, '7', 0, '8', 0, '9', 0
	};
	const u8 *found = image.data;

	for (; (found = memmem(found, image.data + image.size - found, digits, sizeof(digits)));
	     found++) {
		size_t zero_at = found - image.data, end = zero_at, padding;
		const char *token;
		unsigned int i;

		for (i = '0'; i < NR_TOKENS && (token = kctf_bytes_name(image, end)); i++)
			end += strlen(token) + 1;
		for (padding = 0; padding < MAX_ALIGNMENT; padding++) {
			if (read_tokens(table, image, zero_at, end, end + padding))
				return true;
		}
	}
	return false;
}

/* Takes the token numbers of one name from @rest. Return: false if no name is next. */
static bool take_name(const struct kallsyms *table, struct kctf_bytes *rest, struct kctf_bytes *name)
{
	size_t header = rest->size && rest->data[0] & LONG_LENGTH ? 2 : 1, len;

	if (rest->size < header)
		return false;
	len = (rest->data[0] & ~LONG_LENGTH) | (header == 2 ? rest->data[1] << 7 : 0);
	if (!len || !kctf_bytes_slice(*rest, header, len, name))
		return false;
	kctf_bytes_from(*rest, header + len, rest);
	return g_ascii_isalpha(*table->tokens[name->data[0]]) || *table->tokens[name->data[0]] == '?';
}

/* Whether @names starts with @count names, and their last marker is where it should be. */
static bool are_names(struct kallsyms *table, struct kctf_bytes names, u32 count)
{
	size_t last_marked = 0, last_marker = (count - 1) / NAMES_PER_MARKER * sizeof(u32), padding;
	struct kctf_bytes rest = names, name, marker;
	u32 i;

	if (count > names.size / MIN_NAME_SIZE || table->names_read > MAX_NAMES_READ)
		return false;
	for (i = 0; i < count; i++, table->names_read++) {
		if (!(i % NAMES_PER_MARKER))
			last_marked = rest.data - names.data;
		if (!take_name(table, &rest, &name))
			return false;
	}
	for (padding = 0; padding < MAX_ALIGNMENT; padding++) {
		if (kctf_bytes_slice(rest, padding + last_marker, sizeof(u32), &marker) &&
		    kctf_read_uint(marker.data, 4, table->big_endian) == last_marked)
			return true;
	}
	return false;
}

/* Tries each word before the tokens as the count. */
static bool find_names(struct kallsyms *table, struct kctf_bytes *names)
{
	struct kctf_bytes before = table->before_tokens;
	size_t distance, gap;

	for (distance = sizeof(u32); distance <= min(before.size, MAX_NAMES_SIZE);
	     distance += sizeof(u32)) {
		size_t at = before.size - distance;
		u32 count = kctf_read_uint(before.data + at, 4, table->big_endian);

		table->count = count;
		table->count_at = at;
		for (gap = sizeof(u32); count > NAMES_PER_MARKER && gap <= MAX_ALIGNMENT; gap *= 2) {
			if (kctf_bytes_from(before, at + gap, names) && are_names(table, *names, count))
				return true;
		}
	}
	return false;
}

static u64 address_of(const struct kallsyms *table, u32 index)
{
	s64 offset = (s32)kctf_read_uint(table->offsets.data + index * sizeof(u32), 4,
					 table->big_endian);

	if (table->encoding == FROM_BASE)
		return BASE + (u32)offset;
	if (table->encoding == ABSOLUTE_OR_FROM_BASE)
		return offset < 0 ? BASE - 1 - offset : offset;
	return BASE + (u64)index * sizeof(u32) + offset;
}

static bool are_in_order(const struct kallsyms *table)
{
	u32 i;

	for (i = 1; i < table->count; i++) {
		if (address_of(table, i) < address_of(table, i - 1))
			return false;
	}
	/* Any run of equal words is in order, as FROM_ITSELF reads it. */
	return memcmp(table->offsets.data, table->offsets.data + sizeof(u32),
		      table->offsets.size - sizeof(u32));
}

static bool find_offsets(struct kallsyms *table, struct kctf_bytes image, u8 word_size)
{
	u64 size = (u64)table->count * sizeof(u32);
	const u64 places[] = {
		table->index_end,
		table->count_at - word_size - DIV_ROUND_UP(size, word_size) * word_size,
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(places); i++) {
		for (table->encoding = 0; table->encoding < NR_ENCODINGS; table->encoding++) {
			if (kctf_bytes_slice(image, places[i], size, &table->offsets) &&
			    are_in_order(table))
				return true;
		}
	}
	return false;
}

/*
 * If the offsets cannot be found, the names are still counted. @text_address is where _stext was
 * linked, or 0 to ask the image.
 */
struct symbol_table *symbol_table_of_image(struct kctf_bytes image, bool big_endian, u8 word_size,
					   u64 text_address)
{
	struct kallsyms table = { .big_endian = big_endian };
	g_autoptr(GString) text = g_string_new(NULL);
	struct linked_symbols *symbols;
	struct kctf_bytes names, name;
	bool has_offsets;
	size_t total = 0;
	u32 i, j;

	if (!find_tokens(&table, image) || !find_names(&table, &names))
		return NULL;
	has_offsets = find_offsets(&table, image, word_size);
	symbols = linked_new();
	for (i = 0; i < table.count && take_name(&table, &names, &name); i++) {
		if (total > MAX_NAMES_SIZE) {
			linked_free(symbols);
			return NULL;
		}
		g_string_truncate(text, 0);
		for (j = 0; j < name.size && text->len <= LONGEST_SYMBOL; j++)
			g_string_append(text, table.tokens[name.data[j]]);
		total += text->len;
		if (is_proper_symbol(text->str + 1))
			linked_add(symbols, text->str + 1, *text->str,
				   has_offsets ? address_of(&table, i) : 0, 0);
	}
	return symbol_table_of_list(symbols, text_address ?: elf_text_address(image));
}
