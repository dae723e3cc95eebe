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
 * - no such chain has more than KCTF_MAX_CHAIN types in this layer.
 *
 * Layouts are not judged: real producers write members that overlap or lie
 * outside their struct. A forward resolves differently in each view, so walks
 * that follow one still count their steps.
 */

#include "layer.h"

/* A bare dict does not give the size of a pointer, but a long has the same. */
static u8 guess_pointer_size(const struct kctf_layer *layer)
{
	u32 index;

	for (index = 1; index <= layer->nr_types; index++) {
		const struct kctf_record *record = kctf_layer_record(layer, index);

		if (kctf_record_kind(record) == KCTF_K_INTEGER &&
		    (record->size == 4 || record->size == 8) &&
		    kctf_spelling_is_long(kctf_spelling_of(layer->strings + record->name)))
			return record->size;
		kctf_layer_pace(index);
	}
	return sizeof(void *);
}

static int fill_layer(struct kctf_layer *layer, const struct kctf_archive *archive,
		      const struct kctf_entry *entry, const struct kctf_layer *parent,
		      struct kctf_error *error)
{
	int err;

	err = kctf_layer_decode(layer, entry->dict, error);
	if (err)
		return err;
	if (layer->is_child) {
		if (!parent)
			return kctf_corrupt(error, "this dict is a child, and its parent is missing");
		layer->parent = parent;
		layer->pointer_size = parent->pointer_size;
	}

	err = kctf_layer_locate_types(layer, error) ?:
	      kctf_layer_check_references(layer, error) ?:
	      kctf_layer_check_chains(layer, error);
	if (!err && layer->arrays_reversed)
		err = kctf_layer_reorder_arrays(layer, error);
	if (!err && archive->from_ctftool)
		err = kctf_layer_add_details(layer, entry->notes, error);
	if (err)
		return err;

	if (!layer->pointer_size)
		layer->pointer_size = guess_pointer_size(layer);
	return kctf_layer_index_names(layer, error) ?:
	       kctf_layer_index_fields(layer, error);
}

/*
 * @parent is used only if the dict turns out to be a child. It and the file's
 * bytes must outlive the layer.
 *
 * Return: 0, -EBADMSG, -E2BIG or -ENOMEM.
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
	layer->pointer_size = archive->pointer_size;
	layer->arrays_reversed = archive->array_order == KCTF_ARRAYS_REVERSED;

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
	kctf_free(layer->offsets);
	kctf_free(layer);
}
