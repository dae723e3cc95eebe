/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gives members back what their source has lost: the rows of an array, or __percpu. */
#ifndef CTFTOOL_AMEND_H
#define CTFTOOL_AMEND_H

#include "import.h"

#define MAX_RANK 8

/* The lengths of an array of arrays, outermost first. */
struct shape {
	u32 rank;
	u32 lengths[MAX_RANK];
};

struct member_place {
	u32 holder;
	u32 position;
};

typedef void rows_visitor(const char *holder, const char *member, const struct shape *shape,
			  void *data);

struct shape shape_of_type(const struct btf *btf, u32 *id);
u64 shape_count(const struct shape *shape);
void visit_rows(const struct btf *btf, rows_visitor *visit, void *data);
bool has_rows(const struct btf *btf);

bool find_member_place(const struct btf *btf, u32 holder, const char *name,
		       struct member_place *place);
s64 flat_length(const struct dict_model *model, struct member_place place);
u32 add_rows(struct btf *btf, u32 flat, const struct shape *shape);
void restore_rows(struct dict_model *model, struct member_place place, const struct shape *shape);
u32 marked_as_percpu(struct dict_model *model, u32 type);

#endif /* CTFTOOL_AMEND_H */
