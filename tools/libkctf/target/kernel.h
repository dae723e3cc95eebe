/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the parts of a kernel's target share. Each kind of kernel embeds one of these. */
#ifndef LIBKCTF_TARGET_KERNEL_H
#define LIBKCTF_TARGET_KERNEL_H

#include "target.h"

struct kctf_symbols {
	struct kctf_symbol_table table;
	u64 start;		/* of the image */
	u64 size;
	pthread_mutex_t lock;	/* held to make the next */
	u64 *by_address;	/* NULL until it is needed */
	u32 nr_by_address;
};

struct cpu {
	u64 offset;
	bool is_possible;
};

struct module_list;

struct kernel_target {
	struct kctf_target target;
	void (*close)(struct kernel_target *kernel);	/* frees it */
	const struct kctf_dict *view;
	struct kctf_symbols *symbols;	/* NULL if there are none, and then the next says why */
	int symbols_err;
	struct cpu *cpus;
	u32 nr_cpus;
	struct module_list *modules;	/* NULL until they are needed */
	bool modules_are_current;
	u64 module_variable;		/* the last one that was found, so zeros there are real */
	u64 blank_page;
};

/* The value stage takes a target for constant, but this one keeps what it learns. */
static inline struct kernel_target *kernel_of(const struct kctf_target *target)
{
	return (struct kernel_target *)target;
}

/* kernel.c */
int kernel_target_init(struct kernel_target *kernel, const struct kctf_dict *view,
		       const char *vmcoreinfo);

/* cpus.c */
int read_cpus(struct kernel_target *kernel);
int next_cpu(const struct kctf_target *target, u32 cpu);
u64 cpu_offset(const struct kctf_target *target, u32 cpu);

/* modules.c */
int find_in_module(struct kernel_target *kernel, const char *module, const char *name,
		   struct kctf_variable *found);
const char *module_symbol_at(struct kernel_target *kernel, u64 address, bool is_code, u64 *start);
bool module_is_gone(const struct kctf_target *target, const struct kctf_presence *module);
void free_modules(struct kernel_target *kernel);

#endif /* LIBKCTF_TARGET_KERNEL_H */
