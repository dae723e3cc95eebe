// SPDX-License-Identifier: GPL-2.0-or-later
/* Loads the archive when kctf.ko is loaded, and then brings up /sys/kernel/ctf and ctffs. */

#include <linux/module.h>

#include "fs/fs.h"
#include "load/load.h"

static char *archive;
module_param(archive, charp, 0444);
MODULE_PARM_DESC(archive, "CTF archive (default: /lib/modules/RELEASE/kernel/vmlinux.ctfa)");

static struct kctf_loaded_file file;

static int __init open_types(struct kctf_error *error)
{
	struct kctf_module_types *vmlinux = kctf_open_parent(&file.archive, error);
	int err;

	if (IS_ERR(vmlinux))
		return PTR_ERR(vmlinux);
	err = kctf_check_kernel(&file.archive, vmlinux, error);
	if (!err) {
		err = kctf_registry_init(&file.archive, vmlinux);
		if (err)
			kctf_error_set(error, err == -EINTR ? KCTF_KILLED : "out of memory");
	}
	if (err)
		kctf_close_parent();
	return err;
}

static int __init load_types(const char *path)
{
	struct kctf_error error;
	int err;

	err = kctf_load_file(&file, path, &error);
	if (!err)
		err = open_types(&error);
	if (!err)
		return 0;
	kctf_unload_file(&file);
	pr_err("%*pE: %s; %s\n", (int)strlen(path), path, error.text,
	       kctf_is_transient(err) ? "try again" :
	       "make an archive with \"ctftool build\", or name one with archive=PATH");
	return err;
}

static void unload_types(void)
{
	kctf_registry_exit();
	kctf_close_parent();
	kctf_unload_file(&file);
}

static int __init kctf_init(void)
{
	char *path;
	int err;

	if (archive && *archive)
		path = kstrdup(archive, GFP_KERNEL);
	else
		path = kctf_modules_path("kernel/vmlinux.ctfa");
	if (!path)
		return -ENOMEM;
	err = load_types(path);
	kfree(path);
	if (err)
		return err;

	err = kctf_sysfs_init(&file);
	if (err)
		goto unload;
	/* Last, because a mount cannot be undone from here. */
	err = kctf_ctffs_init();
	if (err)
		goto remove_sysfs;
	pr_info("loaded %*pE; for lookups, mount -t ctffs none /sys/kernel/ctf/types\n",
		(int)strlen(file.path), file.path);
	return 0;

remove_sysfs:
	kctf_sysfs_exit();
unload:
	unload_types();
	return err;
}
module_init(kctf_init);

static void __exit kctf_exit(void)
{
	kctf_ctffs_exit();
	kctf_sysfs_exit();
	unload_types();
}
module_exit(kctf_exit);

MODULE_DESCRIPTION("Kernel type lookups from CTF");
MODULE_LICENSE("GPL");
