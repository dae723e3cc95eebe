/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a kernel's build tree says went into vmlinux and each module. */
#ifndef CTFTOOL_TREE_H
#define CTFTOOL_TREE_H

#include "ctftool.h"

/* vmlinux, or a loadable module. */
struct unit {
	char *name;
	char *linked;		/* the path of vmlinux or the .ko, which may not exist yet */
	GPtrArray *objects;	/* paths */
};

struct tree {
	GPtrArray *units;	/* vmlinux first */
	GPtrArray *builtins;	/* names */
	char *release;		/* NULL if the tree does not say */
};

void tree_read(struct tree *tree, const char *directory);
void tree_free(struct tree *tree);

#endif /* CTFTOOL_TREE_H */
