/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The file MODULE/installed of ctffs. */
#ifndef KCTF_INSTALLED_FILE_H
#define KCTF_INSTALLED_FILE_H

#include <linux/fs.h>

#include "load/load.h"

extern const struct file_operations kctf_installed_fops;

void kctf_installed_describe(struct inode *inode, struct kctf_module *module);

#endif /* KCTF_INSTALLED_FILE_H */
