/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The dict stage: one CTF dict, validated and indexed.
 *
 * A dict is checked once, when it is read, so that no query has to check anything. It never
 * changes after that, and these things are known:
 *
 * - every record lies within the type section, and is of a known kind;
 * - every name starts within the string table, and is terminated;
 * - every type ID is 0, or names a type of this dict or of its parent;
 * - no type is declared in terms of itself, except through a struct's members,
 *   and no struct holds itself by value;
 * - no such chain has more than KCTF_MAX_CHAIN types in this dict;
 * - a slice, which makes a bit-field, is of a number or of an unknown type.
 *
 * Real producers write members that overlap or lie outside their struct, so that is not
 * refused here; see types/losses.h. And a few sound records can describe a vast type, so a query that walks one
 * still needs a meter.
 */
#ifndef KCTF_DICT_H
#define KCTF_DICT_H

#include "core/decode/decode.h"
#include "core/meter.h"
#include "core/yield.h"
#include "details.h"
#include "name_index.h"

/* Below this many members, a struct is searched as fast without a hash table. */
#define KCTF_LARGE_STRUCT 24

/* A dict as CTF has it. The public struct kctf_dict is something else: a view of several. */
struct kctf_ctf_dict {
	struct kctf_records records;
	struct kctf_name_index names[KCTF_NR_NAMESPACES];
	u32 *member_slots;	/* a hash table of the members of large structs */
	u32 nr_member_slots;
	u8 *signed_enums;	/* a bit for each type index */
	u8 *losses;		/* by type index; NULL if there are none. See types/losses.h. */
	u8 pointer_size;
	bool is_vmlinux;	/* it is the child of that name */
	/* If not, a variable may be just "extern int a[];", with its definition elsewhere. */
	bool from_ctftool;
	/* The details list every name that several symbols share. */
	bool has_symbol_counts;
	/* A 64-bit enum with no details is one whose values fit in 32 bits, and were not cut. */
	bool omits_only_small_enums;

	const struct kctf_ctf_dict *parent;
	struct kctf_details details;
	/* For each spelling, the offset of the name that this dict uses for it; 0 if none. */
	u32 spellings[KCTF_NR_SPELLINGS];
};

/* How a definition compares with an earlier one of the same name. */
enum kctf_likeness {
	KCTF_DIFFERENT,
	KCTF_IDENTICAL,
	KCTF_IDENTICAL_BUT_FULLER,	/* it has a definition where the earlier has a forward */
};

/* Comparing types is the next stage's work, so that stage lends this one a function for it. */
typedef enum kctf_likeness kctf_compare_fn(const struct kctf_ctf_dict *dict,
					   struct kctf_meter *meter, u32 earlier, u32 later);

int kctf_init_dict(struct kctf_ctf_dict *dict, const struct kctf_archive *archive,
		   const struct kctf_entry *entry, const struct kctf_ctf_dict *parent,
		   kctf_compare_fn *compare, struct kctf_error *error);
void kctf_destroy_dict(struct kctf_ctf_dict *dict);
bool kctf_dict_reads_from(const struct kctf_ctf_dict *dict, struct kctf_bytes bytes);

bool kctf_probe_members(const struct kctf_ctf_dict *dict, struct kctf_meter *meter, u32 index,
			const struct kctf_key *key, u32 *position);
u64 kctf_stored_enumerator_value(const struct kctf_ctf_dict *dict, u32 index, u32 position);
u32 kctf_enum_at_word(const struct kctf_ctf_dict *dict, u32 word, u32 *position);

/* Stands for ID 0, which producers use for a type that they cannot describe. */
extern const struct kctf_record kctf_no_record;

static inline const void *kctf_table_entries(const struct kctf_ctf_dict *dict,
					     enum kctf_table table)
{
	return dict->details.tables[table].data;
}

static inline u32 kctf_table_length(const struct kctf_ctf_dict *dict, enum kctf_table table,
				    size_t entry_size)
{
	return dict->details.tables[table].size / entry_size;
}

static inline bool kctf_record_is_large_struct(const struct kctf_record *record)
{
	return kctf_record_count(record) >= KCTF_LARGE_STRUCT &&
	       kctf_kind_is_aggregate(kctf_record_kind(record));
}

/*
 * The work that a pass over a dict may take, which stops one that was built to make that
 * quadratic. Real dicts need about two units for each word; the rest is slack.
 */
static inline s64 kctf_indexing_budget(const struct kctf_records *records)
{
	u64 words = records->nr_type_words + records->strings_size / sizeof(u32) +
		    records->nr_symbols * KCTF_WORDS(struct kctf_symbol);

	return 32 * words + KCTF_MAX_WORK;
}

/* Whether the type, one of @dict's, exists only to give some bit-field its width. */
static inline bool kctf_record_is_bitfield_type(const struct kctf_ctf_dict *dict,
						struct kctf_meter *meter,
						const struct kctf_record *record)
{
	const u32 *encoding = kctf_record_data(record);
	u32 bits;

	if (kctf_record_kind(record) != KCTF_K_INTEGER)
		return kctf_record_kind(record) == KCTF_K_SLICE;
	if (KCTF_ENCODING_OFFSET(*encoding))
		return true;
	bits = KCTF_ENCODING_BITS(*encoding);
	if (bits == kctf_record_size(record) * 8)
		return false;
	/* A _BitInt(17) has 17 bits in 4 bytes, and is no bit-field. */
	meter->work_left -= KCTF_SEARCH_WORK;
	return !bits || bits != kctf_bitint_width(dict->records.strings + record->name);
}

#endif /* KCTF_DICT_H */
