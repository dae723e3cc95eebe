/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Lays some sections out as an ELF file. */
#ifndef CTFTOOL_ELF_WRITER_H
#define CTFTOOL_ELF_WRITER_H

#include "builder/model.h"

struct section {
	const char *name;
	const GByteArray *contents;
};

GByteArray *make_elf(const struct target *target, const struct section *sections, size_t count);

#endif /* CTFTOOL_ELF_WRITER_H */
