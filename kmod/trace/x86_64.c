// SPDX-License-Identifier: GPL-2.0-or-later
/* Where the x86-64 System V convention puts arguments and results. */

#include <linux/ptrace.h>

#include "convention.h"

#define NR_REGISTERS 6

enum location {
	IN_REGISTERS = KCTF_FIRST_ARGUMENT_LOCATION,	/* from number @offset on */
	ON_STACK,					/* @offset bytes above the return address */
};

const char *kctf_machine_doubt(const struct kctf_type_traits *traits, s64 size)
{
	if (size > KCTF_MAX_IN_REGISTERS)
		return NULL;
	if (traits->has_float)
		return KCTF_UNCERTAIN("is floating-point");
	/* GCC and Clang disagree on __int128 in the last register. */
	if (traits->align > KCTF_WORD)
		return KCTF_UNCERTAIN("is 128 bits wide");
	return NULL;
}

int kctf_locate_parameter(struct kctf_arg_search *search, unsigned int index)
{
	unsigned int i, registers = 0, stack = 0;
	struct kctf_arg *arg = &search->arg;
	int err = kctf_locate_result(search);

	if (err == -EOPNOTSUPP)
		return kctf_refuse_arg(search, err, "its location depends on how the result is returned, which is not certain");
	/* The caller then passes where to put the result, before all else. */
	if (!err && arg->location == KCTF_RETURNED_IN_MEMORY)
		registers++;

	for (i = 0; i <= index && !kctf_must_stop(search->ctx); i++) {
		s64 size = kctf_examine_parameter(search, i);
		unsigned int words;

		if (size < 0)
			return size;
		words = DIV_ROUND_UP((u32)size, KCTF_WORD);
		if (size <= KCTF_MAX_IN_REGISTERS && registers + words <= NR_REGISTERS) {
			arg->location = IN_REGISTERS;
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
					       KCTF_UNCERTAIN("is on the stack, where its alignment could move it"));
		arg->location = ON_STACK;
		arg->offset = stack;
		stack += words * KCTF_WORD;
	}
	return 0;
}

bool kctf_machine_location(struct kctf_location location, struct kctf_arg *arg)
{
	/* DWARF's numbers for rdi, rsi, rdx, rcx, r8 and r9. */
	static const u8 numbers[NR_REGISTERS] = { 5, 4, 1, 2, 8, 9 };

	if (location.kind == KCTF_LOCATION_STACK) {
		arg->location = ON_STACK;
		arg->offset = location.value;
		return location.value <= U16_MAX;
	}
	arg->location = IN_REGISTERS;
	for (arg->offset = 0; arg->offset < NR_REGISTERS; arg->offset++) {
		if (numbers[arg->offset] == location.value)
			return true;
	}
	return false;
}

int kctf_arg_address(const struct kctf_arg *arg, const struct pt_regs *regs,
		     struct kctf_arg_copy *copy, u64 *address)
{
	/* A spare pair, so that two can always be copied. */
	const u64 registers[NR_REGISTERS + 2] = {
		regs->di, regs->si, regs->dx, regs->cx, regs->r8, regs->r9
	};

	switch (arg->location) {
	case IN_REGISTERS:
		memcpy(copy->words, &registers[arg->offset], sizeof(copy->words));
		*address = (unsigned long)copy->words;
		break;
	case ON_STACK:
		*address = regs->sp + KCTF_WORD + arg->offset;
		break;
	case KCTF_RETURNED:
		copy->words[0] = regs->ax;
		copy->words[1] = regs->dx;
		*address = (unsigned long)copy->words;
		break;
	default:
		*address = regs->ax;
	}
	return 0;
}

u64 kctf_result_address_on_entry(const struct pt_regs *regs)
{
	return regs->di;
}
