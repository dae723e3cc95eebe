/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The debuginfo stage of the builder: reads DWARF into the model, with libdw. */
#ifndef CTFTOOL_DEBUGINFO_H
#define CTFTOOL_DEBUGINFO_H

#include "builder/model.h"

/* The types of all the files that are read with it. It must outlive them, and their models. */
struct graph;
/* What has been read from one ELF file. */
struct debug_file;
/* The model of one such file. */
struct debug_model;

struct graph *graph_new(void);
void graph_free(struct graph *graph);

/* What the file says of itself, besides its DWARF. */
struct debug_identity {
	struct origin origin;
	struct kctf_build_id build_id;
	struct symbol_table *symbols;
	u32 nr_foreign_units;	/* which are in Rust or another language, and were skipped */
};

/* These may run in several threads at once. */
struct debug_file *debug_file_read(struct graph *graph, const char *path, unsigned int nr_threads,
				   int *err, struct kctf_error *error);
const struct debug_identity *debug_file_identity(const struct debug_file *file);
void debug_file_free(struct debug_file *file);

void debug_file_warn_of_limits(const struct debug_file *file);
void remark_on_reduced_dwarf(const struct origin *origin);
void remark_on_foreign_units(u32 count);

struct debug_model *debug_model_new(const struct debug_file *file,
				    const struct debug_model *parent);
struct dict_model *debug_model_dict(struct debug_model *model);
const char *debug_model_source_of(const struct debug_model *model, u32 id);
void debug_model_free(struct debug_model *model);

#endif /* CTFTOOL_DEBUGINFO_H */
