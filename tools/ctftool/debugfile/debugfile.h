/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The debug file stage: writes an ELF file with DWARF, which debuggers take in place of the one
 * in a kernel's debug package. The types are an archive's. All else is in an outline.
 */
#ifndef CTFTOOL_DEBUGFILE_H
#define CTFTOOL_DEBUGFILE_H

#include "builder/read/read.h"

struct outline_section {
	const char *name;
	u64 address;		/* 0 in a module */
	u64 size;
	u64 flags;		/* as in ELF */
	const u8 *contents;	/* NULL if the file is not to have them */
};

struct outline_symbol {
	const char *name;
	u64 value;		/* in a module, from the start of its section */
	u64 size;
	u32 section;		/* an index into the outline's */
	u8 info;		/* as in ELF */
	u64 room;		/* up to the next symbol; 0 in a module */
};

/* vmlinux or a module, without its types. It may point into what it was made from. */
struct outline {
	const char *name;
	bool is_module;
	u16 machine;
	struct kctf_build_id build_id;
	GArray *sections;
	GArray *symbols;
	GStringChunk *names;
};

void outline_of_kernel(struct outline *outline, const struct btf_kernel *kernel);
int outline_of_module_file(struct outline *outline, const char *name, struct kctf_bytes module,
			   struct kctf_error *error);
void outline_of_dumped_module(struct outline *outline, const struct dumped_module *module);
void outline_free(struct outline *outline);

GBytes *make_debug_file(const struct outline *outline, const struct kctf_dict *view);
void warn_of_what_crash_lacks(const struct outline *vmlinux, const struct kctf_dict *view);

#endif /* CTFTOOL_DEBUGFILE_H */
