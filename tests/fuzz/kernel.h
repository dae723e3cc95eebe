/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the accessors, the value printer and arguments.c take from the kernel. */
#ifndef TESTS_FUZZ_KERNEL_H
#define TESTS_FUZZ_KERNEL_H

#include "core/port.h"

#define CONFIG_X86_64		1
#define IS_ENABLED(...)		true
#define GFP_KERNEL		0
#define U16_MAX			UINT16_MAX
#define MAX_ERRNO		4095
#define min_t(type, a, b)	min((type)(a), (type)(b))
#define virt_addr_valid(...)	false
#define kvzalloc		kzalloc
#define kfree			free
#define kvfree			free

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

void *kzalloc(size_t size, int flags);
long copy_from_kernel_nofault(void *buffer, const void *source, size_t size);
bool is_vmalloc_addr(const void *pointer);
void *memchr_inv(const void *start, int c, size_t size);
int kstrtouint(const char *text, unsigned int base, unsigned int *number);

#endif /* TESTS_FUZZ_KERNEL_H */
