/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The modules that are loaded now, whether or not they have types. Only kctf_module_info() looks
 * inside a struct module, which a kernel without CONFIG_MODULES does not define.
 */
#ifndef KCTF_LOADED_MODULES_H
#define KCTF_LOADED_MODULES_H

#include <linux/module.h>

#include "compat.h"
#include "core/value/value.h"

struct kctf_presence {
	struct list_head node;
	const struct module *mod;	/* NULL once it has gone */
};

/* What a loaded module says of itself. It holds while the module is in memory. */
struct kctf_module_info {
	const char *name;
	struct kctf_bytes rodata;
	const Elf_Sym *symtab;
	const char *strtab;
	u32 symtab_size;
	unsigned long percpu, percpu_size;
	bool is_out_of_tree;
	bool is_going;
};

/* It is called when @mod comes, when it has started, and when it goes. */
typedef void (*kctf_module_watcher_t)(const struct module *mod, bool is_going);

/* Return: the kobjects of /sys/module, which has many built-in modules too. */
static inline struct kset *kctf_module_kset(void)
{
#ifdef MODULE
	/* module_kset is not exported. */
	return THIS_MODULE->mkobj.kobj.kset;
#else
	return module_kset;
#endif
}

/* Return: NULL for a built-in module. */
static inline const struct module *kctf_module_of(struct kobject *kobj)
{
	return container_of(kobj, struct module_kobject, kobj)->mod;
}

int kctf_watch_modules(kctf_module_watcher_t watcher);
void kctf_unwatch_modules(void);
struct kctf_module_info kctf_module_info(const struct module *mod);
int kctf_count_in_module(const struct module *mod, const char *name, u64 *address);
int kctf_count_in_modules(const char *module, const char *name);
bool kctf_module_is_loaded(const char *module);
int kctf_find_in_module(const char *module, const char *name, struct kctf_variable *found);
void kctf_presence_free(struct kctf_presence *presence);

#endif /* KCTF_LOADED_MODULES_H */
