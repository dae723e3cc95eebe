/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What lies at an offset in a type. Types are resolved IDs of one view, and answers are kept. */
#ifndef CTFTOOL_LAYOUTS_H
#define CTFTOOL_LAYOUTS_H

#include "report/report.h"

/* The innermost member or element at an offset. A union gives one for each of its members. */
struct leaf {
	char *path;		/* from the outer type, such as ".name[3]"; empty if that is the leaf */
	struct kctf_type type;
	u32 target;		/* if it is a pointer */
	s64 start;
	s64 size;
	bool is_bitfield;
	bool is_element;
	bool is_flexible;	/* it is in an array with no length */
};

/* A struct, union or element that covers the offset, the outer type included. */
struct layer {
	u32 type;
	s64 start;
	bool is_element;
	char *path;
};

struct spot {
	GArray *leaves;
	GArray *layers;		/* each comes before those within it */
};

struct layouts *layouts_new(const struct kctf_dict *view);
void layouts_free(struct layouts *layouts);
const struct spot *layouts_spot(struct layouts *layouts, u32 type, s64 offset);
bool layouts_embeds(struct layouts *layouts, u32 outer, s64 offset, u32 inner);
u32 layouts_id(const struct layouts *layouts, struct kctf_type type);
u32 layouts_target(struct layouts *layouts, struct kctf_type pointer);
struct kctf_type layouts_type(const struct layouts *layouts, u32 type);
s64 layouts_size(const struct layouts *layouts, u32 type);

static inline const struct leaf *leaf_at(const struct spot *spot, u32 index)
{
	return &g_array_index(spot->leaves, struct leaf, index);
}

static inline const struct layer *layer_at(const struct spot *spot, u32 index)
{
	return &g_array_index(spot->layers, struct layer, index);
}

#endif /* CTFTOOL_LAYOUTS_H */
