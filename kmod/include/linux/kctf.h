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
 *
 * "Any context" below includes hard IRQs, NMIs and kprobe handlers. Such a function
 * takes no lock, allocates nothing, does not recurse, and uses a small bounded stack.
 * Where the caller cannot be preempted, it ends within 5 million instructions, and
 * gives -E2BIG if that was too few.
 */

struct kctf_accessor;
struct kctf_dict;
struct pt_regs;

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
	u32 symbol;
	u8 pointers;
	u8 rank;
	u8 dims[14];
};

/**
 * struct kctf_member - where a member or array element lies
 * @type: Its declared type.
 * @name: The name of the innermost member on the way; empty if it has none.
 * @bit_offset: Bits from the start of the outermost type, counted as DWARF's
 *	data_bit_offset is.
 * @bit_size: Its width in bits; 0 if its type is empty or incomplete.
 * @is_bitfield: Whether it was declared with a width.
 */
struct kctf_member {
	struct kctf_type type;
	const char *name;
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
 * Context: Any context; lock-free and allocation-free.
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
 * Context: Any context; lock-free and allocation-free.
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
 * Context: Any context; lock-free and allocation-free.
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
 * type; -ERANGE if the size in bits does not fit an s64; or -E2BIG.
 */
s64 kctf_type_size(struct kctf_type type);

/**
 * kctf_dict_get_for_address() - hold the types of the code at an address
 * @address: Within a function of vmlinux or of a loaded module.
 *
 * Context: Process context. May sleep.
 * Return: As kctf_dict_get(); -ENOENT also if no symbol covers @address.
 */
struct kctf_dict *kctf_dict_get_for_address(unsigned long address);

/**
 * kctf_symbol_is_shared() - tell whether a symbol's type may be a namesake's
 * @dict: Where to look.
 * @name: The symbol's name.
 *
 * Static functions and variables can share a name, and BTF keeps one type for them
 * all. A module whose own symbol has no type sees that of its namesake in vmlinux.
 * kctf_find_symbol() and kctf_find_arg() cannot tell, so ask this before trusting them
 * about a particular address.
 *
 * Context: Process context. May sleep.
 * Return: 1 if the name is shared; 0 if not; -ENOENT if @dict has no such symbol;
 * -EINVAL for a NULL name; -ENOMEM; or -EINTR if the caller was killed.
 */
int kctf_symbol_is_shared(const struct kctf_dict *dict, const char *name);

/**
 * kctf_count_symbols() - count the running kernel's symbols of a name
 * @module: ``vmlinux``, a module's name, or NULL for vmlinux and all loaded modules.
 * @name: The symbol's name, which need have no type.
 *
 * A kprobe that is placed by name goes on the first, however many there are. Where
 * one address in vmlinux has several names, only the one that ``%pS`` gives is counted.
 *
 * Context: Process context. May sleep.
 * Return: The count; -EINVAL for a NULL or empty name; -ENOMEM; or -EINTR if the caller
 * was killed.
 */
int kctf_count_symbols(const char *module, const char *name);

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
 * @KCTF_FORWARD: A struct, union or enum that is only declared here.
 * @KCTF_TYPEDEF: A typedef.
 * @KCTF_VOLATILE: A volatile version of another type.
 * @KCTF_CONST: A const one.
 * @KCTF_RESTRICT: A restrict one.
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
};

/**
 * kctf_type_kind() - tell what a type is
 * @type: The type.
 *
 * Call it on kctf_type_resolve() to learn what a value of the type is.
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
 * @name: What to declare, or NULL for the type alone.
 * @buffer: Receives the text, cut short and terminated as by snprintf().
 * @size: Of @buffer.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: The length of the whole text, or -E2BIG.
 */
int kctf_type_declare(struct kctf_type type, const char *name, char *buffer, size_t size);

/**
 * kctf_type_align() - give the alignment that a layout implies
 * @type: The type.
 *
 * CTF does not record alignment. This is the natural one, or 1 for a struct that
 * is plainly packed. It cannot see an aligned attribute, nor packing that moved
 * nothing.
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
 * Return: The type underneath; a forward only if it has no single definition, or if
 * finding that is past the limit on work.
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
 * kctf_types_same() - compare two types, which may be from different dicts
 * @a: One type.
 * @b: The other.
 *
 * Typedefs and qualifiers make no difference, except within members and parameters.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: Whether they are known to be the same; false also past the limit on work.
 */
bool kctf_types_same(struct kctf_type a, struct kctf_type b);

/**
 * kctf_type_is_percpu() - tell whether a variable is per-CPU
 * @variable: What kctf_find_symbol() or kctf_next_symbol() gave.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: Whether it is. Only archives from ctftool record that.
 */
bool kctf_type_is_percpu(struct kctf_type variable);

/**
 * kctf_array_length() - count the elements of an array
 * @type: The array, or a typedef of one.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: The length, 0 for a flexible array, or -EINVAL for other types.
 */
s64 kctf_array_length(struct kctf_type type);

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
 * @index: From 0.
 * @type: Receives its type.
 * @name: If not NULL, receives its name. That is empty unless @function came from
 *	a symbol, in an archive that was made from BTF.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 0, -ERANGE, -E2BIG, or -EINVAL for other types.
 */
int kctf_function_param(struct kctf_type function, unsigned int index, struct kctf_type *type,
			const char **name);

/**
 * kctf_enumerator_of() - find the first constant that has a value
 * @type: An enum, or a typedef of one.
 * @value: Sign-extended, if the enum is signed.
 * @found: Receives the constant.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 0, -ENOENT, -E2BIG, or -EINVAL for other types.
 */
int kctf_enumerator_of(struct kctf_type type, u64 value, struct kctf_enumerator *found);

/**
 * kctf_member_at() - find the innermost member or element that covers a byte
 * @type: A struct, union or array, or a typedef of one.
 * @offset: In bytes.
 * @member: Receives it; the first, where several do.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 0, -ENOENT for padding, -ERANGE, -ENODATA or -E2BIG.
 */
int kctf_member_at(struct kctf_type type, u64 offset, struct kctf_member *member);

/**
 * struct kctf_iter - a place in an iteration
 * @flatten: For members: give those of an anonymous struct or union in its stead.
 *
 * Start with all else zero, and use it for one iteration only.
 */
struct kctf_iter {
	bool flatten;
	/* private: */
	u8 depth;
	u32 position[16];
};

/**
 * kctf_next_member() - iterate over the members of a struct or union
 * @type: It, or a typedef of it.
 * @iter: The place, which moves on.
 * @member: Receives the next member.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 1 for a member, 0 at the end, -EINVAL, -ENODATA or -E2BIG.
 */
int kctf_next_member(struct kctf_type type, struct kctf_iter *iter, struct kctf_member *member);

/**
 * kctf_next_enumerator() - iterate over the constants of an enum
 * @type: It, or a typedef of it.
 * @iter: The place, which moves on.
 * @found: Receives the next constant.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 1 for a constant, 0 at the end, -E2BIG, or -EINVAL for other types.
 */
int kctf_next_enumerator(struct kctf_type type, struct kctf_iter *iter,
			 struct kctf_enumerator *found);

/**
 * kctf_next_type() - iterate over every named definition that a dict sees
 * @dict: The dict.
 * @iter: The place, which moves on.
 * @type: Receives the next type, in no particular order.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 1 for a type, 0 at the end.
 */
int kctf_next_type(const struct kctf_dict *dict, struct kctf_iter *iter, struct kctf_type *type);

/**
 * kctf_next_symbol() - iterate over every function and variable that a dict sees
 * @dict: The dict.
 * @iter: The place, which moves on.
 * @name: Receives the next name, in no particular order. Statics may share one.
 * @type: Receives its type.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 1 for a symbol, 0 at the end.
 */
int kctf_next_symbol(const struct kctf_dict *dict, struct kctf_iter *iter, const char **name,
		     struct kctf_type *type);

/**
 * DOC: Accessors
 *
 * An accessor is an expression that is compiled once and then read with no name
 * lookup. It starts from a *root*: a value if the root's type is an integer, enum
 * or pointer, and otherwise the address of one.
 *
 * Expressions are C's, made of ``.``, ``->``, ``[N]``, ``*``, ``&``, parentheses,
 * casts and ``container_of(POINTER, TYPE, MEMBER)``. ``$`` is the root, and a bare
 * name is a member of the root or of what it points to. A type is sought where the
 * root's was, unless its name is written ``MODULE:NAME``. Indexes are decimal or 0x.
 *
 * Every read is a no-fault copy from kernel memory, so a NULL, wild or user-space
 * pointer gives -EFAULT. Nothing keeps the memory from changing meanwhile.
 */

/**
 * struct kctf_blame - why an expression did not compile
 * @start: The offset in the expression of the part at fault.
 * @length: Of that part; 0 if something is missing there.
 * @reason: A constant phrase, such as "no such member".
 */
struct kctf_blame {
	unsigned int start;
	unsigned int length;
	const char *reason;
};

/**
 * kctf_accessor_compile() - prepare an expression for reading
 * @root: The type of ``$``.
 * @expression: Such as ``f_path.dentry->d_name.name``.
 * @blame: If not NULL, receives the cause of a failure.
 *
 * The accessor holds every dict that it needs, so the caller may put its own.
 *
 * Context: Process context. May sleep.
 * Return: The accessor, or an ERR_PTR() as from the lookups and kctf_dict_get().
 */
struct kctf_accessor *kctf_accessor_compile(struct kctf_type root, const char *expression,
					    struct kctf_blame *blame);

/**
 * kctf_accessor_free() - free an accessor that nobody is reading any more
 * @accessor: It. NULL and an ERR_PTR() are ignored.
 *
 * Context: Process context. May sleep.
 */
void kctf_accessor_free(struct kctf_accessor *accessor);

/**
 * kctf_accessor_type() - give the type of an expression
 * @accessor: The expression.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: The type, valid until the accessor is freed.
 */
struct kctf_type kctf_accessor_type(const struct kctf_accessor *accessor);

/**
 * kctf_read() - read an integer, enum, pointer or bit-field
 * @accessor: The expression.
 * @root: Where it starts.
 * @value: Receives the value, sign-extended if its type is signed.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 0, -EFAULT, or -EINVAL for other types and those over 64 bits.
 */
int kctf_read(const struct kctf_accessor *accessor, u64 root, u64 *value);

/**
 * kctf_read_bytes() - copy an object out of memory
 * @accessor: The expression.
 * @root: Where it starts.
 * @buffer: Receives the object.
 * @size: Of @buffer.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: The object's size; -EFAULT; -ENOSPC if it does not fit; -ENODATA; -E2BIG; or
 * -EINVAL if the expression has no address, as a bit-field or a cast has none.
 */
ssize_t kctf_read_bytes(const struct kctf_accessor *accessor, u64 root, void *buffer, size_t size);

/**
 * kctf_read_string() - read an array of chars, or a string through a pointer
 * @accessor: The expression.
 * @root: Where it starts.
 * @buffer: Receives the string, always terminated.
 * @size: Of @buffer.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: The string's length; -E2BIG if it was cut short, as from strscpy();
 * -EFAULT; or -EINVAL for other types.
 */
ssize_t kctf_read_string(const struct kctf_accessor *accessor, u64 root, char *buffer, size_t size);

/**
 * struct kctf_format - how to print a value; all zero is a good default
 * @indent: A line for each member, rather than all on one.
 * @skip_zeros: Leave out members and elements that are all zero.
 * @raw_pointers: Print real addresses, rather than as ``%p`` does.
 * @stop_when_full: Do not go on to measure what does not fit. The length that is
 *	returned then says only that the text was cut short.
 * @max_depth: Print deeper structs and arrays as ``{...}``. 0 means 12, the most.
 * @max_elements: Of an array, or characters of a string. 0 means 200.
 */
struct kctf_format {
	bool indent;
	bool skip_zeros;
	bool raw_pointers;
	bool stop_when_full;
	u8 max_depth;
	u16 max_elements;
};

/**
 * kctf_print() - print a value as a debugger would
 * @type: Its type.
 * @address: Where it is. It is read with the no-fault copy.
 * @format: How to print it, or NULL.
 * @buffer: Receives the text, cut short and terminated as by snprintf().
 * @size: Of @buffer.
 *
 * Enums and sets of flags are printed by name, and function pointers by symbol.
 * Only pointers to char are followed. A part that cannot be read is ``<fault>``.
 * Addresses that are kept in integers are not hidden, so the text is only for root.
 *
 * If the limit on work is met once @buffer is full, the call succeeds, and its result,
 * which is @size or more, says only that the text was cut short.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: The length of the whole text; -EFAULT if the first byte cannot be read;
 * -ENODATA; or -E2BIG.
 */
int kctf_print(struct kctf_type type, const void *address, const struct kctf_format *format,
	       char *buffer, size_t size);

/**
 * kctf_read_text() - print the value of an expression
 * @accessor: The expression.
 * @root: Where it starts.
 * @format: How to print it, or NULL.
 * @buffer: Receives the text, cut short and terminated as by snprintf().
 * @size: Of @buffer.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: As kctf_print(); -EFAULT also for a bad pointer on the way.
 */
int kctf_read_text(const struct kctf_accessor *accessor, u64 root,
		   const struct kctf_format *format, char *buffer, size_t size);

/**
 * struct kctf_arg - where a function gets an argument, or leaves its result
 * @type: Its type.
 */
struct kctf_arg {
	struct kctf_type type;
	/* private: */
	u32 offset;
	u8 place;
	u8 scalar_bits;
	bool is_signed;
};

/**
 * struct kctf_arg_copy - room for a struct that was passed in registers
 */
struct kctf_arg_copy {
	/* private: */
	u64 words[2];
};

/**
 * kctf_find_arg() - locate an argument by the calling convention
 * @dict: Where to look.
 * @function: The function's symbol.
 * @which: A parameter's name, its number from 1, or ``retval``.
 * @arg: Receives the place.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 0, or an error as from the lookups. -EOPNOTSUPP where the place is not
 * certain: in a compiler's clone such as ``foo.isra.0``, at or after a floating-point
 * or packed argument, and on any machine but x86-64. See kctf_explain_arg().
 */
int kctf_find_arg(const struct kctf_dict *dict, const char *function, const char *which,
		  struct kctf_arg *arg);

/**
 * kctf_explain_arg() - tell why an argument cannot be located
 * @dict: As for kctf_find_arg().
 * @function: Likewise.
 * @which: Likewise.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: A constant phrase, such as "no such parameter"; NULL if it can be located.
 */
const char *kctf_explain_arg(const struct kctf_dict *dict, const char *function, const char *which);

/**
 * kctf_arg_read() - fetch an argument, as the root for an accessor
 * @arg: Its place.
 * @regs: At the function's first instruction; for ``retval``, at its return.
 * @copy: Must last for as long as @root is used.
 * @root: Receives the value of an integer, enum or pointer, or else the address of one.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 0 or -EFAULT.
 */
int kctf_arg_read(const struct kctf_arg *arg, const struct pt_regs *regs,
		  struct kctf_arg_copy *copy, u64 *root);

#endif /* _LINUX_KCTF_H */
