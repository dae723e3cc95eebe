// SPDX-License-Identifier: GPL-2.0-or-later
/* Takes a dict through decoding, validation, repair and indexing. */

#include "internal.h"

const struct kctf_record kctf_no_record = {};

/* Whether some member that is a pointer has only four bytes to itself. */
static bool has_short_pointer(const struct kctf_records *records, const struct kctf_record *record)
{
	u32 i, count = kctf_record_count(record);

	for (i = 0; i < count; i++) {
		const struct kctf_stored_member *member = kctf_record_member(record, i);
		u64 end = i + 1 < count ?
			  kctf_member_bit_offset(record, kctf_record_member(record, i + 1)) :
			  kctf_record_size(record) * 8;

		if (member->type && end - kctf_member_bit_offset(record, member) == 32 &&
		    kctf_record_kind(kctf_record_at(records, member->type)) == KCTF_K_POINTER)
			return true;
	}
	return false;
}

/* With no ELF file to give the size of a pointer, a parent's structs and longs show it. */
static u8 guess_pointer_size(const struct kctf_records *records, u8 size)
{
	u32 index;

	for (index = 1; index <= records->nr_types; index++) {
		const struct kctf_record *record = kctf_record_at(records, index);
		enum kctf_record_kind kind = kctf_record_kind(record);

		if (kind == KCTF_K_STRUCT && has_short_pointer(records, record))
			return 4;
		if (kind == KCTF_K_INTEGER && (record->size == 4 || record->size == 8) &&
		    kctf_spelling_is_long(kctf_spelling_of(records->strings + record->name)))
			size = record->size;
		kctf_yield_periodically(index);
	}
	return size;
}

/* Leaves the records valid, with their producer's faults repaired. */
static int validate_and_repair(struct kctf_records *records, struct kctf_census *census,
			       struct kctf_error *error)
{
	int err;

	err = kctf_locate_types(records, census, error);
	if (err)
		return err;
	err = kctf_check_references(records, census, error);
	if (err)
		return err;
	if (records->producer.lacks_slices)
		kctf_repair_base_types(records);
	err = kctf_check_chains(records, census, error);
	if (err || records->producer.array_order != KCTF_ARRAYS_REVERSED)
		return err;

	err = kctf_repair_arrays(records, error);
	if (err <= 0)
		return err;
	err = kctf_locate_types(records, census, error);
	if (err)
		return err;
	/* The repair copies in the parent's part of a chain, which may now be too long. */
	return kctf_check_chains(records, census, error);
}

/* Notes the name that the dict uses for each of C's own types. */
static void find_spellings(struct kctf_ctf_dict *dict, const struct kctf_census *census)
{
	struct kctf_meter unlimited = { S64_MAX };

	kctf_for_each_of_kinds(at, census, KCTF_K_INTEGER, KCTF_K_FLOAT) {
		const struct kctf_record *record = kctf_record_at(&dict->records,
								  census->by_kind[at]);
		int spelling = kctf_spelling_of(dict->records.strings + record->name);

		if (spelling >= 0 && !dict->spellings[spelling] &&
		    !kctf_record_is_bitfield_type(dict, &unlimited, record))
			dict->spellings[spelling] = record->name;
		kctf_yield_periodically(at);
	}
}

static int read_dict(struct kctf_ctf_dict *dict, const struct kctf_archive *archive,
		     const struct kctf_entry *entry, const struct kctf_ctf_dict *parent,
		     struct kctf_census *census, struct kctf_error *error)
{
	struct kctf_records *records = &dict->records;
	int err;

	err = archive->has_checksums ? kctf_check_entry(entry, error) : 0;
	if (err)
		return err;
	err = kctf_decode(records, archive, entry->dict, parent ? &parent->records : NULL, error);
	if (err)
		return err;
	err = validate_and_repair(records, census, error);
	if (err)
		return err;
	if (archive->format) {
		err = kctf_read_details(dict, archive, entry->details, error);
		if (err)
			return err;
	}

	dict->parent = records->is_child ? parent : NULL;
	dict->is_vmlinux = entry == archive->vmlinux;
	dict->from_ctftool = archive->format;
	dict->has_symbol_counts = archive->flags & KCTF_DETAILS_SYMBOL_COUNTS;
	dict->omits_only_small_enums = !(archive->flags & KCTF_DETAILS_WIDE_ENUMS) &&
		archive->flags & (KCTF_DETAILS_FROM_BTF | KCTF_DETAILS_FROM_DWARF);
	dict->pointer_size = dict->parent ? dict->parent->pointer_size : archive->pointer_size;
	if (!dict->pointer_size)
		dict->pointer_size = guess_pointer_size(records, archive->claims_ilp32 ? 4 : 8);
	find_spellings(dict, census);
	return kctf_find_signed_enums(dict, census, error);
}

/*
 * @dict starts zeroed, and needs kctf_destroy_dict() even after a failure. Later
 * stages call kctf_open_dict(), which supplies @compare.
 */
int kctf_init_dict(struct kctf_ctf_dict *dict, const struct kctf_archive *archive,
		   const struct kctf_entry *entry, const struct kctf_ctf_dict *parent,
		   kctf_compare_fn *compare, struct kctf_error *error)
{
	struct kctf_census census = {};
	int err = read_dict(dict, archive, entry, parent, &census, error) ?:
		  kctf_index_names(dict, &census, compare, error) ?:
		  kctf_index_members(dict, &census, error);

	kctf_free(census.by_kind);
	return err;
}

void kctf_destroy_dict(struct kctf_ctf_dict *dict)
{
	unsigned int i;

	for (i = 0; i < KCTF_NR_NAMESPACES; i++)
		kctf_free(dict->names[i].slots);
	kctf_free(dict->member_slots);
	kctf_free(dict->signed_enums);
	kctf_free(dict->losses);
	kctf_free(dict->details.count_offsets);
	kctf_free(dict->details.buffer);
	kctf_records_free(&dict->records);
}

static bool points_into(const void *pointer, struct kctf_bytes bytes)
{
	return bytes.size && (uintptr_t)pointer - (uintptr_t)bytes.data <= bytes.size;
}

/* Whether the dict still needs @bytes, which it was opened from, because it reads them in place. */
bool kctf_dict_reads_from(const struct kctf_ctf_dict *dict, struct kctf_bytes bytes)
{
	const struct kctf_records *records = &dict->records;

	return points_into(records->strings, bytes) || points_into(records->types, bytes) ||
	       points_into(records->symbols, bytes) || points_into(records->labels, bytes);
}
