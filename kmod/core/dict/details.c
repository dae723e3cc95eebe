// SPDX-License-Identifier: GPL-2.0-or-later
/* Looks things up in a dict's details, which have been validated. */

#include "core/search.h"
#include "dict.h"

/* Searches entries that start with a type index and are sorted by it. Return: NULL if not found. */
static __always_inline const void *find_entry(const struct kctf_ctf_dict *dict,
					      enum kctf_table table, size_t size, u32 index)
{
	const u8 *entries = kctf_table_entries(dict, table);
	u32 count = kctf_table_length(dict, table, size);
	u32 i = kctf_count_before(at, count, get_unaligned_le32(entries + at * size) < index);

	return i < count && get_unaligned_le32(entries + i * size) == index ? entries + i * size : NULL;
}

/* Return: NULL if the enum's record tells the whole truth. */
const struct kctf_enum_details *kctf_enum_details(const struct kctf_ctf_dict *dict, u32 index)
{
	return find_entry(dict, KCTF_TABLE_ENUMS, sizeof(struct kctf_enum_details), index);
}

u64 kctf_detailed_value(const struct kctf_ctf_dict *dict, const struct kctf_enum_details *details,
			u32 position)
{
	size_t at = get_unaligned_le32(details->first_value) + position;

	return get_unaligned_le64(dict->details.tables[KCTF_TABLE_VALUES].data + at * sizeof(u64));
}

/* Return: the size of the type that a forward stands for, or 0 if that is not known. */
u32 kctf_forward_size(const struct kctf_ctf_dict *dict, u32 index)
{
	const struct kctf_forward_details *found =
		find_entry(dict, KCTF_TABLE_FORWARDS, sizeof(*found), index);

	return found ? get_unaligned_le32(found->size) : 0;
}

enum kctf_mark kctf_mark_of(const struct kctf_ctf_dict *dict, u32 index)
{
	const struct kctf_mark_details *found = find_entry(dict, KCTF_TABLE_MARKS, sizeof(*found), index);

	return found ? found->mark : KCTF_UNMARKED;
}

/* Return: how many symbols the details give for the name; 0 if it is not listed. */
u32 kctf_details_symbol_count(const struct kctf_ctf_dict *dict, const char *name)
{
	const char *names = kctf_table_entries(dict, KCTF_TABLE_COUNTS);
	const u32 *starts = dict->details.count_offsets;
	u32 i = kctf_count_before(at, dict->details.nr_counts,
				  strcmp(names + starts[at] + sizeof(u32), name) < 0);

	if (i == dict->details.nr_counts || strcmp(names + starts[i] + sizeof(u32), name))
		return 0;
	return get_unaligned_le32(names + starts[i]);
}

u32 kctf_symbol_word(const struct kctf_ctf_dict *dict, u32 symbol)
{
	if (symbol >= kctf_table_length(dict, KCTF_TABLE_SYMBOLS, sizeof(u32)))
		return 0;
	return get_unaligned_le32(dict->details.tables[KCTF_TABLE_SYMBOLS].data +
				  symbol * sizeof(u32));
}

/* Takes a symbol's or a site's word. Return: names for kctf_next_parameter(); empty if unknown. */
struct kctf_bytes kctf_parameters_at(const struct kctf_ctf_dict *dict, u32 word)
{
	u32 offset = word & ~KCTF_SYMBOL_PERCPU;
	struct kctf_bytes parameters = {};

	if (offset)
		kctf_bytes_from(dict->details.tables[KCTF_TABLE_NAMES], offset, &parameters);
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

/* Return: 0 past the end of the table. */
u8 kctf_table_byte(const struct kctf_ctf_dict *dict, enum kctf_table table, u32 index)
{
	struct kctf_bytes bytes = dict->details.tables[table];

	return index < bytes.size ? bytes.data[index] : 0;
}

static u64 key_of_member(const struct kctf_member_details *member)
{
	return (u64)get_unaligned_le32(member->type_index) << 32 | get_unaligned_le32(member->position);
}

/* Return: 0 unless member @position of type @index has an aligned attribute. */
u8 kctf_member_alignment_byte(const struct kctf_ctf_dict *dict, u32 index, u32 position)
{
	const struct kctf_member_details *members =
		kctf_table_entries(dict, KCTF_TABLE_MEMBER_ALIGNMENTS);
	u32 count = kctf_table_length(dict, KCTF_TABLE_MEMBER_ALIGNMENTS, sizeof(*members));
	u64 wanted = (u64)index << 32 | position;
	u32 i = kctf_count_before(at, count, key_of_member(&members[at]) < wanted);

	return i < count && key_of_member(&members[i]) == wanted ? members[i].alignment : 0;
}

/* @word is a field of a macro, a site or a tag. */
const char *kctf_details_name(const struct kctf_ctf_dict *dict, const u8 *word)
{
	return (const char *)dict->details.tables[KCTF_TABLE_NAMES].data + get_unaligned_le32(word);
}

/*
 * Searches the macros, the sites or the tags, whose entries start with their names.
 *
 * Return: the position of the first that does not sort before the @len bytes of @name.
 */
u32 kctf_seek_name(const struct kctf_ctf_dict *dict, struct kctf_meter *meter,
		   enum kctf_table table, size_t entry_size, const char *name, size_t len)
{
	const u8 *entries = kctf_table_entries(dict, table);

	return kctf_count_before(at, kctf_table_length(dict, table, entry_size),
		(meter->work_left -= 1 + kctf_name_work(len),
		 strncmp(kctf_details_name(dict, entries + at * entry_size), name, len) < 0));
}
