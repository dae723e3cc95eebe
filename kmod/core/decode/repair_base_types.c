// SPDX-License-Identifier: GPL-2.0-or-later
/* Repairs the sizes that producers without slices give to integers and floats. */

#include "translate.h"

/* Return: the record, which a translated layer owns, if it is an integer or float. */
static struct kctf_record *base_type(const struct kctf_layer *layer, u32 index)
{
	const struct kctf_record *record = kctf_layer_record(layer, index);
	enum kctf_record_kind kind = kctf_record_kind(record);

	kctf_pace(index);
	if ((kind != KCTF_K_INTEGER && kind != KCTF_K_FLOAT) || !record->size ||
	    record->size == KCTF_LONG_SIZE)
		return NULL;
	return (struct kctf_record *)record;
}

static u32 bits_of(const struct kctf_record *record)
{
	return KCTF_ENCODING_BITS(*(const u32 *)kctf_record_data(record));
}

static bool may_be_long(const char *name)
{
	return strnlen(name, KCTF_MAX_SPELLING) < KCTF_MAX_SPELLING && strstr(name, "long");
}

/*
 * OpenBSD's converter of 2019 gave every size in bits. One record cannot show it,
 * since the type of "long x:8" has 8 of each; a whole dict can.
 */
static bool has_sizes_in_bits(const struct kctf_layer *layer)
{
	bool is_proven = false;
	u32 index;

	for (index = 1; index <= layer->nr_types; index++) {
		const struct kctf_record *record = base_type(layer, index);

		if (!record)
			continue;
		if (record->size != bits_of(record) || record->size % 8)
			return false;
		is_proven |= record->size > 16 || !may_be_long(layer->strings + record->name);
	}
	return is_proven;
}

/* OpenBSD calls integers of every size just "signed" or "unsigned". */
static int spelling_of_integer(const struct kctf_layer *layer, const struct kctf_record *record)
{
	const char *name = record ? layer->strings + record->name : "";

	if (!*name || kctf_record_kind(record) != KCTF_K_INTEGER || !strcmp(name, "signed") ||
	    !strcmp(name, "unsigned"))
		return -1;
	return kctf_spelling_of(name);
}

static void note_largest_sizes(const struct kctf_layer *layer, u32 *sizes)
{
	u32 index;

	for (index = 1; layer && index <= layer->nr_types; index++) {
		const struct kctf_record *record = base_type(layer, index);
		int spelling = spelling_of_integer(layer, record);

		if (spelling >= 0 && record->size > sizes[spelling])
			sizes[spelling] = record->size;
	}
}

/*
 * libctf's writers size the type of "long x:8" by its bits, which makes it look
 * like a whole long of one byte. With a long's size, it is plainly narrowed.
 */
static void widen_bitfield_types(struct kctf_layer *layer)
{
	u32 sizes[KCTF_NR_SPELLINGS] = {}, index;

	note_largest_sizes(layer->parent, sizes);
	note_largest_sizes(layer, sizes);
	for (index = 1; index <= layer->nr_types; index++) {
		struct kctf_record *record = base_type(layer, index);
		int spelling = spelling_of_integer(layer, record);

		if (spelling >= 0)
			record->size = sizes[spelling];
	}
}

void kctf_repair_base_types(struct kctf_layer *layer)
{
	u32 index;

	if (!has_sizes_in_bits(layer)) {
		widen_bitfield_types(layer);
		return;
	}
	for (index = 1; index <= layer->nr_types; index++) {
		struct kctf_record *record = base_type(layer, index);

		if (record)
			record->size /= 8;
	}
}
