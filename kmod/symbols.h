/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The symbol tables of the running kernel and its loaded modules. */
#ifndef KCTF_SYMBOLS_H
#define KCTF_SYMBOLS_H

#include <linux/module.h>

struct module *kctf_next_loaded_module(struct module *previous);
u32 kctf_symtab_size(const struct module *mod);

#endif /* KCTF_SYMBOLS_H */
