/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef KCTF_ELF_FILE_H
#define KCTF_ELF_FILE_H

#include "bytes.h"
#include "error.h"

struct kctf_elf {
	struct kctf_bytes file;
	struct kctf_bytes headers;
	struct kctf_bytes names;
	size_t header_size;
	u32 nr_sections;
	u8 word_size;
	bool big_endian;
};

bool kctf_elf_matches(struct kctf_bytes file);
int kctf_elf_open(struct kctf_elf *elf, struct kctf_bytes file,
		  struct kctf_error *error);
int kctf_elf_section(const struct kctf_elf *elf, const char *name,
		     struct kctf_bytes *contents, struct kctf_error *error);

#endif /* KCTF_ELF_FILE_H */
