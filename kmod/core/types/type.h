/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Facts about one type of a view. All of it works in any context. */
#ifndef KCTF_TYPE_H
#define KCTF_TYPE_H

#include "lookup.h"

s64 kctf_id_size(const struct kctf_dict *dict, u32 id);

/* Looks through typedefs, qualifiers, and a forward that has one definition. */
static inline u32 kctf_id_resolve(const struct kctf_dict *dict, u32 id)
{
	id = kctf_id_unalias(dict, id);
	if (unlikely(kctf_id_kind(dict, id) == KCTF_K_FORWARD))
		return kctf_names_complete(dict, id);
	return id;
}

/* Whether the type exists only to give some bit-field its width. */
static inline bool kctf_id_is_narrowed(const struct kctf_dict *dict, u32 id)
{
	u32 base = kctf_id_unalias(dict, id);
	const struct kctf_record *record = kctf_id_record(dict, base);
	const u32 *encoding = kctf_record_data(record);

	if (kctf_record_kind(record) != KCTF_K_INTEGER)
		return kctf_record_kind(record) == KCTF_K_SLICE;
	if (KCTF_ENCODING_OFFSET(*encoding))
		return true;
	if (KCTF_ENCODING_BITS(*encoding) == kctf_record_size(record) * 8)
		return false;
	/* A _BitInt(17) has 17 bits in 4 bytes, and is no bit-field. */
	kctf_dict_charge(dict, KCTF_SEARCH_WORK);
	return !KCTF_ENCODING_BITS(*encoding) ||
	       KCTF_ENCODING_BITS(*encoding) != kctf_bitint_width(kctf_id_name(dict, base));
}

struct kctf_comparison {
	const struct kctf_dict *a;	/* the view of each side */
	const struct kctf_dict *b;
	u32 steps_left;
	bool ignores_typedefs;
	bool second_is_fuller;	/* it holds a definition where the first has a forward */
};

bool kctf_ids_identical(struct kctf_comparison *comparison, u32 a, u32 b);

static inline struct kctf_type kctf_type_of(const struct kctf_dict *dict, u32 id)
{
	return (struct kctf_type) { .dict = dict, .id = id };
}

/* Whether a query put a * or an [N] on the type, which then has no record. */
static inline bool kctf_type_is_derived(const struct kctf_type *type)
{
	return type->pointers || type->rank;
}

/* Return: the type's record, or 0 if it has none. */
static inline u32 kctf_type_record_id(struct kctf_type type)
{
	return kctf_type_is_derived(&type) ? 0 : type.id;
}

/* GCC records no members for a union that has the transparent_union attribute. */
static inline bool kctf_type_is_opaque_union(struct kctf_type resolved)
{
	const struct kctf_record *record = kctf_id_record(resolved.dict, kctf_type_record_id(resolved));

	return kctf_record_kind(record) == KCTF_K_UNION && !kctf_record_count(record) && record->size;
}

/* What a walk of everything that a type holds by value finds. */
struct kctf_makeup {
	u8 align;
	bool has_float;
	bool has_empty_array;
	bool is_packed;		/* or something in it is */
};

struct kctf_bytes kctf_parameter_names(struct kctf_type function);
int kctf_type_makeup(struct kctf_type type, struct kctf_makeup *makeup);
int kctf_type_add_dimension(struct kctf_type *type, u64 length);
bool kctf_type_enter_array(struct kctf_type *type, u64 *length);

bool kctf_enum_is_signed(const struct kctf_dict *dict, u32 id);
u64 kctf_enum_value(const struct kctf_dict *dict, u32 id, u32 position);
const char *kctf_enum_name(const struct kctf_dict *dict, u32 id, u32 position);
void kctf_enum_describe(const struct kctf_dict *dict, u32 id, u32 position,
			struct kctf_enumerator *found);
int kctf_enum_find(const struct kctf_dict *dict, u32 id, struct kctf_key name,
		   struct kctf_enumerator *found);
u32 kctf_enum_holding(const struct kctf_dict *dict, enum kctf_place place,
		      u32 word, u32 *position);

#endif /* KCTF_TYPE_H */
