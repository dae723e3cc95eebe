/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The memory stage: gives the core's value stage something to read. That is the running kernel,
 * through /proc/kcore and /proc/kallsyms, or else some bytes that the user gave.
 */
#ifndef CTFTOOL_MEMORY_H
#define CTFTOOL_MEMORY_H

#include "core/value/value.h"
#include "input/input.h"

/* Where the user's bytes seem to be. No machine has a pointer that leads there. */
#define ADDRESS_OF_BYTES 0x5ca1ab1e00000000ULL

/* Call one of these two first. */
void memory_use_running_kernel(void);
void memory_use_bytes(struct kctf_bytes bytes);

/* Open the types before compiling. */
const struct selection *memory_open_types(const struct options *options);
struct kctf_accessor *memory_compile(const char *module, const char *expression, int *err,
				     struct kctf_blame *blame);
void memory_free_accessor(struct kctf_accessor *accessor);

#endif /* CTFTOOL_MEMORY_H */
