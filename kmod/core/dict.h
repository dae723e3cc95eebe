/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A struct kctf_dict is a view: the layers that one module sees.
 *
 * The CTF IDs of a view's layers overlap. So within a view, the top two bits of an
 * ID pick the layer. The IDs of the parent and of the module's own child are as
 * CTF has them; those of any other layer get one more bit.
 */
#ifndef KCTF_DICT_H
#define KCTF_DICT_H

#include "layer.h"

#define KCTF_ID_PLACE_SHIFT	30
#define KCTF_ID_INDEX		(BIT(KCTF_ID_PLACE_SHIFT) - 1)

/* Bit 1 is KCTF_ID_CHILD. */
enum kctf_place {
	KCTF_PLACE_PARENT,
	KCTF_PLACE_STANDALONE,	/* an out-of-tree module's, which needs no parent */
	KCTF_PLACE_OWN,
	KCTF_PLACE_VMLINUX,
	KCTF_NR_PLACES
};

#define KCTF_MAX_LAYERS 3

struct kctf_dict {
	const struct kctf_layer *layers[KCTF_NR_PLACES];
	u8 nearest[KCTF_MAX_LAYERS];	/* places, in the order of search */
	u8 nr_layers;
	u8 pointer_size;
	/* That child is corrupt, so no definition is known to be the only one. */
	bool lacks_vmlinux;
};

void kctf_dict_init(struct kctf_dict *dict, const struct kctf_layer *own,
		    const struct kctf_layer *parent, const struct kctf_layer *vmlinux);

/* Stands for ID 0, which producers use for a type that they cannot describe. */
extern const struct kctf_record kctf_no_record;

static inline u32 kctf_id_in(enum kctf_place place, u32 index)
{
	return (u32)place << KCTF_ID_PLACE_SHIFT | index;
}

/* Turns a CTF ID that was read from the layer of @from into an ID of the view. */
static inline u32 kctf_id_follow(u32 from, u32 reference)
{
	if (!reference || (from & ~reference & KCTF_ID_CHILD))
		return reference;
	return reference | (from & ~KCTF_ID_INDEX);
}

static inline const struct kctf_layer *kctf_id_layer(const struct kctf_dict *dict, u32 id)
{
	return dict->layers[id >> KCTF_ID_PLACE_SHIFT];
}

static inline const struct kctf_record *kctf_id_record(const struct kctf_dict *dict, u32 id)
{
	if (!id)
		return &kctf_no_record;
	return kctf_layer_record(kctf_id_layer(dict, id), id & KCTF_ID_INDEX);
}

static inline enum kctf_record_kind kctf_id_kind(const struct kctf_dict *dict, u32 id)
{
	return kctf_record_kind(kctf_id_record(dict, id));
}

/* A string of the layer that holds @id. */
static inline const char *kctf_id_string(const struct kctf_dict *dict, u32 id, u32 offset)
{
	return kctf_id_layer(dict, id)->strings + offset;
}

static inline const char *kctf_id_name(const struct kctf_dict *dict, u32 id)
{
	return kctf_id_string(dict, id, kctf_id_record(dict, id)->name);
}

/* What a pointer, alias, array or slice refers to, or a function returns. */
static inline u32 kctf_id_target(const struct kctf_dict *dict, u32 id)
{
	const struct kctf_record *record = kctf_id_record(dict, id);
	enum kctf_record_kind kind = kctf_record_kind(record);
	const u32 *words = kctf_record_data(record);

	if (kind == KCTF_K_ARRAY || kind == KCTF_K_SLICE)
		return kctf_id_follow(id, words[0]);
	return kctf_id_follow(id, record->type);
}

/* Looks through typedefs and qualifiers. */
static inline u32 kctf_id_unalias(const struct kctf_dict *dict, u32 id)
{
	const struct kctf_record *record;

	while (record = kctf_id_record(dict, id), kctf_kind_is_alias(kctf_record_kind(record)))
		id = kctf_id_follow(id, record->type);
	return id;
}

#endif /* KCTF_DICT_H */
