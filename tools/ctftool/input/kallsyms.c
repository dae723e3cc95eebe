// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Reads the names of a kernel's symbols from its image. A bootable image has no ELF
 * symbol table, but it has the compressed one behind /proc/kallsyms:
 *
 *	count		a 32-bit number of symbols
 *	names		for each, a length and then that many token numbers
 *	markers		the 32-bit offset of every 256th name
 *	...		in some releases, another table
 *	tokens		256 strings, of which those numbered '0' to '9' are those digits
 *	token index	the 16-bit offset of each
 *
 * Each is aligned to at most 8 bytes. The tokens spell a type letter, and then the name.
 */

#include "symbol_table.h"

#define NR_TOKENS		256
#define NAMES_PER_MARKER	256
#define MAX_ALIGNMENT		8
#define MAX_NAMES_SIZE		((size_t)64 << 20)
#define MIN_NAME_SIZE		2
/* In all tries together, so that a strange image cannot make the search quadratic. */
#define MAX_NAMES_READ		(256U << 20)
/* Set in a length's first byte if it has a second. */
#define LONG_LENGTH		0x80

struct kallsyms {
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

/* Tries each word before the tokens as the count. Return: it, or 0. */
static u32 find_names(struct kallsyms *table, struct kctf_bytes *names)
{
	struct kctf_bytes before = table->before_tokens;
	size_t distance, gap;

	for (distance = sizeof(u32); distance <= min(before.size, MAX_NAMES_SIZE);
	     distance += sizeof(u32)) {
		size_t at = before.size - distance;
		u32 count = kctf_read_uint(before.data + at, 4, table->big_endian);

		for (gap = sizeof(u32); count > NAMES_PER_MARKER && gap <= MAX_ALIGNMENT; gap *= 2) {
			if (kctf_bytes_from(before, at + gap, names) && are_names(table, *names, count))
				return count;
		}
	}
	return 0;
}

struct symbol_table *symbol_table_of_image(struct kctf_bytes image, bool big_endian)
{
	struct kallsyms table = { .big_endian = big_endian };
	g_autoptr(GString) text = g_string_new(NULL);
	struct symbol_table *symbols;
	struct kctf_bytes names, name;
	u32 count = find_tokens(&table, image) ? find_names(&table, &names) : 0;
	size_t i;

	if (!count)
		return NULL;
	symbols = symbol_table_new();
	while (count-- && take_name(&table, &names, &name)) {
		g_string_truncate(text, 0);
		for (i = 0; i < name.size; i++)
			g_string_append(text, table.tokens[name.data[i]]);
		symbol_table_add(symbols, text->str + 1, strchr("tTW", *text->str),
				 g_ascii_isupper(*text->str));
	}
	return symbols;
}
