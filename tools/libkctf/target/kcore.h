/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The running kernel's memory, from /proc/kcore. */
#ifndef LIBKCTF_KCORE_H
#define LIBKCTF_KCORE_H

#include "target.h"

#define KCORE "/proc/kcore"

struct segment {
	u64 address;
	u64 size;
	u64 offset;	/* in the file */
	bool is_virtual;	/* and not a run of physical memory */
};

struct kcore {
	int fd;
	struct segment *segments;
	size_t nr_segments;
	char *vmcoreinfo;	/* NULL if it has none */
};

int kcore_open(struct kcore *kcore, struct kctf_error *error);
void kcore_close(struct kcore *kcore);
int kcore_read(const struct kcore *kcore, void *buffer, u64 address, size_t size);
bool kcore_may_be_hole(const struct kcore *kcore, u64 page);

#endif /* LIBKCTF_KCORE_H */
