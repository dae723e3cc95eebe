// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads a CTF file into kernel memory, and finds the dicts in it. */

#include <linux/file.h>
#include <linux/fs.h>
#include <linux/kernel_read_file.h>
#include <linux/mount.h>
#include <linux/namei.h>
#include <linux/utsname.h>
#include <linux/vmalloc.h>

#include "core/yield.h"
#include "loaded_file.h"

/* GCC 14 was the first to write array dimensions in order. */
#define KERNEL_ARRAY_ORDER \
	(CONFIG_GCC_VERSION && CONFIG_GCC_VERSION < 140000 ? KCTF_ARRAYS_REVERSED : \
							      KCTF_ARRAYS_IN_ORDER)

/* Return: /lib/modules/RELEASE/@name, for kfree(); or NULL. */
char *kctf_modules_path(const char *name)
{
	return kasprintf(GFP_KERNEL, "/lib/modules/%s/%s", init_utsname()->release, name);
}

static int read_open_file(struct file *file, struct kctf_bytes *bytes,
			  struct kctf_error *error)
{
	struct inode *inode = file_inode(file);
	void *contents = NULL;
	ssize_t size;

	if (!S_ISREG(inode->i_mode))
		return kctf_fail(error, -EINVAL, "not a regular file");
	if (!i_size_read(inode))
		return kctf_corrupt(error, "the file is empty");

	/* As firmware, so that IMA and LoadPin policy applies. */
	size = kernel_read_file(file, 0, &contents, KCTF_MAX_ARCHIVE_SIZE, NULL,
				READING_FIRMWARE);
	if (size == -EFBIG)
		return kctf_fail(error, -EFBIG, "the file is over %u MiB",
				 KCTF_MAX_ARCHIVE_SIZE >> 20);
	/* vmalloc() and some filesystems give up on a killed task, each with a different error. */
	if (size < 0 && kctf_yield())
		return kctf_killed(error);
	if (size < 0)
		return kctf_fail(error, size, "cannot read the file (%pe)", ERR_PTR(size));
	*bytes = (struct kctf_bytes) { contents, size };
	return 0;
}

/* Whether any user may read it, which the directories above it must allow too. */
static bool is_public_file(const struct file *file)
{
	bool is_public = file_inode(file)->i_mode & 0004;
	struct path at = file->f_path;

	path_get(&at);
	while (is_public) {
		struct dentry *child = at.dentry;

		if (child == at.mnt->mnt_root) {
			if (!follow_up(&at))
				break;
			continue;
		}
		at.dentry = dget_parent(child);
		is_public = at.dentry != child && d_inode(at.dentry)->i_mode & 0001;
		dput(child);
	}
	path_put(&at);
	return is_public;
}

static int read_path(const char *path, struct kctf_bytes *bytes, bool *is_public,
		     struct file **handle, struct kctf_error *error)
{
	/* Without O_NONBLOCK, opening a FIFO would wait for a writer. */
	struct file *file = filp_open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY, 0);
	int err;

	if (file == ERR_PTR(-ENOENT))
		return kctf_fail(error, -ENOENT, "no such file");
	if (IS_ERR(file) && kctf_yield())
		return kctf_killed(error);
	if (IS_ERR(file))
		return kctf_fail(error, PTR_ERR(file), "cannot open the file (%pe)", file);
	err = read_open_file(file, bytes, error);
	*is_public = is_public_file(file);
	if (handle)
		*handle = file;
	else
		fput(file);
	return err;
}

/* Free the data with vfree(). */
int kctf_read_file(const char *path, struct kctf_bytes *bytes, struct kctf_error *error)
{
	bool is_public;

	return read_path(path, bytes, &is_public, NULL, error);
}

/* Unless it is NULL, @handle receives the file if that opens, for fput() even after a failure. */
int kctf_load_file(struct kctf_loaded_file *file, const char *path, struct file **handle,
		   struct kctf_error *error)
{
	int err;

	*file = (struct kctf_loaded_file) {};
	err = read_path(path, &file->bytes, &file->is_public, handle, error);
	if (err)
		goto unload;
	err = kctf_archive_open(&file->archive, file->bytes, error);
	if (err)
		goto unload;

	/* The file describes this kernel, so what it does not say is taken from this kernel. */
	if (file->archive.array_order == KCTF_ARRAYS_UNKNOWN)
		file->archive.array_order = KERNEL_ARRAY_ORDER;
	if (!file->archive.pointer_size)
		file->archive.pointer_size = sizeof(void *);
	return 0;

unload:
	kctf_unload_file(file);
	return err;
}

void kctf_unload_file(struct kctf_loaded_file *file)
{
	kctf_archive_close(&file->archive);
	vfree(file->bytes.data);
	*file = (struct kctf_loaded_file) {};
}
