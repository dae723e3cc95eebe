/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads a part of a file that kctf keeps open. */
#ifndef KCTF_REREAD_H
#define KCTF_REREAD_H

#include <linux/fs.h>

enum kctf_read_mode {
	KCTF_READ_IF_CACHED,	/* gives -EAGAIN rather than wait */
	KCTF_READ_THROUGH_CACHE,
	/*
	 * A throttled user can read the file too, and its pages then stay locked until that read
	 * is done. The buffer must be from vmalloc().
	 */
	KCTF_READ_AROUND_CACHE,
};

int kctf_reread(struct file *file, enum kctf_read_mode mode, u8 *buffer, loff_t position,
		size_t size);

#endif /* KCTF_REREAD_H */
