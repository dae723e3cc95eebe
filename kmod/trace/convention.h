/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What arguments.c asks of the file for each machine, which knows its calling convention. */
#ifndef KCTF_CONVENTION_H
#define KCTF_CONVENTION_H

#include "core/value/value.h"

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

#ifdef CONFIG_X86_64
#define KCTF_KNOWS_CONVENTION true

/* These fill in the type, place and offset of @search->arg. */
int kctf_locate_result(struct kctf_arg_search *search);
int kctf_locate_parameter(struct kctf_arg_search *search, unsigned int index);

/* Return: the address of the argument's value, which is in @copy if it was in registers. */
u64 kctf_arg_address(const struct kctf_arg *arg, const struct pt_regs *regs,
		     struct kctf_arg_copy *copy);
#else
#define KCTF_KNOWS_CONVENTION false

static inline int kctf_locate_result(struct kctf_arg_search *search)
{
	return -EOPNOTSUPP;
}

static inline int kctf_locate_parameter(struct kctf_arg_search *search, unsigned int index)
{
	return -EOPNOTSUPP;
}

static inline u64 kctf_arg_address(const struct kctf_arg *arg, const struct pt_regs *regs,
				   struct kctf_arg_copy *copy)
{
	return 0;
}
#endif

#endif /* KCTF_CONVENTION_H */
