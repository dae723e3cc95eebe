/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What ctffs's directories need of its files. */
#ifndef KCTF_CTFFS_H
#define KCTF_CTFFS_H

#include "fs.h"

/* ctffs_answer.c */
extern const struct file_operations kctf_answer_fops;
int kctf_ctffs_query(const struct dentry *dentry, struct kctf_text *text);

/* ctffs_installed.c */
void kctf_installed_describe(struct inode *inode, struct kctf_module *module);
int kctf_installed_copy(const struct dentry *dentry, struct kctf_text *text);

#endif /* KCTF_CTFFS_H */
