/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The symbols stage: vmlinux's symbol table, which ctftool makes with the archive. A table never
 * changes, so searches work in any context.
 */
#ifndef KCTF_SYMBOLS_STAGE_H
#define KCTF_SYMBOLS_STAGE_H

#include "core/container/container.h"

#define KCTF_NO_SYMBOL_TABLE \
	"the archive has no symbol table; add one with ctftool adopt ARCHIVE, and load kctf again"

struct kctf_symbol_table {
	const struct kctf_symbol_entry *entries;
	u32 count;
	struct kctf_bytes names;
	u64 link_address;
	void *inflated;		/* for kctf_free(); NULL if the stored bytes are read in place */
};

/* One entry, decoded. */
struct kctf_ksym {
	const char *name;
	u32 offset;
	u32 size;
	u8 flags;
};

/* A symbol of vmlinux, and where it is known to be in the kernel that is being read. */
struct kctf_witness {
	const char *name;
	u64 address;
};

bool kctf_symbol_table_is_intact(struct kctf_bytes stored);
int kctf_symbol_table_open(struct kctf_symbol_table *table, struct kctf_bytes stored,
			   struct kctf_error *error);
struct kctf_ksym kctf_ksym_at(const struct kctf_symbol_table *table, u32 index);
u32 kctf_ksyms_named(const struct kctf_symbol_table *table, const char *name, u32 *first);
int kctf_find_data_ksym(const struct kctf_symbol_table *table, const char *name,
			struct kctf_ksym *found);
int kctf_locate_image(const struct kctf_symbol_table *table, const struct kctf_witness *witnesses,
		      size_t count, u64 *start);

/* @start is what kctf_locate_image() gave. */
static inline u64 kctf_ksym_address(struct kctf_ksym symbol, u64 start)
{
	return symbol.offset + (symbol.flags & KCTF_KSYM_ABSOLUTE ? 0 : start);
}

#endif /* KCTF_SYMBOLS_STAGE_H */
