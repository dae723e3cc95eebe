/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The symbol tables of the running kernel and its loaded modules. */
#ifndef KCTF_SYMBOLS_H
#define KCTF_SYMBOLS_H

#include <linux/kallsyms.h>

#include "core/types/types.h"

struct kctf_running_symbol {
	unsigned long start;
	unsigned long size;
	const char *module;	/* may point into @name */
	char name[KSYM_SYMBOL_LEN];
};

u64 kctf_hash_symbol_name(const char *name);
bool kctf_running_symbol_at(unsigned long address, struct kctf_running_symbol *symbol);
int kctf_prepare_counts(const struct kctf_dict *view);
int kctf_count_symbols_named(const struct kctf_context *ctx, const char *name, unsigned int classes,
			     struct kctf_match *match, struct kctf_symbol_counts *counts);

unsigned long kctf_symbols_pages(void);
unsigned long kctf_symbols_try_reclaim(void);
void kctf_symbols_exit(void);

#endif /* KCTF_SYMBOLS_H */
