// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * MODULE/installed in ctffs: the installed file that the module is answered from, as it
 * was at the last rescan. With it, ctftool answers from the very types that kctf.ko does.
 */

#include <linux/slab.h>
#include <linux/uio.h>

#include "ctffs_installed.h"

/* The file may hold more than types, so it is no easier to read here than on disk. */
void kctf_installed_describe(struct inode *inode, struct kctf_module *module)
{
	struct kctf_module_types *types = kctf_module_get_types(module);

	if (IS_ERR(types))
		return;
	i_size_write(inode, types->file ? types->file->bytes.size : 0);
	if (types->file && !types->file->is_public)
		inode->i_mode &= ~0077;
	kctf_module_types_put(types);
}

/* Return: the bytes that were copied to @page, 0 at the end, or -ESTALE. */
static ssize_t fill_page(const struct file *file, loff_t pos, void *page)
{
	struct kctf_module *module = file_inode(file)->i_private;
	struct kctf_module_types *types = kctf_module_get_types(module);
	struct kctf_bytes rest;
	ssize_t result = 0;

	/* The lookup recorded which types the name then led to. */
	if (file_dentry(file)->d_time != READ_ONCE(module->generation))
		result = -ESTALE;
	if (IS_ERR(types))
		return result;
	if (!result && types->file && pos < types->file->bytes.size &&
	    kctf_bytes_from(types->file->bytes, pos, &rest)) {
		result = min_t(size_t, rest.size, PAGE_SIZE);
		memcpy(page, rest.data, result);
	}
	kctf_module_types_put(types);
	return result;
}

/*
 * Copies through a page of its own, so that a reader stuck in a fault does not pin the
 * module's types.
 */
static ssize_t installed_read(struct kiocb *iocb, struct iov_iter *to)
{
	void *page = kmalloc(PAGE_SIZE, GFP_KERNEL_ACCOUNT);
	ssize_t len = page ? 0 : -ENOMEM;
	size_t total = 0, copied;

	while (page && iov_iter_count(to)) {
		len = kctf_yield() ? -EINTR : fill_page(iocb->ki_filp, iocb->ki_pos + total, page);
		if (len <= 0)
			break;
		copied = copy_to_iter(page, len, to);
		total += copied;
		if (!copied) {
			len = total ? 0 : -EFAULT;
			break;
		}
	}
	kfree(page);
	if (len < 0) {
		iov_iter_revert(to, total);
		return len;
	}
	iocb->ki_pos += total;
	return total;
}

const struct file_operations kctf_installed_fops = {
	.read_iter = installed_read,
	.splice_read = kctf_splice_read,
	.llseek = generic_file_llseek,
};
