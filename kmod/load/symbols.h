/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The symbol tables of the running kernel and its loaded modules. */
#ifndef KCTF_SYMBOLS_H
#define KCTF_SYMBOLS_H

#include <linux/module.h>

#include "core/print/print.h"

struct module *kctf_next_loaded_module(struct module *previous);
u32 kctf_symtab_size(const struct module *mod);
int kctf_print_if_shared(struct kctf_text *text, const struct kctf_dict *view, const char *name,
			 unsigned int classes);

unsigned long kctf_symbols_pages(void);
unsigned long kctf_symbols_try_reclaim(void);

#endif /* KCTF_SYMBOLS_H */
