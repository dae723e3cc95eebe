/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A CTF file that has been read into kernel memory. */
#ifndef KCTF_LOADED_FILE_H
#define KCTF_LOADED_FILE_H

#include <linux/kctf.h>

#include "compat.h"
#include "core/container/container.h"

struct file;

struct kctf_loaded_file {
	struct kctf_bytes bytes;
	struct kctf_archive archive;
	bool is_public;		/* any user may read it */
};

char *kctf_modules_path(const char *name);
int kctf_read_file(const char *path, struct kctf_bytes *bytes, struct kctf_error *error);
int kctf_load_file(struct kctf_loaded_file *file, const char *path, struct file **handle,
		   struct kctf_error *error);
void kctf_unload_file(struct kctf_loaded_file *file);

#endif /* KCTF_LOADED_FILE_H */
