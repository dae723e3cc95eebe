/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The types of one build of one module. They come from its dict in the archive, or from its
 * installed file, and are imported only when someone first uses them.
 */
#ifndef KCTF_MODULE_TYPES_H
#define KCTF_MODULE_TYPES_H

#include <linux/kref.h>
#include <linux/mutex.h>

#include "core/types/types.h"
#include "loaded_file.h"

struct seq_file;

struct kctf_module_types {
	struct kref kref;
	const char *name;		/* of the module */
	const struct kctf_entry *entry;	/* NULL if the parent is all there is */
	struct kctf_loaded_file file;	/* empty unless it is a sound installed file */

	struct mutex lock;		/* held to import, reclaim or add a user */
	atomic_t users;
	bool is_imported;
	bool holds_vmlinux;		/* it is a user of vmlinux's types */
	struct kctf_ctf_dict *dict;	/* its own, while it is imported */
	struct kctf_dict view;
	bool is_stale;			/* its module has others now, or none */
	char *failure;			/* why it can never be imported */
};

struct kctf_module_types *kctf_open_parent(const struct kctf_archive *archive,
					   struct kctf_error *error);
void kctf_close_parent(void);
unsigned long kctf_imported_pages(void);
void kctf_view_of_parent(struct kctf_dict *view);

struct kctf_module_types *kctf_module_types_from_entry(const char *name,
						       const struct kctf_entry *entry);
struct kctf_module_types *kctf_module_types_from_file(const char *name, const char *path,
						      struct kctf_module_types *previous);
/* A reference keeps the struct. A pin also keeps it imported, and makes the caller a "user". */
struct kctf_module_types *kctf_module_types_get(struct kctf_module_types *types);
void kctf_module_types_put(struct kctf_module_types *types);

struct kctf_dict *kctf_module_types_pin(struct kctf_module_types *types);
void kctf_view_pin_again(struct kctf_dict *view);
const char *kctf_view_module(const struct kctf_dict *view);
void kctf_view_unpin(struct kctf_dict *view);
unsigned long kctf_module_types_reclaim(struct kctf_module_types *types);
int kctf_module_types_show_state(struct kctf_module_types *types, struct seq_file *seq);

#endif /* KCTF_MODULE_TYPES_H */
