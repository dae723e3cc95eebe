// SPDX-License-Identifier: GPL-2.0-or-later
/* Writes a dict's details. core/format/kctf_section.h has their layout. */

#include "append.h"
#include "details_writer.h"

struct details_writer {
	GByteArray *tables[KCTF_NR_TABLES];
	GHashTable *name_offsets;	/* many functions name their parameters alike */
};

struct details_writer *details_writer_new(void)
{
	struct details_writer *writer = g_new0(struct details_writer, 1);
	unsigned int i;

	for (i = 0; i < KCTF_NR_TABLES; i++)
		writer->tables[i] = g_byte_array_new();
	writer->name_offsets = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
						     (GDestroyNotify)g_bytes_unref, NULL);
	append_string(writer->tables[KCTF_TABLE_NAMES], "");
	return writer;
}

/* @names is one name or several, each with its NUL. Return: their offset; 0 if all are empty. */
static u32 add_names(struct details_writer *writer, const void *names, size_t size)
{
	GByteArray *table = writer->tables[KCTF_TABLE_NAMES];
	g_autoptr(GBytes) key = g_bytes_new(names, size);
	u32 offset = GPOINTER_TO_UINT(g_hash_table_lookup(writer->name_offsets, key));

	if (offset || !memchr_inv(names, 0, size))
		return offset;
	offset = table->len;
	g_byte_array_append(table, names, size);
	g_hash_table_insert(writer->name_offsets, g_steal_pointer(&key), GUINT_TO_POINTER(offset));
	return offset;
}

u32 details_writer_name(struct details_writer *writer, const char *name)
{
	return add_names(writer, name, strlen(name) + 1);
}

static void append_name(struct details_writer *writer, GByteArray *table, const char *name)
{
	append_le32(table, details_writer_name(writer, name));
}

static u64 enum_value(const struct btf_type *type, u32 position)
{
	s32 value;

	if (btf_is_enum64(type))
		return btf_enum64_value(&btf_enum64(type)[position]);
	value = btf_enum(type)[position].val;
	return btf_kflag(type) ? (u64)(s64)value : (u32)value;
}

static bool ctf_holds_enum(const struct btf_type *type)
{
	bool has_negative = false;
	u32 i;

	for (i = 0; i < btf_vlen(type); i++) {
		s64 value = enum_value(type, i);

		if (value != (s32)value)
			return false;
		has_negative |= value < 0;
	}
	return has_negative == btf_kflag(type);
}

void details_writer_add_enum(struct details_writer *writer, u32 index,
			     const struct btf_type *type)
{
	GByteArray *enums = writer->tables[KCTF_TABLE_ENUMS];
	GByteArray *values = writer->tables[KCTF_TABLE_VALUES];
	u32 i;

	/* A 64-bit enum is listed just if its source kept its values whole. */
	if (type->size > sizeof(u32) ? !btf_is_enum64(type) : ctf_holds_enum(type))
		return;
	append_le32(enums, index);
	append_le32(enums, values->len / sizeof(u64));
	append_le32(enums, btf_kflag(type));
	for (i = 0; i < btf_vlen(type); i++)
		append_le64(values, enum_value(type, i));
}

/* Return: the word for a function of this type; 0 if no parameter has a name. */
u32 details_writer_parameters(struct details_writer *writer, const struct btf *btf,
			      const struct btf_type *prototype)
{
	g_autoptr(GByteArray) names = g_byte_array_new();
	u32 i;

	for (i = 0; i < btf_vlen(prototype); i++)
		append_string(names, btf__name_by_offset(btf, btf_params(prototype)[i].name_off));
	return add_names(writer, names->data, names->len);
}

/* A table of bytes may stop short, so it grows only for one that is not 0. */
static void set_byte(GByteArray *table, u32 index, u8 byte)
{
	while (byte && table->len <= index)
		append_byte(table, table->len == index ? byte : 0);
}

void details_writer_add_symbol(struct details_writer *writer, u32 word, u8 alignment)
{
	GByteArray *symbols = writer->tables[KCTF_TABLE_SYMBOLS];

	set_byte(writer->tables[KCTF_TABLE_SYMBOL_ALIGNMENTS], symbols->len / sizeof(u32),
		 alignment);
	append_le32(symbols, word);
}

void details_writer_add_forward(struct details_writer *writer, u32 index, u32 size)
{
	append_le32(writer->tables[KCTF_TABLE_FORWARDS], index);
	append_le32(writer->tables[KCTF_TABLE_FORWARDS], size);
}

void details_writer_add_exact(struct details_writer *writer, u32 index, const struct exact_type *exact)
{
	GByteArray *members = writer->tables[KCTF_TABLE_MEMBER_ALIGNMENTS];
	u32 i;

	set_byte(writer->tables[KCTF_TABLE_TYPE_ALIGNMENTS], index, exact->alignment);
	if (exact->mark) {
		append_le32(writer->tables[KCTF_TABLE_MARKS], index);
		append_byte(writer->tables[KCTF_TABLE_MARKS], exact->mark);
	}
	for (i = 0; i < exact->nr_members; i++) {
		if (!exact->members[i].alignment)
			continue;
		append_le32(members, index);
		append_le32(members, i);
		append_byte(members, exact->members[i].alignment);
	}
}

void details_writer_add_count(struct details_writer *writer, const char *name, u32 count)
{
	append_le32(writer->tables[KCTF_TABLE_COUNTS], count);
	append_string(writer->tables[KCTF_TABLE_COUNTS], name);
}

void details_writer_add_macro(struct details_writer *writer, const struct macro *macro)
{
	GByteArray *macros = writer->tables[KCTF_TABLE_MACROS];

	append_name(writer, macros, macro->name);
	append_le64(macros, macro->value);
	append_byte(macros, macro->size);
	append_byte(macros, macro->flags);
}

void details_writer_add_holder(struct details_writer *writer, const struct flag_holder *holder)
{
	GByteArray *holders = writer->tables[KCTF_TABLE_FAMILIES];

	append_name(writer, holders, holder->name);
	append_name(writer, holders, holder->scope);
	append_le32(holders, holder->first_flag);
	append_le32(holders, holder->nr_flags);
	append_byte(holders, holder->kind);
}

void details_writer_add_flag(struct details_writer *writer, const struct flag_bits *flag)
{
	GByteArray *flags = writer->tables[KCTF_TABLE_FLAGS];

	append_name(writer, flags, flag->name);
	append_le64(flags, flag->mask);
	append_le64(flags, flag->value);
	append_byte(flags, flag->is_number);
}

void details_writer_add_tag(struct details_writer *writer, const char *name, const char *text)
{
	append_name(writer, writer->tables[KCTF_TABLE_TAGS], name);
	append_name(writer, writer->tables[KCTF_TABLE_TAGS], text);
}

/* @symbol is the entry of the variable section, and @parameters a word for it. */
void details_writer_add_site(struct details_writer *writer, const struct site *site, u32 symbol,
			     u32 parameters)
{
	GByteArray *sites = writer->tables[KCTF_TABLE_SITES];
	GByteArray *locations = writer->tables[KCTF_TABLE_LOCATIONS];
	u32 i, nr_locations = site->locations ? site->locations->len : 0;

	append_name(writer, sites, site->name);
	append_le32(sites, symbol);
	append_le32(sites, parameters);
	append_name(writer, sites, site->source);
	append_name(writer, sites, site->section);
	append_le64(sites, site->address);
	append_name(writer, sites, site->anchor);
	append_le32(sites, site->distance);
	append_le32(sites, nr_locations ? locations->len / sizeof(struct kctf_location_details) : 0);
	append_le32(sites, nr_locations);
	append_byte(sites, (site->is_shared ? KCTF_SITE_SHARED : 0) |
			   (site->locations ? KCTF_SITE_HAS_LOCATIONS : 0));
	for (i = 0; i < nr_locations; i++) {
		append_byte(locations, g_array_index(site->locations, struct location, i).kind);
		append_le64(locations, g_array_index(site->locations, struct location, i).value);
	}
}

/* Return: the tables that say anything, each after its header. */
static GByteArray *join_tables(const struct details_writer *writer)
{
	const GByteArray *symbols = writer->tables[KCTF_TABLE_SYMBOLS];
	bool has_words = memchr_inv(symbols->data, 0, symbols->len);
	GByteArray *joined = g_byte_array_new();
	unsigned int tag;

	for (tag = 0; tag < KCTF_NR_TABLES; tag++) {
		const GByteArray *table = writer->tables[tag];

		if (table->len <= (tag == KCTF_TABLE_NAMES) || (table == symbols && !has_words))
			continue;
		append_le32(joined, tag);
		append_le32(joined, table->len);
		append_array(joined, table);
	}
	return joined;
}

/* Frees the writer. Return: the dict's part of the section, up to the end of its tables. */
GByteArray *details_writer_finish(struct details_writer *writer, const struct kctf_build_id *id,
				  bool compress)
{
	g_autoptr(GByteArray) tables = join_tables(writer);
	GByteArray *details = g_byte_array_new();
	unsigned int i;

	g_byte_array_append(details, (const u8 *)id, sizeof(*id));
	append_le32(details, tables->len);
	/* The format has no flag for plain tables, so they are a zlib stream either way. */
	if (tables->len)
		append_deflated(details, tables,
				compress ? Z_DEFAULT_COMPRESSION : Z_NO_COMPRESSION);

	for (i = 0; i < KCTF_NR_TABLES; i++)
		g_byte_array_unref(writer->tables[i]);
	g_hash_table_unref(writer->name_offsets);
	g_free(writer);
	return details;
}
