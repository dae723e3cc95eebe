/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Facts about one type of a view. All of it works in any context. */
#ifndef KCTF_TYPE_H
#define KCTF_TYPE_H

#include "dict.h"

u32 kctf_id_resolve(const struct kctf_dict *dict, u32 id);
s64 kctf_id_size(const struct kctf_dict *dict, u32 id);
bool kctf_id_is_narrowed(const struct kctf_dict *dict, u32 id);

struct kctf_comparison {
	u32 steps_left;
	bool second_is_fuller;	/* it holds a definition where the first has a forward */
};

bool kctf_ids_identical(const struct kctf_dict *dict, u32 a, u32 b,
			struct kctf_comparison *comparison);

static inline struct kctf_type kctf_type_of(const struct kctf_dict *dict, u32 id)
{
	return (struct kctf_type) { .dict = dict, .id = id };
}

/* Whether a query put a * or an [N] on the type, which then has no record. */
static inline bool kctf_type_is_derived(const struct kctf_type *type)
{
	return type->pointers || type->rank;
}

int kctf_type_add_dimension(struct kctf_type *type, u64 length);
bool kctf_type_enter_array(struct kctf_type *type, u64 *length);

bool kctf_enum_is_signed(const struct kctf_dict *dict, u32 id);
u64 kctf_enum_value(const struct kctf_dict *dict, u32 id, u32 position);
const char *kctf_enum_name(const struct kctf_dict *dict, u32 id, u32 position);
u32 kctf_enum_holding(const struct kctf_dict *dict, enum kctf_place place,
		      u32 word, u32 *position);

#endif /* KCTF_TYPE_H */
