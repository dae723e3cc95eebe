// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Turns a dict's bytes into a layer's strings, type records and symbols: in place
 * if it is native GNU v3 that needs nothing from an ELF file, else by translation.
 */

#include "dialect.h"

static bool can_read_in_place(const struct kctf_archive *archive,
			      const struct kctf_raw_dict *raw, struct kctf_bytes rest)
{
	if (raw->dialect != &kctf_gnu_v3 || raw->big_endian != KCTF_BIG_ENDIAN ||
	    kctf_starts_gnu_dict(rest) || kctf_starts_archive(rest))
		return false;
#ifdef KCTF_NATIVE_ONLY
	return true;
#else
	return !archive->symtab.strings.size && !archive->dynsym.strings.size;
#endif
}

/* A .ctf section need not be aligned, though its sections are within it. */
static int align_body(struct kctf_raw_dict *raw)
{
	const struct kctf_bytes *last = &raw->sections[KCTF_SEC_STRINGS];
	const u8 *body = raw->sections[0].data;
	size_t size = last->data + last->size - body;
	unsigned int i;
	u8 *copy;

	if (!((uintptr_t)body % sizeof(u32)))
		return 0;
	copy = kctf_alloc(size + 1, 1);
	if (!copy)
		return -ENOMEM;
	raw->inflated = memcpy(copy, body, size);
	for (i = 0; i < KCTF_NR_SECTIONS; i++)
		raw->sections[i].data = copy + (raw->sections[i].data - body);
	return 0;
}

static void append_symbols(struct kctf_layer *layer, struct kctf_bytes names,
			   struct kctf_bytes types)
{
	struct kctf_symbol *symbols = layer->buffers[KCTF_BUF_SYMBOLS];
	size_t i;

	for (i = 0; i < names.size / sizeof(u32); i++) {
		symbols[layer->nr_symbols++] = (struct kctf_symbol) {
			((const u32 *)names.data)[i], ((const u32 *)types.data)[i]
		};
	}
}

/* Variables, and the objects and functions that have an index, become one list. */
static int gather_symbols(struct kctf_layer *layer, const struct kctf_bytes *sections)
{
	size_t indexed = (sections[KCTF_SEC_OBJECT_NAMES].size +
			  sections[KCTF_SEC_FUNCTION_NAMES].size) / sizeof(u32);
	struct kctf_symbol *symbols;

	layer->symbols = (const void *)sections[KCTF_SEC_VARIABLES].data;
	layer->nr_symbols = sections[KCTF_SEC_VARIABLES].size / sizeof(*symbols);
	if (!indexed)
		return 0;

	symbols = kctf_alloc(layer->nr_symbols + indexed, sizeof(*symbols));
	if (!symbols)
		return -ENOMEM;
	layer->symbols = memcpy(symbols, layer->symbols, layer->nr_symbols * sizeof(*symbols));
	layer->buffers[KCTF_BUF_SYMBOLS] = symbols;
	append_symbols(layer, sections[KCTF_SEC_OBJECT_NAMES], sections[KCTF_SEC_OBJECTS]);
	append_symbols(layer, sections[KCTF_SEC_FUNCTION_NAMES], sections[KCTF_SEC_FUNCTIONS]);
	return 0;
}

static int read_in_place(struct kctf_layer *layer, struct kctf_raw_dict *raw)
{
	const struct kctf_bytes *sections = raw->sections;

	if (align_body(raw))
		return -ENOMEM;
	layer->buffers[KCTF_BUF_BODY] = raw->inflated;
	raw->inflated = NULL;
	layer->types = (const void *)sections[KCTF_SEC_TYPES].data;
	layer->nr_type_words = sections[KCTF_SEC_TYPES].size / sizeof(u32);
	layer->strings = (const char *)sections[KCTF_SEC_STRINGS].data;
	layer->strings_size = sections[KCTF_SEC_STRINGS].size;
	layer->labels = (const void *)sections[KCTF_SEC_LABELS].data;
	layer->nr_labels = sections[KCTF_SEC_LABELS].size / sizeof(*layer->labels);
	return gather_symbols(layer, sections);
}

static bool has_label(const struct kctf_layer *layer, const char *label)
{
	u32 i;

	for (i = 0; i < layer->nr_labels; i++) {
		if (!strcmp(layer->strings + layer->labels[i].name, label))
			return true;
		kctf_pace(i);
	}
	return false;
}

static int check_parent(const struct kctf_raw_dict *child, const struct kctf_layer *parent,
			struct kctf_error *error)
{
	struct kctf_bytes strings = child->sections[KCTF_SEC_STRINGS];
	const char *name = kctf_bytes_string(strings, child->parent_name);
	const char *label = kctf_bytes_string(strings, child->parent_label);

	if (!name || !label)
		return kctf_corrupt(error, "the parent's name or label is outside the string table");
	if (!parent)
		return kctf_corrupt(error, "this dict is a child of \"%.64s\", and its parent is missing; ctftool takes one with --parent",
				    name);
	if (child->dialect->magic != parent->magic)
		return kctf_corrupt(error, "wrong parent: it is %s, and this child of \"%.64s\" is %s",
				    parent->dialect, name, child->dialect->name);
	if (parent->overlaps_child_ids)
		return kctf_corrupt(error, "its parent has so many types that their IDs run into a child's");
	if (*label && !has_label(parent, label))
		return kctf_corrupt(error, "wrong parent: this child needs the \"%.64s\" that has label \"%.64s\"",
				    name, label);
	return 0;
}

static int decode(struct kctf_layer *layer, const struct kctf_archive *archive,
		  struct kctf_raw_dict *raw, struct kctf_bytes rest, struct kctf_error *error)
{
	bool order_is_open = raw->dialect == &kctf_gnu_v3 && !(raw->flags & KCTF_F_ARRAYS_IN_ORDER);

	layer->dialect = raw->dialect->name;
	layer->magic = raw->dialect->magic;
	/* GCC sets neither flag. */
	layer->is_from_libctf = raw->dialect == &kctf_gnu_v3 &&
				raw->flags & (KCTF_F_INDEX_SORTED | KCTF_F_DYNSTR);
	/* Only GCC's own output can be backwards; ctfconvert keeps GCC's .comment. */
	layer->stored_array_order = order_is_open ? archive->array_order : KCTF_ARRAYS_IN_ORDER;
	if (!can_read_in_place(archive, raw, rest))
		return kctf_layer_translate(layer, archive, raw, rest, error);
	return read_in_place(layer, raw) ? kctf_no_memory(error) : 0;
}

int kctf_layer_decode(struct kctf_layer *layer, const struct kctf_archive *archive,
		      struct kctf_bytes dict, const struct kctf_layer *parent,
		      struct kctf_error *error)
{
	struct kctf_raw_dict raw;
	int err = kctf_raw_dict_read(&raw, &dict, error);

	if (!err && raw.parent_name) {
		layer->is_child = true;
		layer->parent = parent;
		err = check_parent(&raw, parent, error);
	}
	err = err ?: decode(layer, archive, &raw, dict, error);
	kctf_free(raw.inflated);
	return err;
}
