/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads members of structs in a dump before there is an archive, by the kernel's BTF. */
#ifndef CTFTOOL_PEEK_H
#define CTFTOOL_PEEK_H

#include "builder/model.h"

/* After a failure, every read gives zeros until @err is cleared. */
struct peek {
	struct dump *dump;
	const struct btf *btf;
	GHashTable *structs;	/* IDs, by tag */
	int err;		/* as from dump_read() */
};

struct peek peek_new(struct dump *dump, const struct btf *btf);
void peek_destroy(struct peek *peek);

s64 peek_offset(struct peek *peek, const char *tag, const char *path);
u64 peek_size(struct peek *peek, const char *tag);
void peek_bytes(struct peek *peek, void *buffer, u64 address, size_t size);
void peek_string(struct peek *peek, char *buffer, u64 address, size_t size);
u64 peek_word(struct peek *peek, u64 address);
u64 peek_member(struct peek *peek, u64 address, const char *tag, const char *path);

#endif /* CTFTOOL_PEEK_H */
