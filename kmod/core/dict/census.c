// SPDX-License-Identifier: GPL-2.0-or-later
/* The first pass over a dict's records: finds where each starts, and counts them. */

#include "internal.h"

/*
 * The words of data that follow each kind of record. A "part" is a member, an enumerator or
 * a parameter. This is a table because a branch on the kind would mostly be mispredicted.
 */
static const struct {
	u8 fixed;
	u8 per_part;
	u8 per_long_part;	/* more, in a struct of KCTF_LONG_STRUCT bytes or over */
	u8 padding;		/* to an even number of parts */
} data_layouts[BIT(32 - KCTF_INFO_KIND_SHIFT)] = {
	[KCTF_K_INTEGER] = { 1 },
	[KCTF_K_FLOAT] = { 1 },
	[KCTF_K_ARRAY] = { KCTF_WORDS(struct kctf_array) },
	[KCTF_K_FUNCTION] = { .per_part = 1, .padding = 1 },
	[KCTF_K_STRUCT] = { 0, KCTF_WORDS(struct kctf_stored_member), 1 },
	[KCTF_K_UNION] = { 0, KCTF_WORDS(struct kctf_stored_member), 1 },
	[KCTF_K_ENUM] = { 0, KCTF_WORDS(struct kctf_stored_enumerator) },
	[KCTF_K_SLICE] = { KCTF_WORDS(struct kctf_slice) },
};

static inline size_t data_words(const struct kctf_record *record)
{
	typeof(*data_layouts) layout = data_layouts[kctf_record_kind(record)];
	size_t count = kctf_record_count(record);
	size_t words = layout.fixed + count * layout.per_part + (count & layout.padding);

	if (unlikely(kctf_record_size(record) >= KCTF_LONG_STRUCT))
		words += count * layout.per_long_part;
	return words;
}

/* Return: the length of the record at word @at; 0 if it overruns the section. */
static inline size_t record_words(const struct kctf_records *records, u32 at)
{
	const struct kctf_record *record = (const void *)(records->types + at);
	size_t room = records->nr_type_words - at;
	size_t words = KCTF_WORDS(*record);

	if (words > room)
		return 0;
	if (record->size == KCTF_LONG_SIZE)
		words += 2;
	if (words > room)
		return 0;
	words += data_words(record);
	return words > room ? 0 : words;
}

/* Notes each record's offset in @census->by_kind, for now, and counts the kinds. */
static int walk_records(struct kctf_records *records, struct kctf_census *census,
			struct kctf_error *error)
{
	u32 at, index = 0, *counts = census->kind_starts;
	size_t words;

	census->by_kind[0] = 0;
	census->kinds[0] = KCTF_K_UNKNOWN;
	for (at = 0; at < records->nr_type_words; at += words) {
		const struct kctf_record *record = (const void *)(records->types + at);
		enum kctf_record_kind kind;

		index++;
		words = record_words(records, at);
		if (!words)
			return kctf_corrupt(error, "type %#x runs past the end of the type section",
					    kctf_stored_id(records, index));
		kind = kctf_record_kind(record);
		if (kind >= KCTF_NR_KINDS)
			return kctf_corrupt(error, "type %#x is of unknown kind %u",
					    kctf_stored_id(records, index), kind);
		if (index > KCTF_MAX_TYPES)
			return kctf_fail(error, -E2BIG, "the dict has more than %u types",
					 KCTF_MAX_TYPES);
		census->by_kind[index] = at;
		census->kinds[index] = kind;
		counts[kind]++;
		if (kctf_yield_periodically(index))
			return kctf_killed(error);
	}
	records->nr_types = index;
	return 0;
}

/* A counting sort. It turns each kind's count into its end, and then fills it back to its start. */
static void group_by_kind(struct kctf_census *census, u32 nr_types)
{
	u32 kind, index;

	for (kind = 1; kind <= KCTF_NR_KINDS; kind++)
		census->kind_starts[kind] += census->kind_starts[kind - 1];
	for (index = nr_types; index; index--) {
		census->by_kind[--census->kind_starts[census->kinds[index]]] = index;
		kctf_yield_periodically(index);
	}
}

/* Fills in the table from type index to record, and takes the census. */
int kctf_locate_types(struct kctf_records *records, struct kctf_census *census,
		      struct kctf_error *error)
{
	size_t most = 1 + min_t(size_t, records->nr_type_words / KCTF_WORDS(struct kctf_record),
				KCTF_MAX_TYPES);
	int err;

	kctf_free(census->by_kind);
	*census = (struct kctf_census) {
		.by_kind = kctf_alloc(most, sizeof(*census->by_kind) + sizeof(*census->kinds)),
	};
	if (!census->by_kind)
		return kctf_no_memory(error);
	census->kinds = (u8 *)(census->by_kind + most);
	err = walk_records(records, census, error);
	if (err)
		return err;

	kctf_free(records->offsets);
	records->offsets = kctf_alloc(records->nr_types + 1, sizeof(*records->offsets));
	if (!records->offsets)
		return kctf_no_memory(error);
	memcpy(records->offsets, census->by_kind,
	       (records->nr_types + 1) * sizeof(*records->offsets));
	group_by_kind(census, records->nr_types);
	return 0;
}
