// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * MODULE/installed in ctffs: the installed file that the module is answered from, as it
 * was at the last rescan. With it, ctftool answers from the very types that kctf.ko does.
 */

#include <linux/uio.h>

#include "installed_file.h"

/* Return: 0 unless an installed file is in use. */
size_t kctf_installed_size(struct kctf_module *module)
{
	struct kctf_source *source = kctf_module_get_source(module);
	size_t size;

	if (IS_ERR(source))
		return 0;
	size = source->file.bytes.size;
	kctf_source_put(source);
	return size;
}

static ssize_t copy_file(struct kiocb *iocb, struct iov_iter *to, struct kctf_bytes bytes)
{
	size_t copied;

	if (!iov_iter_count(to) || !kctf_bytes_from(bytes, iocb->ki_pos, &bytes) || !bytes.size)
		return 0;
	copied = copy_to_iter(bytes.data, bytes.size, to);
	iocb->ki_pos += copied;
	return copied ?: -EFAULT;
}

static ssize_t installed_read(struct kiocb *iocb, struct iov_iter *to)
{
	struct kctf_module *module = file_inode(iocb->ki_filp)->i_private;
	struct kctf_source *source = kctf_module_get_source(module);
	ssize_t result = 0;

	/* The lookup noted which types the name then led to. */
	if (file_dentry(iocb->ki_filp)->d_time != READ_ONCE(module->generation))
		result = -ESTALE;
	if (IS_ERR(source))
		return result;
	if (!result && source->file.bytes.size)
		result = copy_file(iocb, to, source->file.bytes);
	kctf_source_put(source);
	return result;
}

const struct file_operations kctf_installed_fops = {
	.read_iter = installed_read,
	.splice_read = kctf_splice_read,
	.llseek = generic_file_llseek,
};
