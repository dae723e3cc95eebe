// SPDX-License-Identifier: GPL-2.0-or-later
/* Loads the running kernel's archive, checks it, and fills the registry from it. */

#include <linux/file.h>
#include <linux/moduleparam.h>
#include <linux/namei.h>

#include "load.h"

static char *archive;
module_param(archive, charp, 0444);
MODULE_PARM_DESC(archive, "CTF archive (default: /lib/modules/RELEASE/kernel/vmlinux.ctfa)");

/* NULL until an archive is loaded. */
const char *kctf_archive_path;

static int open_types(const struct kctf_archive *loaded, struct kctf_error *error)
{
	struct kctf_module_types *vmlinux = kctf_open_parent(loaded, error);
	int err;

	if (IS_ERR(vmlinux))
		return PTR_ERR(vmlinux);
	err = kctf_errands_init() ? kctf_no_memory(error) : kctf_check_kernel(loaded, vmlinux, error);
	if (!err) {
		err = kctf_registry_init(loaded, vmlinux);
		if (err)
			kctf_error_set(error, err == -EINTR ? KCTF_KILLED : "out of memory");
	}
	if (err) {
		kctf_errands_exit();
		kctf_close_parent();
	}
	return err;
}

static const char *advice_for(int err)
{
	if (kctf_is_transient(err))
		return "try again";
	if (!KCTF_IS_BUILT_IN)
		return "make an archive with \"ctftool build\", or name one with archive=PATH";
	return "put an archive from \"ctftool build\" there, and write 1 to /sys/kernel/ctf/rescan";
}

static noinline_for_stack int adopt_file(struct kctf_loaded_file *file, struct file *handle,
					 struct kctf_error *error)
{
	int err = kctf_backing_init(file, handle);

	if (err)
		kctf_error_set(error, "cannot keep the file (%pe)", ERR_PTR(err));
	else
		err = open_types(&file->archive, error);
	if (err) {
		kctf_backing_exit();
		return err;
	}
	kctf_backing_settle();
	return 0;
}

static noinline_for_stack int load_from(const char *path, struct kctf_error *error)
{
	struct kctf_loaded_file file;
	struct file *handle = NULL;
	int err = kctf_load_file(&file, path, &handle, error) ?: adopt_file(&file, handle, error);

	kctf_unload_file(&file);
	if (handle)
		fput(handle);
	return err;
}

static int load_types(const char *path)
{
	struct kctf_error error;
	int err = load_from(path, &error);

	if (!err)
		return 0;
	/* Built in, it is normal for the archive to come later, with the root filesystem. */
	if (err == -ENOENT && KCTF_IS_BUILT_IN)
		pr_info("there is no %*pE yet; once there is, write 1 to /sys/kernel/ctf/rescan\n",
			(int)strlen(path), path);
	else
		pr_err("%*pE: %s; %s\n", (int)strlen(path), path, error.text, advice_for(err));
	return err;
}

/* A relative path means nothing once insmod has gone. */
static char *absolute_path(const char *path)
{
	char *buffer, *absolute;
	struct path found;

	if (*path == '/' || kern_path(path, LOOKUP_FOLLOW, &found))
		return kstrdup(path, GFP_KERNEL);
	buffer = kmalloc(PATH_MAX, GFP_KERNEL);
	absolute = buffer ? d_path(&found, buffer, PATH_MAX) : ERR_PTR(-ENOMEM);
	absolute = kstrdup(IS_ERR(absolute) ? path : absolute, GFP_KERNEL);
	kfree(buffer);
	path_put(&found);
	return absolute;
}

/* It may be called again after a failure, whose cause it has logged. */
int kctf_load_kernel_archive(void)
{
	char *path = archive && *archive ? absolute_path(archive) :
					   kctf_modules_path("kernel/vmlinux.ctfa");
	int err = path ? load_types(archive && *archive ? archive : path) : -ENOMEM;

	if (err)
		kfree(path);
	else
		kctf_archive_path = path;
	return err;
}

void kctf_unload_kernel_archive(void)
{
	kctf_errands_exit();
	kctf_registry_exit();
	kctf_close_parent();
	kctf_backing_exit();
	kfree(kctf_archive_path);
}
