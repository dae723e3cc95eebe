/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A view is the dicts that one module sees, and the order in which they are searched. Its
 * struct has the public name kctf_dict.
 *
 * Each dict numbers its types from 1, so the stored IDs of two dicts can be equal. Within a
 * view, therefore, the top two bits of an ID give the role of the dict that holds the type,
 * and the rest is the type's index there. For the parent and the module's own child, that
 * is just the ID that CTF stores.
 */
#ifndef KCTF_VIEW_H
#define KCTF_VIEW_H

#include "core/dict/dict.h"

#define KCTF_ID_ROLE_SHIFT	30
#define KCTF_ID_INDEX		(BIT(KCTF_ID_ROLE_SHIFT) - 1)

/* What a dict is to a view. */
enum kctf_role {
	KCTF_ROLE_PARENT,
	KCTF_ROLE_STANDALONE,	/* the module's own dict, if that needs no parent */
	KCTF_ROLE_CHILD,	/* the module's own dict, if that is a child */
	KCTF_ROLE_VMLINUX,	/* vmlinux's child, in the view of another module */
	KCTF_NR_ROLES
};

static_assert(KCTF_MAX_TYPES <= KCTF_ID_INDEX, "an ID must hold every type index");
static_assert((u32)KCTF_ROLE_CHILD << KCTF_ID_ROLE_SHIFT == KCTF_ID_CHILD &&
	      KCTF_ROLE_VMLINUX > KCTF_ROLE_CHILD,
	      "the IDs of a child's types must have CTF's child bit");

#define KCTF_MAX_SEARCHED 3

struct kctf_dict {
	const struct kctf_ctf_dict *dicts[KCTF_NR_ROLES];	/* NULL for a role that is absent */
	u8 search_order[KCTF_MAX_SEARCHED];			/* roles, nearest first */
	u8 nr_searched;
	u8 pointer_size;
	bool vmlinux_is_corrupt;
};

void kctf_view_init(struct kctf_dict *view, const struct kctf_ctf_dict *own,
		    const struct kctf_ctf_dict *parent, const struct kctf_ctf_dict *vmlinux);
void kctf_view_init_without_vmlinux(struct kctf_dict *view, const struct kctf_ctf_dict *own,
				    const struct kctf_ctf_dict *parent);

/* Return: the role of the dict that is searched first. */
static inline enum kctf_role kctf_nearest_role(const struct kctf_dict *view)
{
	return view->nr_searched ? view->search_order[0] : KCTF_ROLE_PARENT;
}

static inline u32 kctf_make_id(enum kctf_role role, u32 index)
{
	return (u32)role << KCTF_ID_ROLE_SHIFT | index;
}

static inline enum kctf_role kctf_id_role(u32 id)
{
	return id >> KCTF_ID_ROLE_SHIFT;
}

/*
 * Turns @reference, an ID that is stored in the record of type @from, into an ID of the
 * view. It names a type of the same dict, unless a child refers to its parent.
 */
static inline u32 kctf_id_from_stored(u32 from, u32 reference)
{
	if (!reference || (from & ~reference & KCTF_ID_CHILD))
		return reference;
	return reference | (from & ~KCTF_ID_INDEX);
}

static inline const struct kctf_ctf_dict *kctf_id_dict(const struct kctf_dict *view, u32 id)
{
	return view->dicts[kctf_id_role(id)];
}

/* A view's own dict is the one that it was made for. */
static inline enum kctf_role kctf_own_role(const struct kctf_dict *view)
{
	if (view->dicts[KCTF_ROLE_CHILD])
		return KCTF_ROLE_CHILD;
	return view->dicts[KCTF_ROLE_STANDALONE] ? KCTF_ROLE_STANDALONE : KCTF_ROLE_PARENT;
}

/* Return: a view with the same types, in which a name is sought only in the own dict. */
static inline struct kctf_dict kctf_view_of_own_names(const struct kctf_dict *view)
{
	struct kctf_dict narrow = *view;

	narrow.search_order[0] = kctf_own_role(view);
	narrow.nr_searched = 1;
	return narrow;
}

/* Return: a view with the same types, in which a name is not sought in the nearest of several dicts. */
static inline struct kctf_dict kctf_view_of_other_names(const struct kctf_dict *view)
{
	struct kctf_dict rest = *view;

	if (rest.nr_searched > 1)
		memmove(rest.search_order, rest.search_order + 1, --rest.nr_searched);
	return rest;
}

#endif /* KCTF_VIEW_H */
