// SPDX-License-Identifier: GPL-2.0-or-later
/* The files of /sys/kernel/ctf itself, and the mount points for ctffs and ctfvalues. */

#include <linux/capability.h>
#include <linux/kobject.h>
#include <linux/sysfs.h>
#include <linux/user_namespace.h>

#include "fs.h"

#define MOUNT_POINT "types"

static struct kobject *directory;
/* Built in, there may be no archive until a rescan. The lock guards that load. */
static DEFINE_MUTEX(load_lock);
static bool has_archive_files;

static ssize_t archive_read(struct file *file, struct kobject *kobj,
			    KCTF_BIN_READ_CONST struct bin_attribute *attr, char *buffer,
			    loff_t offset, size_t count)
{
	const struct kctf_range secret = kctf_backing_secret();
	loff_t start = max_t(loff_t, offset, secret.offset);
	loff_t end = min_t(loff_t, offset + count, secret.offset + secret.size);
	bool withholds = start < end && !file_ns_capable(file, &init_user_ns, CAP_DAC_READ_SEARCH);
	struct kctf_fetched fetched;
	int err;

	if (withholds && secret.size == kctf_backing_size())
		return -EACCES;
	/* sysfs has cut the range down to the attribute's size. */
	err = kctf_backing_fetch_for_reader((struct kctf_range) { offset, count }, &fetched);
	if (err || !count)
		return err;
	memcpy(buffer, fetched.bytes.data, count);
	kctf_free(fetched.buffer);
	if (withholds)
		memset(buffer + (start - offset), 0, end - start);
	return count;
}

static ssize_t source_show(struct kobject *kobj, struct kobj_attribute *attr, char *buffer)
{
	return sysfs_emit(buffer, "%s\n", kctf_archive_path);
}

static struct bin_attribute archive_attr = {
	.attr = { .name = "archive", .mode = KCTF_FILE_MODE },
	.read = archive_read,
};

static struct kobj_attribute source_attr = __ATTR_RO_MODE(source, KCTF_FILE_MODE);

/* Adds the files that describe the archive, once one is loaded. */
static int add_archive_files(void)
{
	int err;

	if (!kctf_archive_path || has_archive_files)
		return 0;
	archive_attr.size = kctf_backing_size();
	err = sysfs_create_bin_file(directory, &archive_attr);
	if (err)
		return err;
	err = sysfs_create_file(directory, &source_attr.attr);
	if (err) {
		sysfs_remove_bin_file(directory, &archive_attr);
		return err;
	}
	has_archive_files = true;
	pr_info("loaded %*pE; for lookups, mount -t ctffs none /sys/kernel/ctf/" MOUNT_POINT "\n",
		(int)strlen(kctf_archive_path), kctf_archive_path);
	return 0;
}

static ssize_t rescan_store(struct kobject *kobj, struct kobj_attribute *attr,
			    const char *buffer, size_t count)
{
	int err;

	if (!sysfs_streq(buffer, "1"))
		return -EINVAL;
	/* It feeds files to a parser in the kernel, much as loading a module does. */
	if (!capable(CAP_SYS_MODULE))
		return -EPERM;
	if (mutex_lock_killable(&load_lock))
		return -EINTR;
	/* Loading the archive reads the installed files too. */
	err = kctf_archive_path ? kctf_registry_rescan() : kctf_load_kernel_archive();
	if (!err)
		err = add_archive_files();
	mutex_unlock(&load_lock);
	return err ? err : (ssize_t)count;
}

static struct kobj_attribute rescan_attr = __ATTR_WO(rescan);

int kctf_sysfs_init(void)
{
	int err;

	directory = kobject_create_and_add("ctf", kernel_kobj);
	if (!directory)
		return -ENOMEM;
	err = sysfs_create_mount_point(directory, MOUNT_POINT);
	if (!err)
		err = sysfs_create_mount_point(directory, "values");
	if (!err)
		err = add_archive_files();
	if (!err)
		err = sysfs_create_file(directory, &rescan_attr.attr);
	if (err)
		kctf_sysfs_exit();
	return err;
}

/* This removes all in the directory and waits for readers, so the archive can be freed afterwards. */
void kctf_sysfs_exit(void)
{
	kobject_del(directory);
	kobject_put(directory);
}
