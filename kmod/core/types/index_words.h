/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The words of a stored index, from tables that are filled. This is for ctftool, which writes it. */
#ifndef KCTF_INDEX_WORDS_H
#define KCTF_INDEX_WORDS_H

#include "core/dict/dict.h"

/* Return: a bound on the items of slots, and so on the words of any one list. */
static inline u32 kctf_max_index_words(const struct kctf_ctf_dict *dict)
{
	return max(dict->records.nr_type_words, dict->records.nr_symbols);
}

static inline u32 kctf_list_type_words(const struct kctf_records *records, const u32 *by_item,
				       u32 *list)
{
	u32 kind, index, count = 0;

	for (kind = 0; kind < KCTF_NR_KINDS; kind++) {
		if (!(BIT(kind) & KCTF_NAMED_KINDS))
			continue;
		for (index = 1; index <= records->nr_types; index++) {
			const struct kctf_record *record = kctf_record_at(records, index);

			if (kctf_record_kind(record) == kind && record->name)
				list[count++] = by_item[index];
		}
	}
	return count;
}

static inline u32 kctf_list_enumerator_words(const struct kctf_records *records,
					     const u32 *by_item, u32 *list)
{
	u32 index, i, count = 0;

	for (index = 1; index <= records->nr_types; index++) {
		const struct kctf_record *record = kctf_record_at(records, index);
		const struct kctf_stored_enumerator *enumerators = kctf_record_data(record);

		if (kctf_record_kind(record) != KCTF_K_ENUM)
			continue;
		for (i = 0; i < kctf_record_count(record); i++)
			list[count++] = by_item[(const u32 *)&enumerators[i] - records->types];
	}
	return count;
}

/*
 * Fills @list for one table, which must be storable. @list and the scratch space @by_item each have
 * room for kctf_max_index_words(), and @by_item starts zeroed.
 *
 * Return: the number of words.
 */
static inline u32 kctf_list_index_words(const struct kctf_ctf_dict *dict,
					enum kctf_namespace namespace, u32 *by_item, u32 *list)
{
	const struct kctf_name_index *index = &dict->names[namespace];
	u32 at;

	for (at = 0; at < index->nr_slots; at++) {
		const struct kctf_slot *slot = &index->slots[at];

		if (slot->is_used)
			by_item[slot->item] = at << KCTF_INDEX_SLOT_SHIFT | index->marks[at] |
					      (slot->is_plain ? KCTF_INDEX_PLAIN : 0) |
					      (slot->has_namesake ? KCTF_INDEX_NAMESAKE : 0);
	}
	if (namespace == KCTF_NS_TYPES)
		return kctf_list_type_words(&dict->records, by_item, list);
	if (namespace == KCTF_NS_ENUMERATORS)
		return kctf_list_enumerator_words(&dict->records, by_item, list);
	for (at = 0; at < dict->records.nr_symbols; at++)
		list[at] = by_item[at];
	return at;
}

#endif /* KCTF_INDEX_WORDS_H */
