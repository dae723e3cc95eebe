// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * DOC: ctfvalues
 *
 * A read-only filesystem in which a path is MODULE/EXPRESSION, and the file holds that
 * expression's value. It is built on kctf's public API alone.
 *
 * As in ctffs, nothing is cached, and only an open file holds anything. A path's last two names
 * say all there is to know, since nothing is ever renamed.
 */

#include <linux/namei.h>

#include "query_fs.h"
#include "values.h"

#define CTFVALUES_MAGIC	0x6b637476	/* "kctv" */
#define ERROR_LOG_NAME	"error_log"
#define MODE		0500

static struct dentry *add_child(struct dentry *dentry, const struct inode_operations *directory_ops,
				const struct file_operations *file_ops)
{
	struct inode *inode = make_inode(dentry->d_sb, get_next_ino(), MODE, directory_ops, file_ops);

	return inode ? d_splice_alias(inode, dentry) : ERR_PTR(-ENOMEM);
}

static int check_lookup(const struct dentry *dentry)
{
	return ctfvalues_check_access() ?: dentry->d_name.len > NAME_MAX ? -ENAMETOOLONG : 0;
}

static struct dentry *module_lookup(struct inode *directory, struct dentry *dentry,
				    unsigned int flags)
{
	struct kctf_accessor *accessor = ERR_PTR(check_lookup(dentry));

	/* An open compiles the expression itself, and fails in the same way. */
	if (!accessor && (flags & (LOOKUP_OPEN | LOOKUP_PARENT)) != LOOKUP_OPEN)
		accessor = ctfvalues_compile(dentry);
	if (IS_ERR(accessor))
		return ERR_CAST(accessor);
	kctf_accessor_free(accessor);
	return add_child(dentry, NULL, &ctfvalues_value_fops);
}

/* There are endlessly many expressions, so a module lists none. */
static int module_readdir(struct file *file, struct dir_context *ctx)
{
	dir_emit_dots(file, ctx);
	return 0;
}

static const struct inode_operations module_iops = { .lookup = module_lookup };

static const struct file_operations module_fops = {
	.iterate_shared = module_readdir,
	.read = generic_read_dir,
	.llseek = generic_file_llseek,
};

/* A module that is loaded has variables to cast even if it has no types, as the compiler knows. */
static int check_module(const char *module)
{
	struct kctf_dict *view = kctf_dict_get(module);
	struct kctf_accessor *accessor = NULL;
	struct kctf_blame blame;

	if (IS_ERR(view))
		accessor = kctf_accessor_compile_in(&(struct kctf_scope) { module }, "0", &blame);
	if (IS_ERR(accessor))
		ctfvalues_log_error(module, NULL, &blame);
	kctf_accessor_free(accessor);
	kctf_dict_put(view);
	return PTR_ERR_OR_ZERO(accessor);
}

static struct dentry *root_lookup(struct inode *directory, struct dentry *dentry,
				  unsigned int flags)
{
	int err = check_lookup(dentry);

	if (err)
		return ERR_PTR(err);
	if (!strcmp(dentry->d_name.name, ERROR_LOG_NAME))
		return add_child(dentry, NULL, &ctfvalues_error_log_fops);
	return ERR_PTR(check_module(dentry->d_name.name)) ?:
	       add_child(dentry, &module_iops, &module_fops);
}

static int root_readdir(struct file *file, struct dir_context *ctx)
{
	static const struct {
		const char *name;
		unsigned int type;
	} entries[] = { { ERROR_LOG_NAME, DT_REG }, { "vmlinux", DT_DIR } };

	if (!dir_emit_dots(file, ctx))
		return 0;
	for (; ctx->pos < KCTF_FIRST_POSITION + ARRAY_SIZE(entries); ctx->pos++) {
		unsigned int i = ctx->pos - KCTF_FIRST_POSITION;

		if (!dir_emit(ctx, entries[i].name, strlen(entries[i].name), ctx->pos,
			      entries[i].type))
			break;
	}
	return 0;
}

static const struct inode_operations root_iops = { .lookup = root_lookup };

static const struct file_operations root_fops = {
	.iterate_shared = root_readdir,
	.read = generic_read_dir,
	.llseek = generic_file_llseek,
};

/* A name that someone else holds open must fail as any other does. */
static int ctfvalues_revalidate(KCTF_REVALIDATE_EXTRA_PARAMS struct dentry *dentry,
				unsigned int flags)
{
	if (flags & LOOKUP_RCU)
		return -ECHILD;
	return ctfvalues_check_access() ?: 1;
}

static const struct dentry_operations query_fs_dops = {
	.d_revalidate = ctfvalues_revalidate,
	.d_delete = always_delete_dentry,
};

static struct inode *make_root(struct super_block *sb)
{
	sb->s_magic = CTFVALUES_MAGIC;
	return make_inode(sb, get_next_ino(), MODE, &root_iops, &root_fops);
}

/* With no MODULE_ALIAS_FS(), which would let any user's attempt to mount it load the module. */
static struct file_system_type ctfvalues_type = {
	.owner = THIS_MODULE,
	.name = "ctfvalues",
	.init_fs_context = query_fs_init_context,
	.kill_sb = kill_anon_super,
};

static int __init ctfvalues_init(void)
{
	return register_filesystem(&ctfvalues_type);
}
module_init(ctfvalues_init);

static void __exit ctfvalues_exit(void)
{
	unregister_filesystem(&ctfvalues_type);
}
module_exit(ctfvalues_exit);

MODULE_DESCRIPTION("A filesystem of the kernel's variables, typed by kctf");
MODULE_LICENSE("GPL");
