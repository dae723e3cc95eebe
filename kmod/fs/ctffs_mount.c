// SPDX-License-Identifier: GPL-2.0-or-later
/* Mounts ctffs. Mounts share a superblock if they agree on the option "list". */

#include <linux/fs_context.h>
#include <linux/fs_parser.h>
#include <linux/moduleparam.h>
#include <linux/seq_file.h>

#include "ctffs.h"
#include "fs.h"

#define CTFFS_MAGIC	0x6b637466	/* "kctf" */

enum listing {
	LIST_ALL,
	LIST_OWN,
};

/* A superblock's s_fs_info, and so its key, is one of these entries. */
static const struct constant_table listings[] = {
	[LIST_ALL] = { "all", LIST_ALL },
	[LIST_OWN] = { "own", LIST_OWN },
	{}
};

static const struct fs_parameter_spec ctffs_parameters[] = {
	fsparam_enum("list", 0, listings),
	{}
};

static enum listing default_listing;

static int set_default_listing(const char *value, const struct kernel_param *param)
{
	int chosen = lookup_constant(listings, value, -EINVAL);

	if (chosen < 0)
		return chosen;
	default_listing = chosen;
	return 0;
}

static int get_default_listing(char *buffer, const struct kernel_param *param)
{
	return sysfs_emit(buffer, "%s\n", listings[default_listing].name);
}

static const struct kernel_param_ops list_ops = {
	.set = set_default_listing,
	.get = get_default_listing,
};

module_param_cb(list, &list_ops, NULL, 0444);
MODULE_PARM_DESC(list, "what ctffs lists for a module unless a mount says: all (default) or own");

bool kctf_ctffs_lists_own(const struct super_block *sb)
{
	return sb->s_fs_info == &listings[LIST_OWN];
}

static int ctffs_show_options(struct seq_file *seq, struct dentry *root)
{
	if (kctf_ctffs_lists_own(root->d_sb))
		seq_puts(seq, ",list=own");
	return 0;
}

/* The inodes are never hashed, so the kernel frees each with its last user. */
static const struct super_operations ctffs_sops = {
	.statfs = simple_statfs,
	.show_options = ctffs_show_options,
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

static int ctffs_parse_param(struct fs_context *fc, struct fs_parameter *param)
{
	struct fs_parse_result result;
	int option = fs_parse(fc, ctffs_parameters, param, &result);

	if (option < 0)
		return option;
	fc->fs_private = (void *)&listings[result.uint_32];
	return 0;
}

static int ctffs_get_tree(struct fs_context *fc)
{
	return get_tree_keyed(fc, ctffs_fill_super,
			      fc->fs_private ?: (void *)&listings[default_listing]);
}

static int ctffs_reconfigure(struct fs_context *fc)
{
	/* Other mounts share the superblock, and positions in open directories would be wrong. */
	if (fc->fs_private && fc->fs_private != fc->root->d_sb->s_fs_info)
		return invalfc(fc, "list cannot be changed by a remount");
	fc->sb_flags |= SB_RDONLY;
	return 0;
}

static const struct fs_context_operations ctffs_context_ops = {
	.parse_param = ctffs_parse_param,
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
	.parameters = ctffs_parameters,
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
