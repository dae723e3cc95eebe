/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What ctffs's directories and its mounting need of each other. */
#ifndef KCTF_CTFFS_H
#define KCTF_CTFFS_H

#include <linux/fs.h>

int kctf_ctffs_make_root(struct super_block *sb);

#endif /* KCTF_CTFFS_H */
