/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The modules that are loaded now, whether or not they have types. */
#ifndef KCTF_LOADED_MODULES_H
#define KCTF_LOADED_MODULES_H

#include <linux/module.h>

struct module *kctf_next_loaded_module(struct module *previous);
u32 kctf_symtab_size(const struct module *mod);

#endif /* KCTF_LOADED_MODULES_H */
