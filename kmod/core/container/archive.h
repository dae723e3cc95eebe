/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A file's list of dicts. Whatever the container, it is presented as an archive. */
#ifndef KCTF_ARCHIVE_H
#define KCTF_ARCHIVE_H

#include "build_id.h"
#include "elf_file.h"

enum kctf_array_order {
	KCTF_ARRAYS_UNKNOWN,
	KCTF_ARRAYS_IN_ORDER,
	/* As GCC before 14 writes them: a[2][3] is 3 arrays of 2. */
	KCTF_ARRAYS_REVERSED,
};

/* One dict of a file, not yet decoded. */
struct kctf_entry {
	const char *name;
	struct kctf_bytes dict;
	struct kctf_bytes details;	/* its part of the .kctf section, if there is one */
	struct kctf_bytes stored;	/* in an archive: the dict, its size word and its padding */
};

/*
 * The dicts of an ELF file, an archive or a bare dict. It points into the
 * file's bytes, and so do the dicts that are opened from it.
 */
struct kctf_archive {
	struct kctf_entry *entries;	/* sorted by kctf_module_name_cmp() */
	u32 nr_entries;
	const struct kctf_entry *parent;	/* or the only dict; may be NULL */
	const struct kctf_entry *vmlinux;	/* vmlinux's child; NULL if there is none */
	enum kctf_array_order array_order;
	u8 pointer_size;		/* from the ELF class; else 0 */
	bool claims_ilp32;		/* only a hint: ld can get it wrong */
	struct kctf_elf_symbols symtab;
	struct kctf_elf_symbols dynsym;
	bool prefers_dynsym;		/* names symbols, in a dialect with no flag for that */
	bool is_archive;		/* and not a lone dict */
	bool has_checksums;
	u8 format;			/* of the .kctf section; 0 unless ctftool wrote the file */
	u32 flags;			/* of that section */
	const char *release;		/* of the kernel; empty if unknown */
	struct kctf_bytes symbol_table;	/* vmlinux's, with its trailer; empty if there is none */
};

/* For an archive's symbol table that is not empty. */
static inline const struct kctf_symbols_trailer *kctf_trailer_of(struct kctf_bytes table)
{
	return (const struct kctf_symbols_trailer *)(table.data + table.size) - 1;
}

#define KCTF_JOINED_ARCHIVE \
	"a linker has joined a CTF archive to other CTF; link with GNU ld, which merges them"

bool kctf_starts_archive(struct kctf_bytes bytes);
bool kctf_starts_gnu_dict(struct kctf_bytes bytes);
int kctf_archive_open(struct kctf_archive *archive, struct kctf_bytes file,
		      struct kctf_error *error);
void kctf_archive_close(struct kctf_archive *archive);
const struct kctf_entry *kctf_archive_find(const struct kctf_archive *archive,
					   const char *name);
const struct kctf_build_id *kctf_entry_build_id(const struct kctf_entry *entry);
int kctf_archive_check_kernel(const struct kctf_archive *archive, const char *release,
			      const struct kctf_build_id *running, struct kctf_error *error);

#endif /* KCTF_ARCHIVE_H */
