/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The part of kctf's API that kctf.ko and libkctf share: lookups, inspection and iteration.
 * Include it through <linux/kctf.h> in the kernel, or through <kctf.h> in user space.
 */
#ifndef _LINUX_KCTF_COMMON_H
#define _LINUX_KCTF_COMMON_H

#include <linux/types.h>

/**
 * DOC: Errors and contexts
 *
 * Lookups fail with:
 *
 * * -ENOENT: no such name.
 * * -ENOTUNIQ: the name has different definitions. Ask for ``NAME___1``,
 *   ``NAME___2`` and so on.
 * * -EINVAL: a malformed query, or a path that passes through a pointer.
 * * -ERANGE: an index is outside its array.
 * * -ENODATA: the type is incomplete.
 * * -EOVERFLOW: the types show that their producer lost the answer. Any call that gives a
 *   size, an alignment, a member or an enumerator can fail so.
 * * -E2BIG: the query or the type is past one of kctf's limits.
 *
 * A failed lookup leaves its result untouched.
 *
 * "Any context" below includes hard IRQs, NMIs, kprobe handlers and, in user space, any
 * thread. Such a function takes no lock, allocates nothing, does not recurse, and uses a small
 * bounded stack.
 *
 * There is a limit on the *work* of one call: the records, hash slots and bytes that it
 * reads or writes. Where the caller cannot be preempted, that limit ends the call within
 * 5 million instructions, with -E2BIG if it has not finished.
 */

struct kctf_dict;

/**
 * struct kctf_type - a C type, as one module sees it
 *
 * Pass and copy it by value. It is valid while the view that it came from is
 * held.
 */
struct kctf_type {
	/* private: */
	const struct kctf_dict *dict;	/* the view that it was found in */
	__u32 id;			/* of its record in that view */
	__u32 symbol;			/* the function or variable that it came from, or 0 */
	/* The stars and array lengths that a query such as "int *[4]" added: */
	__u8 pointers;
	__u8 rank;
	__u8 dims[14];
};

/**
 * struct kctf_member - where a member or array element lies
 * @type: Its declared type.
 * @name: The name of the last member on the path to it; empty if it has none.
 * @bit_offset: Bits from the start of the outermost type, counted as DWARF's
 *	data_bit_offset is.
 * @bit_size: Its width in bits; 0 if its type is empty or incomplete.
 * @is_bitfield: Whether it was declared with a width.
 */
struct kctf_member {
	struct kctf_type type;
	const char *name;
	__u64 bit_offset;
	__u64 bit_size;
	bool is_bitfield;
};

/**
 * struct kctf_enumerator - one of an enum's named values
 * @type: The enum.
 * @name: The enumerator's name, valid while the view is held.
 * @value: Its value, sign-extended if @is_signed.
 * @is_signed: Whether to read @value as an s64.
 */
struct kctf_enumerator {
	struct kctf_type type;
	const char *name;
	__u64 value;
	bool is_signed;
};

/**
 * struct kctf_constant - the value of an enumerator or of an integer macro
 * @value: Its value, sign-extended if @is_signed.
 * @is_signed: Whether to read @value as an s64.
 * @is_macro: Whether it is a macro.
 */
struct kctf_constant {
	__u64 value;
	bool is_signed;
	bool is_macro;
};

/**
 * kctf_find_type() - look up a type by its C name
 * @view: Where to look.
 * @name: Such as ``task_struct``, ``struct page *`` or ``u8[16]``. Qualifiers
 *	are accepted and dropped.
 * @type: Receives the type.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 0, or a negative errno.
 */
int kctf_find_type(const struct kctf_dict *view, const char *name,
		   struct kctf_type *type);

/**
 * kctf_find_symbol() - look up the type of a function or variable
 * @view: Where to look.
 * @name: The symbol's name.
 * @type: Receives the type.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 0, or a negative errno.
 */
int kctf_find_symbol(const struct kctf_dict *view, const char *name,
		     struct kctf_type *type);

/**
 * kctf_find_enumerator() - look up an enumerator by name
 * @view: Where to look.
 * @name: ``ENUMERATOR``, or ``ENUM.ENUMERATOR`` if enums give that name different values.
 * @found: Receives the enumerator.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 0, or a negative errno.
 */
int kctf_find_enumerator(const struct kctf_dict *view, const char *name,
			 struct kctf_enumerator *found);

/**
 * kctf_find_constant() - look up an enumerator or an integer macro by name
 * @view: Where to look.
 * @name: As for kctf_find_enumerator(); or a macro's name, if no enumerator has that.
 * @found: Receives the value.
 *
 * Only an archive that was made with the kernel's headers has macros.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 0, or a negative errno.
 */
int kctf_find_constant(const struct kctf_dict *view, const char *name, struct kctf_constant *found);

/**
 * kctf_find_member() - locate a member or array element
 * @type: A struct, union or array, or a typedef of one.
 * @path: Such as ``pid_links[2].pprev``. It passes through anonymous members,
 *	never through pointers. An array of length 0 takes any index, wherever it lies.
 * @member: Receives its type, offset and width.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 0, or a negative errno.
 */
int kctf_find_member(struct kctf_type type, const char *path,
		     struct kctf_member *member);

/**
 * kctf_type_size() - sizeof a type
 * @type: The type.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: The size in bytes; -ENODATA for void, a function or an incomplete
 * type; -ERANGE if the size in bits does not fit an s64; -E2BIG; or -EINVAL for a
 * zeroed type.
 */
__s64 kctf_type_size(struct kctf_type type);

/**
 * enum kctf_kind - what a type is, without looking through typedefs
 * @KCTF_UNKNOWN: The compiler could not describe it.
 * @KCTF_VOID: void.
 * @KCTF_INTEGER: Including char and bool.
 * @KCTF_FLOAT: Including the complex types.
 * @KCTF_POINTER: A pointer.
 * @KCTF_ARRAY: An array.
 * @KCTF_FUNCTION: A function.
 * @KCTF_STRUCT: A struct.
 * @KCTF_UNION: A union.
 * @KCTF_ENUM: An enum.
 * @KCTF_FORWARD: A struct, union or enum that is declared without its definition.
 * @KCTF_TYPEDEF: A typedef.
 * @KCTF_VOLATILE: A volatile version of another type.
 * @KCTF_CONST: A const version of another type.
 * @KCTF_RESTRICT: A restrict version of another type.
 * @KCTF_ATOMIC: An _Atomic version of another type. Only DWARF records these.
 */
enum kctf_kind {
	KCTF_UNKNOWN,
	KCTF_VOID,
	KCTF_INTEGER,
	KCTF_FLOAT,
	KCTF_POINTER,
	KCTF_ARRAY,
	KCTF_FUNCTION,
	KCTF_STRUCT,
	KCTF_UNION,
	KCTF_ENUM,
	KCTF_FORWARD,
	KCTF_TYPEDEF,
	KCTF_VOLATILE,
	KCTF_CONST,
	KCTF_RESTRICT,
	KCTF_ATOMIC,
};

/**
 * kctf_type_kind() - tell what a type is
 * @type: The type.
 *
 * A typedef is KCTF_TYPEDEF. For the kind underneath, call kctf_type_resolve() first.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: The kind.
 */
enum kctf_kind kctf_type_kind(struct kctf_type type);

/**
 * kctf_type_name() - give the name or tag of a type
 * @type: The type.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: Such as ``pid_t`` or ``inode``; empty if it has none. Never NULL.
 */
const char *kctf_type_name(struct kctf_type type);

/**
 * kctf_type_declare() - write a C declaration
 * @type: The type.
 * @name: The identifier to declare, or NULL for the type alone.
 * @buffer: Receives the text, cut short and terminated as by snprintf().
 * @size: The size of @buffer.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: The length of the whole text; -E2BIG; or -EINVAL for a zeroed type.
 */
int kctf_type_declare(struct kctf_type type, const char *name, char *buffer, size_t size);

/**
 * kctf_type_align() - give the alignment of a type
 * @type: The type.
 *
 * This gives the natural alignment, or 1 for a struct whose layout only packing can explain:
 * a member is misaligned, the size is not a multiple of the natural alignment, or a bit-field
 * crosses a boundary of its type. It knows of an aligned attribute only if the archive was
 * made from DWARF. No source records packing that left the layout unchanged.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: The alignment in bytes, -ENODATA or -E2BIG.
 */
int kctf_type_align(struct kctf_type type);

#define KCTF_SIGNED	0x1
#define KCTF_CHAR	0x2
#define KCTF_BOOL	0x4

/**
 * kctf_type_encoding() - tell how an integer or enum holds its value
 * @type: The type, or a typedef of it.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: A mask of KCTF_SIGNED, KCTF_CHAR and KCTF_BOOL; -EINVAL for other types;
 * or -E2BIG.
 */
int kctf_type_encoding(struct kctf_type type);

/**
 * kctf_type_resolve() - look through typedefs, qualifiers and forwards
 * @type: The type.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: The type underneath. That is still a forward if the view has no single definition
 * of it, or if the search for the definition reaches the limit on work.
 */
struct kctf_type kctf_type_resolve(struct kctf_type type);

/**
 * kctf_type_target() - take one step into a type
 * @type: A pointer, array, typedef, qualified type or function.
 * @target: Receives what it points to, holds, names, qualifies or returns.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 0, or -EINVAL for other kinds.
 */
int kctf_type_target(struct kctf_type type, struct kctf_type *target);

/**
 * kctf_types_same() - compare two types, which may be from different views
 * @a: One type.
 * @b: The other.
 *
 * Typedefs and qualifiers make no difference, except within members and parameters.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: Whether they are known to be the same; false if the call reaches the limit on work.
 */
bool kctf_types_same(struct kctf_type a, struct kctf_type b);

/**
 * kctf_type_is_percpu() - tell whether a variable is per-CPU
 * @variable: What kctf_find_symbol() or kctf_next_symbol() gave.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: True for a per-CPU variable. Only archives from ctftool record which those are.
 */
bool kctf_type_is_percpu(struct kctf_type variable);

/**
 * kctf_symbol_source() - tell which file a function or variable was compiled from
 * @symbol: What kctf_find_symbol_at() gave; or, in libkctf, kctf_next_definition().
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: Such as ``fs/open.c``, valid while the view is held; or an empty string. It is
 * recorded for clones and for shared names, in an archive that was made from DWARF.
 */
const char *kctf_symbol_source(struct kctf_type symbol);

/**
 * kctf_array_length() - count the elements of an array
 * @type: The array, or a typedef of one.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: The length; 0 for a flexible array; -ERANGE if it does not fit an s64; or
 * -EINVAL for other types.
 */
__s64 kctf_array_length(struct kctf_type type);

/**
 * kctf_function_arity() - count the parameters of a function
 * @function: The function, or a typedef of one.
 * @is_variadic: If not NULL, receives whether more arguments may follow.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: The number of fixed parameters, or -EINVAL for other types.
 */
int kctf_function_arity(struct kctf_type function, bool *is_variadic);

/**
 * kctf_function_param() - describe a parameter
 * @function: The function, or a typedef of one.
 * @index: The parameter's position, from 0.
 * @type: Receives its type.
 * @name: If not NULL, receives its name. The name is empty unless @function came from
 *	a lookup of a symbol, and the archive was made from BTF or DWARF.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 0, -ERANGE, -E2BIG, or -EINVAL for other types.
 */
int kctf_function_param(struct kctf_type function, unsigned int index, struct kctf_type *type,
			const char **name);

/**
 * kctf_enumerator_of() - find the first enumerator that has a value
 * @type: An enum, or a typedef of one.
 * @value: The value, sign-extended if the enum is signed.
 * @found: Receives the enumerator.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 0, -ENOENT, -E2BIG, or -EINVAL for other types.
 */
int kctf_enumerator_of(struct kctf_type type, __u64 value, struct kctf_enumerator *found);

/**
 * kctf_member_at() - find the innermost member or element that covers a byte
 * @type: A struct, union or array, or a typedef of one.
 * @offset: The byte's offset from the start of @type.
 * @member: Receives the member or element; the first, if several cover the byte.
 *
 * An offset past the end of @type has an answer only if @type ends in an array of length 0.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 0, -ENOENT for padding, -ERANGE, -ENODATA or -E2BIG.
 */
int kctf_member_at(struct kctf_type type, __u64 offset, struct kctf_member *member);

/**
 * struct kctf_iter - a position in an iteration
 * @flatten: Makes kctf_next_member() give the members of an anonymous struct or union,
 *	rather than the anonymous member itself.
 *
 * Zero everything but @flatten before the first call, and use it for one iteration only.
 */
struct kctf_iter {
	bool flatten;
	/* private: */
	__u8 depth;
	__u32 position[16];
};

/**
 * kctf_next_member() - iterate over the members of a struct or union
 * @type: The struct or union, or a typedef of it.
 * @iter: The position in the iteration, which the call advances.
 * @member: Receives the next member.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 1 for a member, 0 at the end, -EINVAL, -ENODATA or -E2BIG.
 */
int kctf_next_member(struct kctf_type type, struct kctf_iter *iter, struct kctf_member *member);

/**
 * kctf_next_enumerator() - iterate over the enumerators of an enum
 * @type: The enum, or a typedef of it.
 * @iter: The position in the iteration, which the call advances.
 * @found: Receives the next enumerator.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 1 for an enumerator, 0 at the end, -E2BIG, or -EINVAL for other types.
 */
int kctf_next_enumerator(struct kctf_type type, struct kctf_iter *iter,
			 struct kctf_enumerator *found);

/**
 * kctf_next_type() - iterate over every named definition in a view
 * @view: The view.
 * @iter: The position in the iteration, which the call advances.
 * @type: Receives the next type, in no particular order.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 1 for a type, 0 at the end.
 */
int kctf_next_type(const struct kctf_dict *view, struct kctf_iter *iter, struct kctf_type *type);

/**
 * kctf_next_symbol() - iterate over every function and variable in a view
 * @view: The view.
 * @iter: The position in the iteration, which the call advances.
 * @name: Receives the next name, in no particular order. Statics may share one.
 * @type: Receives its type.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 1 for a symbol, 0 at the end.
 */
int kctf_next_symbol(const struct kctf_dict *view, struct kctf_iter *iter, const char **name,
		     struct kctf_type *type);

#endif /* _LINUX_KCTF_COMMON_H */
