/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes some sections as an ELF file. */
#ifndef CTFTOOL_ELF_WRITER_H
#define CTFTOOL_ELF_WRITER_H

#include "builder/model.h"

struct section {
	const char *name;
	const GByteArray *contents;
};

void write_elf(const char *path, const struct target *target, const struct section *sections,
	       size_t count);

#endif /* CTFTOOL_ELF_WRITER_H */
