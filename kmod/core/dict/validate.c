// SPDX-License-Identifier: GPL-2.0-or-later
/* Checks that every name and type ID of a dict is in bounds. */

#include "internal.h"

struct bounds {
	u32 strings_size;
	u32 nr_parent_types;
	u32 nr_child_types;
};

static bool name_is_valid(struct bounds bounds, u32 name)
{
	return name < bounds.strings_size;
}

static bool id_is_valid(struct bounds bounds, u32 id)
{
	return id <= bounds.nr_parent_types || id - KCTF_ID_CHILD - 1 < bounds.nr_child_types;
}

#define BAD_NAME	"has a name outside the string table; if this dict came out of an ELF file, give that file"
#define BAD_ID		"refers to a type that does not exist"

static const char *corruption_in_members(struct bounds bounds, const struct kctf_record *record)
{
	u32 i;

	for (i = 0; i < kctf_record_count(record); i++) {
		const struct kctf_stored_member *member = kctf_record_member(record, i);

		if (!name_is_valid(bounds, member->name))
			return BAD_NAME;
		if (!id_is_valid(bounds, member->type))
			return BAD_ID;
		/* So that adding a bit-field's own offset cannot wrap. */
		if (kctf_member_bit_offset(record, member) > S64_MAX)
			return "has a member at an impossible offset";
	}
	return NULL;
}

static const char *corruption_in_record(struct bounds bounds, const struct kctf_record *record)
{
	const struct kctf_stored_enumerator *enumerators = kctf_record_data(record);
	const u32 *words = kctf_record_data(record);
	u32 i;

	if (!name_is_valid(bounds, record->name))
		return BAD_NAME;

	switch (kctf_record_kind(record)) {
	case KCTF_K_STRUCT:
	case KCTF_K_UNION:
		return corruption_in_members(bounds, record);
	case KCTF_K_ENUM:
		for (i = 0; i < kctf_record_count(record); i++) {
			if (!name_is_valid(bounds, enumerators[i].name))
				return BAD_NAME;
		}
		return NULL;
	case KCTF_K_ARRAY:
	case KCTF_K_SLICE:
		/* An array's index type is never read. */
		return id_is_valid(bounds, words[0]) ? NULL : BAD_ID;
	case KCTF_K_FUNCTION:
		for (i = 0; i < kctf_record_count(record); i++) {
			if (!id_is_valid(bounds, words[i]))
				return BAD_ID;
		}
		fallthrough;
	case KCTF_K_POINTER:
	case KCTF_K_TYPEDEF:
	case KCTF_K_VOLATILE:
	case KCTF_K_CONST:
	case KCTF_K_RESTRICT:
		return id_is_valid(bounds, record->type) ? NULL : BAD_ID;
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

int kctf_check_references(const struct kctf_records *records, const struct kctf_census *census,
			  struct kctf_error *error)
{
	struct kctf_bytes strings = { (const u8 *)records->strings, records->strings_size };
	const struct bounds bounds = {
		.strings_size = records->strings_size,
		.nr_parent_types = (records->is_child ? records->parent : records)->nr_types,
		.nr_child_types = records->is_child ? records->nr_types : 0,
	};
	int err = kctf_check_strings(strings, error);
	u32 i;

	if (err)
		return err;
	for (i = 0; i < records->nr_types; i++) {
		u32 index = census->by_kind[i];
		const char *corruption = corruption_in_record(bounds,
							      kctf_record_at(records, index));

		if (corruption)
			return kctf_corrupt(error, "type %#x %s%s", kctf_stored_id(records, index),
					    corruption, records->is_child &&
					    !strcmp(corruption, BAD_ID) ?
					    "; is this the wrong parent?" : "");
		if (kctf_yield_periodically(i))
			return kctf_killed(error);
	}
	for (i = 0; i < records->nr_symbols; i++) {
		if (!name_is_valid(bounds, records->symbols[i].name))
			return kctf_corrupt(error, "symbol %u " BAD_NAME, i);
		if (!id_is_valid(bounds, records->symbols[i].type))
			return kctf_corrupt(error, "symbol %u " BAD_ID, i);
		kctf_yield_periodically(i);
	}
	if (records->nr_labels > KCTF_MAX_LABELS)
		return kctf_fail(error, -E2BIG, "the dict has more than %u labels",
				 KCTF_MAX_LABELS);
	for (i = 0; i < records->nr_labels; i++) {
		if (!name_is_valid(bounds, records->labels[i].name))
			return kctf_corrupt(error, "label %u " BAD_NAME, i);
	}
	return 0;
}
