// SPDX-License-Identifier: GPL-2.0-or-later
/* The rules that the machines share: for results, and for when the passing of a value is certain. */

#include "convention.h"

/* Whether some member lies in the word at @offset. One that is all padding may not be passed. */
static bool word_is_used(const struct kctf_context *ctx, struct kctf_type type, u64 offset)
{
	struct kctf_member member;
	unsigned int i;

	for (i = 0; i < KCTF_WORD && !kctf_must_stop(ctx); i++) {
		if (!__kctf_member_at(ctx, type, offset + i, &member))
			return true;
	}
	return false;
}

/* Return: why it is not certain how a value of this type and size is passed; or NULL. */
static noinline_for_stack const char *doubt_about(const struct kctf_context *ctx,
						  struct kctf_type type, s64 size)
{
	struct kctf_type_traits traits;
	const char *doubt;
	int err = size < 0 ? size : kctf_find_traits(ctx, type, &traits);

	if (err == -EOVERFLOW)
		return KCTF_UNCERTAIN("has a layout that the types have lost");
	if (err)
		return KCTF_UNCERTAIN("has an incomplete type");
	if (size > U16_MAX)
		return KCTF_UNCERTAIN("is over 64 KiB");
	/* C passes no arrays, but that is how BTF describes a vector. */
	if (__kctf_type_kind(ctx, __kctf_type_resolve(ctx, type)) == KCTF_ARRAY)
		return KCTF_UNCERTAIN("is a vector");
	doubt = kctf_machine_doubt(&traits, size);
	if (doubt || size > KCTF_MAX_IN_REGISTERS)
		return doubt;
	/* GCC and Clang disagree on some of these. */
	if (traits.is_packed)
		return KCTF_UNCERTAIN("is packed");
	if (traits.has_empty_array)
		return KCTF_UNCERTAIN("has a flexible array");
	/* A transparent union is passed as its first member: a pointer or an integer. */
	if (size <= KCTF_WORD && kctf_type_is_opaque_union(ctx, __kctf_type_resolve(ctx, type)))
		return NULL;
	if ((size && !word_is_used(ctx, type, 0)) ||
	    (size > KCTF_WORD && !word_is_used(ctx, type, KCTF_WORD)))
		return KCTF_UNCERTAIN("has a word that is all padding");
	return NULL;
}

/* Return: the size of @search->arg if it is certain how that is passed; else -EOPNOTSUPP. */
static s64 certain_size(struct kctf_arg_search *search)
{
	s64 size = __kctf_type_size(search->ctx, search->arg.type);

	search->reason = doubt_about(search->ctx, search->arg.type, size);
	return search->reason ? -EOPNOTSUPP : size;
}

/* Fills in the type and location of @search->arg. */
int kctf_locate_result(struct kctf_arg_search *search)
{
	struct kctf_arg *arg = &search->arg;
	s64 size;

	__kctf_type_target(search->ctx, __kctf_type_resolve(search->ctx, search->function),
			   &arg->type);
	if (__kctf_type_kind(search->ctx, __kctf_type_resolve(search->ctx, arg->type)) == KCTF_VOID)
		return kctf_refuse_arg(search, -ENODATA, "the function returns nothing");
	size = certain_size(search);
	if (size < 0)
		return size;
	arg->location = size > KCTF_MAX_IN_REGISTERS ? KCTF_RETURNED_IN_MEMORY : KCTF_RETURNED;
	arg->offset = 0;
	return 0;
}

/* Fills in the type of @search->arg. Return: as certain_size(). */
s64 kctf_examine_parameter(struct kctf_arg_search *search, unsigned int index)
{
	__kctf_function_param(search->ctx, search->function, index, &search->arg.type, NULL);
	return certain_size(search);
}
