// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the tables in a dict's details, of either format, and validates them. */

#include "internal.h"

static bool take(struct kctf_bytes *rest, u64 size, struct kctf_bytes *taken)
{
	return kctf_bytes_slice(*rest, 0, size, taken) && kctf_bytes_from(*rest, size, rest);
}

static bool take_array(struct kctf_bytes *rest, const u8 *count, size_t size,
		       struct kctf_bytes *taken)
{
	return take(rest, (u64)get_unaligned_le32(count) * size, taken);
}

/* Takes one entry of KCTF_TABLE_COUNTS. */
static bool skip_count(struct kctf_bytes *rest)
{
	const char *name = kctf_bytes_name(*rest, sizeof(u32));

	return name && kctf_bytes_from(*rest, sizeof(u32) + strlen(name) + 1, rest);
}

static bool split_tagged(struct kctf_bytes *tables, struct kctf_bytes rest)
{
	u32 i;

	for (i = 0; rest.size; i++) {
		const struct kctf_table_header *header = (const void *)rest.data;
		struct kctf_bytes table;
		u32 tag;

		if (!take(&rest, sizeof(*header), &table) ||
		    !take_array(&rest, header->size, 1, &table))
			return false;
		tag = get_unaligned_le32(header->tag);
		if (tag < KCTF_NR_TABLES && tables[tag].data)
			return false;
		if (tag < KCTF_NR_TABLES)
			tables[tag] = table;
		kctf_yield_periodically(i);
	}
	return true;
}

static bool split_v1_tables(struct kctf_bytes *tables, struct kctf_bytes rest)
{
	const struct kctf_v1_tables_header *header = (const void *)rest.data;

	if (!kctf_bytes_from(rest, sizeof(*header), &rest) ||
	    !take_array(&rest, header->nr_enums, sizeof(struct kctf_enum_details),
			&tables[KCTF_TABLE_ENUMS]) ||
	    !take_array(&rest, header->nr_values, sizeof(u64), &tables[KCTF_TABLE_VALUES]) ||
	    !take_array(&rest, header->nr_symbols, sizeof(u32), &tables[KCTF_TABLE_SYMBOLS]))
		return false;
	tables[KCTF_TABLE_NAMES] = rest;
	return true;
}

static bool is_name(const struct kctf_ctf_dict *dict, const u8 *word)
{
	return get_unaligned_le32(word) < dict->details.tables[KCTF_TABLE_NAMES].size;
}

static bool enums_are_valid(const struct kctf_ctf_dict *dict)
{
	const struct kctf_enum_details *enums = kctf_table_entries(dict, KCTF_TABLE_ENUMS);
	u32 i, previous = 0;

	for (i = 0; i < kctf_table_length(dict, KCTF_TABLE_ENUMS, sizeof(*enums)); i++) {
		u32 index = get_unaligned_le32(enums[i].type_index);
		u64 first = get_unaligned_le32(enums[i].first_value);
		const struct kctf_record *record;

		if (index <= previous || index > dict->records.nr_types)
			return false;
		record = kctf_record_at(&dict->records, index);
		if (kctf_record_kind(record) != KCTF_K_ENUM || first + kctf_record_count(record) >
		    kctf_table_length(dict, KCTF_TABLE_VALUES, sizeof(u64)))
			return false;
		previous = index;
		kctf_yield_periodically(i);
	}
	return true;
}

static bool symbols_are_valid(const struct kctf_ctf_dict *dict)
{
	u32 i, highest = 0, count = kctf_table_length(dict, KCTF_TABLE_SYMBOLS, sizeof(u32));
	const u8 *words = kctf_table_entries(dict, KCTF_TABLE_SYMBOLS);

	if (count && count != dict->records.nr_symbols)
		return false;
	for (i = 0; i < count; i++) {
		u32 name = get_unaligned_le32(words + i * sizeof(u32)) & ~KCTF_SYMBOL_PERCPU;

		highest = max(highest, name);
		kctf_yield_periodically(i);
	}
	return !highest || highest < dict->details.tables[KCTF_TABLE_NAMES].size;
}

/* Counts them, and notes where each starts if there is room for that. */
static bool survey_counts(struct kctf_details *details)
{
	struct kctf_bytes all = details->tables[KCTF_TABLE_COUNTS], rest = all;

	for (details->nr_counts = 0; rest.size; details->nr_counts++) {
		if (details->count_offsets)
			details->count_offsets[details->nr_counts] = all.size - rest.size;
		if (!skip_count(&rest))
			return false;
		kctf_yield_periodically(details->nr_counts);
	}
	return true;
}

/* For a table whose entries each start with @nr_names names. */
static bool names_are_valid(const struct kctf_ctf_dict *dict, enum kctf_table table,
			    size_t entry_size, size_t nr_names)
{
	const u8 *entries = kctf_table_entries(dict, table);
	u32 i;

	for (i = 0; i < kctf_table_length(dict, table, entry_size) * nr_names; i++) {
		if (!is_name(dict, entries + i / nr_names * entry_size + i % nr_names * sizeof(u32)))
			return false;
		kctf_yield_periodically(i);
	}
	return true;
}

static bool sites_are_valid(const struct kctf_ctf_dict *dict)
{
	const struct kctf_site_details *site = kctf_table_entries(dict, KCTF_TABLE_SITES);
	u32 i;

	for (i = 0; i < kctf_table_length(dict, KCTF_TABLE_SITES, sizeof(*site)); i++, site++) {
		if (!is_name(dict, site->name) || !is_name(dict, site->parameters) ||
		    !is_name(dict, site->source) || !is_name(dict, site->section) ||
		    !is_name(dict, site->anchor) ||
		    get_unaligned_le32(site->symbol) >= dict->records.nr_symbols ||
		    (u64)get_unaligned_le32(site->first_location) +
		    get_unaligned_le32(site->nr_locations) >
		    kctf_table_length(dict, KCTF_TABLE_LOCATIONS, sizeof(struct kctf_location_details)))
			return false;
		kctf_yield_periodically(i);
	}
	return true;
}

static bool families_are_valid(const struct kctf_ctf_dict *dict)
{
	const struct kctf_family_details *family = kctf_table_entries(dict, KCTF_TABLE_FAMILIES);
	u32 i;

	for (i = 0; i < kctf_table_length(dict, KCTF_TABLE_FAMILIES, sizeof(*family)); i++, family++) {
		if (!is_name(dict, family->name) || !is_name(dict, family->scope) ||
		    (u64)get_unaligned_le32(family->first_flag) + get_unaligned_le32(family->nr_flags) >
		    kctf_table_length(dict, KCTF_TABLE_FLAGS, sizeof(struct kctf_flag_details)))
			return false;
		kctf_yield_periodically(i);
	}
	return names_are_valid(dict, KCTF_TABLE_FLAGS, sizeof(struct kctf_flag_details), 1);
}

/* The other tables refer to nothing. One that is out of order only makes its searches miss. */
static bool tables_are_valid(const struct kctf_ctf_dict *dict)
{
	return enums_are_valid(dict) && symbols_are_valid(dict) && sites_are_valid(dict) &&
	       families_are_valid(dict) &&
	       names_are_valid(dict, KCTF_TABLE_MACROS, sizeof(struct kctf_macro_details), 1) &&
	       names_are_valid(dict, KCTF_TABLE_TAGS, sizeof(struct kctf_tag_details), 2);
}

/* @stored is the dict's part of the .kctf section. */
int kctf_read_details(struct kctf_ctf_dict *dict, const struct kctf_archive *archive,
		      struct kctf_bytes stored, struct kctf_error *error)
{
	const struct kctf_dict_details_header *header = (const void *)stored.data;
	struct kctf_bytes rest, inflated, *tables = dict->details.tables;
	bool is_split;
	int err;

	if (!kctf_bytes_from(stored, sizeof(*header), &rest))
		goto corrupt;
	inflated.size = get_unaligned_le32(header->tables_size);
	if (!inflated.size && (archive->format > 1 || !rest.size))
		return 0;
	if (inflated.size > KCTF_MAX_DICT_SIZE)
		goto corrupt;
	err = kctf_inflate(&rest, inflated.size, &dict->details.buffer, error);
	if (kctf_is_transient(err))
		return err;
	if (err)
		goto corrupt;

	inflated.data = dict->details.buffer;
	if (archive->format > 1)
		is_split = split_tagged(tables, inflated);
	else
		is_split = split_v1_tables(tables, inflated) && !rest.size;
	if (!is_split || !tables_are_valid(dict) || !survey_counts(&dict->details))
		goto corrupt;
	if (dict->details.nr_counts) {
		dict->details.count_offsets = kctf_alloc(dict->details.nr_counts, sizeof(u32));
		if (!dict->details.count_offsets)
			return kctf_no_memory(error);
		survey_counts(&dict->details);
	}
	if (!tables[KCTF_TABLE_NAMES].size)
		return 0;
	return kctf_check_strings(tables[KCTF_TABLE_NAMES], error);
corrupt:
	return kctf_corrupt(error, "its part of the " KCTF_DETAILS_SECTION " section is corrupt");
}
