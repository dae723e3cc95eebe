/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The target stage: gives the core's value stage something to read. That is a kernel, or some
 * bytes. Of a kernel, all but its memory and its running task is found through its symbols.
 */
#ifndef LIBKCTF_TARGET_H
#define LIBKCTF_TARGET_H

#include "core/value/value.h"
#include "libkctf/source.h"

/* Where the bytes seem to be. No machine has a pointer that leads there. */
#define ADDRESS_OF_BYTES 0x5ca1ab1e00000000ULL

struct bytes_target {
	struct kctf_target target;
	struct kctf_bytes bytes;
};

struct bytes_target target_of_bytes(struct kctf_bytes bytes);

/* What a dump's target needs of whoever reads the file. It must outlive the target. */
struct dumped_memory {
	const char *vmcoreinfo;
	/* Return: 0 or an errno. */
	int (*read)(const struct dumped_memory *memory, void *buffer, u64 address, size_t size);
	/* NULL if the types are from the dump. Return: the build that was loaded, if that is known. */
	const struct kctf_build *(*module_build)(const struct dumped_memory *memory, const char *module);
};

struct kctf_target *target_of_dump(const struct kctf_dict *view, const struct dumped_memory *memory);

/* errors.c */
void print_error(struct kctf_text *text, int err);

#endif /* LIBKCTF_TARGET_H */
