/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes the model of one module as one GNU v3 dict. */
#ifndef CTFTOOL_DICT_WRITER_H
#define CTFTOOL_DICT_WRITER_H

#include "builder/model.h"

struct dict_writer;

struct dict_writer *dict_writer_new(const struct dict_model *model,
				    const struct dict_writer *parent);
GBytes *dict_writer_dict(struct dict_writer *writer, const char *name, bool compress);
GByteArray *dict_writer_details(struct dict_writer *writer, const struct kctf_build_id *id,
				bool compress);
void dict_writer_free(struct dict_writer *writer);

#endif /* CTFTOOL_DICT_WRITER_H */
