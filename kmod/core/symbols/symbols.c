// SPDX-License-Identifier: GPL-2.0-or-later
/* Opens a symbol table, and searches it by name. */

#include "core/c_words.h"
#include "core/search.h"
#include "symbols.h"

#define CORRUPT "its symbol table is corrupt"

bool kctf_symbol_table_is_intact(struct kctf_bytes stored)
{
	return kctf_sum_symbol_table(stored) == get_unaligned_le32(kctf_trailer_of(stored)->checksum);
}

/*
 * @stored is an archive's symbol table, which must last unless @table->inflated is set.
 *
 * Return: 0; -ENODATA if it is empty; -EACCES if it has been withheld; -EBADMSG; -ENOMEM; -EINTR.
 */
int kctf_symbol_table_open(struct kctf_symbol_table *table, struct kctf_bytes stored,
			   struct kctf_error *error)
{
	const struct kctf_symbols_trailer *trailer;
	struct kctf_bytes body;
	u32 size;

	*table = (struct kctf_symbol_table) {};
	if (!stored.size)
		return kctf_fail(error, -ENODATA, KCTF_NO_SYMBOL_TABLE);
	trailer = kctf_trailer_of(stored);
	body = (struct kctf_bytes) { stored.data, stored.size - sizeof(*trailer) };
	size = get_unaligned_le32(trailer->size);
	if (!memchr_inv(body.data, 0, body.size))
		return kctf_fail(error, -EACCES, "its symbol table is only for those who may read the kernel's image");
	if (size > KCTF_MAX_DICT_SIZE || !kctf_symbol_table_is_intact(stored))
		return kctf_corrupt(error, CORRUPT);
	if (body.size < size) {
		int err = kctf_inflate(&body, size, &table->inflated, error);

		if (err)
			return err;
		body = (struct kctf_bytes) { table->inflated, size };
	}

	table->count = get_unaligned_le32(trailer->count);
	if (!kctf_bytes_from(body, sizeof(struct kctf_symbols_header) +
			     (u64)table->count * sizeof(*table->entries), &table->names) ||
	    !table->names.size || body.data[body.size - 1]) {
		kctf_free(table->inflated);
		*table = (struct kctf_symbol_table) {};
		return kctf_corrupt(error, CORRUPT);
	}
	table->link_address = get_unaligned_le64(body.data);
	table->entries = (const void *)(body.data + sizeof(struct kctf_symbols_header));
	return 0;
}

struct kctf_ksym kctf_ksym_at(const struct kctf_symbol_table *table, u32 index)
{
	const struct kctf_symbol_entry *entry = &table->entries[index];
	u32 name = get_unaligned_le32(entry->name);
	u32 word = get_unaligned_le32(entry->flags_and_size);

	return (struct kctf_ksym) {
		.name = name < table->names.size ? (const char *)table->names.data + name : "",
		.offset = get_unaligned_le32(entry->offset),
		.size = word >> KCTF_KSYM_SIZE_SHIFT,
		.flags = word & U8_MAX,
	};
}

static int compare_name(const struct kctf_symbol_table *table, u32 index, const char *name, size_t len)
{
	const char *other = kctf_ksym_at(table, index).name;

	return strncmp(other, name, len) ?: !!other[len];
}

/* Return: how many symbols have @name. Their indexes run from @first. */
u32 kctf_ksyms_named(const struct kctf_symbol_table *table, const char *name, u32 *first)
{
	size_t len = kctf_source_name_length(name);

	*first = kctf_count_before(at, table->count, compare_name(table, at, name, len) < 0);
	return kctf_count_before(at, table->count - *first,
				 compare_name(table, *first + at, name, len) <= 0);
}

/* Return: 0; -ENOENT; -ENOTUNIQ; or -ENXIO if its memory was freed after boot. */
int kctf_find_data_ksym(const struct kctf_symbol_table *table, const char *name,
			struct kctf_ksym *found)
{
	u32 index, count = kctf_ksyms_named(table, name, &index);
	int err = -ENOENT;

	for (; count--; index++) {
		struct kctf_ksym symbol = kctf_ksym_at(table, index);

		if (symbol.flags & KCTF_KSYM_CODE)
			continue;
		if (err != -ENOENT)
			return -ENOTUNIQ;
		*found = symbol;
		err = symbol.flags & KCTF_KSYM_FREED ? -ENXIO : 0;
	}
	return err;
}

/*
 * Finds where KASLR has put the image. All the witnesses that the table has must agree.
 *
 * Return: 0; -EOPNOTSUPP if it has none of them; or -ESTALE if it is another build's.
 */
int kctf_locate_image(const struct kctf_symbol_table *table, const struct kctf_witness *witnesses,
		      size_t count, u64 *start)
{
	int err = -EOPNOTSUPP;
	u32 index;

	for (; count--; witnesses++) {
		u64 implied;

		if (kctf_ksyms_named(table, witnesses->name, &index) != 1)
			continue;
		implied = witnesses->address - kctf_ksym_at(table, index).offset;
		if (!err && implied != *start)
			return -ESTALE;
		*start = implied;
		err = 0;
	}
	return err;
}
