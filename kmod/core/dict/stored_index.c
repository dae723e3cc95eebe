// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Fills a dict's tables of names from its stored index, which saves hashing and comparing them.
 *
 * The index says only where each slot lies. What is in the slot comes from the validated records,
 * so a false index can hide a name, as a false dict can, but cannot lead out of bounds.
 */

#include "internal.h"

/* As many as a word can number. */
#define MAX_SLOTS BIT(32 - KCTF_INDEX_SLOT_SHIFT)
/* Every window of this many slots has an empty one. */
#define WINDOW (KCTF_MAX_NAMESAKES / 2)

/* Whether each run of full slots is short, which bounds a probe and the count of namesakes. */
bool kctf_index_is_storable(const struct kctf_name_index *index)
{
	u32 at, size = min(index->nr_slots, WINDOW);

	if (index->nr_slots > MAX_SLOTS)
		return false;
	for (at = 0; at < index->nr_slots; at += WINDOW) {
		if (!memchr(index->marks + min(at, index->nr_slots - size), 0, size))
			return false;
		kctf_yield_periodically(at / WINDOW);
	}
	return true;
}

/* The list for one table. */
struct list {
	const struct kctf_records *records;
	struct kctf_name_index index;
	const u8 *words;
	u32 nr_words;
	u32 nr_read;
};

/* Takes the word for @name, and fills the slot that it gives. Return: false if it is unsound. */
static __always_inline bool place(struct list *list, u32 name, struct kctf_slot slot)
{
	u32 word, at;

	if (list->nr_read == list->nr_words)
		return false;
	kctf_yield_periodically(list->nr_read);
	word = get_unaligned_le32(list->words + list->nr_read++ * sizeof(word));
	if (!word)
		return true;
	at = word >> KCTF_INDEX_SLOT_SHIFT;
	if (at >= list->index.nr_slots || list->index.marks[at] || !(word & KCTF_INDEX_MARK) ||
	    !list->records->strings[name])
		return false;
	slot.is_plain = !!(word & KCTF_INDEX_PLAIN);
	slot.has_namesake = !!(word & KCTF_INDEX_NAMESAKE);
	kctf_fill_slot(&list->index, at, name, word & KCTF_INDEX_MARK, slot);
	return true;
}

static bool place_types(struct list *list, const struct kctf_census *census)
{
	u32 kind;

	for (kind = 0; kind < KCTF_NR_KINDS; kind++) {
		if (!(BIT(kind) & KCTF_NAMED_KINDS))
			continue;
		kctf_for_each_of_kinds(at, census, kind, kind) {
			u32 index = census->by_kind[at];
			const struct kctf_record *record = kctf_record_at(list->records, index);
			struct kctf_slot slot = {
				.item = index,
				.class = kctf_class_of_record(record),
				.is_forward = kind == KCTF_K_FORWARD,
			};

			if (record->name && !place(list, record->name, slot))
				return false;
			kctf_yield_periodically(at);
		}
	}
	return true;
}

static bool place_symbols(struct list *list, const struct kctf_census *census)
{
	const struct kctf_records *records = list->records;
	struct kctf_meter meter = { kctf_indexing_budget(records) };
	u32 i;

	for (i = 0; i < records->nr_symbols; i++) {
		const struct kctf_symbol symbol = records->symbols[i];
		struct kctf_slot slot = {
			.item = i,
			.class = kctf_class_of_symbol(records, census, &meter, symbol.type),
		};

		/* A symbol with no type can have no slot, as if it had no name. */
		if (meter.work_left < 0 || !place(list, symbol.type ? symbol.name : 0, slot))
			return false;
	}
	return true;
}

static bool place_enumerators(struct list *list, const struct kctf_census *census)
{
	const struct kctf_records *records = list->records;
	u32 i;

	kctf_for_each_of_kinds(at, census, KCTF_K_ENUM, KCTF_K_ENUM) {
		const struct kctf_record *record = kctf_record_at(records, census->by_kind[at]);
		const struct kctf_stored_enumerator *enumerators = kctf_record_data(record);

		for (i = 0; i < kctf_record_count(record); i++) {
			struct kctf_slot slot = {
				.item = (const u32 *)&enumerators[i] - records->types,
				.class = KCTF_CLASS_ENUMERATOR,
			};

			if (!place(list, enumerators[i].name, slot))
				return false;
		}
		kctf_yield_periodically(at);
	}
	return true;
}

/* Takes the list for @namespace from @rest. */
static int read_list(struct kctf_ctf_dict *dict, const struct kctf_census *census,
		     enum kctf_namespace namespace, struct kctf_bytes *rest,
		     struct kctf_error *error)
{
	const struct kctf_index_header *header = (const void *)rest->data;
	struct list list = { &dict->records };
	bool is_sound;
	u32 nr_slots;
	int err;

	if (!kctf_bytes_from(*rest, sizeof(*header), rest))
		goto corrupt;
	nr_slots = get_unaligned_le32(header->nr_slots);
	list.nr_words = get_unaligned_le32(header->nr_words);
	list.words = rest->data;
	if (!kctf_bytes_from(*rest, (u64)list.nr_words * sizeof(u32), rest) ||
	    nr_slots > 2ULL * list.nr_words + 2 || nr_slots > MAX_SLOTS)
		goto corrupt;
	err = nr_slots ? kctf_alloc_index(dict, namespace, nr_slots, error) : 0;
	if (err)
		return err;

	list.index = dict->names[namespace];
	if (namespace == KCTF_NS_TYPES)
		is_sound = place_types(&list, census);
	else if (namespace == KCTF_NS_SYMBOLS)
		is_sound = place_symbols(&list, census);
	else
		is_sound = place_enumerators(&list, census);
	if (is_sound && list.nr_read == list.nr_words &&
	    kctf_index_is_storable(&dict->names[namespace]))
		return kctf_yield() ? kctf_killed(error) : 0;
corrupt:
	return kctf_corrupt(error, "its stored index is corrupt");
}

bool kctf_starts_stored_index(struct kctf_bytes bytes)
{
	return bytes.size >= strlen(KCTF_INDEX_TAG) &&
	       !memcmp(bytes.data, KCTF_INDEX_TAG, strlen(KCTF_INDEX_TAG));
}

/* @stored starts with the tag. The dict keeps no pointer into it. */
int kctf_read_stored_index(struct kctf_ctf_dict *dict, const struct kctf_census *census,
			   struct kctf_bytes stored, struct kctf_error *error)
{
	unsigned int namespace;
	int err = 0;

	kctf_bytes_from(stored, strlen(KCTF_INDEX_TAG), &stored);
	for (namespace = 0; !err && namespace < KCTF_NR_NAMESPACES; namespace++)
		err = read_list(dict, census, namespace, &stored, error);
	return err;
}
