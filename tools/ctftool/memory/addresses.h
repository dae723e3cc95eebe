/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The addresses of the running kernel's symbols, from /proc/kallsyms. */
#ifndef CTFTOOL_ADDRESSES_H
#define CTFTOOL_ADDRESSES_H

#include "ctftool.h"
#include "core/value/value.h"

void addresses_read(void);
int addresses_find(const char *module, const char *name, struct kctf_variable *found);
const struct kctf_symbol_line *addresses_symbol_at(u64 address, bool is_code);

#endif /* CTFTOOL_ADDRESSES_H */
