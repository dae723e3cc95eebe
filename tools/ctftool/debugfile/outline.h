/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the parts of the debug file stage share. */
#ifndef CTFTOOL_OUTLINE_H
#define CTFTOOL_OUTLINE_H

#include <elf.h>

#include "debugfile.h"
#include "libkctf/source.h"

/* An address in the DWARF, which in a module only a relocation can give. */
struct address_use {
	u32 offset;
	u32 symbol;	/* an index into the outline's */
};

struct dwarf {
	GByteArray *info;
	GByteArray *abbreviations;
	GArray *address_uses;
};

void outline_init(struct outline *outline, const char *name, bool is_module, u16 machine);
struct dwarf make_dwarf(const struct outline *outline, const struct kctf_dict *view);
u64 bound_for_crash(const struct outline_symbol *symbol, struct kctf_type type);
u32 write_expire_for_crash(const struct outline *vmlinux, const struct kctf_dict *view);
void dwarf_free(struct dwarf *dwarf);

static inline struct outline_section *section_of(const struct outline *outline, u32 index)
{
	return &g_array_index(outline->sections, struct outline_section, index);
}

static inline const struct outline_symbol *symbol_of(const struct outline *outline, u32 index)
{
	return &g_array_index(outline->symbols, struct outline_symbol, index);
}

#endif /* CTFTOOL_OUTLINE_H */
