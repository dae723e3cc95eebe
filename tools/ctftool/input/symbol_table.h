/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How many symbols have each name, in vmlinux or in one module. */
#ifndef CTFTOOL_SYMBOL_TABLE_H
#define CTFTOOL_SYMBOL_TABLE_H

#include "ctftool.h"
#include "core/container/container.h"

struct symbol_table;

struct symbol_table *symbol_table_new(void);
void symbol_table_add(struct symbol_table *table, const char *symbol, bool is_code, bool is_global);
void symbol_table_free(struct symbol_table *table);

/* Each gives NULL if there is no table to read. */
struct symbol_table *symbol_table_of_elf(struct kctf_bytes file);
struct symbol_table *symbol_table_of_image(struct kctf_bytes image, bool big_endian);
struct symbol_table *symbol_table_of_running(const char *module);

u32 symbol_table_count(const struct symbol_table *table, const char *name);
bool symbol_table_is_code(const struct symbol_table *table, const char *name);
bool symbol_table_is_global(const struct symbol_table *table, const char *name);
const char **symbol_table_names(const struct symbol_table *table);

#endif /* CTFTOOL_SYMBOL_TABLE_H */
