// SPDX-License-Identifier: GPL-2.0-or-later
/* Writes a dict's details. core/format/kctf_section.h has their layout. */

#include "append.h"
#include "details_writer.h"

struct details_writer {
	GByteArray *enums;
	GByteArray *values;
	GByteArray *symbols;
	GByteArray *names;
	GHashTable *list_offsets;	/* many functions name their parameters alike */
	GByteArray *forwards;
	GTree *counts;			/* by name, so that the order is always the same */
	bool says_anything;
};

struct details_writer *details_writer_new(void)
{
	struct details_writer *writer = g_new0(struct details_writer, 1);

	writer->enums = g_byte_array_new();
	writer->values = g_byte_array_new();
	writer->symbols = g_byte_array_new();
	writer->names = g_byte_array_new();
	writer->list_offsets = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
						     (GDestroyNotify)g_bytes_unref, NULL);
	writer->forwards = g_byte_array_new();
	writer->counts = g_tree_new_full(compare_keys, NULL, g_free, NULL);
	append_string(writer->names, "");
	return writer;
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

/* Call in the order of the types. */
void details_writer_add_enum(struct details_writer *writer, u32 index,
			     const struct btf_type *type)
{
	u32 i;

	if (ctf_holds_enum(type))
		return;
	append_le32(writer->enums, index);
	append_le32(writer->enums, writer->values->len / sizeof(u64));
	append_le32(writer->enums, btf_kflag(type));
	for (i = 0; i < btf_vlen(type); i++)
		append_le64(writer->values, enum_value(type, i));
	writer->says_anything = true;
}

/* Return: the word for a function of this type; 0 if no parameter has a name. */
u32 details_writer_parameters(struct details_writer *writer, const struct btf *btf,
			      const struct btf_type *prototype)
{
	GByteArray *names = g_byte_array_new();
	g_autoptr(GBytes) list = NULL;
	u32 i, offset;

	for (i = 0; i < btf_vlen(prototype); i++)
		append_string(names, btf__name_by_offset(btf, btf_params(prototype)[i].name_off));
	list = g_byte_array_free_to_bytes(names);
	offset = GPOINTER_TO_UINT(g_hash_table_lookup(writer->list_offsets, list));
	if (offset || g_bytes_get_size(list) == btf_vlen(prototype))
		return offset;

	offset = writer->names->len;
	g_byte_array_append(writer->names, g_bytes_get_data(list, NULL), g_bytes_get_size(list));
	g_hash_table_insert(writer->list_offsets, g_steal_pointer(&list), GUINT_TO_POINTER(offset));
	return offset;
}

/* Call for each entry of the variable section, in order. */
void details_writer_add_symbol(struct details_writer *writer, u32 word)
{
	append_le32(writer->symbols, word);
	writer->says_anything |= !!word;
}

/* Call in the order of the types. */
void details_writer_add_forward(struct details_writer *writer, u32 index, u32 size)
{
	append_le32(writer->forwards, index);
	append_le32(writer->forwards, size);
	writer->says_anything = true;
}

void details_writer_add_count(struct details_writer *writer, const char *name, u32 count)
{
	g_tree_insert(writer->counts, g_strdup(name), GUINT_TO_POINTER(count));
	writer->says_anything = true;
}

static void append_appendix(GByteArray *details, const struct details_writer *writer)
{
	GTreeNode *node;

	if (!writer->forwards->len && !g_tree_nnodes(writer->counts))
		return;
	append_le32(details, writer->forwards->len / sizeof(struct kctf_forward_details));
	append_le32(details, g_tree_nnodes(writer->counts));
	append_array(details, writer->forwards);
	for (node = g_tree_node_first(writer->counts); node; node = g_tree_node_next(node)) {
		append_le32(details, GPOINTER_TO_UINT(g_tree_node_value(node)));
		append_string(details, g_tree_node_key(node));
	}
}

/* Frees the writer. Return: the dict's part of the section. */
GBytes *details_writer_finish(struct details_writer *writer, const struct kctf_build_id *id)
{
	g_autoptr(GByteArray) tables = g_byte_array_new();
	GByteArray *details = g_byte_array_new();

	if (writer->says_anything) {
		append_le32(tables, writer->enums->len / sizeof(struct kctf_enum_details));
		append_le32(tables, writer->values->len / sizeof(u64));
		append_le32(tables, writer->symbols->len / sizeof(u32));
		append_array(tables, writer->enums);
		append_array(tables, writer->values);
		append_array(tables, writer->symbols);
		append_array(tables, writer->names);
	}
	g_byte_array_append(details, (const u8 *)id, sizeof(*id));
	append_le32(details, tables->len);
	if (tables->len)
		append_deflated(details, tables);
	append_appendix(details, writer);

	g_tree_unref(writer->counts);
	g_byte_array_unref(writer->forwards);
	g_hash_table_unref(writer->list_offsets);
	g_byte_array_unref(writer->names);
	g_byte_array_unref(writer->symbols);
	g_byte_array_unref(writer->values);
	g_byte_array_unref(writer->enums);
	g_free(writer);
	return g_byte_array_free_to_bytes(details);
}
