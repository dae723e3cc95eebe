/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef KCTF_FILE_H
#define KCTF_FILE_H

#include "core/container/archive.h"

/* A CTF file, kept whole: it may vanish along with the initramfs. */
struct kctf_file {
	char *path;
	struct kctf_bytes bytes;
	struct kctf_archive archive;
	bool is_public;		/* any user may read it */
};

char *kctf_modules_path(const char *name);
int kctf_read_file(const char *path, struct kctf_bytes *bytes, struct kctf_error *error);
int kctf_file_load(struct kctf_file *file, const char *path, struct kctf_error *error);
void kctf_file_free(struct kctf_file *file);

#endif /* KCTF_FILE_H */
