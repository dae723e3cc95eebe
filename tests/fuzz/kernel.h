/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What kmod/trace takes from the kernel and from the load stage. */
#ifndef TESTS_FUZZ_KERNEL_H
#define TESTS_FUZZ_KERNEL_H

#include "core/port.h"
#include "include/linux/kctf.h"

#define CONFIG_X86_64		1
#define IS_ENABLED(...)		true
#define MAX_ERRNO		4095

struct kctf_context;
struct kctf_match;
struct kctf_symbol_counts;

struct kctf_presence {
	bool is_gone;
};

struct pt_regs {
	u64 di, si, dx, cx, r8, r9, ax, sp;
};

static inline void *ERR_PTR(long err)
{
	return (void *)err;
}

static inline long PTR_ERR(const void *pointer)
{
	return (long)pointer;
}

static inline bool IS_ERR(const void *pointer)
{
	return (unsigned long)pointer >= (unsigned long)-MAX_ERRNO;
}

static inline bool IS_ERR_OR_NULL(const void *pointer)
{
	return !pointer || IS_ERR(pointer);
}

int kstrtouint(const char *text, unsigned int base, unsigned int *number);

struct kctf_dict *kctf_dict_get_again(const struct kctf_dict *held);
int kctf_count_symbols_named(const struct kctf_context *ctx, const char *name, unsigned int classes,
			     struct kctf_match *match, struct kctf_symbol_counts *counts);
const char *kctf_view_module(const struct kctf_dict *view);
void kctf_presence_free(struct kctf_presence *presence);

#endif /* TESTS_FUZZ_KERNEL_H */
