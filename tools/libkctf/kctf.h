/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The public API of libkctf: the C types of a kernel, or of any CTF file, for programs. */
#ifndef _KCTF_H
#define _KCTF_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "kctf_common.h"

/**
 * DOC: Overview
 *
 * A struct kctf_dict is a *view*: all the types that one module sees. Open one, ask it what
 * kctf_common.h declares, and put it. Every call is thread-safe, and none prints or exits.
 * A view must not be NULL, except where a call says that it may.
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
 * @iter: The place in the iteration, which the call advances.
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
 * @iter: The place in the iteration, which the call advances.
 * @found: Receives the next one.
 *
 * Without DWARF, the symbols of a name that have the same type count as one.
 *
 * Return: 1 for a definition, 0 at the end, -EINVAL for a NULL name, or -E2BIG.
 */
int kctf_next_definition(const struct kctf_dict *view, const char *name, struct kctf_iter *iter,
			 struct kctf_definition *found);

#ifdef __cplusplus
}
#endif

#endif /* _KCTF_H */
