/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How the readers of symbols make a list of them, and a table from that. */
#ifndef CTFTOOL_LINKED_SYMBOLS_H
#define CTFTOOL_LINKED_SYMBOLS_H

#include "symbol_table.h"

struct linked_symbols *linked_new(void);
void linked_free(struct linked_symbols *symbols);
void linked_add(struct linked_symbols *symbols, const char *name, char letter, u64 address,
		u64 size);
bool linked_settle(struct linked_symbols *symbols, u64 text_address);
struct linked_symbols *linked_of_elf(struct kctf_bytes file);
u64 elf_text_address(struct kctf_bytes file);

struct symbol_table *symbol_table_of_list(struct linked_symbols *symbols, u64 text_address);

#endif /* CTFTOOL_LINKED_SYMBOLS_H */
