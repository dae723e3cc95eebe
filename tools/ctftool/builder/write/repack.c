// SPDX-License-Identifier: GPL-2.0-or-later
/* Writes an archive again with its types unchanged: with a symbol table, or stored plain. */

#include "append.h"
#include "builder/read/read.h"
#include "layout.h"
#include "write.h"

#define FLAGS_AT offsetof(struct kctf_header, flags)

bool has_plain_parent(const struct kctf_archive *archive)
{
	struct kctf_bytes dict = archive->parent->dict;

	return dict.size < sizeof(struct kctf_header) || !(dict.data[FLAGS_AT] & KCTF_F_COMPRESSED);
}

/* The dict has been opened, so only memory can be short. */
static void append_inflated(GByteArray *bytes, struct kctf_bytes packed, size_t size)
{
	struct kctf_error error;
	void *plain;

	if (kctf_inflate(&packed, size, &plain, &error))
		die("%s", error.text);
	g_byte_array_append(bytes, plain, size);
	free(plain);
}

static GBytes *inflate_dict(struct kctf_bytes dict)
{
	bool big_endian = kctf_read_uint(dict.data, 2, true) == KCTF_GNU_MAGIC;
	const u8 *strings = dict.data + offsetof(struct kctf_header, start[KCTF_SEC_STRINGS]);
	GByteArray *plain = g_byte_array_new();

	g_byte_array_append(plain, dict.data, sizeof(struct kctf_header));
	plain->data[FLAGS_AT] &= ~KCTF_F_COMPRESSED;
	kctf_bytes_from(dict, sizeof(struct kctf_header), &dict);
	append_inflated(plain, dict, kctf_read_uint(strings, 4, big_endian) +
			kctf_read_uint(strings + sizeof(u32), 4, big_endian));
	return g_byte_array_free_to_bytes(plain);
}

/* The types are public, so vmlinux's addresses are in the symbol table alone. */
static void erase_site_addresses(GByteArray *tables)
{
	struct kctf_bytes rest = { tables->data, tables->len }, table;
	const struct kctf_table_header *header;

	while ((header = (const void *)rest.data) && rest.size >= sizeof(*header) &&
	       kctf_bytes_slice(rest, sizeof(*header), get_unaligned_le32(header->size), &table)) {
		struct kctf_site_details *sites = (void *)table.data;
		size_t i;

		for (i = 0; get_unaligned_le32(header->tag) == KCTF_TABLE_SITES &&
		     i < table.size / sizeof(*sites); i++)
			memset(sites[i].address, 0, sizeof(sites[i].address));
		kctf_bytes_from(rest, sizeof(*header) + table.size, &rest);
	}
}

static GByteArray *rewrite_details(struct kctf_bytes stored, bool has_table, bool is_plain)
{
	const struct kctf_dict_details_header *header = (const void *)stored.data;
	g_autoptr(GByteArray) tables = g_byte_array_new();
	GByteArray *details = g_byte_array_new();
	u32 size = get_unaligned_le32(header->tables_size);

	g_byte_array_append(details, stored.data, sizeof(*header));
	if (!size)
		return details;
	kctf_bytes_from(stored, sizeof(*header), &stored);
	append_inflated(tables, stored, size);
	if (has_table)
		erase_site_addresses(tables);
	append_deflated(details, tables, is_plain ? Z_NO_COMPRESSION : Z_DEFAULT_COMPRESSION);
	return details;
}

static GBytes *borrow(struct kctf_bytes bytes)
{
	return g_bytes_new_static(bytes.data, bytes.size);
}

static void add_entries(struct layout *layout, const struct kctf_archive *archive, bool is_plain)
{
	const struct kctf_entry *entry;

	for (entry = archive->entries; entry < archive->entries + archive->nr_entries; entry++) {
		bool is_parent = entry == archive->parent;
		GBytes *dict = is_parent && is_plain && !has_plain_parent(archive) ?
			       inflate_dict(entry->dict) : borrow(entry->dict);
		GByteArray *details = NULL;

		if (is_parent)
			details = rewrite_details(entry->details, layout->symbol_table->len, is_plain);
		layout_add(layout, entry->name, dict,
			   details ? seal_details(details, dict) : borrow(entry->details));
	}
}

static void add_table(GByteArray *bytes, struct kctf_bytes stored,
		      const struct linked_symbols *symbols, const struct kctf_build_id *id,
		      bool is_plain)
{
	struct kctf_symbol_table table;
	struct kctf_error error;
	int err = symbols ? 0 : kctf_symbol_table_open(&table, stored, &error);

	die_if_no_memory(err);
	if (symbols) {
		append_symbol_table(bytes, symbols, id, !is_plain);
	} else if (!err) {
		append_opened_table(bytes, &table, id, !is_plain);
		free(table.inflated);
	}
}

/*
 * Every dict of @file has been opened. Its own symbol table is kept, if it is sound, unless
 * @symbols is given. Only format 2 is laid out anew; any other file just gets the table at its end.
 */
GByteArray *repack_archive(const struct ctf_file *file, const struct linked_symbols *symbols,
			   const struct kctf_build_id *id, bool wants_plain)
{
	const struct kctf_archive *archive = &file->archive;
	struct kctf_bytes contents = file->contents.bytes;
	bool is_plain = wants_plain || has_plain_parent(archive);
	struct target target = {};
	struct layout layout;

	if (!archive->has_checksums) {
		GByteArray *copy = g_byte_array_new();

		g_byte_array_append(copy, contents.data, contents.size - archive->symbol_table.size);
		add_table(copy, archive->symbol_table, symbols, id, wants_plain);
		return copy;
	}
	layout_init(&layout);
	add_table(layout.symbol_table, archive->symbol_table, symbols, id, is_plain);
	add_entries(&layout, archive, is_plain);
	binary_target(contents, &target);
	return layout_finish(&layout, &target, archive->release, archive->flags);
}
