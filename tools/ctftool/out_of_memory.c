// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Ends ctftool with one clear message when memory runs out, wherever that happens. Some of its
 * libraries crash or abort on a failed allocation, so no allocation is left to fail.
 */

#include "ctftool.h"

/* Allocates nothing, and does not flush an answer that is only half made. */
void die_of_no_memory(void)
{
	die_at_once("ctftool: out of memory\n");
}

/* Call before blaming a file for a failure. @cause is an errno of either sign. */
void die_if_no_memory(int cause)
{
	if (abs(cause) == ENOMEM)
		die_of_no_memory();
}

/* The sanitisers have an allocator of their own. */
#ifndef __SANITIZE_ADDRESS__
/* glibc's own, which it exports for programs that wrap them. */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static void *checked(void *memory)
{
	if (!memory)
		die_of_no_memory();
	return memory;
}

void *malloc(size_t size)
{
	return checked(__libc_malloc(size));
}

void *calloc(size_t count, size_t size)
{
	return checked(__libc_calloc(count, size));
}

/* A size of 0 frees. */
void *realloc(void *memory, size_t size)
{
	memory = __libc_realloc(memory, size);
	return size ? checked(memory) : memory;
}

int posix_memalign(void **memory, size_t alignment, size_t size)
{
	*memory = checked(__libc_memalign(alignment, size));
	return 0;
}
#endif
