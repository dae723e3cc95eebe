/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The public API of libkctf: the C types of a kernel, or of any CTF file, for programs. */
#ifndef _KCTF_H
#define _KCTF_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "kctf_common.h"
#include "kctf_values.h"

/**
 * DOC: Overview
 *
 * A struct kctf_dict is a *view*: all the types that one module sees. Open one, ask it what
 * kctf_common.h declares, and put it. Every call is thread-safe, and none prints or exits.
 * A view must not be NULL, except where a call says that it may.
 *
 * A struct kctf_symbols is vmlinux's symbols, at their addresses in one boot of a kernel.
 *
 * A struct kctf_target is a kernel whose values can be read, by the calls in kctf_values.h. Only
 * one thread at a time may use a target and its accessors. Those calls may block and allocate
 * here, and print real addresses even without @raw_pointers.
 */

/**
 * kctf_dict_open() - open a view of a file, or of the running kernel
 * @file: An archive, an ELF file with CTF, or a bare dict. NULL is the running kernel.
 * @module: A module's name, in which ``-`` and ``_`` are equal. NULL is ``vmlinux``.
 *
 * Return: The view, or NULL with errno set; see kctf_open_error(). ENOENT if there is no such
 * file or module; ENODATA for an ELF file without CTF; EBADMSG if the types are corrupt; ESTALE
 * if they describe another build than the one that is running; E2BIG; ENOMEM; or as from open().
 */
struct kctf_dict *kctf_dict_open(const char *file, const char *module);

/**
 * struct kctf_build - which build of a kernel or module the types must describe
 * @release: Of a kernel, as ``uname -r`` gives it. It is not used for a module.
 * @id: The bytes of its GNU build ID.
 * @id_size: How many there are; 0 if the ID is not known.
 * @is_out_of_tree: The module was built outside the kernel's tree.
 */
struct kctf_build {
	const char *release;
	const void *id;
	size_t id_size;
	bool is_out_of_tree;
};

/**
 * kctf_dict_open_kernel() - open vmlinux's view, if it describes a given build
 * @file: The archive. NULL is the one that is installed for that kernel.
 * @kernel: The build, such as a crash dump's. NULL is the running kernel.
 *
 * Return: As kctf_dict_open(); ESTALE if the archive records another build, or if @file names
 * one that has no build ID to compare; or EINVAL if @kernel's release or ID is malformed.
 */
struct kctf_dict *kctf_dict_open_kernel(const char *file, const struct kctf_build *kernel);

/**
 * kctf_dict_open_module() - open another view of the same file or kernel
 * @view: Any view. The new one shares vmlinux's types with it, and may outlive it.
 * @module: As for kctf_dict_open().
 * @loaded: The build of the module that was loaded, or NULL. The running kernel is then asked.
 *
 * If @view is a kernel's, the types that ``ctftool install`` added for it are found too.
 *
 * Return: As kctf_dict_open().
 */
struct kctf_dict *kctf_dict_open_module(const struct kctf_dict *view, const char *module,
					const struct kctf_build *loaded);

/**
 * kctf_dict_open_module_file() - open a module's view, with its types from a given file
 * @view: Any view. The new one shares vmlinux's types with it, and may outlive it.
 * @file: What ``ctftool install -o`` wrote for the module.
 * @loaded: The build of the module that was loaded, or NULL to take the file on trust.
 *
 * Return: As kctf_dict_open(); ESTALE unless @file records the same build ID as @loaded.
 */
struct kctf_dict *kctf_dict_open_module_file(const struct kctf_dict *view, const char *file,
					     const struct kctf_build *loaded);

/**
 * kctf_open_error() - tell why this thread's last open failed
 *
 * Return: One line, without a newline, that is valid until the thread next opens a view. It is
 * empty if that open succeeded.
 */
const char *kctf_open_error(void);

/**
 * kctf_dict_put() - free a view, and every type found in it
 * @view: What an open returned. NULL is ignored.
 */
void kctf_dict_put(struct kctf_dict *view);

/**
 * kctf_dict_file() - tell which file was opened
 * @view: The view.
 *
 * Return: Its path. For a module with installed types, it is the archive's.
 */
const char *kctf_dict_file(const struct kctf_dict *view);

#define KCTF_FROM_BTF		0x1
#define KCTF_FROM_DWARF		0x2
#define KCTF_FROM_HEADERS	0x4

/**
 * kctf_dict_sources() - tell what a view's types were made from
 * @view: The view.
 *
 * Return: A mask of KCTF_FROM_BTF, KCTF_FROM_DWARF and KCTF_FROM_HEADERS. A compiler's own
 * CTF has no flag. For a module with installed types, it describes those.
 */
unsigned int kctf_dict_sources(const struct kctf_dict *view);

/**
 * kctf_dict_pointer_size() - give the size of a pointer
 * @view: The view.
 *
 * Return: The size in bytes.
 */
unsigned int kctf_dict_pointer_size(const struct kctf_dict *view);

/**
 * kctf_next_module() - iterate over the modules that have types
 * @view: Any view of the file or kernel.
 * @iter: The position in the iteration, which the call advances.
 * @name: Receives a name for kctf_dict_open_module(). vmlinux is not among them.
 *
 * Return: 1 for a module, 0 at the end.
 */
int kctf_next_module(const struct kctf_dict *view, struct kctf_iter *iter, const char **name);

/**
 * kctf_type_identity() - give a number that stands for a type's record
 * @type: The type.
 *
 * It is a key for caches, and for noticing cycles. Views that share vmlinux's types give them
 * the same numbers. Two records can still be the same type; see kctf_types_same().
 *
 * Return: A number that no other record has while the view is open; 0 for a zeroed type, and
 * for one with stars or lengths that a query added.
 */
__u64 kctf_type_identity(struct kctf_type type);

/**
 * kctf_forward_tag() - tell what a forward declares
 * @type: A type of kind KCTF_FORWARD.
 *
 * Return: KCTF_STRUCT, KCTF_UNION or KCTF_ENUM; KCTF_UNKNOWN for other types.
 */
enum kctf_kind kctf_forward_tag(struct kctf_type type);

/**
 * kctf_constant_size() - give the size of an enumerator's enum, or of a macro's type
 * @view: Where to look.
 * @name: As for kctf_find_constant().
 *
 * Return: The size in bytes, or an error as from kctf_find_constant().
 */
int kctf_constant_size(const struct kctf_dict *view, const char *name);

/**
 * kctf_symbol_is_shared() - tell whether several symbols share a name
 * @view: Where to look.
 * @name: The symbol's name.
 *
 * If they do, kctf_find_symbol() may give the type of another symbol than the one that is meant.
 *
 * Return: 1 if the name is shared; 0 if not; -ENOENT if @view has no such symbol; -ENODATA if
 * the file does not record it; -EINVAL for a NULL name; or -E2BIG.
 */
int kctf_symbol_is_shared(const struct kctf_dict *view, const char *name);

/**
 * struct kctf_definition - one of the functions or variables that have a name
 * @type: Its type. kctf_symbol_source() may tell its file.
 * @anchor: Empty, or the name of a symbol of the same module that has no namesake.
 * @distance: Its address less @anchor's, which KASLR and loading do not change.
 *
 * Only an archive that was made from DWARF has anchors, and only for shared names.
 */
struct kctf_definition {
	struct kctf_type type;
	const char *anchor;
	__s64 distance;
};

/**
 * kctf_next_definition() - iterate over a module's own functions and variables of a name
 * @view: The module's view. Unless it is vmlinux's, vmlinux's symbols are left out.
 * @name: The name.
 * @iter: The position in the iteration, which the call advances.
 * @found: Receives the next one.
 *
 * Without DWARF, the symbols of a name that have the same type count as one.
 *
 * Return: 1 for a definition, 0 at the end, -EINVAL for a NULL name, or -E2BIG.
 */
int kctf_next_definition(const struct kctf_dict *view, const char *name, struct kctf_iter *iter,
			 struct kctf_definition *found);

struct kctf_symbols;

/**
 * kctf_symbols_open() - place an archive's symbol table in one boot of its kernel
 * @view: Any view of the archive. It must outlive the result.
 * @vmcoreinfo: The text of that boot's VMCOREINFO note, as a dump and /proc/kcore have it.
 *
 * Return: The symbols, or NULL with errno set; see kctf_open_error(). ENODATA if the archive has
 * no symbol table; EACCES if kctf.ko withheld it; ESTALE if @vmcoreinfo is of another build;
 * EINVAL if it gives no address; EBADMSG; or ENOMEM.
 */
struct kctf_symbols *kctf_symbols_open(const struct kctf_dict *view, const char *vmcoreinfo);

/**
 * kctf_symbols_close() - free some symbols
 * @symbols: What kctf_symbols_open() returned. NULL is ignored.
 */
void kctf_symbols_close(struct kctf_symbols *symbols);

/**
 * struct kctf_kernel_symbol - a symbol of vmlinux
 * @name: As in the source, so without a suffix such as ``.llvm.123``.
 * @address: Where it is. For a per-CPU variable, add a CPU's offset.
 * @size: Its own, if @is_sized; or else the distance to the next symbol, or 0 if that means nothing.
 * @is_sized: The table was made from an ELF file, which gave the size.
 * @is_code: It is a function, or a label in one.
 * @is_percpu: It is a per-CPU variable.
 * @is_freed: Its memory was freed after boot.
 * @is_global: It is not static.
 * @is_weak: It is global, and weak.
 */
struct kctf_kernel_symbol {
	const char *name;
	__u64 address;
	__u64 size;
	bool is_sized;
	bool is_code;
	bool is_percpu;
	bool is_freed;
	bool is_global;
	bool is_weak;
};

/**
 * kctf_next_kernel_symbol() - iterate over the symbols of a name, or over all
 * @symbols: The symbols.
 * @name: The name, or NULL for all of them in order of name.
 * @iter: The position in the iteration, which the call advances.
 * @found: Receives the next one.
 *
 * Return: 1 for a symbol, 0 at the end.
 */
int kctf_next_kernel_symbol(const struct kctf_symbols *symbols, const char *name,
			    struct kctf_iter *iter, struct kctf_kernel_symbol *found);

/**
 * kctf_next_kernel_symbol_at() - iterate over the names of the last symbol at or before an address
 * @symbols: The symbols.
 * @address: An address in the kernel's image. Any other has no symbol.
 * @iter: The position in the iteration, which the call advances.
 * @found: Receives the next one. The first is the name that the kernel prints.
 *
 * Return: 1 for a symbol, 0 at the end, or -ENOMEM.
 */
int kctf_next_kernel_symbol_at(struct kctf_symbols *symbols, __u64 address, struct kctf_iter *iter,
			       struct kctf_kernel_symbol *found);

struct kctf_target;

/**
 * kctf_target_open() - prepare to read the running kernel's values, through /proc/kcore
 * @view: A view that was opened for the running kernel. It must outlive the result.
 *
 * Return: The target, or NULL with errno set; see kctf_open_error(). EINVAL if @view is not the
 * running kernel's; ENOEXEC if /proc/kcore is not its memory; ENOMEM; or as from open().
 */
struct kctf_target *kctf_target_open(const struct kctf_dict *view);

/**
 * kctf_target_close() - free a target, after its accessors
 * @target: What kctf_target_open() returned. NULL is ignored.
 */
void kctf_target_close(struct kctf_target *target);

/**
 * kctf_target_compile() - prepare an expression for reading
 * @target: Where to read it.
 * @scope: What its names can mean, or NULL for vmlinux's. A root's view must outlive the result.
 * @expression: Such as ``list(init_task.tasks, task_struct, tasks)->{pid, comm}``.
 * @blame: If not NULL, receives the cause of a failure.
 *
 * Return: The accessor, or NULL with errno set as by kctf.ko's kctf_accessor_compile_in().
 */
struct kctf_accessor *kctf_target_compile(struct kctf_target *target, const struct kctf_scope *scope,
					  const char *expression, struct kctf_blame *blame);

/**
 * kctf_accessor_free() - free an accessor
 * @accessor: What kctf_target_compile() returned. NULL is ignored.
 */
void kctf_accessor_free(struct kctf_accessor *accessor);

/**
 * kctf_target_blank_page() - tell whether zeros that were read may not be real
 * @target: The target.
 *
 * In the vmalloc range, /proc/kcore gives zeros for a hole and for a device, and no error.
 *
 * Return: The address of the first page there that was read and is all zeros; or 0.
 */
__u64 kctf_target_blank_page(const struct kctf_target *target);

#ifdef __cplusplus
}
#endif

#endif /* _KCTF_H */
