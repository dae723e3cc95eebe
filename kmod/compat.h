/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Every difference between the kernels that kctf supports. Kbuild defines the KCTF_HAS_ macros. */
#ifndef KCTF_COMPAT_H
#define KCTF_COMPAT_H

#include <linux/fs.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/shrinker.h>
#include <linux/slab.h>
#include <linux/version.h>

#if KERNEL_VERSION(6, 1, 0) > LINUX_VERSION_CODE
#error "kctf needs Linux 6.1 or later"
#endif

#if !IS_ENABLED(CONFIG_ZLIB_INFLATE) || !IS_ENABLED(CONFIG_SYSFS)
#error "kctf needs CONFIG_ZLIB_INFLATE and CONFIG_SYSFS"
#endif

/* Not IS_BUILTIN(CONFIG_KCTF), which outside a tree would be about the kernel's own copy. */
#define KCTF_IS_BUILT_IN (!__is_defined(MODULE))

#ifdef CONFIG_MODULES
static inline const void *kctf_module_rodata(const struct module *mod, size_t *size)
{
#ifdef KCTF_HAS_MODULE_MEMORY
	*size = mod->mem[MOD_RODATA].size;
	return mod->mem[MOD_RODATA].base;
#elif defined(CONFIG_ARCH_WANTS_MODULES_DATA_IN_VMALLOC)
	*size = mod->data_layout.ro_size;
	return mod->data_layout.base;
#else
	*size = mod->core_layout.ro_size - mod->core_layout.text_size;
	return mod->core_layout.base + mod->core_layout.text_size;
#endif
}

#define KCTF_MODULE_STATE_GOING MODULE_STATE_GOING
#else
#define KCTF_MODULE_STATE_GOING 0	/* no notifier is ever called */
#endif

#ifndef KCTF_HAS_COPY_SPLICE_READ
#define kctf_splice_read generic_file_splice_read
#else
#define kctf_splice_read copy_splice_read
#endif

#ifndef KCTF_HAS_INODE_INIT_TS
static inline void kctf_inode_init_times(struct inode *inode)
{
	inode->i_mtime = current_time(inode);
	inode->i_atime = inode->i_mtime;
#ifdef KCTF_HAS_SET_CTIME
	inode_set_ctime_current(inode);
#else
	inode->i_ctime = inode->i_mtime;
#endif
}
#else
#define kctf_inode_init_times simple_inode_init_ts
#endif

#ifndef KCTF_HAS_SHRINKER_ALLOC
static inline struct shrinker *kctf_shrinker_add(const struct shrinker *model)
{
	struct shrinker *shrinker = kmemdup(model, sizeof(*model), GFP_KERNEL);

	if (shrinker && register_shrinker(shrinker, KBUILD_MODNAME)) {
		kfree(shrinker);
		return NULL;
	}
	return shrinker;
}

static inline void kctf_shrinker_remove(struct shrinker *shrinker)
{
	unregister_shrinker(shrinker);
	kfree(shrinker);
}
#else
#define kctf_shrinker_remove shrinker_free

static inline struct shrinker *kctf_shrinker_add(const struct shrinker *model)
{
	struct shrinker *shrinker = shrinker_alloc(0, KBUILD_MODNAME);

	if (shrinker) {
		shrinker->count_objects = model->count_objects;
		shrinker->scan_objects = model->scan_objects;
		shrinker->seeks = model->seeks;
		shrinker_register(shrinker);
	}
	return shrinker;
}
#endif

/* A confidential guest dies if it reads memory that it has not accepted from its host. */
static inline bool kctf_pfn_is_unaccepted(unsigned long pfn)
{
#ifdef KCTF_HAS_PAGE_UNACCEPTED
	return PageUnaccepted(pfn_to_page(round_down(pfn, MAX_ORDER_NR_PAGES)));
#else
	return false;
#endif
}

/* The parameters of d_revalidate() that come before the dentry. */
#ifdef KCTF_HAS_REVALIDATE_NAME
#define KCTF_REVALIDATE_EXTRA_PARAMS struct inode *directory, const struct qstr *name,
#else
#define KCTF_REVALIDATE_EXTRA_PARAMS
#endif

#ifdef KCTF_HAS_CONST_BIN_READ
#define KCTF_BIN_READ_CONST const
#else
#define KCTF_BIN_READ_CONST
#endif

static inline void kctf_set_default_d_op(struct super_block *sb, const struct dentry_operations *ops)
{
#ifdef KCTF_HAS_DEFAULT_D_OP
	set_default_d_op(sb, ops);
#else
	sb->s_d_op = ops;
#endif
}

#endif /* KCTF_COMPAT_H */
