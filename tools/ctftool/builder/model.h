/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The model that read/ makes of every source, and that write/ turns into an archive. The types
 * are kept in libbpf's struct btf whatever they came from, because libbpf can deduplicate them.
 */
#ifndef CTFTOOL_MODEL_H
#define CTFTOOL_MODEL_H

#include <bpf/btf.h>

#include "input/input.h"

#define PERCPU_SECTION		".data..percpu"

/*
 * Two things in CTF have no form in BTF. They pass through the deduplicator
 * under names that C cannot produce.
 */
/* A forward of this name is a type that the compiler could not describe. */
#define UNKNOWN_TYPE_NAME	"(unknown)"
/* Keeps an enum that GCC emptied from being taken for a forward. */
#define NO_ENUMERATOR_NAME	"(none)"

/* What one dict is made from. */
struct dict_model {
	const struct btf *btf;			/* NULL for an empty child */
	struct symbol_table *symbols;		/* NULL if there is none to read */
	struct kctf_build_id build_id;
	bool is_module;
	/* The BTF's base has only the names and sizes of the kernel's structs and enums. */
	bool has_distilled_base;
};

/* The ELF identity of the kernel, which the archive takes on. */
struct target {
	u16 machine;
	u8 elf_class;
	u8 byte_order;
};

/* What an archive records of the kernel, or the lone module, that it describes. */
struct origin {
	struct target target;
	char release[KCTF_RELEASE_SIZE];
	bool is_from_btf;
};

bool btf_reference(const struct btf_type *type, u32 position, u32 *id);

#endif /* CTFTOOL_MODEL_H */
