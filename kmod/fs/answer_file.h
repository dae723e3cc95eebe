/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files of ctffs that hold answers. */
#ifndef KCTF_ANSWER_FILE_H
#define KCTF_ANSWER_FILE_H

#include <linux/fs.h>

#include "core/print/print.h"

extern const struct file_operations kctf_answer_fops;

int kctf_ctffs_query(const struct dentry *dentry, struct kctf_text *text);

#endif /* KCTF_ANSWER_FILE_H */
