/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The code of vmlinux or of one module, at the addresses that it was linked for, with its types. */
#ifndef CTFTOOL_CODE_H
#define CTFTOOL_CODE_H

#include "builder/read/read.h"
#include "core/search.h"

struct code_symbol {
	const char *name;
	u64 address;
	u64 size;		/* up to the next symbol, unless its own is known */
	u8 flags;		/* as in the archive's table */
	bool is_external;	/* a module uses it, and its address is made up */
};

/* A place that the kernel may rewrite or jump away from, as one of its tables says. */
struct patch {
	u64 address;
	u64 target;		/* where it may jump to, or 0 */
	u64 replacement;	/* the code that may take its place, or 0 */
	u32 size;		/* of what may be rewritten */
	bool may_go_on;		/* even if the instruction that is there does not */
};

struct code {
	const struct machine *machine;
	const struct kctf_dict *view;
	GByteArray *bytes;
	u64 address;		/* of the bytes */
	GArray *symbols;	/* in order of address; of those at one, the kernel prints the first */
	GArray *patches;	/* in order of address */
	GHashTable *named;	/* how many symbols have each name */
	GStringChunk *names;
	GHashTable *types;	/* what code_symbol_type() has found */
	struct layouts *layouts;
	bool is_module;
	bool is_from_clang;	/* which changes a static function's parameters, and keeps its name */
};

/* code.c */
struct code *code_new(u16 machine, const struct kctf_dict *view);
void code_add_symbol(struct code *code, struct code_symbol symbol);
void code_sort_symbols(struct code *code);
void code_free(struct code *code);
const u8 *code_at(const struct code *code, u64 address, size_t size);
const struct code_symbol *code_symbol_at(const struct code *code, u64 address);
const struct code_symbol *code_next_named(const struct code *code, const char *name,
					  const struct code_symbol *after);
struct kctf_type code_symbol_type(const struct code *code, const struct code_symbol *symbol);
struct kctf_type code_original_type(const struct code *code, const struct code_symbol *clone);

/* kernel_code.c and module_code.c. Each gives NULL if it fails. */
struct code *code_of_kernel(struct kctf_bytes image, struct kctf_bytes symbol_table,
			    const struct kctf_dict *view, struct kctf_error *error);
struct code *code_of_module(struct kctf_bytes file, const struct kctf_dict *view,
			    struct kctf_error *error);

/* patches.c */
enum patch_table { JUMP_LABELS, ALTERNATIVES, BUGS, FIXUPS, NR_PATCH_TABLES };

void code_read_patches(struct code *code, const struct address_range tables[NR_PATCH_TABLES]);
const struct patch *code_first_patch(const struct code *code, u64 address);
bool code_is_patched(const struct code *code, u64 address, size_t size);

static inline const struct code_symbol *code_symbols_end(const struct code *code)
{
	return (const struct code_symbol *)code->symbols->data + code->symbols->len;
}

static inline const struct patch *code_patches_end(const struct code *code)
{
	return (const struct patch *)code->patches->data + code->patches->len;
}

#endif /* CTFTOOL_CODE_H */
