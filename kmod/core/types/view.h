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

#include "core/dict/dict.h"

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
	struct kctf_meter *meter;	/* NULL except in a meter's own copy */
};

/*
 * Each limit on a dict is modest, but a walk multiplies them: a forward to resolve
 * for every member, at every level, in every step of a path. So a walk runs on a
 * copy of its view that counts the work done through it, and stops at a limit. A type
 * that outlives the walk must get its own view back.
 *
 * A unit of work is at most about 30 instructions: a record or a hash slot read, a few
 * bytes of a name compared, or a byte of text written. Dearer steps charge more.
 */
struct kctf_meter {
	struct kctf_dict view;
	u64 work;
	u32 limit;
	bool may_sleep;
};

/* For a call that does not sleep. */
static inline u32 kctf_work_limit(void)
{
	return preemptible() ? KCTF_MAX_WORK : KCTF_MAX_ATOMIC_WORK;
}

/*
 * One walk within another shares its meter. @dict is NULL in a zeroed type.
 *
 * Return: the view to walk in.
 */
static inline const struct kctf_dict *kctf_meter_start(struct kctf_meter *meter,
						       const struct kctf_dict *dict)
{
	if (!dict || dict->meter)
		return dict;
	*meter = (struct kctf_meter) { .view = *dict, .limit = kctf_work_limit() };
	meter->view.meter = meter;
	return &meter->view;
}

static inline void kctf_dict_charge(const struct kctf_dict *dict, u64 work)
{
	if (dict->meter)
		dict->meter->work += work;
}

/* The work of hashing or comparing a name. */
static inline u32 kctf_name_work(size_t len)
{
	return 1 + len / 2;
}

/* The work of a binary search among the types of a layer. */
#define KCTF_SEARCH_WORK 8

/* Return: negative once the limit has been passed. */
static inline s64 kctf_work_left(const struct kctf_dict *dict)
{
	return dict && dict->meter ? dict->meter->limit - (s64)dict->meter->work : S64_MAX;
}

/*
 * Once the work has run out, lookups find nothing and comparisons fail, whatever the
 * truth. So every result of a metered call goes through this.
 */
static inline s64 kctf_unless_spent(const struct kctf_dict *dict, s64 result)
{
	return kctf_work_left(dict) < 0 ? -E2BIG : result;
}

/* Each turn of a long walk asks this, and gives -E2BIG if so. It holds after a kill too. */
static inline bool kctf_dict_is_spent(const struct kctf_dict *dict)
{
	return kctf_work_left(dict) < 0 || (dict->meter && dict->meter->may_sleep && kctf_pause());
}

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
	kctf_dict_charge(dict, 1);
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
