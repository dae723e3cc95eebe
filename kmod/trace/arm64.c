// SPDX-License-Identifier: GPL-2.0-or-later
/* Where AAPCS64, the convention of arm64, puts arguments and results. */

#include <linux/ptrace.h>
#include <linux/sockptr.h>
#include <linux/time64.h>

#include "convention.h"

#define NR_REGISTERS		8
/* It holds the address for a large result on entry, and need not hold it on return. */
#define RESULT_REGISTER		8
/* A struct of up to four floats of one type is passed in vector registers. */
#define MAX_IN_VECTORS		(4 * 16)

/* Arguments fill x0 to x7 and then the stack, a word at a time. @offset counts those words. */
enum location {
	IN_WORDS = KCTF_FIRST_ARGUMENT_LOCATION,
	BY_REFERENCE,		/* the word holds the address of the caller's copy */
};

const char *kctf_machine_doubt(const struct kctf_type_traits *traits, s64 size)
{
	if (IS_ENABLED(CONFIG_CPU_BIG_ENDIAN))
		return "arguments cannot be located on big-endian arm64";
	if (traits->has_float && size <= MAX_IN_VECTORS)
		return KCTF_UNCERTAIN("is floating-point");
	return NULL;
}

static noinline_for_stack bool is_named(const struct kctf_context *ctx, u32 id,
					enum kctf_class class, const char *name)
{
	struct kctf_key key = kctf_key_of_string(name);
	struct kctf_match match;

	return !kctf_look_up(ctx, &key, BIT(class), &match) &&
	       kctf_id_resolve(ctx, kctf_match_id(&match)) == id;
}

/*
 * A struct of two words starts at an even word if a member has an aligned(16) attribute, which
 * CTF omits. The BUILD_BUG_ON()s show that the two commonest such types have none.
 */
static bool is_known_to_be_word_aligned(const struct kctf_context *ctx, u32 id)
{
	BUILD_BUG_ON(__alignof__(sockptr_t) > KCTF_WORD);
	BUILD_BUG_ON(__alignof__(struct timespec64) > KCTF_WORD);
	return is_named(ctx, id, KCTF_CLASS_TYPEDEF, "sockptr_t") ||
	       is_named(ctx, id, KCTF_CLASS_STRUCT, "timespec64");
}

/* Return: the words skipped before a value of 16 bytes that is due at an odd word; or an error. */
static int padding_before_pair(struct kctf_arg_search *search)
{
	struct kctf_type type = __kctf_type_resolve(search->ctx, search->arg.type);

	if (__kctf_type_kind(search->ctx, type) == KCTF_INTEGER)
		return 1;
	if (is_known_to_be_word_aligned(search->ctx, type.id))
		return 0;
	return kctf_refuse_arg(search, -EOPNOTSUPP,
			       KCTF_UNCERTAIN("has 16 bytes, and its alignment could move it"));
}

int kctf_locate_parameter(struct kctf_arg_search *search, unsigned int index)
{
	unsigned int i, next_word = 0;

	for (i = 0; i <= index && !kctf_must_stop(search->ctx); i++) {
		s64 size = kctf_examine_parameter(search, i);
		bool is_by_reference = size > KCTF_MAX_IN_REGISTERS;
		unsigned int words;

		if (size < 0)
			return size;
		words = is_by_reference ? 1 : DIV_ROUND_UP((u32)size, KCTF_WORD);
		/* A value is not split between x7 and the stack, and x7 then stays unused. */
		if (words == 2 && next_word == NR_REGISTERS - 1)
			next_word++;
		if (size == KCTF_MAX_IN_REGISTERS && next_word % 2) {
			int padding = padding_before_pair(search);

			if (padding < 0)
				return padding;
			next_word += padding;
		}
		search->arg.location = is_by_reference ? BY_REFERENCE : IN_WORDS;
		search->arg.offset = next_word;
		next_word += words;
	}
	return 0;
}

bool kctf_machine_location(struct kctf_location location, struct kctf_arg *arg)
{
	arg->location = IN_WORDS;
	if (location.kind == KCTF_LOCATION_STACK) {
		arg->offset = NR_REGISTERS + location.value / KCTF_WORD;
		return location.value <= U16_MAX && !(location.value % KCTF_WORD);
	}
	arg->offset = location.value;
	return location.value < NR_REGISTERS;
}

/* Return: the address of a word of the arguments, which is in @copy if it was in a register. */
static u64 address_of_word(u32 word, const struct pt_regs *regs, struct kctf_arg_copy *copy)
{
	if (word >= NR_REGISTERS)
		return regs->sp + (u64)(word - NR_REGISTERS) * KCTF_WORD;
	memcpy(copy->words, &regs->regs[word], sizeof(copy->words));
	return (unsigned long)copy->words;
}

int kctf_arg_address(const struct kctf_arg *arg, const struct pt_regs *regs,
		     struct kctf_arg_copy *copy, u64 *address)
{
	switch (arg->location) {
	case IN_WORDS:
	case KCTF_RETURNED:
		*address = address_of_word(arg->offset, regs, copy);
		return 0;
	case BY_REFERENCE:
		return kctf_fetch(&kctf_running_kernel, address,
				  address_of_word(arg->offset, regs, copy), sizeof(*address));
	default:
		return -EOPNOTSUPP;
	}
}

u64 kctf_result_address_on_entry(const struct pt_regs *regs)
{
	return regs->regs[RESULT_REGISTER];
}
