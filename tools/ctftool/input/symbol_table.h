/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The symbols of vmlinux or of one module: how many have each name and, for vmlinux, where. */
#ifndef CTFTOOL_SYMBOL_TABLE_H
#define CTFTOOL_SYMBOL_TABLE_H

#include "ctftool.h"
#include "core/symbols/symbols.h"

struct linked_symbol {
	const char *name;
	u64 address;
	u64 size;	/* 0 if it is not known */
	u8 flags;	/* as in the archive's table */
};

/* vmlinux's symbols in order of address. Of those at one address, the kernel prints the first. */
struct linked_symbols {
	GArray *all;
	GStringChunk *names;
	u64 start;		/* of the image, as the symbols have it */
	u64 link_address;	/* of the same; 0 if it is not known */
};

struct address_range {
	u64 start;
	u64 end;
};

static inline const struct linked_symbol *linked_at(const struct linked_symbols *symbols, u32 index)
{
	return &g_array_index(symbols->all, struct linked_symbol, index);
}

static inline bool is_within(struct address_range range, u64 address)
{
	return address >= range.start && address < range.end;
}

/* The kernel's KSYM_NAME_LEN. */
#define LONGEST_SYMBOL 512

bool is_proper_symbol(const char *name);
bool marks_an_end(const char *name);
u64 size_by_room(const char *name, u64 room);
u64 linked_address(const struct linked_symbols *symbols, const char *name);
struct address_range linked_range(const struct linked_symbols *symbols, const char *start,
				  const char *end);

struct symbol_table;

struct symbol_table *symbol_table_new(void);
void symbol_table_add(struct symbol_table *table, const char *symbol, bool is_code, bool is_global);

/* Each gives NULL if there is no table to read. */
struct symbol_table *symbol_table_of_elf(struct kctf_bytes file);
struct symbol_table *symbol_table_of_image(struct kctf_bytes image, bool big_endian, u8 word_size,
					   u64 text_address);
struct symbol_table *symbol_table_of_running(const char *module);
struct symbol_table *symbol_table_of_archive(struct kctf_bytes stored);
void symbol_table_free(struct symbol_table *table);

u32 symbol_table_count(const struct symbol_table *table, const char *name);
bool symbol_table_is_code(const struct symbol_table *table, const char *name);
bool symbol_table_is_global(const struct symbol_table *table, const char *name);
const char **symbol_table_names(const struct symbol_table *table);
const struct linked_symbols *symbol_table_linked(const struct symbol_table *table);

#endif /* CTFTOOL_SYMBOL_TABLE_H */
