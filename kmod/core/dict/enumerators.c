// SPDX-License-Identifier: GPL-2.0-or-later
/* The values and signs of a dict's enumerators, from its records and its details together. */

#include "core/search.h"
#include "internal.h"

static bool enum_is_signed(const struct kctf_ctf_dict *dict, u32 index)
{
	const struct kctf_enum_details *details = kctf_enum_details(dict, index);
	const struct kctf_record *record = kctf_record_at(&dict->records, index);
	const struct kctf_stored_enumerator *enumerators = kctf_record_data(record);
	u32 i;

	if (details)
		return get_unaligned_le32(details->is_signed);
	/* CTF does not say, but C compilers make an enum signed only if they must. */
	for (i = 0; i < kctf_record_count(record); i++) {
		if (enumerators[i].value < 0)
			return true;
	}
	return false;
}

/* This is done once, so that describing each enumerator of a long enum is not quadratic. */
int kctf_find_signed_enums(struct kctf_ctf_dict *dict, const struct kctf_census *census,
			   struct kctf_error *error)
{
	const struct kctf_records *records = &dict->records;

	dict->signed_enums = kctf_zalloc(records->nr_types / 8 + 1, 1);
	if (!dict->signed_enums)
		return kctf_no_memory(error);
	kctf_for_each_of_kinds(at, census, KCTF_K_ENUM, KCTF_K_ENUM) {
		u32 index = census->by_kind[at];

		if (enum_is_signed(dict, index))
			dict->signed_enums[index / 8] |= BIT(index % 8);
		kctf_yield_periodically(at);
	}
	return 0;
}

/* Return: the value of enumerator @position of the enum whose type index is @index. */
u64 kctf_stored_enumerator_value(const struct kctf_ctf_dict *dict, u32 index, u32 position)
{
	const struct kctf_enum_details *details = kctf_enum_details(dict, index);
	const struct kctf_stored_enumerator *enumerators;

	if (details)
		return kctf_detailed_value(dict, details, position);
	enumerators = kctf_record_data(kctf_record_at(&dict->records, index));
	return (s64)enumerators[position].value;
}

/*
 * The name index knows an enumerator only by the word of the type section at which it lies.
 *
 * Return: the type index of the enum that it is in. *@position is its place in that enum.
 */
u32 kctf_enum_at_word(const struct kctf_ctf_dict *dict, u32 word, u32 *position)
{
	const struct kctf_records *records = &dict->records;
	const struct kctf_stored_enumerator *wanted = (const void *)(records->types + word), *first;
	u32 index = kctf_count_before(at, records->nr_types, records->offsets[at + 1] < word);

	first = kctf_record_data(kctf_record_at(records, index));
	*position = wanted - first;
	return index;
}
