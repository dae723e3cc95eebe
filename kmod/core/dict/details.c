// SPDX-License-Identifier: GPL-2.0-or-later
/* Validates a dict's details, and looks things up in them. */

#include "internal.h"

static u32 symbol_word(const struct kctf_details *details, u32 symbol)
{
	if (symbol >= details->nr_symbols)
		return 0;
	return get_unaligned_le32(details->symbols + symbol * sizeof(u32));
}

static bool enums_are_valid(const struct kctf_ctf_dict *dict, u32 nr_values)
{
	const struct kctf_details *details = &dict->details;
	u32 i, previous = 0;

	for (i = 0; i < details->nr_enums; i++) {
		u32 index = get_unaligned_le32(details->enums[i].type_index);
		u64 first = get_unaligned_le32(details->enums[i].first_value);
		const struct kctf_record *record;

		if (index <= previous || index > dict->records.nr_types)
			return false;
		record = kctf_record_at(&dict->records, index);
		if (kctf_record_kind(record) != KCTF_K_ENUM ||
		    first + kctf_record_count(record) > nr_values)
			return false;
		previous = index;
		kctf_yield_periodically(i);
	}
	return true;
}

static bool symbols_are_valid(const struct kctf_details *details)
{
	u32 i;

	for (i = 0; i < details->nr_symbols; i++) {
		if ((symbol_word(details, i) & ~KCTF_SYMBOL_PERCPU) >= details->names.size)
			return false;
		kctf_yield_periodically(i);
	}
	return true;
}

static bool take(struct kctf_bytes *rest, u64 size, const u8 **taken)
{
	*taken = rest->data;
	return kctf_bytes_from(*rest, size, rest);
}

static bool parse_tables(struct kctf_ctf_dict *dict, struct kctf_bytes rest)
{
	const struct kctf_tables_header *header = (const void *)rest.data;
	struct kctf_details *details = &dict->details;
	const u8 *taken;
	u32 nr_values;

	if (!take(&rest, sizeof(*header), &taken))
		return false;
	details->nr_enums = get_unaligned_le32(header->nr_enums);
	details->nr_symbols = get_unaligned_le32(header->nr_symbols);
	nr_values = get_unaligned_le32(header->nr_values);

	if (!take(&rest, (u64)details->nr_enums * sizeof(*details->enums), &taken) ||
	    !take(&rest, (u64)nr_values * sizeof(u64), &details->values) ||
	    !take(&rest, (u64)details->nr_symbols * sizeof(u32), &details->symbols))
		return false;
	details->enums = (const void *)taken;
	details->names = rest;
	return details->nr_symbols == dict->records.nr_symbols &&
	       enums_are_valid(dict, nr_values) &&
	       symbols_are_valid(details);
}

static bool parse_appendix(struct kctf_details *details, struct kctf_bytes rest)
{
	const struct kctf_appendix_header *header = (const void *)rest.data;
	const u8 *taken;
	u32 i;

	if (!rest.size)
		return true;
	if (!take(&rest, sizeof(*header), &taken))
		return false;
	details->nr_forwards = get_unaligned_le32(header->nr_forwards);
	details->nr_counts = get_unaligned_le32(header->nr_counts);
	if (!take(&rest, (u64)details->nr_forwards * sizeof(*details->forwards), &taken))
		return false;
	details->forwards = (const void *)taken;
	details->counts = rest.data;
	for (i = 0; i < details->nr_counts; i++) {
		const char *name = kctf_bytes_name(rest, sizeof(u32));

		if (!name)
			return false;
		take(&rest, sizeof(u32) + strlen(name) + 1, &taken);
		kctf_yield_periodically(i);
	}
	return true;
}

/* @stored is the dict's part of the .kctf section. */
int kctf_read_details(struct kctf_ctf_dict *dict, struct kctf_bytes stored,
		      struct kctf_error *error)
{
	const struct kctf_dict_details_header *header = (const void *)stored.data;
	void **buffer = &dict->details.tables;
	struct kctf_bytes packed;
	size_t size;
	int err;

	if (!kctf_bytes_from(stored, sizeof(*header), &packed))
		goto corrupt;
	size = get_unaligned_le32(header->tables_size);
	if (!size && !packed.size)
		return 0;
	if (size > KCTF_MAX_DICT_SIZE)
		goto corrupt;
	err = kctf_inflate(&packed, size, buffer, error);
	if (kctf_is_transient(err))
		return err;
	if (!err && parse_tables(dict, (struct kctf_bytes) { *buffer, size }) &&
	    parse_appendix(&dict->details, packed))
		return kctf_check_strings(dict->details.names, error);
corrupt:
	return kctf_corrupt(error, "its part of the " KCTF_DETAILS_SECTION " section is corrupt");
}

/* Searches entries that start with a type index and are sorted by it. Return: NULL if not found. */
static const void *find_entry(const void *entries, u32 count, size_t size, u32 index)
{
	const u8 *entry = entries;

	if (!count)
		return NULL;
	while (count > 1) {
		u32 half = count / 2;

		entry += get_unaligned_le32(entry + half * size) <= index ? half * size : 0;
		count -= half;
	}
	return get_unaligned_le32(entry) == index ? entry : NULL;
}

/* Return: NULL if the enum's record tells the whole truth. */
const struct kctf_enum_details *kctf_enum_details(const struct kctf_ctf_dict *dict, u32 index)
{
	return find_entry(dict->details.enums, dict->details.nr_enums,
			  sizeof(struct kctf_enum_details), index);
}

/* Return: the size of the type that a forward stands for, or 0 if that is not known. */
u32 kctf_forward_size(const struct kctf_ctf_dict *dict, u32 index)
{
	const struct kctf_forward_details *found =
		find_entry(dict->details.forwards, dict->details.nr_forwards, sizeof(*found),
			   index);

	return found ? get_unaligned_le32(found->size) : 0;
}

/* May sleep. Return: how many symbols the appendix gives for the name; 0 if it is not listed. */
u32 kctf_details_symbol_count(const struct kctf_ctf_dict *dict, const char *name)
{
	const u8 *entry = dict->details.counts;
	u32 i;

	for (i = 0; i < dict->details.nr_counts; i++) {
		const char *listed = (const char *)entry + sizeof(u32);

		if (!strcmp(listed, name))
			return get_unaligned_le32(entry);
		entry += sizeof(u32) + strlen(listed) + 1;
		kctf_yield_periodically(i);
	}
	return 0;
}

u64 kctf_detailed_value(const struct kctf_ctf_dict *dict, const struct kctf_enum_details *details,
			u32 position)
{
	size_t at = get_unaligned_le32(details->first_value) + position;

	return get_unaligned_le64(dict->details.values + at * sizeof(u64));
}

bool kctf_symbol_is_percpu(const struct kctf_ctf_dict *dict, u32 symbol)
{
	return symbol_word(&dict->details, symbol) & KCTF_SYMBOL_PERCPU;
}

/* Return: names for kctf_next_parameter(); empty if they are not known. */
struct kctf_bytes kctf_symbol_parameters(const struct kctf_ctf_dict *dict, u32 symbol)
{
	u32 offset = symbol_word(&dict->details, symbol) & ~KCTF_SYMBOL_PERCPU;
	struct kctf_bytes parameters = {};

	if (offset)
		kctf_bytes_from(dict->details.names, offset, &parameters);
	return parameters;
}

/* Call once for each parameter. Return: its name, or an empty one. */
const char *kctf_next_parameter(struct kctf_bytes *parameters)
{
	const char *name = (const char *)parameters->data;

	if (!parameters->size)
		return "";
	kctf_bytes_from(*parameters, strlen(name) + 1, parameters);
	return name;
}
