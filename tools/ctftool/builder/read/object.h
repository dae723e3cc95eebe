/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One compiled file: its types, and what its ELF symbol table says. */
#ifndef CTFTOOL_OBJECT_H
#define CTFTOOL_OBJECT_H

#include <gelf.h>

#include "builder/model.h"

enum linkage {
	LINKAGE_ABSENT,		/* inlined, optimised out, or declared and unused */
	LINKAGE_UNDEFINED,
	LINKAGE_LOCAL,
	LINKAGE_WEAK,
	LINKAGE_GLOBAL,
};

struct elf_symbol {
	enum linkage linkage;
	bool is_percpu;
};

struct object {
	const char *path;
	struct target target;
	GHashTable *symbols;	/* name to struct elf_symbol */
	struct ctf_file *ctf;	/* NULL for assembler */
	struct kctf_dict *views;	/* one for each dict; ld -r can make several */
	u32 nr_views;
};

void object_open(struct object *object, const char *path);
void object_close(struct object *object);
struct elf_symbol object_symbol(const struct object *object, const char *name);

#endif /* CTFTOOL_OBJECT_H */
