/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files of ctffs that hold answers. */
#ifndef KCTF_CTFFS_ANSWER_H
#define KCTF_CTFFS_ANSWER_H

#include <linux/fs.h>

#include "core/print/print.h"

extern const struct file_operations kctf_answer_fops;

int kctf_ctffs_query(const struct dentry *dentry, struct kctf_text *text);

#endif /* KCTF_CTFFS_ANSWER_H */
