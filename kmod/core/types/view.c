// SPDX-License-Identifier: GPL-2.0-or-later
/* Puts dicts together into a view. */

#include "view.h"

static void add_dict(struct kctf_dict *view, enum kctf_role role, const struct kctf_ctf_dict *dict)
{
	view->dicts[role] = dict;
	/* Built-in modules have empty children, which are not worth searching. */
	if (dict->records.nr_types || dict->records.nr_symbols)
		view->search_order[view->nr_searched++] = role;
}

/*
 * Makes the view that searches @own, then @parent, and then @vmlinux, a child of @parent.
 * The last two may be NULL. If @own is a child, its own parent is used instead of @parent.
 */
void kctf_view_init(struct kctf_dict *view, const struct kctf_ctf_dict *own,
		    const struct kctf_ctf_dict *parent, const struct kctf_ctf_dict *vmlinux)
{
	*view = (struct kctf_dict) { .pointer_size = own->pointer_size };
	if (own->parent)
		parent = own->parent;
	if (!parent)
		parent = own;
	if (own != parent)
		add_dict(view, own->parent ? KCTF_ROLE_CHILD : KCTF_ROLE_STANDALONE, own);
	add_dict(view, KCTF_ROLE_PARENT, parent);
	if (vmlinux && vmlinux != own && vmlinux->parent == parent)
		add_dict(view, KCTF_ROLE_VMLINUX, vmlinux);
}

/*
 * The same, when vmlinux's child is corrupt. That child might have had another definition
 * of any tag, so this view resolves no forwards.
 */
void kctf_view_init_without_vmlinux(struct kctf_dict *view, const struct kctf_ctf_dict *own,
				    const struct kctf_ctf_dict *parent)
{
	kctf_view_init(view, own, parent, NULL);
	view->vmlinux_is_corrupt = true;
}
