// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds an argument of a function by its name or number, and fetches it from the registers. */

#include "convention.h"
#include "load/load.h"

/* Comparisons of the name, at most, in the searches for its counts. */
#define COUNT_SEARCH_STEPS 100

/* Return: the index of the parameter that @which names or numbers, or an error. */
static int parameter_index(struct kctf_arg_search *search, const char *which)
{
	unsigned int index, arity = __kctf_function_arity(search->ctx, search->function, NULL);
	struct kctf_bytes names = kctf_parameter_names(search->function);

	if (!kstrtouint(which, 10, &index)) {
		if (index && index <= arity)
			return index - 1;
		return kctf_refuse_arg(search, -ERANGE,
				       index ? "the function has fewer parameters" :
					       "parameters are numbered from 1");
	}
	if (arity && !names.size)
		return kctf_refuse_arg(search, -ENOENT,
				       "the types do not name its parameters; use a number");
	for (index = 0; index < arity && names.size && !kctf_must_stop(search->ctx); index++) {
		const char *name = kctf_next_parameter(&names);

		if (*name && !strcmp(name, which))
			return index;
		kctf_charge(search->ctx, 2 * kctf_name_work(strlen(name)));
	}
	return kctf_refuse_arg(search, -ENOENT, "no such parameter");
}

static int find_function(struct kctf_arg_search *search, const char *name)
{
	size_t len = kctf_source_name_length(name);
	int err;

	if (memchr(name, '.', len))
		return kctf_find_clone(search, name, len);
	err = __kctf_find_symbol(search->ctx, name, len, &search->function);
	if (err == -ENOTUNIQ)
		return kctf_refuse_arg(search, err, KCTF_SEVERAL_FUNCTIONS);
	if (err)
		return kctf_refuse_arg(search, err, "the types have no function of this name");
	return 0;
}

/*
 * A function that was found by its name may be a namesake of the one that the caller will probe.
 * One that has a site was found by its address, and one of several definitions by its number.
 */
static noinline_for_stack int refuse_if_shared(struct kctf_arg_search *search)
{
	struct kctf_symbol_counts counts;
	struct kctf_match match;
	const char *name;
	int err;

	if (!search->function.symbol || kctf_site_of(search->function))
		return 0;
	name = kctf_symbol_name(search->function);
	kctf_charge(search->ctx, COUNT_SEARCH_STEPS * kctf_name_work(strlen(name)) / 2);
	err = kctf_count_symbols_named(search->ctx, name, KCTF_ANY_SYMBOL, &match, &counts);
	if (err)
		return kctf_refuse_arg(search, err, "the archive has no sound symbol table, to tell whether its name is shared; run ctftool adopt ARCHIVE, and load kctf again");
	if (match.count == 1 && kctf_nr_symbols_sharing(&match, counts) > 1)
		return kctf_refuse_arg(search, -ENOTUNIQ, KCTF_SEVERAL_FUNCTIONS);
	return 0;
}

static int locate_in_function(struct kctf_arg_search *search, const char *which)
{
	const struct kctf_site_details *site;
	bool has_locations;
	int index, err;

	if (__kctf_function_arity(search->ctx, search->function, NULL) < 0)
		return kctf_refuse_arg(search, -EINVAL, "it is a variable, not a function");
	err = refuse_if_shared(search) ?: kctf_choose_site(search);
	if (err)
		return err;
	site = kctf_site_of(search->function);
	has_locations = site && site->flags & KCTF_SITE_HAS_LOCATIONS;
	if (!strcmp(which, "retval")) {
		if (!has_locations)
			return kctf_locate_result(search);
		return kctf_refuse_arg(search, -EOPNOTSUPP,
				       "the compiler was free to change how it is called, and may have dropped its result");
	}
	index = parameter_index(search, which);
	if (index < 0)
		return index;
	return has_locations ? kctf_locate_in_site(search, index) :
			    kctf_locate_parameter(search, index);
}

/* Starts from the name @function or, if that is NULL, from @search->function. */
static int locate(struct kctf_arg_search *search, const char *function, const char *which)
{
	struct kctf_scalar scalar;
	int err;

	if (!which || (!function && !search->function.dict))
		return kctf_refuse_arg(search, -EINVAL, "no function, or no parameter, was named");
	if ((function && strnlen(function, KCTF_MAX_QUERY) == KCTF_MAX_QUERY) ||
	    strnlen(which, KCTF_MAX_QUERY) == KCTF_MAX_QUERY)
		return kctf_refuse_arg(search, -E2BIG, "the name is too long");
	if (!KCTF_KNOWS_CONVENTION)
		return kctf_refuse_arg(search, -EOPNOTSUPP,
				       "arguments can be located only on x86-64 and arm64");

	err = function ? find_function(search, function) : 0;
	if (!err)
		err = locate_in_function(search, which);
	scalar = kctf_scalar_of(search->ctx, search->arg.type);
	if (kctf_must_stop(search->ctx))
		return kctf_refuse_arg(search, -E2BIG, "its types are too complex to search");
	search->arg.scalar_bits = scalar.bits;
	search->arg.is_signed = scalar.is_signed;
	return err;
}

int kctf_find_arg(const struct kctf_dict *view, const char *function, const char *which,
		  struct kctf_arg *arg)
{
	struct kctf_arg_search search = { KCTF_CONTEXT(view) };
	int err = locate(&search, function, which);

	if (!err)
		*arg = search.arg;
	return err;
}
EXPORT_SYMBOL_GPL(kctf_find_arg);

const char *kctf_explain_arg(const struct kctf_dict *view, const char *function, const char *which)
{
	struct kctf_arg_search search = { KCTF_CONTEXT(view) };

	return locate(&search, function, which) ? search.reason : NULL;
}
EXPORT_SYMBOL_GPL(kctf_explain_arg);

int kctf_find_arg_of(struct kctf_type function, const char *which, struct kctf_arg *arg,
		     const char **reason)
{
	struct kctf_arg_search search = { KCTF_CONTEXT(function.dict), function };
	int err = locate(&search, NULL, which);

	if (!err)
		*arg = search.arg;
	else if (reason)
		*reason = search.reason;
	return err;
}
EXPORT_SYMBOL_GPL(kctf_find_arg_of);

int kctf_arg_read(const struct kctf_arg *arg, const struct pt_regs *regs,
		  struct kctf_arg_copy *copy, u64 *root)
{
	struct kctf_scalar scalar = { .bits = arg->scalar_bits, .is_signed = arg->is_signed };
	u64 address;
	int err;

	if (!KCTF_KNOWS_CONVENTION)
		return -EOPNOTSUPP;
	if (arg->location == KCTF_BUILT_IN || arg->location == KCTF_BUILT_IN_NEGATIVE) {
		/* The machine is little-endian, so the word starts with any narrower value. */
		copy->words[0] = arg->location == KCTF_BUILT_IN ? arg->offset :
				 (s64)(s32)arg->offset;
		address = (unsigned long)copy->words;
	} else {
		err = kctf_arg_address(arg, regs, copy, &address);
		if (err)
			return err;
	}
	if (scalar.bits && address != (unsigned long)copy->words)
		return kctf_scalar_load(&kctf_running_kernel, NULL, scalar, address, root);
	*root = scalar.bits ? kctf_narrow(scalar, copy->words[0]) : address;
	return 0;
}
EXPORT_SYMBOL_GPL(kctf_arg_read);

void kctf_result_prepare(const struct pt_regs *regs, struct kctf_arg_copy *copy)
{
	if (KCTF_KNOWS_CONVENTION)
		copy->words[0] = kctf_result_address_on_entry(regs);
}
EXPORT_SYMBOL_GPL(kctf_result_prepare);

int kctf_result_read(const struct kctf_arg *arg, const struct pt_regs *regs,
		     struct kctf_arg_copy *copy, u64 *root)
{
	if (arg->location != KCTF_RETURNED_IN_MEMORY)
		return kctf_arg_read(arg, regs, copy, root);
	*root = copy->words[0];
	return 0;
}
EXPORT_SYMBOL_GPL(kctf_result_read);
