/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The modules that have types. A record lives until kctf is unloaded. */
#ifndef KCTF_REGISTRY_H
#define KCTF_REGISTRY_H

#include <linux/module.h>
#include <linux/mutex.h>

#include "core/dict.h"
#include "file.h"

struct seq_file;

struct kctf_module {
	char name[MODULE_NAME_LEN];
	u32 number;			/* its place in the listing */
	struct hlist_node node;
	const struct kctf_entry *entry;	/* NULL if the parent is all there is */
	struct kctf_module *same_as;	/* vmlinux, for a built-in with no dict */

	struct mutex lock;		/* held to import, reclaim or add a user */
	atomic_t users;
	bool is_imported;
	bool holds_vmlinux;
	struct kctf_layer *layer;
	struct kctf_dict dict;
	char *failure;			/* why it can never be imported */
};

int kctf_registry_init(const struct kctf_file *file, struct kctf_error *error);
void kctf_registry_exit(void);
struct kctf_module *kctf_module_find(const char *name);
struct kctf_module *kctf_module_at(unsigned long number);
struct kctf_dict *kctf_module_get(struct kctf_module *module);
int kctf_module_show_state(struct kctf_module *module, struct seq_file *seq);

#endif /* KCTF_REGISTRY_H */
