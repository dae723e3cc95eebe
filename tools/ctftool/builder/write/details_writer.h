/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Collects what one dict has in the .kctf section. */
#ifndef CTFTOOL_DETAILS_WRITER_H
#define CTFTOOL_DETAILS_WRITER_H

#include "builder/model.h"

struct details_writer;

struct details_writer *details_writer_new(void);
void details_writer_add_enum(struct details_writer *writer, u32 index,
			     const struct btf_type *type);
u32 details_writer_parameters(struct details_writer *writer, const struct btf *btf,
			      const struct btf_type *prototype);
void details_writer_add_symbol(struct details_writer *writer, u32 word);
void details_writer_add_forward(struct details_writer *writer, u32 index, u32 size);
void details_writer_add_count(struct details_writer *writer, const char *name, u32 count);
GBytes *details_writer_finish(struct details_writer *writer, const struct kctf_build_id *id);

#endif /* CTFTOOL_DETAILS_WRITER_H */
