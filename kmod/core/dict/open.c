// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * DOC: Opening a dict
 *
 * A dict is checked once, here, so that no query has to. When kctf_layer_open()
 * succeeds:
 *
 * - every record lies within the type section, and is of a known kind;
 * - every name starts within the string table, and is terminated;
 * - every type ID is 0, or names a type of this layer or of its parent;
 * - no type is declared in terms of itself, except through a struct's members,
 *   and no struct holds itself by value;
 * - no such chain has more than KCTF_MAX_CHAIN types in this layer;
 * - a slice, which makes a bit-field, is of a number or of an unknown type.
 *
 * Layouts are not judged: real producers write members that overlap or lie
 * outside their struct. And a few sound records can describe a vast type, so a
 * query that walks one still runs under a meter.
 */

#include "dict.h"

/* Whether some member that is a pointer has only four bytes to itself. */
static bool has_short_pointer(const struct kctf_layer *layer, const struct kctf_record *record)
{
	u32 i, count = kctf_record_count(record);

	for (i = 0; i < count; i++) {
		const struct kctf_field *field = kctf_record_field(record, i);
		u64 end = i + 1 < count ?
			  kctf_field_bit_offset(record, kctf_record_field(record, i + 1)) :
			  kctf_record_size(record) * 8;

		if (field->type && end - kctf_field_bit_offset(record, field) == 32 &&
		    kctf_record_kind(kctf_layer_record(layer, field->type)) == KCTF_K_POINTER)
			return true;
	}
	return false;
}

/* With no ELF file to give the size of a pointer, a parent's structs and longs show it. */
static u8 guess_pointer_size(const struct kctf_layer *layer, u8 size)
{
	u32 index;

	for (index = 1; index <= layer->nr_types; index++) {
		const struct kctf_record *record = kctf_layer_record(layer, index);
		enum kctf_record_kind kind = kctf_record_kind(record);

		if (kind == KCTF_K_STRUCT && has_short_pointer(layer, record))
			return 4;
		if (kind == KCTF_K_INTEGER && (record->size == 4 || record->size == 8) &&
		    kctf_spelling_is_long(kctf_spelling_of(layer->strings + record->name)))
			size = record->size;
		kctf_pace(index);
	}
	return size;
}

static int fill_layer(struct kctf_layer *layer, const struct kctf_archive *archive,
		      const struct kctf_entry *entry, const struct kctf_layer *parent,
		      struct kctf_error *error)
{
	int err;

	err = kctf_layer_decode(layer, archive, entry->dict, parent, error) ?:
	      kctf_layer_locate_types(layer, error) ?:
	      kctf_layer_check_references(layer, error) ?:
	      kctf_layer_check_chains(layer, error);
	if (!err && layer->stored_array_order == KCTF_ARRAYS_REVERSED)
		err = kctf_layer_reorder_arrays(layer, error);
	if (!err && archive->from_ctftool)
		err = kctf_layer_add_details(layer, entry->notes, error);
	if (err)
		return err;

	layer->is_vmlinux = entry == archive->vmlinux;
	layer->may_declare = !archive->from_ctftool;
	layer->is_from_btf = archive->has_only_percpu_variables;
	layer->has_symbol_counts = archive->has_symbol_counts;
	layer->pointer_size = layer->parent ? layer->parent->pointer_size : archive->pointer_size;
	if (!layer->pointer_size)
		layer->pointer_size = guess_pointer_size(layer, archive->claims_ilp32 ? 4 : 8);
	return kctf_layer_note_signs(layer, error) ?:
	       kctf_layer_index_names(layer, error) ?:
	       kctf_layer_index_fields(layer, error);
}

/*
 * @parent is used only if the dict turns out to be a child. It and the file's
 * bytes must outlive the layer.
 *
 * Return: 0, -EBADMSG, -E2BIG, -ENOMEM or -EINTR.
 */
int kctf_layer_open(const struct kctf_archive *archive,
		    const struct kctf_entry *entry,
		    const struct kctf_layer *parent,
		    struct kctf_layer **opened, struct kctf_error *error)
{
	struct kctf_layer *layer = kctf_zalloc(1, sizeof(*layer));
	int err;

	if (!layer)
		return kctf_no_memory(error);
	err = fill_layer(layer, archive, entry, parent, error);
	if (err) {
		kctf_layer_close(layer);
		return err;
	}
	*opened = layer;
	return 0;
}

void kctf_layer_close(struct kctf_layer *layer)
{
	unsigned int i;

	if (!layer)
		return;
	for (i = 0; i < KCTF_NR_BUFFERS; i++)
		kctf_free(layer->buffers[i]);
	for (i = 0; i < KCTF_NR_NAMESPACES; i++)
		kctf_free(layer->names[i].slots);
	kctf_free(layer->fields);
	kctf_free(layer->signed_enums);
	kctf_free(layer->offsets);
	kctf_free(layer);
}
