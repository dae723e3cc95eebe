/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes deduplicated libbpf type sets as an archive in Oracle's layout. */
#ifndef CTFTOOL_ARCHIVE_WRITER_H
#define CTFTOOL_ARCHIVE_WRITER_H

#include "dict_writer.h"
#include "elf_writer.h"
#include "core/error.h"
#include "core/format/kctf_section.h"

/* What an archive records of the kernel, or the lone module, that it describes. */
struct origin {
	struct target target;
	char release[KCTF_RELEASE_SIZE];
	bool has_only_percpu_variables;
};

struct archive_writer;

struct archive_writer *archive_writer_new(const struct dict_source *vmlinux,
					  const struct origin *origin);
bool archive_writer_has(const struct archive_writer *writer, const char *module);
int archive_writer_add(struct archive_writer *writer, const char *module,
		       const struct dict_source *source, struct kctf_error *error);
void archive_writer_add_builtin(struct archive_writer *writer, const char *module);
void archive_writer_finish(struct archive_writer *writer, const char *path);
void archive_write_module(const char *module, const struct dict_source *source,
			  const struct origin *origin, const char *path);

#endif /* CTFTOOL_ARCHIVE_WRITER_H */
