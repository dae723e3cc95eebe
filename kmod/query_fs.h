/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What ctffs and ctfvalues do alike. Each is read-only, has one superblock for all its mounts, and
 * makes its inodes on demand. They are never hashed, so the kernel frees each with its last user.
 */
#ifndef KCTF_QUERY_FS_H
#define KCTF_QUERY_FS_H

#include <linux/fs_context.h>

#include "compat.h"

/* Where a directory's entries after "." and ".." start. */
#define KCTF_FIRST_POSITION 2

/* The filesystem that includes this file defines these two. */
static const struct dentry_operations query_fs_dops;
static struct inode *make_root(struct super_block *sb);

/* @mode is a directory's; a file's lacks the right to search. */
static struct inode *make_inode(struct super_block *sb, unsigned long ino, umode_t mode,
				const struct inode_operations *directory_ops,
				const struct file_operations *file_ops)
{
	struct inode *inode = new_inode(sb);

	if (!inode)
		return NULL;
	inode->i_ino = ino;
	inode->i_mode = directory_ops ? S_IFDIR | mode : S_IFREG | (mode & 0444);
	inode->i_flags |= S_IMMUTABLE;
	inode->i_fop = file_ops;
	inode->i_op = directory_ops ?: inode->i_op;
	kctf_inode_init_times(inode);
	return inode;
}

static int fill_super(struct super_block *sb, struct fs_context *fc)
{
	static const struct super_operations operations = { .statfs = simple_statfs };

	sb->s_flags |= SB_RDONLY | SB_NOATIME;
	sb->s_iflags |= SB_I_NOEXEC | SB_I_NODEV;
	sb->s_blocksize = PAGE_SIZE;
	sb->s_blocksize_bits = PAGE_SHIFT;
	sb->s_time_gran = 1;
	sb->s_op = &operations;
	kctf_set_default_d_op(sb, &query_fs_dops);
	sb->s_root = d_make_root(make_root(sb));
	return sb->s_root ? 0 : -ENOMEM;
}

static int get_shared_tree(struct fs_context *fc)
{
	return get_tree_single(fc, fill_super);
}

static int stay_read_only(struct fs_context *fc)
{
	fc->sb_flags |= SB_RDONLY;
	return 0;
}

static int query_fs_init_context(struct fs_context *fc)
{
	static const struct fs_context_operations operations = {
		.get_tree = get_shared_tree,
		.reconfigure = stay_read_only,
	};

	fc->ops = &operations;
	return 0;
}

#endif /* KCTF_QUERY_FS_H */
