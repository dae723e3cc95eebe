// SPDX-License-Identifier: GPL-2.0-or-later
/* Where the x86-64 System V convention puts arguments and results. */

#include <linux/ptrace.h>

#include "core/value/value.h"

#define NR_REGISTERS		6
#define WORD			sizeof(u64)
#define MAX_IN_REGISTERS	(2 * WORD)

enum place {
	IN_REGISTERS,		/* from number @offset on */
	ON_STACK,		/* @offset bytes above the return address */
	RETURNED,
	RETURNED_IN_MEMORY,
};

/* A search for one argument, in a metered view. */
struct locator {
	struct kctf_type function;
	struct kctf_arg arg;
	const char *reason;	/* for a failure */
};

static int refuse(struct locator *locator, int err, const char *reason)
{
	locator->reason = reason;
	return err;
}

/* Whether some member lies in the word at @offset. One that is all padding is not passed. */
static bool word_is_used(struct kctf_type type, u64 offset)
{
	struct kctf_member member;
	unsigned int i;

	for (i = 0; i < WORD && !kctf_dict_is_spent(type.dict); i++) {
		if (!kctf_member_at(type, offset + i, &member))
			return true;
	}
	return false;
}

#define UNCERTAIN(what) "its place is not certain: it, or a value before it, " what

/* Return: why it is not certain how a value of this type and size is passed; or NULL. */
static noinline_for_stack const char *doubt_about(struct kctf_type type, s64 size)
{
	struct kctf_makeup makeup;

	if (size < 0 || kctf_type_makeup(type, &makeup))
		return UNCERTAIN("has an incomplete type");
	if (size > U16_MAX)
		return UNCERTAIN("is over 64 KiB");
	if (size > MAX_IN_REGISTERS)
		return NULL;
	if (makeup.has_float)
		return UNCERTAIN("is floating-point");
	if (makeup.is_packed)
		return UNCERTAIN("is packed");
	/* GCC and Clang disagree on flexible arrays, and on __int128 in the last register. */
	if (makeup.has_empty_array)
		return UNCERTAIN("has a flexible array");
	if (makeup.align > WORD)
		return UNCERTAIN("is 128 bits wide");
	/* A transparent union is passed as its first member: a pointer or an integer. */
	if (size <= WORD && kctf_type_is_opaque_union(kctf_type_resolve(type)))
		return NULL;
	if ((size && !word_is_used(type, 0)) || (size > WORD && !word_is_used(type, WORD)))
		return UNCERTAIN("has a word that is all padding");
	return NULL;
}

/* Return: the size of the value in hand if its way of being passed is certain, or -EOPNOTSUPP. */
static s64 certain_size(struct locator *locator)
{
	s64 size = kctf_type_size(locator->arg.type);

	locator->reason = doubt_about(locator->arg.type, size);
	return locator->reason ? -EOPNOTSUPP : size;
}

static int locate_result(struct locator *locator)
{
	struct kctf_arg *arg = &locator->arg;
	s64 size;

	kctf_type_target(kctf_type_resolve(locator->function), &arg->type);
	if (kctf_type_kind(kctf_type_resolve(arg->type)) == KCTF_VOID)
		return refuse(locator, -ENODATA, "the function returns nothing");
	size = certain_size(locator);
	arg->place = size > (s64)MAX_IN_REGISTERS ? RETURNED_IN_MEMORY : RETURNED;
	arg->offset = 0;
	return size < 0 ? size : 0;
}

static int locate_parameter(struct locator *locator, unsigned int index)
{
	unsigned int i, registers = 0, stack = 0;
	struct kctf_arg *arg = &locator->arg;
	int err = locate_result(locator);

	if (err == -EOPNOTSUPP)
		return refuse(locator, err, "its place depends on how the result is returned, which is not certain");
	/* The caller then passes where to put the result, before all else. */
	if (!err && arg->place == RETURNED_IN_MEMORY)
		registers++;

	for (i = 0; i <= index && !kctf_dict_is_spent(locator->function.dict); i++) {
		unsigned int words;
		s64 size;

		kctf_function_param(locator->function, i, &arg->type, NULL);
		size = certain_size(locator);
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
			return refuse(locator, -EOPNOTSUPP,
				      UNCERTAIN("is on the stack, where its alignment could move it"));
		arg->place = ON_STACK;
		arg->offset = stack;
		stack += words * WORD;
	}
	return 0;
}

/* Return: the index of the parameter that @which names or numbers, or an error. */
static int parameter_index(struct locator *locator, const char *which)
{
	unsigned int index, arity = kctf_function_arity(locator->function, NULL);
	struct kctf_bytes names = kctf_parameter_names(locator->function);
	const struct kctf_dict *dict = locator->function.dict;

	if (!kstrtouint(which, 10, &index)) {
		if (index && index <= arity)
			return index - 1;
		return refuse(locator, -ERANGE, index ? "the function has fewer parameters" :
			      "parameters are numbered from 1");
	}
	if (arity && !names.size)
		return refuse(locator, -ENOENT, "the types do not name its parameters; use a number");
	for (index = 0; index < arity && names.size && !kctf_dict_is_spent(dict); index++) {
		const char *name = kctf_next_parameter(&names);

		if (*name && !strcmp(name, which))
			return index;
		kctf_dict_charge(dict, 2 * kctf_name_work(strlen(name)));
	}
	return refuse(locator, -ENOENT, "no such parameter");
}

static int locate_in_view(struct locator *locator, const struct kctf_dict *dict,
			  const char *function, const char *which)
{
	int err = kctf_find_symbol(dict, function, &locator->function);

	if (err)
		return refuse(locator, err, err == -ENOTUNIQ ? "several functions have this name" :
			      "the types have no function of this name");
	if (kctf_function_arity(locator->function, NULL) < 0)
		return refuse(locator, -EINVAL, "it is a variable, not a function");
	if (!strcmp(which, "retval"))
		return locate_result(locator);
	err = parameter_index(locator, which);
	return err < 0 ? err : locate_parameter(locator, err);
}

static int locate(struct locator *locator, const struct kctf_dict *dict, const char *function,
		  const char *which)
{
	const struct kctf_dict *metered;
	struct kctf_scalar scalar;
	struct kctf_meter meter;
	int err;

	if (!function || !which)
		return refuse(locator, -EINVAL, "no function, or no parameter, was named");
	if (strnlen(function, KCTF_MAX_QUERY) == KCTF_MAX_QUERY ||
	    strnlen(which, KCTF_MAX_QUERY) == KCTF_MAX_QUERY)
		return refuse(locator, -E2BIG, "the name is too long");
	if (!IS_ENABLED(CONFIG_X86_64))
		return refuse(locator, -EOPNOTSUPP, "arguments can be located only on x86-64");
	if (strchr(function, '.'))
		return refuse(locator, -EOPNOTSUPP,
			      "it is a compiler's clone, whose arguments may differ from the source's");

	metered = kctf_meter_start(&meter, dict);
	err = locate_in_view(locator, metered, function, which);
	scalar = kctf_scalar_of(locator->arg.type);
	if (kctf_dict_is_spent(metered))
		return refuse(locator, -E2BIG, "its types are too complex to search");
	locator->arg.type.dict = dict;
	locator->arg.scalar_bits = scalar.bits;
	locator->arg.is_signed = scalar.is_signed;
	return err;
}

int kctf_find_arg(const struct kctf_dict *dict, const char *function, const char *which,
		  struct kctf_arg *arg)
{
	struct locator locator = {};
	int err = locate(&locator, dict, function, which);

	if (!err)
		*arg = locator.arg;
	return err;
}
EXPORT_SYMBOL_GPL(kctf_find_arg);

const char *kctf_explain_arg(const struct kctf_dict *dict, const char *function, const char *which)
{
	struct locator locator = {};

	return locate(&locator, dict, function, which) ? locator.reason : NULL;
}
EXPORT_SYMBOL_GPL(kctf_explain_arg);

int kctf_arg_read(const struct kctf_arg *arg, const struct pt_regs *regs,
		  struct kctf_arg_copy *copy, u64 *root)
{
#ifdef CONFIG_X86_64
	/* A spare pair, so that two can always be copied. */
	const u64 registers[NR_REGISTERS + 2] = {
		regs->di, regs->si, regs->dx, regs->cx, regs->r8, regs->r9
	};
	struct kctf_scalar scalar = { .bits = arg->scalar_bits, .is_signed = arg->is_signed };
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
