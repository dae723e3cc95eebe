/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The steps that init.c takes to read a dict, in order. This is private to the dict stage. */
#ifndef KCTF_INTERNAL_H
#define KCTF_INTERNAL_H

#include "dict.h"

/* What the first pass over the records notes for the later ones. */
struct kctf_census {
	/* By type index. A pass that wants few kinds need not then fetch every record. */
	u8 *kinds;
	/* What the hash tables must have room for: */
	u32 named_types;
	u32 enumerators;
	u32 members;		/* of large structs */
};

int kctf_locate_types(struct kctf_records *records, struct kctf_census *census,
		      struct kctf_error *error);
int kctf_check_references(const struct kctf_records *records, struct kctf_error *error);
int kctf_check_chains(const struct kctf_records *records, const u8 *kinds,
		      struct kctf_error *error);
int kctf_read_details(struct kctf_ctf_dict *dict, u32 version, struct kctf_bytes stored,
		      struct kctf_error *error);
int kctf_find_signed_enums(struct kctf_ctf_dict *dict, const u8 *kinds, struct kctf_error *error);
int kctf_index_names(struct kctf_ctf_dict *dict, const struct kctf_census *census,
		     kctf_compare_fn *compare, struct kctf_error *error);
int kctf_index_members(struct kctf_ctf_dict *dict, const struct kctf_census *census,
		       struct kctf_error *error);

int kctf_check_strings(struct kctf_bytes table, struct kctf_error *error);

/* Return: the record that a checked ID names, which may be the parent's. */
static inline const struct kctf_record *kctf_referenced_record(const struct kctf_records *records,
							       u32 id)
{
	if (!id)
		return &kctf_no_record;
	return kctf_record_at(kctf_own_index(records, id) ? records : records->parent,
			      id & ~KCTF_ID_CHILD);
}

/*
 * The work that filling a hash table may take, which stops a dict that was built to make
 * that quadratic. Real dicts need about two units for each word; the rest is slack.
 */
static inline s64 kctf_indexing_budget(const struct kctf_records *records)
{
	u64 words = records->nr_type_words + records->strings_size / sizeof(u32) +
		    records->nr_symbols * KCTF_WORDS(struct kctf_symbol);

	return 32 * words + KCTF_MAX_WORK;
}

#endif /* KCTF_INTERNAL_H */
