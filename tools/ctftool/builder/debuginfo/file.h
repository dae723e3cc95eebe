/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What is kept of an ELF file once its DWARF has been read and it has been closed. */
#ifndef CTFTOOL_FILE_H
#define CTFTOOL_FILE_H

#include <elfutils/libdwfl.h>

#include "unit.h"

/* A symbol and its type. A symbol that is only declared, and not always alike, has several. */
struct typed_symbol {
	const char *name;	/* in the source */
	const struct node *type;
	const struct debug_unit *unit;
	struct site *site;	/* or NULL */
	u8 attribute;		/* as in a part */
	bool is_percpu;
};

struct debug_file {
	char *path;
	struct debug_identity identity;
	GPtrArray *units;
	GArray *typed_symbols;
	GPtrArray *sites;
	GStringChunk *strings;
	bool is_split;		/* into .dwo files */
};

/* symbols.c */
void type_symbols(struct debug_file *file, Dwfl_Module *module);

#endif /* CTFTOOL_FILE_H */
