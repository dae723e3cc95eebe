/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The bytes of the kernel's archive, which are kept in memory or read from its file as needed. */
#ifndef KCTF_BACKING_H
#define KCTF_BACKING_H

#include "loaded_file.h"

/* Where some bytes are in the archive. */
struct kctf_range {
	u32 offset;
	u32 size;
};

/* Bytes that have been fetched. They last until @buffer, which may be NULL, goes to kvfree(). */
struct kctf_fetched {
	struct kctf_bytes bytes;
	void *buffer;
};

int kctf_backing_init(struct kctf_loaded_file *file, struct file *handle);
void kctf_backing_settle(void);
void kctf_backing_exit(void);
size_t kctf_backing_size(void);
struct kctf_range kctf_backing_secret(void);
struct kctf_range kctf_backing_locate(struct kctf_bytes bytes);
int kctf_backing_fetch(struct kctf_range range, struct kctf_fetched *fetched);
int kctf_backing_fetch_for_reader(struct kctf_range range, struct kctf_fetched *fetched);

#endif /* KCTF_BACKING_H */
