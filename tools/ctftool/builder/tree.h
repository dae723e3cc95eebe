/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a kernel's build tree says went into vmlinux and each module. */
#ifndef CTFTOOL_TREE_H
#define CTFTOOL_TREE_H

#include "ctftool.h"

/* vmlinux, or a loadable module. */
struct unit {
	char *name;
	GPtrArray *objects;	/* paths */
};

struct tree {
	GPtrArray *units;	/* vmlinux first */
	GPtrArray *builtins;	/* names */
};

void tree_read(struct tree *tree, const char *directory);
void tree_free(struct tree *tree);
void build_from_tree(const char *directory, const char *output);

#endif /* CTFTOOL_TREE_H */
