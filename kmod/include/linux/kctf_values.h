/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The part of kctf's API that reads values, which kctf.ko and libkctf share. Include it through
 * <linux/kctf.h> in the kernel, or through <kctf.h> in user space.
 */
#ifndef _LINUX_KCTF_VALUES_H
#define _LINUX_KCTF_VALUES_H

#include "kctf_common.h"

struct kctf_accessor;

/**
 * DOC: Accessors
 *
 * An accessor is an expression that is compiled once and then read with no name
 * lookup. Each read starts from a *root*, which the caller passes as a u64: the value
 * itself for an integer, enum or pointer, and the object's address for any other type.
 *
 * Expressions are C's, made of ``.``, ``->``, ``[N]``, ``*``, ``&``, parentheses,
 * casts, ``container_of(POINTER, TYPE, MEMBER)``, and integer operators with a constant on the
 * right. ``$`` is the root, and a bare
 * name is a member of the root or of what it points to. A type's name is looked up in
 * the view of the root's type, unless it is written ``MODULE:NAME``. An array of length 0 takes
 * any index, wherever it lies. Documentation/values.rst adds variables, lists and CPUs.
 *
 * Read an expression through kctf_walk_next(). One with no list, range, each_cpu() or ``?`` can
 * also be read directly.
 *
 * Only the kernel's RAM is read, so a NULL, wild or user-space pointer gives -EFAULT, as does a
 * device's memory. Nothing keeps the memory from changing meanwhile. If the expression starts from
 * a module's variable, the module is not pinned, and reads fail with -ESTALE once it has gone.
 */

/**
 * struct kctf_blame - why an expression did not compile
 * @start: The offset in the expression of the part at fault.
 * @length: The length of that part; 0 if something is missing there.
 * @reason: A static string, such as "no such member".
 */
struct kctf_blame {
	unsigned int start;
	unsigned int length;
	const char *reason;
};

/**
 * struct kctf_scope - what the names in an expression can mean
 * @module: Whose variables, besides vmlinux's, a bare name can mean. NULL stands for the
 *	module whose view @root is from or, with no root, for vmlinux.
 * @root: The type of ``$``. Leave it zeroed if there is none.
 * @nr_indexes: How many indexes each walk will give, for the expression to use as ``?``.
 */
struct kctf_scope {
	const char *module;
	struct kctf_type root;
	unsigned int nr_indexes;
};

/* The lists, ranges, each_cpu() and ``?`` in one expression. */
#define KCTF_MAX_LOOPS	4
#define KCTF_WALK_LIMIT	1048576

struct kctf_walk_level {
	__u64 start;
	__u64 previous;
	__u64 node;
	__u64 mark;
	__u32 count;
};

/**
 * struct kctf_walk - a position among the items of an expression
 * @root: As for kctf_read(), if the expression has a root.
 * @indexes: The value of each ``?``, from left to right.
 * @limit: The most steps to take, counting the outer loops' too. 0 means KCTF_WALK_LIMIT.
 * @accessor: Receives what reads the item, valid until the expression's accessor is freed.
 * @item: Receives the root to pass with @accessor, to kctf_read() and its like.
 *
 * Zero all but the first three before the first call, and use it for one walk only.
 */
struct kctf_walk {
	__u64 root;
	__u64 indexes[KCTF_MAX_LOOPS];
	__u32 limit;
	const struct kctf_accessor *accessor;
	__u64 item;
	/* private: */
	__u32 steps;
	__u8 depth;
	bool has_begun;
	struct kctf_walk_level levels[KCTF_MAX_LOOPS];
};

/**
 * kctf_walk_next() - iterate over the items of an expression
 * @accessor: The compiled expression. One that is not a sequence has one item.
 * @walk: The position in the walk, which the call advances.
 *
 * It takes no lock, so an item may be freed while it is being read. It notices a change to a
 * list next to the node that it is on. Elsewhere, a node that is moved may be missed or repeated.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 1 for an item; 0 at the end. The walk can go on after -EFAULT, for a bad pointer on
 * the way to some items, and after -EAGAIN, which ends a call that has met only empty lists for
 * a while. These end the walk: -EUCLEAN for a list that is corrupt or circular, or that
 * changed; -E2BIG at the limit; -ERANGE for a bad index; and -ESTALE.
 */
int kctf_walk_next(const struct kctf_accessor *accessor, struct kctf_walk *walk);

/**
 * kctf_accessor_is_sequence() - tell whether an expression can have many items
 * @accessor: The compiled expression.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: Whether it has a list, a range or each_cpu().
 */
bool kctf_accessor_is_sequence(const struct kctf_accessor *accessor);

/**
 * kctf_explain_read() - put an error of a walk or a read into words
 * @err: What kctf_walk_next(), kctf_read_text() or its like returned.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: A static string.
 */
const char *kctf_explain_read(int err);

/**
 * kctf_accessor_type() - give the type of an expression, or of each of its items
 * @accessor: The compiled expression.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: The type, valid until the accessor is freed.
 */
struct kctf_type kctf_accessor_type(const struct kctf_accessor *accessor);

/**
 * kctf_read() - read an integer, enum, pointer or bit-field
 * @accessor: The compiled expression.
 * @root: The value of ``$``, or its address if it is not an integer, enum or pointer.
 * @value: Receives the value, sign-extended if its type is signed.
 *
 * A struct that holds just an integer, such as atomic_t, is taken for that integer.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 0, -EFAULT, or -EINVAL for other types and those over 64 bits.
 */
int kctf_read(const struct kctf_accessor *accessor, __u64 root, __u64 *value);

/**
 * kctf_read_bytes() - copy an object out of memory
 * @accessor: The compiled expression.
 * @root: The value of ``$``, or its address if it is not an integer, enum or pointer.
 * @buffer: Receives the object.
 * @size: The size of @buffer.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: The object's size; -EFAULT; -ENOSPC if it does not fit; -ENODATA; -E2BIG; or
 * -EINVAL if the expression has no address, such as a bit-field or the result of a cast.
 */
ssize_t kctf_read_bytes(const struct kctf_accessor *accessor, __u64 root, void *buffer, size_t size);

/**
 * kctf_read_string() - read an array of chars, or a string through a pointer
 * @accessor: The compiled expression.
 * @root: The value of ``$``, or its address if it is not an integer, enum or pointer.
 * @buffer: Receives the string, always terminated.
 * @size: The size of @buffer.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: The string's length; -E2BIG if it was cut short, as from strscpy();
 * -EFAULT; or -EINVAL for other types.
 */
ssize_t kctf_read_string(const struct kctf_accessor *accessor, __u64 root, char *buffer, size_t size);

/**
 * struct kctf_format - how to print a value; all zero is a good default
 * @indent: Print each member on a line of its own.
 * @skip_zeros: Leave out members and elements that are all zero.
 * @raw_pointers: Print real addresses, rather than as ``%p`` does.
 * @stop_when_full: Stop once the buffer is full, rather than measure the rest of the
 *	text. The length that is returned then says only that the text was cut short.
 * @max_depth: Print deeper structs and arrays as ``{...}``. 0 means 12, the most.
 * @max_elements: The most elements of an array, or characters of a string, to print.
 *	0 means 200.
 * @readable: Follow the kernel's conventions: __be16 and __be32 in host order, IP addresses
 *	and hardware addresses as such, flags and error pointers by name, umode_t in octal, pointers
 *	to data by symbol, wrappers such as atomic_t as numbers, and each lock or list on one line.
 * @hex: Print integers in hexadecimal, with the bits that they have in memory.
 * @may_sleep: The caller may sleep. The call then lets other tasks run, and gives -EINTR if
 *	its own is killed.
 */
struct kctf_format {
	bool indent;
	bool skip_zeros;
	bool raw_pointers;
	bool stop_when_full;
	__u8 max_depth;
	__u16 max_elements;
	bool readable;
	bool hex;
	bool may_sleep;
};

/**
 * kctf_read_text() - print the value of an expression
 * @accessor: The compiled expression.
 * @root: The value of ``$``, or its address if it is not an integer, enum or pointer.
 * @format: How to print it, or NULL.
 * @buffer: Receives the text, cut short and terminated as by snprintf().
 * @size: The size of @buffer.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: As kctf_print(); -EFAULT also if the expression follows a bad pointer.
 */
int kctf_read_text(const struct kctf_accessor *accessor, __u64 root,
		   const struct kctf_format *format, char *buffer, size_t size);

/**
 * kctf_print_flags() - print a bare number by the kernel's names for its bits
 * @view: Any view of the kernel.
 * @what: What holds the number, as ``ctftool flags`` lists it: "gfp_t", "file.f_flags", "errno".
 * @number: The number. Bits that have no name are printed in hex.
 * @buffer: Receives the text, cut short and terminated as by snprintf().
 * @size: The size of @buffer.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: The length of the whole text; -ENOENT if the archive has no names for @what; or -E2BIG.
 */
int kctf_print_flags(const struct kctf_dict *view, const char *what, __u64 number, char *buffer,
		     size_t size);

#endif /* _LINUX_KCTF_VALUES_H */
