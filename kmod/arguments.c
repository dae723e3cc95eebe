// SPDX-License-Identifier: GPL-2.0-or-later
/* Where the x86-64 System V convention puts arguments and results. */

#include <linux/ptrace.h>

#include "accessor.h"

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
static bool word_is_used(struct kctf_type type, u64 offset)
{
	struct kctf_member member;
	unsigned int i;

	for (i = 0; i < WORD; i++) {
		if (!kctf_member_at(type, offset + i, &member))
			return true;
	}
	return false;
}

/* Return: the size of a type whose way of being passed is certain, or -EOPNOTSUPP. */
static s64 certain_size(struct kctf_type type)
{
	s64 size = kctf_type_size(type);
	struct kctf_makeup makeup;

	if (size < 0 || size > U16_MAX || kctf_type_makeup(type, &makeup))
		return -EOPNOTSUPP;
	/* GCC and Clang disagree on flexible arrays, and on __int128 in the last register. */
	if (size <= MAX_IN_REGISTERS &&
	    (makeup.has_float || makeup.is_packed || makeup.has_empty_array || makeup.align > WORD ||
	     (size && !word_is_used(type, 0)) ||
	     (size > WORD && !word_is_used(type, WORD))))
		return -EOPNOTSUPP;
	return size;
}

static int locate_result(struct kctf_type function, struct kctf_arg *arg)
{
	s64 size;

	kctf_type_target(kctf_type_resolve(function), &arg->type);
	if (kctf_type_kind(kctf_type_resolve(arg->type)) == KCTF_VOID)
		return -ENODATA;
	size = certain_size(arg->type);
	arg->place = size > (s64)MAX_IN_REGISTERS ? RETURNED_IN_MEMORY : RETURNED;
	arg->offset = 0;
	return size < 0 ? size : 0;
}

static int locate_parameter(struct kctf_type function, unsigned int index, struct kctf_arg *arg)
{
	int err = locate_result(function, arg);
	unsigned int i, registers = 0, stack = 0;

	if (err == -EOPNOTSUPP)
		return err;
	/* The caller then passes where to put the result, before all else. */
	if (!err && arg->place == RETURNED_IN_MEMORY)
		registers++;

	for (i = 0; i <= index; i++) {
		unsigned int words;
		s64 size;

		if (kctf_dict_is_spent(function.dict))
			return -E2BIG;
		err = kctf_function_param(function, i, &arg->type, NULL);
		size = err ?: certain_size(arg->type);
		if (size < 0)
			return size;
		words = DIV_ROUND_UP((u32)size, WORD);
		if (size <= MAX_IN_REGISTERS && registers + words <= NR_REGISTERS) {
			arg->place = IN_REGISTERS;
			arg->offset = registers;
			registers += words;
			continue;
		}
		/* Its size allows an alignment, unknown to CTF, that would move it. */
		if (stack & ((size & -size) - 1))
			return -EOPNOTSUPP;
		arg->place = ON_STACK;
		arg->offset = stack;
		stack += words * WORD;
	}
	return 0;
}

/* Return: the index of the parameter that @which names or numbers, or an error. */
static int parameter_index(struct kctf_type function, const char *which)
{
	struct kctf_bytes names = kctf_parameter_names(function);
	unsigned int index, arity = kctf_function_arity(function, NULL);

	if (!kstrtouint(which, 10, &index))
		return index && index <= arity ? index - 1 : -ERANGE;
	for (index = 0; index < arity && names.size && !kctf_dict_is_spent(function.dict); index++) {
		const char *name = kctf_next_parameter(&names);

		if (*name && !strcmp(name, which))
			return index;
		kctf_dict_charge(function.dict, kctf_name_work(strlen(name)));
	}
	return -ENOENT;
}

int kctf_find_arg(const struct kctf_dict *dict, const char *function, const char *which,
		  struct kctf_arg *arg)
{
	struct kctf_meter meter;
	struct kctf_arg found;
	struct kctf_type type;
	int err;

	if (!function || !which)
		return -EINVAL;
	/* A clone need not take the arguments that the source gives it. */
	if (!IS_ENABLED(CONFIG_X86_64) || strchr(function, '.'))
		return -EOPNOTSUPP;
	err = kctf_find_symbol(dict, function, &type);
	if (err)
		return err;
	if (kctf_function_arity(type, NULL) < 0)
		return -EINVAL;

	type.dict = kctf_meter_start(&meter, dict);
	if (!strcmp(which, "retval")) {
		err = locate_result(type, &found);
	} else {
		err = parameter_index(type, which);
		if (err >= 0)
			err = locate_parameter(type, err, &found);
	}
	/* Whatever else a step then said, it said for lack of work. */
	if (kctf_dict_is_spent(type.dict))
		return -E2BIG;
	if (err)
		return err;
	*arg = found;
	arg->type.dict = dict;
	return 0;
}
EXPORT_SYMBOL_GPL(kctf_find_arg);

int kctf_arg_read(const struct kctf_arg *arg, const struct pt_regs *regs,
		  struct kctf_arg_copy *copy, u64 *root)
{
#ifdef CONFIG_X86_64
	/* A spare pair, so that two can always be copied. */
	const u64 registers[NR_REGISTERS + 2] = {
		regs->di, regs->si, regs->dx, regs->cx, regs->r8, regs->r9
	};
	struct kctf_scalar scalar = kctf_scalar_of(arg->type);
	u64 address = (unsigned long)copy->words;

	switch (arg->place) {
	case IN_REGISTERS:
		memcpy(copy->words, &registers[arg->offset], sizeof(copy->words));
		break;
	case ON_STACK:
		address = regs->sp + WORD + arg->offset;
		break;
	case RETURNED:
		copy->words[0] = regs->ax;
		copy->words[1] = regs->dx;
		break;
	default:
		address = regs->ax;
	}
	if (scalar.bits)
		return kctf_scalar_load(scalar, address, root);
	*root = address;
	return 0;
#else
	return -EOPNOTSUPP;
#endif
}
EXPORT_SYMBOL_GPL(kctf_arg_read);
