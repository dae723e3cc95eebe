// SPDX-License-Identifier: GPL-2.0-or-later
/* Checks that every record, name and type ID of a dict is in bounds. */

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

/* This multiplies rather than branch on the kind, which could not be predicted. */
static void count_names(struct kctf_census *census, const struct kctf_record *record)
{
	enum kctf_record_kind kind = kctf_record_kind(record);
	u32 count = kctf_record_count(record);

	census->named_types += (record->name != 0) * (kctf_class_of_record(record) >= 0);
	census->enumerators += count * (kind == KCTF_K_ENUM);
	census->members += count * (kctf_kind_is_aggregate(kind) & (count >= KCTF_LARGE_STRUCT));
}

/* Fills in the table from type index to record, and takes the census. */
int kctf_locate_types(struct kctf_records *records, struct kctf_census *census,
		      struct kctf_error *error)
{
	struct kctf_census counted = {};
	u32 at, index = 0;
	size_t words;

	for (at = 0; at < records->nr_type_words; at += words) {
		const struct kctf_record *record = (const void *)(records->types + at);

		index++;
		words = record_words(records, at);
		if (!words)
			return kctf_corrupt(error, "type %#x runs past the end of the type section",
					    kctf_stored_id(records, index));
		if (kctf_record_kind(record) >= KCTF_NR_KINDS)
			return kctf_corrupt(error, "type %#x is of unknown kind %u",
					    kctf_stored_id(records, index),
					    kctf_record_kind(record));
		if (index > KCTF_MAX_TYPES)
			return kctf_fail(error, -E2BIG, "the dict has more than %u types",
					 KCTF_MAX_TYPES);
		count_names(&counted, record);
		if (kctf_yield_periodically(index))
			return kctf_killed(error);
	}

	kctf_free(records->offsets);
	kctf_free(census->kinds);
	*census = counted;
	records->offsets = kctf_alloc(index + 1, sizeof(*records->offsets));
	census->kinds = kctf_alloc(index + 1, sizeof(*census->kinds));
	if (!records->offsets || !census->kinds)
		return kctf_no_memory(error);
	records->nr_types = index;
	records->offsets[0] = 0;
	census->kinds[0] = KCTF_K_UNKNOWN;
	for (at = 0, index = 1; index <= records->nr_types; index++) {
		const struct kctf_record *record = (const void *)(records->types + at);

		records->offsets[index] = at;
		census->kinds[index] = kctf_record_kind(record);
		at = (const u32 *)kctf_record_data(record) - records->types + data_words(record);
		kctf_yield_periodically(index);
	}
	return 0;
}

static bool name_is_valid(const struct kctf_records *records, u32 name)
{
	return name < records->strings_size;
}

static bool id_is_valid(const struct kctf_records *records, u32 id)
{
	if (id & KCTF_ID_CHILD)
		return records->is_child && id - KCTF_ID_CHILD - 1 < records->nr_types;
	return id <= (records->is_child ? records->parent : records)->nr_types;
}

#define BAD_NAME	"has a name outside the string table; if this dict came out of an ELF file, give that file"
#define BAD_ID		"refers to a type that does not exist"

static const char *corruption_in_members(const struct kctf_records *records,
					 const struct kctf_record *record)
{
	u32 i;

	for (i = 0; i < kctf_record_count(record); i++) {
		const struct kctf_stored_member *member = kctf_record_member(record, i);

		if (!name_is_valid(records, member->name))
			return BAD_NAME;
		if (!id_is_valid(records, member->type))
			return BAD_ID;
		/* So that adding a bit-field's own offset cannot wrap. */
		if (kctf_member_bit_offset(record, member) > S64_MAX)
			return "has a member at an impossible offset";
	}
	return NULL;
}

static const char *corruption_in_record(const struct kctf_records *records,
					const struct kctf_record *record)
{
	const struct kctf_stored_enumerator *enumerators = kctf_record_data(record);
	const u32 *words = kctf_record_data(record);
	u32 i;

	if (!name_is_valid(records, record->name))
		return BAD_NAME;

	switch (kctf_record_kind(record)) {
	case KCTF_K_STRUCT:
	case KCTF_K_UNION:
		return corruption_in_members(records, record);
	case KCTF_K_ENUM:
		for (i = 0; i < kctf_record_count(record); i++) {
			if (!name_is_valid(records, enumerators[i].name))
				return BAD_NAME;
		}
		return NULL;
	case KCTF_K_ARRAY:
	case KCTF_K_SLICE:
		/* An array's index type is never read. */
		return id_is_valid(records, words[0]) ? NULL : BAD_ID;
	case KCTF_K_FUNCTION:
		for (i = 0; i < kctf_record_count(record); i++) {
			if (!id_is_valid(records, words[i]))
				return BAD_ID;
		}
		fallthrough;
	case KCTF_K_POINTER:
	case KCTF_K_TYPEDEF:
	case KCTF_K_VOLATILE:
	case KCTF_K_CONST:
	case KCTF_K_RESTRICT:
		return id_is_valid(records, record->type) ? NULL : BAD_ID;
	default:
		return NULL;
	}
}

/*
 * Many names can share the tail of one string, so without a limit on length,
 * hashing them would take quadratic time.
 */
int kctf_check_strings(struct kctf_bytes table, struct kctf_error *error)
{
	const u8 *strings = table.data;
	u32 at = 0, size = table.size;

	if (!size || strings[0] || strings[size - 1])
		return kctf_corrupt(error, "the string table does not start and end with a NUL");

	/* Hop from one NUL to the last that is within reach of it. */
	while (size - at > KCTF_MAX_NAME) {
		u32 next = at + KCTF_MAX_NAME;

		while (strings[next])
			next--;
		if (next == at)
			return kctf_fail(error, -E2BIG, "a name has %u bytes or more",
					 KCTF_MAX_NAME);
		at = next;
		if (kctf_yield())
			return kctf_killed(error);
	}
	return 0;
}

int kctf_check_references(const struct kctf_records *records,
			  struct kctf_error *error)
{
	struct kctf_bytes strings = { (const u8 *)records->strings, records->strings_size };
	int err = kctf_check_strings(strings, error);
	u32 i;

	if (err)
		return err;
	for (i = 1; i <= records->nr_types; i++) {
		const char *corruption = corruption_in_record(records, kctf_record_at(records, i));

		if (corruption)
			return kctf_corrupt(error, "type %#x %s%s", kctf_stored_id(records, i),
					    corruption, records->is_child &&
					    !strcmp(corruption, BAD_ID) ?
					    "; is this the wrong parent?" : "");
		if (kctf_yield_periodically(i))
			return kctf_killed(error);
	}
	for (i = 0; i < records->nr_symbols; i++) {
		if (!name_is_valid(records, records->symbols[i].name))
			return kctf_corrupt(error, "symbol %u " BAD_NAME, i);
		if (!id_is_valid(records, records->symbols[i].type))
			return kctf_corrupt(error, "symbol %u " BAD_ID, i);
		kctf_yield_periodically(i);
	}
	if (records->nr_labels > KCTF_MAX_LABELS)
		return kctf_fail(error, -E2BIG, "the dict has more than %u labels",
				 KCTF_MAX_LABELS);
	for (i = 0; i < records->nr_labels; i++) {
		if (!name_is_valid(records, records->labels[i].name))
			return kctf_corrupt(error, "label %u " BAD_NAME, i);
	}
	return 0;
}
