/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef _LINUX_KCTF_H
#define _LINUX_KCTF_H

#include <linux/types.h>

/**
 * DOC: Overview
 *
 * kctf tells a module what a C type looks like in the running kernel. Get the
 * dict of vmlinux or of a module once, where sleeping is allowed, and hold it
 * for as long as you use its types. A dict never changes, so lookups take no
 * lock, allocate nothing and work in any context.
 *
 * Lookups fail with:
 *
 * * -ENOENT: no such name.
 * * -ENOTUNIQ: the name has different definitions. Ask for ``NAME___1``,
 *   ``NAME___2`` and so on.
 * * -EINVAL: a malformed query, or a path that passes through a pointer.
 * * -ERANGE: an index is outside its array.
 * * -ENODATA: the type is incomplete.
 * * -E2BIG: the query or the type is past one of kctf's limits.
 *
 * A failed lookup leaves its result untouched.
 */

struct kctf_dict;

/**
 * struct kctf_type - a C type, as one module sees it
 *
 * Pass and copy it by value. It is valid while the dict that it came from is
 * held.
 */
struct kctf_type {
	/* private: */
	const struct kctf_dict *dict;
	u32 id;
	u8 pointers;
	u8 rank;
	u8 dims[10];
};

/**
 * struct kctf_member - where a member or array element lies
 * @type: Its declared type.
 * @bit_offset: Bits from the start of the outermost type, counted as DWARF's
 *	data_bit_offset is.
 * @bit_size: Its width in bits; 0 if its type is empty or incomplete.
 * @is_bitfield: Whether it was declared with a width.
 */
struct kctf_member {
	struct kctf_type type;
	u64 bit_offset;
	u64 bit_size;
	bool is_bitfield;
};

/**
 * struct kctf_enumerator - a constant of an enum
 * @type: The enum.
 * @name: The constant's name, valid while the dict is held.
 * @value: Its value, sign-extended if @is_signed.
 * @is_signed: Whether to read @value as an s64.
 */
struct kctf_enumerator {
	struct kctf_type type;
	const char *name;
	u64 value;
	bool is_signed;
};

/**
 * kctf_dict_get() - hold the types that a module sees
 * @module: ``vmlinux`` or a module's name, in which ``-`` and ``_`` are equal.
 *	The module need not be loaded, and is not pinned.
 *
 * The first use of a module's types imports them from the archive.
 *
 * Context: Process context. May sleep.
 * Return: The dict, or an ERR_PTR(): -ENOENT if the archive has no such module,
 * -EBADMSG if its types are corrupt, -ESTALE if they describe another build than
 * the one that is loaded, -EINVAL for a NULL name, -ENOMEM, or -EINTR if the
 * caller was killed.
 */
struct kctf_dict *kctf_dict_get(const char *module);

/**
 * kctf_dict_put() - let go of a dict, and of every type found in it
 * @dict: What kctf_dict_get() returned. NULL and an ERR_PTR() are ignored.
 *
 * Context: Process context. May sleep.
 */
void kctf_dict_put(struct kctf_dict *dict);

/**
 * kctf_find_type() - look up a type by its C name
 * @dict: Where to look.
 * @name: Such as ``task_struct``, ``struct page *`` or ``u8[16]``. Qualifiers
 *	are accepted and dropped.
 * @type: Receives the type.
 *
 * Context: Any context, NMI included.
 * Return: 0, or a negative errno.
 */
int kctf_find_type(const struct kctf_dict *dict, const char *name,
		   struct kctf_type *type);

/**
 * kctf_find_symbol() - look up the type of a function or variable
 * @dict: Where to look.
 * @name: The symbol's name.
 * @type: Receives the type.
 *
 * Context: Any context, NMI included.
 * Return: 0, or a negative errno.
 */
int kctf_find_symbol(const struct kctf_dict *dict, const char *name,
		     struct kctf_type *type);

/**
 * kctf_find_enumerator() - look up an enum constant
 * @dict: Where to look.
 * @name: ``ENUMERATOR``, or ``ENUM.ENUMERATOR`` where enums disagree on it.
 * @found: Receives the constant.
 *
 * Context: Any context, NMI included.
 * Return: 0, or a negative errno.
 */
int kctf_find_enumerator(const struct kctf_dict *dict, const char *name,
			 struct kctf_enumerator *found);

/**
 * kctf_find_member() - locate a member or array element
 * @type: A struct, union or array, or a typedef of one.
 * @path: Such as ``pid_links[2].pprev``. It passes through anonymous members,
 *	never through pointers. A trailing zero-length array takes any index.
 * @member: Receives the place.
 *
 * Context: Any context, NMI included.
 * Return: 0, or a negative errno.
 */
int kctf_find_member(struct kctf_type type, const char *path,
		     struct kctf_member *member);

/**
 * kctf_type_size() - sizeof a type
 * @type: The type.
 *
 * Context: Any context, NMI included.
 * Return: The size in bytes; -ENODATA for void, a function or an incomplete
 * type; -ERANGE if the size in bits does not fit an s64.
 */
s64 kctf_type_size(struct kctf_type type);

#endif /* _LINUX_KCTF_H */
