/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The modules that were loaded in a dump, as the kernel's own records of them show. */
#ifndef CTFTOOL_DUMPED_MODULES_H
#define CTFTOOL_DUMPED_MODULES_H

#include "btf_reader.h"

struct dumped_section {
	const char *name;
	u64 address;
};

struct dumped_symbol {
	const char *name;
	u64 address;
	u64 size;
	u8 info;	/* as in ELF */
	char letter;	/* as nm gives it */
	int sign;	/* if a parameter: -1 signed, 1 unsigned; else 0 */
	bool is_percpu;
};

struct dumped_module {
	struct dump *dump;
	const char *name;	/* can name a file */
	struct kctf_build_id build_id;
	bool is_out_of_tree;
	GBytes *btf;		/* split from vmlinux's; NULL if it has none */
	GArray *sections;	/* in order of address */
	GArray *symbols;	/* likewise */
	GStringChunk *names;
};

typedef void dumped_module_visitor(const struct dumped_module *module, void *data);

void visit_dumped_modules(struct dump *dump, const struct btf_kernel *kernel,
			  dumped_module_visitor *visit, void *data);
struct symbol_table *dumped_module_symbols(const struct dumped_module *module);

#endif /* CTFTOOL_DUMPED_MODULES_H */
