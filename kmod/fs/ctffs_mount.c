// SPDX-License-Identifier: GPL-2.0-or-later
/* Mounts ctffs. All mounts share one superblock. */

#include <linux/fs_context.h>

#include "ctffs.h"
#include "fs.h"

#define CTFFS_MAGIC	0x6b637466	/* "kctf" */

/* The inodes are never hashed, so the kernel frees each with its last user. */
static const struct super_operations ctffs_sops = {
	.statfs = simple_statfs,
};

static int ctffs_fill_super(struct super_block *sb, struct fs_context *fc)
{
	sb->s_flags |= SB_RDONLY | SB_NOATIME;
	sb->s_iflags |= SB_I_NOEXEC | SB_I_NODEV;
	sb->s_blocksize = PAGE_SIZE;
	sb->s_blocksize_bits = PAGE_SHIFT;
	sb->s_magic = CTFFS_MAGIC;
	sb->s_time_gran = 1;
	sb->s_op = &ctffs_sops;
	return kctf_ctffs_make_root(sb);
}

static int ctffs_get_tree(struct fs_context *fc)
{
	return get_tree_single(fc, ctffs_fill_super);
}

static int ctffs_reconfigure(struct fs_context *fc)
{
	fc->sb_flags |= SB_RDONLY;
	return 0;
}

static const struct fs_context_operations ctffs_context_ops = {
	.get_tree = ctffs_get_tree,
	.reconfigure = ctffs_reconfigure,
};

static int ctffs_init_fs_context(struct fs_context *fc)
{
	fc->ops = &ctffs_context_ops;
	return 0;
}

static struct file_system_type ctffs_type = {
	.owner = THIS_MODULE,
	.name = "ctffs",
	.init_fs_context = ctffs_init_fs_context,
	.kill_sb = kill_anon_super,
};
MODULE_ALIAS_FS("ctffs");

int kctf_ctffs_init(void)
{
	return register_filesystem(&ctffs_type);
}

void kctf_ctffs_exit(void)
{
	unregister_filesystem(&ctffs_type);
}
