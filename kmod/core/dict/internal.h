/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The steps that init.c takes to read a dict, in order. This is private to the dict stage. */
#ifndef KCTF_INTERNAL_H
#define KCTF_INTERNAL_H

#include "dict.h"

/* What the first pass over the records notes for the later ones. */
struct kctf_census {
	/*
	 * The type indexes, grouped by kind. A pass over them fetches only the records that it
	 * wants, and its branches on the kind can be predicted.
	 */
	u32 *by_kind;
	u32 kind_starts[KCTF_NR_KINDS + 1];
	u8 *kinds;		/* by type index; in the same allocation as @by_kind */
};

/*
 * Declares @at, and sets it to each place in @census->by_kind that has a type of the kinds @first
 * to @last. The format fixes their order.
 */
#define kctf_for_each_of_kinds(at, census, first, last) \
	for (u32 at = (census)->kind_starts[first], at##_end = (census)->kind_starts[(last) + 1]; \
	     at < at##_end; at++)

int kctf_locate_types(struct kctf_records *records, struct kctf_census *census,
		      struct kctf_error *error);
int kctf_check_references(const struct kctf_records *records, const struct kctf_census *census,
			  struct kctf_error *error);
int kctf_check_chains(const struct kctf_records *records, const struct kctf_census *census,
		      struct kctf_error *error);
int kctf_read_details(struct kctf_ctf_dict *dict, const struct kctf_archive *archive,
		      struct kctf_bytes stored, struct kctf_error *error);
int kctf_find_signed_enums(struct kctf_ctf_dict *dict, const struct kctf_census *census,
			   struct kctf_error *error);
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

/* Looks through typedefs and qualifiers. */
static inline u32 kctf_unalias(const struct kctf_records *records, struct kctf_meter *meter, u32 id)
{
	for (;;) {
		const struct kctf_record *record = kctf_referenced_record(records, id);

		meter->work_left--;
		if (!kctf_kind_is_alias(kctf_record_kind(record)))
			return id;
		id = record->type;
	}
}

#endif /* KCTF_INTERNAL_H */
