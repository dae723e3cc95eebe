/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The sections and symbols of an ELF file that is in memory. */
#ifndef KCTF_ELF_FILE_H
#define KCTF_ELF_FILE_H

#include "core/bytes.h"
#include "core/error.h"

struct kctf_elf {
	struct kctf_bytes file;
	struct kctf_bytes headers;
	struct kctf_bytes names;
	size_t header_size;
	u32 nr_sections;
	u8 word_size;
	bool big_endian;
};

struct kctf_elf_symbols {
	struct kctf_bytes table;
	struct kctf_bytes strings;
	u8 word_size;
	bool big_endian;
};

struct kctf_elf_symbol {
	const char *name;	/* NULL if it is out of bounds or too long */
	bool has_name;
	bool is_defined;
	bool is_object;
	bool is_function;
	bool is_global;
	bool is_absolute_zero;
};

bool kctf_elf_matches(struct kctf_bytes file);
int kctf_elf_open(struct kctf_elf *elf, struct kctf_bytes file,
		  struct kctf_error *error);
int kctf_elf_section(const struct kctf_elf *elf, const char *name,
		     struct kctf_bytes *contents, struct kctf_error *error);
void kctf_elf_symbols(const struct kctf_elf *elf, bool dynamic, struct kctf_elf_symbols *symbols);
bool kctf_elf_links_to_dynsym(const struct kctf_elf *elf, const char *name);
bool kctf_elf_symbol(const struct kctf_elf_symbols *symbols, size_t index,
		     struct kctf_elf_symbol *symbol);

#endif /* KCTF_ELF_FILE_H */
