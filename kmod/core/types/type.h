/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Facts about one type: its size, what it is made of, its enumerators, and its equals. */
#ifndef KCTF_TYPE_H
#define KCTF_TYPE_H

#include "lookup.h"

/* size.c */
s64 kctf_id_size(const struct kctf_context *ctx, u32 id);
s64 __kctf_type_size(const struct kctf_context *ctx, struct kctf_type type);
int kctf_type_add_dimension(struct kctf_type *type, u64 length);
bool kctf_type_enter_array(const struct kctf_context *ctx, struct kctf_type *type, u64 *length);

/* inspect.c */
enum kctf_kind __kctf_type_kind(const struct kctf_context *ctx, struct kctf_type type);
struct kctf_type __kctf_type_resolve(const struct kctf_context *ctx, struct kctf_type type);
int __kctf_type_target(const struct kctf_context *ctx, struct kctf_type type,
		       struct kctf_type *target);
int __kctf_type_encoding(const struct kctf_context *ctx, struct kctf_type type);
s64 __kctf_array_length(const struct kctf_context *ctx, struct kctf_type type);
int __kctf_function_arity(const struct kctf_context *ctx, struct kctf_type function,
			  bool *is_variadic);
int __kctf_function_param(const struct kctf_context *ctx, struct kctf_type function,
			  unsigned int index, struct kctf_type *type, const char **name);
const char *kctf_variable_source(struct kctf_type variable);
struct kctf_bytes kctf_parameter_names(struct kctf_type function);

/* enums.c */
bool kctf_enum_is_signed(const struct kctf_context *ctx, u32 id);
u64 kctf_enumerator_value(const struct kctf_context *ctx, u32 id, u32 position);
const char *kctf_enumerator_name(const struct kctf_context *ctx, u32 id, u32 position);
int kctf_search_enumerators(const struct kctf_context *ctx, u32 id, struct kctf_key name,
			    struct kctf_enumerator *found);
int __kctf_enumerator_of(const struct kctf_context *ctx, struct kctf_type type, u64 value,
			 struct kctf_enumerator *found);

/* compare.c */
struct kctf_comparison {
	/* The context of each side. Their views may differ, but they share a meter. */
	const struct kctf_context *a;
	const struct kctf_context *b;
	u32 steps_left;
	bool ignores_typedefs;
	/* Set if the second type holds a definition where the first has only a forward. */
	bool second_is_fuller;
};

bool kctf_ids_identical(struct kctf_comparison *comparison, u32 a, u32 b);

static inline struct kctf_type kctf_type_of(const struct kctf_context *ctx, u32 id)
{
	return (struct kctf_type) { .dict = ctx->view, .id = id };
}

/*
 * A query can ask for "struct page *[4]", which no dict need have. Such a type is "synthetic":
 * its ID is that of struct page, and the struct kctf_type itself holds the * and the [4].
 */
static inline bool kctf_type_is_synthetic(const struct kctf_type *type)
{
	return type->pointers || type->rank;
}

/* Return: the ID of the record that describes the whole type; 0 if it is synthetic. */
static inline u32 kctf_type_record_id(struct kctf_type type)
{
	return kctf_type_is_synthetic(&type) ? 0 : type.id;
}

/* Looks through typedefs, qualifiers, and a forward that has one definition. */
static inline u32 kctf_id_resolve(const struct kctf_context *ctx, u32 id)
{
	id = kctf_id_unalias(ctx, id);
	if (unlikely(kctf_id_kind(ctx, id) == KCTF_K_FORWARD))
		return kctf_complete_forward(ctx, id);
	return id;
}

static inline bool kctf_is_qualifier(enum kctf_kind kind)
{
	return kind == KCTF_VOLATILE || kind == KCTF_CONST || kind == KCTF_RESTRICT ||
	       kind == KCTF_ATOMIC;
}

/* The one rule for subscripts. An array of length 0 is flexible, and so takes any index. */
static inline bool kctf_array_takes_index(u64 length, u64 index)
{
	return !length || index < length;
}

/* GCC records no members for a union that has the transparent_union attribute. */
static inline bool kctf_type_is_opaque_union(const struct kctf_context *ctx,
					     struct kctf_type resolved)
{
	const struct kctf_record *record = kctf_id_record(ctx, kctf_type_record_id(resolved));

	return kctf_record_kind(record) == KCTF_K_UNION && !kctf_record_count(record) &&
	       record->size;
}

#endif /* KCTF_TYPE_H */
