// SPDX-License-Identifier: GPL-2.0-or-later
/* Where the x86-64 System V convention puts arguments and results. */

#include <linux/ptrace.h>

#include "convention.h"

#define NR_REGISTERS		6
#define WORD			sizeof(u64)
#define MAX_IN_REGISTERS	(2 * WORD)

enum place {
	IN_REGISTERS,		/* from number @offset on */
	ON_STACK,		/* @offset bytes above the return address */
	RETURNED,
	RETURNED_IN_MEMORY,
};

/* Whether some member lies in the word at @offset. One that is all padding is not passed. */
static bool word_is_used(const struct kctf_context *ctx, struct kctf_type type, u64 offset)
{
	struct kctf_member member;
	unsigned int i;

	for (i = 0; i < WORD && !kctf_must_stop(ctx); i++) {
		if (!__kctf_member_at(ctx, type, offset + i, &member))
			return true;
	}
	return false;
}

#define UNCERTAIN(what) "its place is not certain: it, or a value before it, " what

/* Return: why it is not certain how a value of this type and size is passed; or NULL. */
static noinline_for_stack const char *doubt_about(const struct kctf_context *ctx,
						  struct kctf_type type, s64 size)
{
	struct kctf_type_traits traits;

	if (size < 0 || kctf_find_traits(ctx, type, &traits))
		return UNCERTAIN("has an incomplete type");
	if (size > U16_MAX)
		return UNCERTAIN("is over 64 KiB");
	if (size > MAX_IN_REGISTERS)
		return NULL;
	if (traits.has_float)
		return UNCERTAIN("is floating-point");
	if (traits.is_packed)
		return UNCERTAIN("is packed");
	/* GCC and Clang disagree on flexible arrays, and on __int128 in the last register. */
	if (traits.has_empty_array)
		return UNCERTAIN("has a flexible array");
	if (traits.align > WORD)
		return UNCERTAIN("is 128 bits wide");
	/* A transparent union is passed as its first member: a pointer or an integer. */
	if (size <= WORD && kctf_type_is_opaque_union(ctx, __kctf_type_resolve(ctx, type)))
		return NULL;
	if ((size && !word_is_used(ctx, type, 0)) ||
	    (size > WORD && !word_is_used(ctx, type, WORD)))
		return UNCERTAIN("has a word that is all padding");
	return NULL;
}

/* Return: the size of @search->arg if it is certain how that is passed; else -EOPNOTSUPP. */
static s64 certain_size(struct kctf_arg_search *search)
{
	s64 size = __kctf_type_size(search->ctx, search->arg.type);

	search->reason = doubt_about(search->ctx, search->arg.type, size);
	return search->reason ? -EOPNOTSUPP : size;
}

int kctf_locate_result(struct kctf_arg_search *search)
{
	struct kctf_arg *arg = &search->arg;
	s64 size;

	__kctf_type_target(search->ctx, __kctf_type_resolve(search->ctx, search->function),
			   &arg->type);
	if (__kctf_type_kind(search->ctx, __kctf_type_resolve(search->ctx, arg->type)) == KCTF_VOID)
		return kctf_refuse_arg(search, -ENODATA, "the function returns nothing");
	size = certain_size(search);
	arg->place = size > (s64)MAX_IN_REGISTERS ? RETURNED_IN_MEMORY : RETURNED;
	arg->offset = 0;
	return size < 0 ? size : 0;
}

int kctf_locate_parameter(struct kctf_arg_search *search, unsigned int index)
{
	unsigned int i, registers = 0, stack = 0;
	struct kctf_arg *arg = &search->arg;
	int err = kctf_locate_result(search);

	if (err == -EOPNOTSUPP)
		return kctf_refuse_arg(search, err, "its place depends on how the result is returned, which is not certain");
	/* The caller then passes where to put the result, before all else. */
	if (!err && arg->place == RETURNED_IN_MEMORY)
		registers++;

	for (i = 0; i <= index && !kctf_must_stop(search->ctx); i++) {
		unsigned int words;
		s64 size;

		__kctf_function_param(search->ctx, search->function, i, &arg->type, NULL);
		size = certain_size(search);
		if (size < 0)
			return size;
		words = DIV_ROUND_UP((u32)size, WORD);
		if (size <= MAX_IN_REGISTERS && registers + words <= NR_REGISTERS) {
			arg->place = IN_REGISTERS;
			arg->offset = registers;
			registers += words;
			continue;
		}
		/*
		 * An aligned attribute, which CTF omits, could be as large as the lowest set bit
		 * of the size. So the offset must have that alignment already.
		 */
		if (stack & ((size & -size) - 1))
			return kctf_refuse_arg(search, -EOPNOTSUPP,
					       UNCERTAIN("is on the stack, where its alignment could move it"));
		arg->place = ON_STACK;
		arg->offset = stack;
		stack += words * WORD;
	}
	return 0;
}

u64 kctf_arg_address(const struct kctf_arg *arg, const struct pt_regs *regs,
		     struct kctf_arg_copy *copy)
{
	/* A spare pair, so that two can always be copied. */
	const u64 registers[NR_REGISTERS + 2] = {
		regs->di, regs->si, regs->dx, regs->cx, regs->r8, regs->r9
	};

	switch (arg->place) {
	case IN_REGISTERS:
		memcpy(copy->words, &registers[arg->offset], sizeof(copy->words));
		return (unsigned long)copy->words;
	case ON_STACK:
		return regs->sp + WORD + arg->offset;
	case RETURNED:
		copy->words[0] = regs->ax;
		copy->words[1] = regs->dx;
		return (unsigned long)copy->words;
	default:
		return regs->ax;
	}
}
