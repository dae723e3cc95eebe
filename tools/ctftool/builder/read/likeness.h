/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which types in a module's view are alike, all the way down. */
#ifndef CTFTOOL_LIKENESS_H
#define CTFTOOL_LIKENESS_H

#include "builder/model.h"

/*
 * A node is a BTF ID, with this bit if the type is the module's own. What the headers added to
 * the parent has the same IDs as the module's types.
 */
#define OWN_NODE		(1U << 31)
/* How far a recursion follows types without names. */
#define MAX_UNNAMED_DEPTH	64

/* The types of the parent, or of one module, listed so that those that may be alike are found. */
struct layer;
struct likeness;

struct layer *layer_of_parent(const struct btf *btf);
void layer_free(struct layer *layer);

struct likeness *likeness_new(const struct layer *parent, const struct btf *module);
void likeness_free(struct likeness *likeness);
bool node_reference(const struct likeness *likeness, u32 node, u32 position, u32 *target);
u32 likeness_find(struct likeness *likeness, u32 node,
		  bool (*accept)(void *data, u32 node, u32 other), void *data);

#endif /* CTFTOOL_LIKENESS_H */
