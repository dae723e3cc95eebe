/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What arguments.c asks of the file for each machine, which knows its calling convention. */
#ifndef KCTF_CONVENTION_H
#define KCTF_CONVENTION_H

#include "target.h"

/* The values of &kctf_arg.location. Each machine numbers its own after these. */
enum {
	KCTF_RETURNED,
	KCTF_RETURNED_IN_MEMORY,
	KCTF_BUILT_IN,		/* a clone's constant, which @offset holds */
	KCTF_BUILT_IN_NEGATIVE,
	KCTF_FIRST_ARGUMENT_LOCATION,
};

/* A search for one argument or result of a function. */
struct kctf_arg_search {
	const struct kctf_context *ctx;
	struct kctf_type function;
	struct kctf_arg arg;
	const char *reason;	/* for a failure */
};

static inline int kctf_refuse_arg(struct kctf_arg_search *search, int err, const char *reason)
{
	search->reason = reason;
	return err;
}

#define KCTF_WORD		8
#define KCTF_MAX_IN_REGISTERS	(2 * KCTF_WORD)
#define KCTF_SEVERAL_FUNCTIONS	"several functions have this name"
#define KCTF_UNCERTAIN(what)	"its location is not certain: it, or a value before it, " what

/* On other machines the functions below do not exist, and the compiler drops their calls. */
#define KCTF_KNOWS_CONVENTION \
	((IS_ENABLED(CONFIG_X86_64) && !IS_ENABLED(CONFIG_UML)) || IS_ENABLED(CONFIG_ARM64))

/* passing.c */
int kctf_locate_result(struct kctf_arg_search *search);
s64 kctf_examine_parameter(struct kctf_arg_search *search, unsigned int index);

/* locations.c */
int kctf_find_clone(struct kctf_arg_search *search, const char *name, size_t len);
int kctf_choose_site(struct kctf_arg_search *search);
int kctf_locate_in_site(struct kctf_arg_search *search, unsigned int index);

/* The file for each machine defines the rest. */

/* Return: why it is not certain how this machine passes such a value; or NULL. */
const char *kctf_machine_doubt(const struct kctf_type_traits *traits, s64 size);

/* Fills in the type, location and offset of @search->arg. */
int kctf_locate_parameter(struct kctf_arg_search *search, unsigned int index);

/* The same for a value of one word, from what DWARF says. Return: false if no argument lies so. */
bool kctf_machine_location(struct kctf_location location, struct kctf_arg *arg);

/* Gives the address of the argument's value, which is in @copy if it was in registers. */
int kctf_arg_address(const struct kctf_arg *arg, const struct pt_regs *regs,
		     struct kctf_arg_copy *copy, u64 *address);

/* Return: where the caller wants the result, if that is of a type that is returned in memory. */
u64 kctf_result_address_on_entry(const struct pt_regs *regs);

#endif /* KCTF_CONVENTION_H */
