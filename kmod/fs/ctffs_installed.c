// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * MODULE/installed in ctffs: the installed file that the module is answered from, as it
 * was at the last rescan. With it, ctftool answers from the very types that kctf.ko does.
 */

#include "ctffs.h"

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

/* Gives the part of the file that @text is a window on. Return: 0 or -ESTALE. */
int kctf_installed_copy(const struct dentry *dentry, struct kctf_text *text)
{
	struct kctf_module *module = d_inode(dentry)->i_private;
	struct kctf_module_types *types = kctf_module_get_types(module);
	/* The lookup recorded which types the name then led to, and took its mode from them. */
	int err = dentry->d_time == READ_ONCE(module->generation) ? 0 : -ESTALE;

	if (IS_ERR(types))
		return err;
	text->len = types->file ? types->file->bytes.size : 0;
	if (!err && text->skip < text->len)
		memcpy(text->buffer, types->file->bytes.data + text->skip,
		       min(text->size, text->len - text->skip));
	kctf_module_types_put(types);
	return err;
}
