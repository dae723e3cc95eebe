/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef CTFTOOL_ELF_WRITER_H
#define CTFTOOL_ELF_WRITER_H

#include "ctftool.h"

/* The ELF identity of the kernel, which the archive takes on. */
struct target {
	u16 machine;
	u8 elf_class;
	u8 byte_order;
};

struct section {
	const char *name;
	const GByteArray *contents;
};

void write_elf(const char *path, const struct target *target, const struct section *sections,
	       size_t count);

#endif /* CTFTOOL_ELF_WRITER_H */
