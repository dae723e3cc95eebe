// SPDX-License-Identifier: GPL-2.0-or-later
/* The files of /sys/kernel/ctf itself, and the mount point for ctffs. */

#include <linux/capability.h>
#include <linux/kobject.h>
#include <linux/sysfs.h>

#include "fs.h"

#define MOUNT_POINT "types"

static const struct kctf_loaded_file *loaded;
static struct kobject *directory;

static ssize_t archive_read(struct file *file, struct kobject *kobj,
			    struct bin_attribute *attr, char *buffer, loff_t offset,
			    size_t count)
{
	return memory_read_from_buffer(buffer, count, &offset, loaded->bytes.data,
				       loaded->bytes.size);
}

static ssize_t source_show(struct kobject *kobj, struct kobj_attribute *attr, char *buffer)
{
	return sysfs_emit(buffer, "%s\n", loaded->path);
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
	err = kctf_registry_rescan();
	return err ? err : (ssize_t)count;
}

static struct bin_attribute archive_attr = {
	.attr = { .name = "archive", .mode = KCTF_FILE_MODE },
	.read = archive_read,
};

static struct kobj_attribute source_attr = __ATTR_RO_MODE(source, KCTF_FILE_MODE);
static struct kobj_attribute rescan_attr = __ATTR_WO(rescan);

static struct bin_attribute *bin_attrs[] = { &archive_attr, NULL };
static struct attribute *attrs[] = { &source_attr.attr, &rescan_attr.attr, NULL };

static const struct attribute_group group = {
	.attrs = attrs,
	.bin_attrs = bin_attrs,
};

int kctf_sysfs_init(const struct kctf_loaded_file *file)
{
	int err;

	loaded = file;
	archive_attr.size = file->bytes.size;
	directory = kobject_create_and_add("ctf", kernel_kobj);
	if (!directory)
		return -ENOMEM;
	err = sysfs_create_group(directory, &group);
	if (err)
		goto put_directory;
	err = sysfs_create_mount_point(directory, MOUNT_POINT);
	if (err)
		goto remove_group;
	return 0;

remove_group:
	sysfs_remove_group(directory, &group);
put_directory:
	kobject_put(directory);
	return err;
}

/* Removal waits for readers, so the file can be freed afterwards. */
void kctf_sysfs_exit(void)
{
	sysfs_remove_mount_point(directory, MOUNT_POINT);
	sysfs_remove_group(directory, &group);
	kobject_put(directory);
}
