/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The public API of kctf.ko: the C types of the running kernel, for other modules. */
#ifndef _LINUX_KCTF_H
#define _LINUX_KCTF_H

#include "kctf_common.h"
#include "kctf_values.h"

/**
 * DOC: Overview
 *
 * kctf tells a module what a C type looks like in the running kernel.
 *
 * A *dict* is one CTF dictionary. A *view* is the dicts that one module sees, searched
 * in order: its own, the shared parent, then vmlinux's. Despite its name, a
 * struct kctf_dict is a view, and kctf_dict_get(), kctf_dict_get_for_address() and
 * kctf_dict_put() get and put views.
 *
 * Get the view of vmlinux or of a module once, where sleeping is allowed, and hold it
 * for as long as you use its types. A view never changes, so lookups take no lock,
 * allocate nothing and can run in any context.
 *
 * This includes two headers that libkctf shares. kctf_common.h has the lookups and the calls that
 * inspect types, and says what "Any context" means. kctf_values.h has the calls that read values.
 */

struct pt_regs;

/**
 * kctf_dict_get() - hold a module's view
 * @module: ``vmlinux`` or a module's name, in which ``-`` and ``_`` are equal.
 *	The module need not be loaded, and is not pinned.
 *
 * The first use of a module's types imports them from the archive, as does the first after memory
 * has been short. With ``backing=file``, that reads the archive's file.
 *
 * Context: Process context. May sleep.
 * Return: The view, or an ERR_PTR(): -ENOENT if the archive has no such module,
 * -EBADMSG if its types are corrupt, -ESTALE if they describe another build than
 * the one that is loaded, -EINVAL for a NULL name, -ENOMEM, -EIO if the archive's file
 * cannot be read or has changed, or -EINTR if the caller was killed.
 */
struct kctf_dict *kctf_dict_get(const char *module);

/**
 * kctf_dict_put() - release a view, and every type found in it
 * @view: What kctf_dict_get() returned. NULL and an ERR_PTR() are ignored.
 *
 * Context: Process context. May sleep.
 */
void kctf_dict_put(struct kctf_dict *view);

/**
 * kctf_dict_is_stale() - tell whether a view has stopped describing its module
 * @view: A view that the caller holds.
 *
 * A view stays valid while it is held. But once another build of its module is loaded, or other
 * types are installed for it, the view describes code that is not the one running. Get the
 * module's view again then. The view of vmlinux is never stale.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: Whether kctf_dict_get() would now give another view, or none.
 */
bool kctf_dict_is_stale(const struct kctf_dict *view);

/**
 * kctf_dict_get_for_address() - hold the view of the module whose code is at an address
 * @address: Within a function of vmlinux or of a loaded module.
 *
 * Context: Process context. May sleep.
 * Return: As kctf_dict_get(); -ENOENT also if no symbol covers @address.
 */
struct kctf_dict *kctf_dict_get_for_address(unsigned long address);

/**
 * kctf_find_symbol_at() - look up the type of the function or variable at an address
 * @view: What kctf_dict_get_for_address() gave for @address.
 * @address: Within the function or variable.
 * @type: Receives the type.
 *
 * Unlike kctf_find_symbol(), this never gives a namesake's type. With an archive that was
 * made from DWARF, it also knows symbols that share a name, and clones such as ``foo.isra.0``.
 *
 * Context: Process context. May sleep.
 * Return: 0; -ENOENT if no symbol covers @address, or it has no recorded type; -ENOTUNIQ if
 * its name is shared, and the archive cannot tell which it is; -EINVAL if @view is another
 * module's; -ENODATA as for kctf_symbol_is_shared(); -E2BIG; -ENOMEM; or -EINTR.
 */
int kctf_find_symbol_at(const struct kctf_dict *view, unsigned long address,
			struct kctf_type *type);

/**
 * kctf_symbol_is_shared() - tell whether several symbols share a name
 * @view: Where to look.
 * @name: The symbol's name.
 *
 * Static functions and variables can share a name, and BTF keeps one type for them
 * all. Also, if a module's symbol has no recorded type, a lookup finds vmlinux's symbol
 * of that name. In both cases kctf_find_symbol() may give
 * another symbol's type, so call this before trusting it about a particular address,
 * or use kctf_find_symbol_at().
 *
 * Context: Process context. May sleep.
 * Return: 1 if the name is shared; 0 if not; -ENOENT if @view has no such symbol;
 * -EINVAL for a NULL name; or -ENODATA if the archive has no symbol table, and does not say.
 */
int kctf_symbol_is_shared(const struct kctf_dict *view, const char *name);

/**
 * kctf_count_symbols() - count the running kernel's symbols of a name
 * @module: ``vmlinux``, a module's name, or NULL for vmlinux and all loaded modules.
 * @name: The symbol's name. The symbol need not have a recorded type.
 *
 * A kprobe that is placed by name goes on the first symbol of that name, so a count over 1
 * means that the kprobe misses the others.
 *
 * Context: Process context. May sleep.
 * Return: The count; -EINVAL for a NULL or empty name; -ENOENT if kctf is built in and has
 * no archive yet; -ENODATA if the archive has no symbol table, and does not otherwise say; or
 * as kctf_dict_get().
 */
int kctf_count_symbols(const char *module, const char *name);

/**
 * kctf_accessor_compile_in() - prepare an expression for reading
 * @scope: What its names can mean.
 * @expression: Such as ``list(init_task.tasks, task_struct, tasks)->{pid, comm}``.
 * @blame: If not NULL, receives the cause of a failure.
 *
 * The accessor holds every view that it needs, so the caller may put the view of the root.
 *
 * Context: Process context. May sleep.
 * Return: The accessor, or an ERR_PTR() as from the lookups and kctf_dict_get(). For a variable:
 * -ENOTUNIQ if its name is shared; -ENODEV if its module is not loaded; -ENXIO if it was freed
 * after boot; -ENODATA if it has no type, or the archive has no symbol table; -EOPNOTSUPP if
 * that table has only functions.
 */
struct kctf_accessor *kctf_accessor_compile_in(const struct kctf_scope *scope,
					       const char *expression, struct kctf_blame *blame);

/**
 * kctf_accessor_compile() - the short form, for a scope that has only a root
 * @root: The type of ``$``.
 * @expression: Such as ``f_path.dentry->d_name.name``.
 * @blame: If not NULL, receives the cause of a failure.
 *
 * Context: Process context. May sleep.
 * Return: As kctf_accessor_compile_in().
 */
struct kctf_accessor *kctf_accessor_compile(struct kctf_type root, const char *expression,
					    struct kctf_blame *blame);

/**
 * kctf_accessor_free() - free an accessor that nobody is reading any more
 * @accessor: What kctf_accessor_compile() returned. NULL and an ERR_PTR() are ignored.
 *
 * Context: Process context. May sleep.
 */
void kctf_accessor_free(struct kctf_accessor *accessor);

/**
 * kctf_print() - print a value as a debugger would
 * @type: Its type.
 * @address: Where it is. Only RAM is read.
 * @format: How to print it, or NULL.
 * @buffer: Receives the text, cut short and terminated as by snprintf().
 * @size: The size of @buffer.
 *
 * Enums and sets of flags are printed by name, and function pointers by symbol.
 * Only pointers to text or to a hardware address are followed.
 * A part that cannot be read is ``<fault>``.
 * Addresses that are kept in integers are not hashed, so show the text only to root.
 *
 * If the call reaches the limit on work after @buffer has filled, it still succeeds. Its
 * result is then @size or more, and says only that the text was cut short.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: The length of the whole text; -EFAULT if the first byte cannot be read;
 * -ENODATA; or -E2BIG.
 */
int kctf_print(struct kctf_type type, const void *address, const struct kctf_format *format,
	       char *buffer, size_t size);

/**
 * struct kctf_arg - where a function gets an argument, or leaves its result
 * @type: Its type.
 */
struct kctf_arg {
	struct kctf_type type;
	/* private: */
	u32 offset;
	u8 location;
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
 * kctf_find_arg() - locate an argument
 * @view: Where to look.
 * @function: The function's name.
 * @which: A parameter's name, its number from 1, or ``retval``.
 * @arg: Receives the argument's type and location.
 *
 * The location follows from the calling convention. A compiler's clone, such as ``foo.isra.0``
 * or ``foo.constprop.0``, has a convention of its own, which only an archive that was made
 * from DWARF records. An argument that the clone has built in is read as that constant, if
 * that fits in 32 bits.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 0, or an error as from the lookups. -ENOTUNIQ if several symbols share the name; use
 * kctf_find_symbol_at() and kctf_find_arg_of() then. -ENODATA if the archive cannot tell
 * whether they do. -EOPNOTSUPP where the location is not
 * certain: for a clone's result, and an argument that it does not get; at or after a
 * floating-point or packed argument; and on any machine but x86-64 and arm64. See
 * kctf_explain_arg().
 */
int kctf_find_arg(const struct kctf_dict *view, const char *function, const char *which,
		  struct kctf_arg *arg);

/**
 * kctf_explain_arg() - tell why an argument cannot be located
 * @view: As for kctf_find_arg().
 * @function: As for kctf_find_arg().
 * @which: As for kctf_find_arg().
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: A static string, such as "no such parameter"; NULL if the argument can be located.
 */
const char *kctf_explain_arg(const struct kctf_dict *view, const char *function, const char *which);

/**
 * kctf_find_arg_of() - locate an argument of the function at an address
 * @function: What kctf_find_symbol_at() gave. One that was found by name counts as that name.
 * @which: As for kctf_find_arg().
 * @arg: As for kctf_find_arg().
 * @reason: If not NULL, receives after a failure what kctf_explain_arg() would give.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: As kctf_find_arg().
 */
int kctf_find_arg_of(struct kctf_type function, const char *which, struct kctf_arg *arg,
		     const char **reason);

/**
 * kctf_arg_read() - fetch an argument, as the root for an accessor
 * @arg: What kctf_find_arg() gave.
 * @regs: The registers at the function's first instruction; for ``retval``, at its return.
 * @copy: Room for a struct that was passed in registers. @root may point into it, so it
 *	must last for as long as @root is used.
 * @root: Receives the value of an integer, enum or pointer, or the address of any other
 *	argument.
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 0; -EFAULT; or, on arm64, -EOPNOTSUPP for a result of over 16 bytes, which
 * only kctf_result_read() can fetch.
 */
int kctf_arg_read(const struct kctf_arg *arg, const struct pt_regs *regs,
		  struct kctf_arg_copy *copy, u64 *root);

/**
 * kctf_result_prepare() - note on entry to a function where its result is to go
 * @regs: The registers at the function's first instruction.
 * @copy: Receives the note. Keep it for this call's kctf_result_read().
 *
 * A large result is returned in memory, at an address that arm64 gives only on entry.
 *
 * Context: Any context; lock-free and allocation-free.
 */
void kctf_result_prepare(const struct pt_regs *regs, struct kctf_arg_copy *copy);

/**
 * kctf_result_read() - fetch a result of any size, as the root for an accessor
 * @arg: What kctf_find_arg() gave for ``retval``.
 * @regs: The registers at the function's return.
 * @copy: What kctf_result_prepare() filled in. Otherwise as for kctf_arg_read().
 * @root: As for kctf_arg_read().
 *
 * Context: Any context; lock-free and allocation-free.
 * Return: 0 or -EFAULT.
 */
int kctf_result_read(const struct kctf_arg *arg, const struct pt_regs *regs,
		     struct kctf_arg_copy *copy, u64 *root);

#endif /* _LINUX_KCTF_H */
