/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes an archive in Oracle's layout, with a dict for vmlinux and for each module. */
#ifndef CTFTOOL_ARCHIVE_WRITER_H
#define CTFTOOL_ARCHIVE_WRITER_H

#include "builder/model.h"

struct archive_writer;

struct archive_writer *archive_writer_new(const struct dict_model *vmlinux,
					  const struct origin *origin, bool compress_parent);
bool archive_writer_has(const struct archive_writer *writer, const char *module);
int archive_writer_add(struct archive_writer *writer, const char *module,
		       const struct dict_model *model, struct kctf_error *error);
void archive_writer_add_builtin(struct archive_writer *writer, const char *module);
GBytes *archive_writer_finish(struct archive_writer *writer, const char *path);
void archive_write_module(const char *module, const struct dict_model *model,
			  const struct origin *origin, const char *path);

#endif /* CTFTOOL_ARCHIVE_WRITER_H */
