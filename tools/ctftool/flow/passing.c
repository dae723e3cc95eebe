// SPDX-License-Identifier: GPL-2.0-or-later
/* Says where a function gets each parameter. The kernel passes no floating-point numbers. */

#include "flow.h"

static bool is_large(struct kctf_type type)
{
	return kctf_type_size(type) > 2 * WORD;
}

static void follow_convention(const struct machine *machine, struct kctf_type function, GArray *passings)
{
	s64 stack_offset = machine->first_stack_argument;
	struct kctf_type result;
	unsigned int i, next;

	kctf_type_target(kctf_type_resolve(function), &result);
	next = !machine->passes_by_reference && is_large(result);
	for (i = 0; i < passings->len; i++) {
		struct passing *passing = &g_array_index(passings, struct passing, i);
		bool is_copied = is_large(passing->type) && !machine->passes_by_reference;
		s64 words = is_large(passing->type) && !is_copied ? 1 :
			    DIV_ROUND_UP(max(kctf_type_size(passing->type), 0), WORD);

		if (words && !is_copied && next + words <= machine->nr_arguments) {
			passing->reg = machine->arguments[next];
			next += words;
		} else if (words) {
			passing->stack_offset = stack_offset;
			stack_offset += words * WORD;
			next = machine->passes_by_reference ? machine->nr_arguments : next;
		}
	}
}

static void follow_site(struct kctf_type function, GArray *passings)
{
	unsigned int i;

	for (i = 0; i < passings->len; i++) {
		struct passing *passing = &g_array_index(passings, struct passing, i);
		struct kctf_location location = kctf_location_of(function, i);

		if (location.kind == KCTF_LOCATION_USUAL)
			continue;
		passing->stack_offset = -1;
		passing->reg = location.kind == KCTF_LOCATION_REGISTER && location.value < SCRATCH ?
			       location.value : NO_REGISTER;
	}
}

/*
 * @symbol is NULL for a call through a pointer.
 *
 * Return: a struct passing for each parameter. One that cannot be found has a negative offset.
 */
GArray *passings_of(const struct code *code, struct kctf_type function, const struct code_symbol *symbol)
{
	const struct kctf_site_details *site = function.symbol ? kctf_site_of(function) : NULL;
	GArray *passings = g_array_new(FALSE, FALSE, sizeof(struct passing));
	struct passing passing = { .reg = NO_REGISTER, .stack_offset = -1 };

	if (!function.dict || (symbol && code->is_from_clang && !site && !(symbol->flags & KCTF_KSYM_GLOBAL)))
		return passings;
	while (!kctf_function_param(function, passings->len, &passing.type, &passing.name))
		g_array_append_val(passings, passing);
	follow_convention(code->machine, function, passings);
	if (site && site->flags & KCTF_SITE_HAS_LOCATIONS)
		follow_site(function, passings);
	return passings;
}
