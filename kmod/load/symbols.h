/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The symbols of the running kernel and its loaded modules. */
#ifndef KCTF_SYMBOLS_H
#define KCTF_SYMBOLS_H

#include <linux/kallsyms.h>

#include "core/value/value.h"

/* The strings are in the buffer that kctf_running_symbol_at() was given. */
struct kctf_running_symbol {
	const char *name;
	const char *module;
	unsigned long offset;	/* of the address within it */
};

int kctf_running_symbol_at(unsigned long address, char *buffer, size_t size,
			   struct kctf_running_symbol *symbol);
int kctf_find_in_vmlinux(const char *name, struct kctf_variable *found);
int kctf_count_symbols_named(const struct kctf_context *ctx, const char *name, unsigned int classes,
			     struct kctf_match *match, struct kctf_symbol_counts *counts);

#endif /* KCTF_SYMBOLS_H */
