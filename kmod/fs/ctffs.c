// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * DOC: ctffs
 *
 * A read-only filesystem in which a path is a query: MODULE/QUESTION/QUERY.
 * Looking the path up runs the query, so that its error comes from open().
 *
 * There are endlessly many queries, so nothing is cached: a miss leaves no
 * dentry, and a hit only until its last user goes. An inode points to its module
 * and a dentry to its question, and neither holds a view. The mount pins kctf.
 */

#include <linux/namei.h>
#include <linux/seq_file.h>

#include "ctffs.h"
#include "query_fs.h"

#define CTFFS_MAGIC	0x6b637466	/* "kctf" */
#define ROOT_INO	1
#define STATE_NAME	"state"
#define INSTALLED_NAME	"installed"
#define BATCH_NAMES	160
#define BATCH_BYTES	3328

/* Inodes come and go, but find(1) needs a path to keep its number. */
static unsigned long child_ino(const struct inode *directory, const char *name)
{
	u64 hash = kctf_key_of_string(name).hash;

	return (unsigned long)kctf_hash_mix(directory->i_ino, hash) | (ROOT_INO + 1);
}

static struct inode *make_child(struct inode *directory, const char *name,
				const struct inode_operations *directory_ops,
				const struct file_operations *file_ops)
{
	struct inode *inode = make_inode(directory->i_sb, child_ino(directory, name), KCTF_DIR_MODE,
					 directory_ops, file_ops);

	if (inode)
		inode->i_private = directory->i_private;
	return inode;
}

static struct dentry *finish_lookup(struct dentry *dentry, struct inode *inode)
{
	if (!inode)
		return ERR_PTR(-ENOMEM);
	d_add(dentry, inode);
	return NULL;
}

static bool emit(struct file *file, struct dir_context *ctx, const char *name,
		 unsigned int type)
{
	return dir_emit(ctx, name, strlen(name), child_ino(file_inode(file), name), type);
}

/*
 * A query can take long, and here others would wait for it, for the directory's lock or for this
 * name, in a way that cannot be killed. So it is left to answer_manage(), which runs with no lock.
 */
static struct dentry *question_lookup(struct inode *directory, struct dentry *dentry,
				      unsigned int flags)
{
	const struct kctf_module *module = directory->i_private;

	if (flags & LOOKUP_CREATE)
		return ERR_PTR(-EROFS);
	if (dentry->d_name.len > NAME_MAX)
		return ERR_PTR(-ENAMETOOLONG);
	dentry->d_time = READ_ONCE(module->generation);
	spin_lock(&dentry->d_lock);
	dentry->d_flags |= DCACHE_MANAGE_TRANSIT;
	spin_unlock(&dentry->d_lock);
	return finish_lookup(dentry, make_child(directory, dentry->d_name.name, NULL,
						&kctf_answer_fops));
}

/* The last step of each path walk to an answer. Its error is the walk's. */
static int answer_manage(const struct path *path, bool is_rcu_walk)
{
	struct kctf_text measure = {};
	struct inode *inode;
	int err;

	if (is_rcu_walk)
		return -ECHILD;
	inode = d_inode(path->dentry);
	if (i_size_read(inode))
		return 0;
	err = kctf_ctffs_query(path->dentry, &measure);
	if (err)
		return err;
	spin_lock(&inode->i_lock);
	i_size_write(inode, measure.len);
	spin_unlock(&inode->i_lock);
	return 0;
}

static bool is_file_name(const char *name)
{
	return strlen(name) <= NAME_MAX && !strchr(name, '/') &&
	       strcmp(name, ".") && strcmp(name, "..");
}

/*
 * Some names of a listing. They are copied here so that the view can be let go before they are
 * written to user memory, since a user can make that write block for ever.
 */
struct batch {
	unsigned int count;
	u32 positions[BATCH_NAMES];
	char names[BATCH_BYTES];	/* end to end */
};

/* Return: @view, narrowed to what the module defines. Else each would list all of vmlinux. */
static struct kctf_dict listed_view(const struct file *file, const struct kctf_dict *view)
{
	const struct kctf_module *module = file_inode(file)->i_private;
	struct kctf_dict listed = *view;

	if (!strcmp(module->name, KCTF_VMLINUX_NAME))
		return listed;
	/* A built-in module may borrow vmlinux's view, and so have nothing of its own. */
	if (kctf_view_module(view) == module->name)
		return kctf_view_of_own_names(view);
	listed.nr_searched = 0;
	return listed;
}

/* Takes the names from @position on. There are none at the end. */
static int fill_batch(struct batch *batch, struct file *file, u32 position)
{
	const struct kctf_question *question = file_dentry(file)->d_fsdata;
	struct kctf_module *module = file_inode(file)->i_private;
	struct kctf_dict *view = kctf_module_get_view(module);
	struct kctf_dict listed;
	const char *name;
	size_t used = 0;

	if (IS_ERR(view))
		return PTR_ERR(view);
	listed = listed_view(file, view);
	for (batch->count = 0; batch->count < BATCH_NAMES && BATCH_BYTES - used > NAME_MAX &&
	     (name = kctf_next_name(&listed, question->class, &position)); position++) {
		if (!is_file_name(name))
			continue;
		batch->positions[batch->count++] = position;
		used += strscpy(batch->names + used, name, NAME_MAX + 1) + 1;
	}
	kctf_dict_put(view);

	/* If the module's types have been replaced, a position in the old ones means nothing. */
	if ((unsigned long)file->private_data != READ_ONCE(module->generation))
		return -ESTALE;
	return fatal_signal_pending(current) ? -EINTR : 0;
}

/* Return: whether there may be more to do. */
static bool emit_batch(const struct batch *batch, struct file *file, struct dir_context *ctx)
{
	const char *name = batch->names;
	unsigned int i;

	for (i = 0; i < batch->count; i++, name += strlen(name) + 1) {
		ctx->pos = KCTF_FIRST_POSITION + batch->positions[i];
		if (!emit(file, ctx, name, DT_REG))
			return false;
		ctx->pos++;
	}
	return batch->count;
}

static int question_readdir(struct file *file, struct dir_context *ctx)
{
	const struct kctf_question *question = file_dentry(file)->d_fsdata;
	const struct kctf_module *module = file_inode(file)->i_private;
	struct batch *batch;
	int err;

	if (!dir_emit_dots(file, ctx) || question->form != KCTF_DEFINITIONS || ctx->pos > INT_MAX)
		return 0;
	if (ctx->pos == KCTF_FIRST_POSITION || !file->private_data)
		file->private_data = (void *)READ_ONCE(module->generation);
	batch = kmalloc(sizeof(*batch), GFP_KERNEL_ACCOUNT);
	if (!batch)
		return -ENOMEM;
	do
		err = fill_batch(batch, file, ctx->pos - KCTF_FIRST_POSITION);
	while (!err && emit_batch(batch, file, ctx));
	kfree(batch);
	return err;
}

/*
 * A listing may wait for an import, or for ever on the user's buffer. If it kept the directory's
 * lock, which guards nothing here, one open() with O_CREAT would queue every lookup behind it.
 */
static int list_unlocked(struct file *file, struct dir_context *ctx,
			 int (*list)(struct file *file, struct dir_context *ctx))
{
	int err;

	inode_unlock_shared(file_inode(file));
	err = list(file, ctx);
	inode_lock_shared(file_inode(file));
	return err;
}

#define DEFINE_DIRECTORY(name)						\
static int name##_iterate(struct file *file, struct dir_context *ctx)	\
{									\
	return list_unlocked(file, ctx, name##_readdir);		\
}									\
static const struct inode_operations name##_iops = {			\
	.lookup = name##_lookup,					\
};									\
static const struct file_operations name##_fops = {			\
	.iterate_shared = name##_iterate,				\
	.read = generic_read_dir,					\
	.llseek = generic_file_llseek,					\
}

DEFINE_DIRECTORY(question);

static int state_show(struct seq_file *seq, void *unused)
{
	struct kctf_module_types *types = kctf_module_get_types(seq->private);
	const char *failure;

	if (types == ERR_PTR(-ESTALE)) {
		seq_puts(seq, "stale\n");
		return 0;
	}
	if (IS_ERR(types))
		return PTR_ERR(types);
	/* Pairs with the release in kctf_module_types_fail(). */
	failure = smp_load_acquire(&types->failure);
	if (failure)
		seq_printf(seq, "failed: %s\n", failure);
	else
		seq_puts(seq, READ_ONCE(types->import) ? "imported\n" : "dormant\n");
	kctf_module_types_put(types);
	return 0;
}

static int state_open(struct inode *inode, struct file *file)
{
	return single_open(file, state_show, inode->i_private);
}

static const struct file_operations state_fops = {
	.open = state_open,
	.read_iter = seq_read_iter,
	.splice_read = kctf_splice_read,
	.llseek = seq_lseek,
	.release = single_release,
};

static struct dentry *installed_lookup(struct inode *directory, struct dentry *dentry)
{
	struct inode *inode = make_child(directory, INSTALLED_NAME, NULL, &kctf_answer_fops);
	struct kctf_module *module = directory->i_private;

	dentry->d_time = READ_ONCE(module->generation);
	if (inode)
		kctf_installed_describe(inode, module);
	return finish_lookup(dentry, inode);
}

static struct dentry *module_lookup(struct inode *directory, struct dentry *dentry,
				    unsigned int flags)
{
	const char *name = dentry->d_name.name;
	const struct kctf_question *question = kctf_question_find(name);

	if (!strcmp(name, STATE_NAME))
		return finish_lookup(dentry, make_child(directory, name, NULL, &state_fops));
	if (!strcmp(name, INSTALLED_NAME))
		return installed_lookup(directory, dentry);
	if (!question)
		return ERR_PTR(-ENOENT);
	dentry->d_fsdata = (void *)question;
	return finish_lookup(dentry, make_child(directory, name, &question_iops, &question_fops));
}

static int module_readdir(struct file *file, struct dir_context *ctx)
{
	if (!dir_emit_dots(file, ctx))
		return 0;
	for (; ctx->pos < KCTF_FIRST_POSITION + KCTF_NR_QUESTIONS; ctx->pos++) {
		if (!emit(file, ctx, kctf_questions[ctx->pos - KCTF_FIRST_POSITION].name, DT_DIR))
			return 0;
	}
	if (ctx->pos == KCTF_FIRST_POSITION + KCTF_NR_QUESTIONS && emit(file, ctx, STATE_NAME, DT_REG))
		ctx->pos++;
	return 0;
}

DEFINE_DIRECTORY(module);

static struct dentry *root_lookup(struct inode *directory, struct dentry *dentry,
				  unsigned int flags)
{
	struct kctf_module *module;
	struct inode *inode;

	if (!kctf_registry_is_ready())
		return ERR_PTR(-ENOENT);
	module = kctf_module_find(dentry->d_name.name);
	if (!module || !kctf_module_has_types(module))
		return ERR_PTR(-ENOENT);
	inode = make_child(directory, module->name, &module_iops, &module_fops);
	if (inode)
		inode->i_private = module;
	return finish_lookup(dentry, inode);
}

static int root_readdir(struct file *file, struct dir_context *ctx)
{
	struct kctf_module *module;

	if (!dir_emit_dots(file, ctx) || ctx->pos > INT_MAX || !kctf_registry_is_ready())
		return 0;
	while ((module = kctf_module_at(ctx->pos - KCTF_FIRST_POSITION)) &&
	       (!kctf_module_has_types(module) || emit(file, ctx, module->name, DT_DIR)))
		ctx->pos++;
	return 0;
}

DEFINE_DIRECTORY(root);

/* An answer that someone holds open may be out of date for the next to ask. */
static int ctffs_revalidate(KCTF_REVALIDATE_EXTRA_PARAMS struct dentry *dentry, unsigned int flags)
{
	const struct kctf_module *module;

	if (flags & LOOKUP_RCU)
		return -ECHILD;
	if (d_inode(dentry)->i_fop != &kctf_answer_fops)
		return 1;
	module = d_inode(dentry)->i_private;
	return dentry->d_time == READ_ONCE(module->generation);
}

static const struct dentry_operations query_fs_dops = {
	.d_revalidate = ctffs_revalidate,
	.d_delete = always_delete_dentry,
	.d_manage = answer_manage,
};

static struct inode *make_root(struct super_block *sb)
{
	sb->s_magic = CTFFS_MAGIC;
	return make_inode(sb, ROOT_INO, KCTF_DIR_MODE, &root_iops, &root_fops);
}

struct file_system_type kctf_ctffs_type = {
	.owner = THIS_MODULE,
	.name = "ctffs",
	.init_fs_context = query_fs_init_context,
	.kill_sb = kill_anon_super,
};
MODULE_ALIAS_FS("ctffs");
