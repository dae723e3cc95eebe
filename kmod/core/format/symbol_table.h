/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * vmlinux's symbol table, as an archive holds it: a body, and then a trailer that finds it.
 *
 * In format 2 it ends the entries of the .kctf section's archive, where no other checksum covers
 * it and a reader that does not know it passes over it. In any other file, it ends the file.
 * Every number is little-endian, and nothing need be aligned.
 */
#ifndef KCTF_SYMBOL_TABLE_H
#define KCTF_SYMBOL_TABLE_H

#include "kctf_section.h"

#define KCTF_SYMBOLS_TAG "kctfsyms"

struct kctf_symbols_trailer {
	struct kctf_build_id build_id;	/* of the kernel that the symbols came from */
	u8 count[4];
	u8 size[4];			/* of the body */
	u8 stored_size[4];		/* if this is less, the body is a zlib stream */
	u8 checksum[4];			/* the CRC-32 of the stored body and the fields above */
	char tag[8];
};

/*
 * The body is this, the entries in order of name, and the names, each ending in a NUL. For a
 * reader who may not learn addresses, kctf.ko replaces the whole body with zeros.
 */
struct kctf_symbols_header {
	u8 link_address[8];		/* of the start of the image; 0 if it is not known */
};

#define KCTF_KSYM_CODE		0x01
#define KCTF_KSYM_PERCPU	0x02
#define KCTF_KSYM_FREED		0x04	/* after boot */
#define KCTF_KSYM_GLOBAL	0x08
#define KCTF_KSYM_WEAK		0x10
/* Its offset is its address, which KASLR does not move, as x86's per-CPU variables once had. */
#define KCTF_KSYM_ABSOLUTE	0x20
/* The kernel prints another name for its address. */
#define KCTF_KSYM_ALIAS		0x40
/* Its size is the symbol's own, and not the distance to the next one. */
#define KCTF_KSYM_SIZED		0x80

#define KCTF_KSYM_SIZE_SHIFT	8

struct kctf_symbol_entry {
	u8 name[4];			/* as in the source, so without ".llvm.123" */
	u8 offset[4];			/* from the start of the image */
	u8 flags_and_size[4];		/* the size is 0 if it is not known */
};

#endif /* KCTF_SYMBOL_TABLE_H */
