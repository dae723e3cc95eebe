// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Every tag, attribute and form here is below 128, and so is the number of abbreviations. Each thus
 * takes one byte. Strings are inline, so that a module's need no relocations.
 */

#include "die.h"

#define VERSION		4
#define MAX_CODE	127

static void put(GByteArray *bytes, u64 value, size_t size)
{
	value = htole64(value);
	g_byte_array_append(bytes, (const u8 *)&value, size);
}

struct die_writer die_start_unit(void)
{
	struct die_writer writer = {
		{ g_byte_array_new(), g_byte_array_new(),
		  g_array_new(FALSE, FALSE, sizeof(struct address_use)) },
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), g_string_new(NULL),
	};

	/* The length, the version, where the abbreviations are, and the size of an address. */
	put(writer.dwarf.info, 0, sizeof(u32));
	put(writer.dwarf.info, VERSION, sizeof(u16));
	put(writer.dwarf.info, 0, sizeof(u32));
	put(writer.dwarf.info, sizeof(u64), 1);
	return writer;
}

struct dwarf die_finish_unit(struct die_writer *writer)
{
	u32 length = htole32(writer->dwarf.info->len - sizeof(length));

	memcpy(writer->dwarf.info->data, &length, sizeof(length));
	put(writer->dwarf.abbreviations, 0, 1);
	g_hash_table_unref(writer->codes);
	g_string_free(writer->shape, TRUE);
	return writer->dwarf;
}

void dwarf_free(struct dwarf *dwarf)
{
	g_byte_array_unref(dwarf->info);
	g_byte_array_unref(dwarf->abbreviations);
	g_array_unref(dwarf->address_uses);
}

/* Return: the entry's offset. */
u32 die_start(struct die_writer *writer, u8 tag, bool has_children)
{
	writer->start = writer->dwarf.info->len;
	put(writer->dwarf.info, 0, 1);
	/* One more than DWARF has it, so that the shape is a string. */
	g_string_append_c(g_string_append_c(g_string_truncate(writer->shape, 0), tag), has_children + 1);
	return writer->start;
}

static GByteArray *start_attribute(struct die_writer *writer, u8 attribute, u8 form)
{
	g_string_append_c(g_string_append_c(writer->shape, attribute), form);
	return writer->dwarf.info;
}

/* An empty one is left out. */
void die_string(struct die_writer *writer, u8 attribute, const char *text)
{
	if (text && *text)
		g_byte_array_append(start_attribute(writer, attribute, DW_FORM_string), (const u8 *)text,
				    strlen(text) + 1);
}

void die_number(struct die_writer *writer, u8 attribute, u64 value, bool is_signed)
{
	GByteArray *info = start_attribute(writer, attribute, is_signed ? DW_FORM_sdata : DW_FORM_udata);
	bool is_last;

	do {
		u8 low = value & 0x7f;

		value = is_signed ? (u64)((s64)value >> 7) : value >> 7;
		is_last = value == (is_signed && low & 0x40 ? U64_MAX : 0);
		put(info, low | (is_last ? 0 : 0x80), 1);
	} while (!is_last);
}

void die_flag(struct die_writer *writer, u8 attribute)
{
	start_attribute(writer, attribute, DW_FORM_flag_present);
}

/* Return: where the offset of the type's entry is to be put. */
u32 die_type(struct die_writer *writer)
{
	put(start_attribute(writer, DW_AT_type, DW_FORM_ref4), 0, sizeof(u32));
	return writer->dwarf.info->len - sizeof(u32);
}

/* This and the next end with the address itself. */
void die_address(struct die_writer *writer, u8 attribute, u64 address)
{
	put(start_attribute(writer, attribute, DW_FORM_addr), address, sizeof(address));
}

void die_location(struct die_writer *writer, u64 address)
{
	GByteArray *info = start_attribute(writer, DW_AT_location, DW_FORM_exprloc);

	put(info, 1 + sizeof(address), 1);
	put(info, DW_OP_addr, 1);
	put(info, address, sizeof(address));
}

void die_finish(struct die_writer *writer)
{
	u32 code = GPOINTER_TO_UINT(g_hash_table_lookup(writer->codes, writer->shape->str));
	GByteArray *table = writer->dwarf.abbreviations;

	if (!code) {
		code = g_hash_table_size(writer->codes) + 1;
		g_assert(code <= MAX_CODE);
		g_hash_table_insert(writer->codes, g_strdup(writer->shape->str), GUINT_TO_POINTER(code));
		writer->shape->str[1]--;
		put(table, code, 1);
		g_byte_array_append(table, (const u8 *)writer->shape->str, writer->shape->len);
		put(table, 0, 2);
	}
	writer->dwarf.info->data[writer->start] = code;
}

void die_finish_children(struct die_writer *writer)
{
	put(writer->dwarf.info, 0, 1);
}
