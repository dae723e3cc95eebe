/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A crash dump's memory, and what its VMCOREINFO says. Nothing in it is trusted. */
#ifndef CTFTOOL_DUMP_H
#define CTFTOOL_DUMP_H

#include "ctftool.h"
#include "core/container/container.h"

#define SMALLEST_PAGE 4096

struct dump {
	const char *path;
	struct _kdump_ctx *reader;
	struct _addrxlat_ctx *translator;
	struct _addrxlat_sys *mappings;
	int fd;
	char *vmcoreinfo;
	char release[KCTF_RELEASE_SIZE];
	struct kctf_build_id build_id;	/* older kernels do not give it */
	u64 work_left;			/* in bytes; false tables can share pages without end */
	u16 machine;
	bool is_private;
};

struct dump *dump_open(const char *path);
void dump_close(struct dump *dump);
u64 dump_fact(const struct dump *dump, const char *key);
int dump_read(struct dump *dump, void *buffer, u64 address, size_t size);
const char *dump_explain(int err);

/* dump_file.c */
bool looks_like_dump(struct kctf_bytes start);
int dump_file_open(const char *path);
int dump_file_unflatten(const char *path, int fd);
void dump_file_check_length(const char *path, int fd);

#endif /* CTFTOOL_DUMP_H */
