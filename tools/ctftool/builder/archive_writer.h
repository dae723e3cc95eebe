/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes deduplicated libbpf type sets as an archive in Oracle's layout. */
#ifndef CTFTOOL_ARCHIVE_WRITER_H
#define CTFTOOL_ARCHIVE_WRITER_H

#include <bpf/btf.h>

#include "ctftool.h"

/* The ELF identity of the kernel, which the archive takes on. */
struct target {
	u16 machine;
	u8 elf_class;
	u8 byte_order;
};

struct archive_writer;

struct archive_writer *archive_writer_new(const struct btf *vmlinux);
bool archive_writer_add(struct archive_writer *writer, const char *module,
			const struct btf *split);
void archive_writer_finish(struct archive_writer *writer, const struct target *target,
			   const char *path);

#endif /* CTFTOOL_ARCHIVE_WRITER_H */
