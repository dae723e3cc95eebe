/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Brings types from one model of a kernel into another, which has most of them already. */
#ifndef CTFTOOL_IMPORT_H
#define CTFTOOL_IMPORT_H

#include "builder/model.h"

/* The types, functions and variables of a BTF, by name. */
struct btf_index;

struct btf_index *btf_index_new(const struct btf *btf);
void btf_index_free(struct btf_index *index);
u32 btf_index_next(const struct btf_index *index, const char *name, u32 previous);

#define btf_for_each_named(id, index, name) \
	for (id = btf_index_next(index, name, 0); id; id = btf_index_next(index, name, id))

struct importer {
	const struct dict_model *from;
	struct dict_model *to;
	const struct btf_index *index;	/* of @to, or of its base */
	u32 first_own_id;		/* the types of @from from here on are always copied */
	/* private: */
	u32 *ids;
	GArray *queue;
	u32 first_new_id;
};

void importer_start(struct importer *importer);
bool importer_alike(const struct importer *importer, u32 from_id, u32 to_id);
bool importer_conflicts(const struct importer *importer, u32 from_id);
u32 importer_add(struct importer *importer, u32 from_id);
void importer_finish(struct importer *importer);

struct btf *btf_moved_to_base(struct btf *split, struct btf *base, const struct btf_index *index);

#endif /* CTFTOOL_IMPORT_H */
