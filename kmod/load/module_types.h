/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The types of one build of one module. They come from its dict in the archive, or from its
 * installed file, and are imported only when someone first uses them.
 */
#ifndef KCTF_MODULE_TYPES_H
#define KCTF_MODULE_TYPES_H

#include <linux/kref.h>
#include <linux/mutex.h>

#include "backing.h"
#include "core/symbols/symbols.h"
#include "core/types/types.h"

struct kctf_import;

/* There is one for each of thousands of modules, so what an import needs is kept elsewhere. */
struct kctf_module_types {
	struct kref kref;
	/* In the archive. The dict is all of @stored, or else follows the size word there. */
	struct kctf_range stored;
	struct kctf_range details;
	u32 dict_size;
	struct kctf_build_id build_id;
	bool has_dict;			/* if not, the parent is all there is */
	bool has_size_word;
	bool is_symbol_table;		/* vmlinux's, in place of a dict */
	bool is_stale;			/* its module has others now, or none */
	const char *name;		/* of the module */
	struct kctf_loaded_file *file;	/* NULL unless it is a sound installed file */

	struct mutex lock;		/* held while it is imported */
	struct kctf_import *import;	/* NULL while it is dormant; see imports.c */
	char *failure;			/* why it can never be imported; set once */
};

/* module_types.c */
struct kctf_module_types *kctf_module_types_from_entry(const char *name,
						       const struct kctf_entry *entry);
struct kctf_module_types *kctf_module_types_from_file(const char *name, const char *path,
						      struct kctf_module_types *previous);
struct kctf_module_types *kctf_module_types_get(struct kctf_module_types *types);
void kctf_module_types_put(struct kctf_module_types *types);
int kctf_module_types_fail(struct kctf_module_types *types, const struct kctf_error *error);

/* imports.c: a reference keeps the struct. A pin also keeps it imported. */
struct kctf_module_types *kctf_open_parent(const struct kctf_archive *archive,
					   struct kctf_error *error);
void kctf_close_parent(void);
struct kctf_dict *kctf_module_types_pin(struct kctf_module_types *types);
struct kctf_dict *kctf_pin_parent(void);
struct kctf_dict *kctf_pin_symbols(void);
const struct kctf_symbol_table *kctf_view_symbols(const struct kctf_dict *view);
void kctf_view_pin_again(struct kctf_dict *view);
void kctf_view_unpin(struct kctf_dict *view);
const char *kctf_view_module(const struct kctf_dict *view);
void kctf_module_types_unimport(struct kctf_module_types *types);
unsigned long kctf_idle_pages(void);
unsigned long kctf_reclaim_idle(unsigned long wanted);

#endif /* KCTF_MODULE_TYPES_H */
