/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Every difference between the kernels that kctf supports. */
#ifndef KCTF_COMPAT_H
#define KCTF_COMPAT_H

#include <linux/fs.h>
#include <linux/module.h>
#include <linux/shrinker.h>
#include <linux/slab.h>
#include <linux/version.h>

#define KCTF_LINUX_BEFORE(major, minor) (KERNEL_VERSION(major, minor, 0) > LINUX_VERSION_CODE)

#if KCTF_LINUX_BEFORE(6, 1)
#error "kctf needs Linux 6.1 or later"
#endif

#if !IS_ENABLED(CONFIG_ZLIB_INFLATE) || !IS_ENABLED(CONFIG_SYSFS)
#error "kctf needs CONFIG_ZLIB_INFLATE and CONFIG_SYSFS"
#endif

#if KCTF_LINUX_BEFORE(6, 12)
#include <asm/unaligned.h>
#else
#include <linux/unaligned.h>
#endif

static inline const void *kctf_module_rodata(const struct module *mod, size_t *size)
{
#if !KCTF_LINUX_BEFORE(6, 4)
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

#if KCTF_LINUX_BEFORE(6, 5)
#define kctf_splice_read generic_file_splice_read
#else
#define kctf_splice_read copy_splice_read
#endif

#if KCTF_LINUX_BEFORE(6, 7)
static inline void kctf_inode_init_times(struct inode *inode)
{
	inode->i_ctime = current_time(inode);
	inode->i_mtime = inode->i_ctime;
	inode->i_atime = inode->i_ctime;
}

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
#define kctf_inode_init_times simple_inode_init_ts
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

#endif /* KCTF_COMPAT_H */
