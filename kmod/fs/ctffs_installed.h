/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The file MODULE/installed of ctffs. */
#ifndef KCTF_CTFFS_INSTALLED_H
#define KCTF_CTFFS_INSTALLED_H

#include <linux/fs.h>

#include "load/load.h"

extern const struct file_operations kctf_installed_fops;

void kctf_installed_describe(struct inode *inode, struct kctf_module *module);

#endif /* KCTF_CTFFS_INSTALLED_H */
