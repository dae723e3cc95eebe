/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The modules that have types. Each struct kctf_module lives until kctf is unloaded. */
#ifndef KCTF_REGISTRY_H
#define KCTF_REGISTRY_H

#include <linux/module.h>

#include "module_types.h"

struct kctf_module {
	struct hlist_node node;

	/* Under the registry's lock: */
	struct kctf_module_types *archived;
	struct kctf_module_types *installed;	/* from /lib/modules/RELEASE/ctf */
	const struct module *loaded;
	struct kctf_module_types *chosen;	/* one of the two, or NULL if neither fits */
	unsigned long generation;	/* grows whenever that changes */
	u32 symtab_size;		/* of the last one loaded; read without the lock */
	bool is_builtin;

	u32 last_scan;			/* that saw its file; under the rescan lock */
	char name[];
};

int kctf_registry_init(const struct kctf_archive *archive, struct kctf_module_types *vmlinux);
void kctf_registry_exit(void);
bool kctf_registry_is_ready(void);
int kctf_registry_rescan(void);

struct kctf_module *kctf_module_find(const char *name);
struct kctf_module *kctf_module_at(unsigned long number);
struct kctf_module *kctf_module_find_or_add(const char *name);
void kctf_module_install(struct kctf_module *module, struct kctf_module_types *types);
bool kctf_module_has_types(const struct kctf_module *module);
struct kctf_module_types *kctf_module_get_types(struct kctf_module *module);
bool kctf_module_is_builtin(const char *name);
u32 kctf_module_symtab_size(const char *name);
u32 kctf_module_count_symbols(const char *module_name, const char *name, struct kctf_meter *meter);

/* views.c */
struct kctf_dict *kctf_module_get_view(struct kctf_module *module);
struct kctf_dict *kctf_dict_get_again(const struct kctf_dict *held);

#endif /* KCTF_REGISTRY_H */
