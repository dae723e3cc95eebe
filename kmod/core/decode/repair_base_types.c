// SPDX-License-Identifier: GPL-2.0-or-later
/* Repairs the sizes that producers without slices give to integers and floats. */

#include "core/yield.h"
#include "decode.h"

/*
 * Return: the record if it is an integer or a float; else NULL. It can be written to, since
 * these dialects are always translated into a buffer of our own.
 */
static struct kctf_record *base_type(const struct kctf_records *records, u32 index)
{
	const struct kctf_record *record = kctf_record_at(records, index);
	enum kctf_record_kind kind = kctf_record_kind(record);

	kctf_yield_periodically(index);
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
 * OpenBSD's converter of 2019 gave every size in bits. One record cannot show that, since
 * the type of "long x:8" rightly has a size of 8 and a width of 8. So every integer and float
 * must have a size equal to its width, and for at least one, that cannot be a bit-field of long.
 */
static bool has_sizes_in_bits(const struct kctf_records *records)
{
	bool is_certain = false;
	u32 index;

	for (index = 1; index <= records->nr_types; index++) {
		const struct kctf_record *record = base_type(records, index);

		if (!record)
			continue;
		if (record->size != bits_of(record) || record->size % 8)
			return false;
		is_certain |= record->size > 16 || !may_be_long(records->strings + record->name);
	}
	return is_certain;
}

/* OpenBSD calls integers of every size just "signed" or "unsigned". */
static int spelling_of_integer(const struct kctf_records *records, const struct kctf_record *record)
{
	const char *name = record ? records->strings + record->name : "";

	if (!*name || kctf_record_kind(record) != KCTF_K_INTEGER || !strcmp(name, "signed") ||
	    !strcmp(name, "unsigned"))
		return -1;
	return kctf_spelling_of(name);
}

static void find_largest_sizes(const struct kctf_records *records, u32 *sizes)
{
	u32 index;

	for (index = 1; records && index <= records->nr_types; index++) {
		const struct kctf_record *record = base_type(records, index);
		int spelling = spelling_of_integer(records, record);

		if (spelling >= 0 && record->size > sizes[spelling])
			sizes[spelling] = record->size;
	}
}

/*
 * libctf's writers give the type of "long x:8" a size of one byte, so it looks like a whole
 * integer. This gives it the size of the largest long, which shows it to be a bit-field.
 */
static void widen_bitfield_types(struct kctf_records *records)
{
	u32 sizes[KCTF_NR_SPELLINGS] = {}, index;

	find_largest_sizes(records->parent, sizes);
	find_largest_sizes(records, sizes);
	for (index = 1; index <= records->nr_types; index++) {
		struct kctf_record *record = base_type(records, index);
		int spelling = spelling_of_integer(records, record);

		if (spelling >= 0)
			record->size = sizes[spelling];
	}
}

void kctf_repair_base_types(struct kctf_records *records)
{
	u32 index;

	if (!has_sizes_in_bits(records)) {
		widen_bitfield_types(records);
		return;
	}
	for (index = 1; index <= records->nr_types; index++) {
		struct kctf_record *record = base_type(records, index);

		if (record)
			record->size /= 8;
	}
}
