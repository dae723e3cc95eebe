// SPDX-License-Identifier: GPL-2.0-or-later
/* Goes through the modules that are loaded, and follows their coming and going. */

#include <linux/kobject.h>

#include "core/c_words.h"
#include "core/container/container.h"
#include "loaded_modules.h"

static kctf_module_watcher_t tell_watcher;
static DEFINE_MUTEX(presence_lock);
static LIST_HEAD(presences);

/*
 * The list of modules is not exported, but that of /sys/module is at hand. A reference
 * to a kobject keeps it in that list, and its module in memory. Start with NULL, and
 * go on to the end: each call drops the reference that the one before took.
 */
static struct kobject *next_module(struct kobject *previous)
{
	struct kset *kset = kctf_module_kset();
	struct list_head *node = previous ? &previous->entry : &kset->list;
	struct kobject *next = NULL;

	spin_lock(&kset->list_lock);
	while (!next && (node = node->next) != &kset->list) {
		struct kobject *kobj = list_entry(node, struct kobject, entry);

		/* One that is not in sysfs yet may fail to get there, and leave the list. */
		if (kctf_module_of(kobj) && kobj->state_in_sysfs)
			next = kobject_get_unless_zero(kobj);
	}
	spin_unlock(&kset->list_lock);
	kobject_put(previous);
	return next;
}

#define for_each_module(mod) \
	for (struct kobject *at = NULL; (at = next_module(at)) && (mod = kctf_module_of(at));)

/* The module's memory is freed after this. */
static void end_presences(const struct module *mod)
{
	struct kctf_presence *presence;

	mutex_lock(&presence_lock);
	list_for_each_entry(presence, &presences, node) {
		if (presence->mod == mod)
			WRITE_ONCE(presence->mod, NULL);
	}
	mutex_unlock(&presence_lock);
	/* Pairs with the barrier in the target's is_gone(). */
	smp_wmb();
}

static int notify_of_module(struct notifier_block *block, unsigned long state, void *mod)
{
	if (state == KCTF_MODULE_STATE_GOING)
		end_presences(mod);
	tell_watcher(mod, state == KCTF_MODULE_STATE_GOING);
	return NOTIFY_DONE;
}

static struct notifier_block module_notifier = { .notifier_call = notify_of_module };

/* @watcher also hears of the modules that are loaded already. */
int kctf_watch_modules(kctf_module_watcher_t watcher)
{
	const struct module *mod;
	int err;

	tell_watcher = watcher;
	err = register_module_notifier(&module_notifier);
	if (err)
		return err;
	for_each_module(mod)
		watcher(mod, false);
	return 0;
}

void kctf_unwatch_modules(void)
{
	unregister_module_notifier(&module_notifier);
}

/* Return: all zero if @mod is NULL. */
struct kctf_module_info kctf_module_info(const struct module *mod)
{
	struct kctf_module_info info = {};

#ifdef CONFIG_MODULES
	if (!mod)
		return info;
	info.name = mod->name;
	info.rodata.data = kctf_module_rodata(mod, &info.rodata.size);
	info.is_out_of_tree = test_bit(TAINT_OOT_MODULE, &mod->taints);
	info.is_going = READ_ONCE(mod->state) == MODULE_STATE_GOING;
#ifdef CONFIG_KALLSYMS
	info.symtab = mod->core_kallsyms.symtab;
	info.strtab = mod->core_kallsyms.strtab;
	info.symtab_size = mod->core_kallsyms.num_symtab;
#endif
#ifdef CONFIG_SMP
	info.percpu = (__force unsigned long)mod->percpu;
	info.percpu_size = mod->percpu_size;
#endif
#endif
	return info;
}

/* Counts the symbols of a name. With @address, it counts only data, and gives the last one's. */
int kctf_count_in_module(const struct module *mod, const char *name, u64 *address)
{
	const struct kctf_module_info info = kctf_module_info(mod);
	size_t len = kctf_source_name_length(name);
	int count = 0;

	for (u32 i = 1; i < info.symtab_size; i++) {
		const Elf_Sym *symbol = &info.symtab[i];
		const char *other = info.strtab + symbol->st_name;

		/* A live patch keeps the symbols that it imports too. */
		if (symbol->st_shndx == SHN_UNDEF || symbol->st_shndx == SHN_LIVEPATCH ||
		    strncmp(other, name, len) || kctf_source_name_length(other) != len ||
		    (address && ELF_ST_TYPE(symbol->st_info) != STT_OBJECT))
			continue;
		if (address)
			*address = symbol->st_value;
		count++;
	}
	return count;
}

/* Return: how many symbols have @name in @module, or in all loaded modules if that is NULL. */
int kctf_count_in_modules(const char *module, const char *name)
{
	const struct module *mod;
	int count = 0;

	for_each_module(mod) {
		if (!module || !kctf_module_name_cmp(kctf_module_info(mod).name, module))
			count += kctf_count_in_module(mod, name, NULL);
		cond_resched();
	}
	return count;
}

static bool is_running_as(const struct module *mod, const char *module)
{
	const struct kctf_module_info info = kctf_module_info(mod);

	return !kctf_module_name_cmp(info.name, module) && !info.is_going;
}

bool kctf_module_is_loaded(const char *module)
{
	const struct module *mod;
	bool is_loaded = false;

	for_each_module(mod)
		is_loaded |= is_running_as(mod, module);
	return is_loaded;
}

static int find_variable(const struct module *mod, const char *name, struct kctf_variable *found)
{
	const struct kctf_module_info info = kctf_module_info(mod);
	int count = kctf_count_in_module(mod, name, &found->address);

	if (count != 1)
		return count ? -ENOTUNIQ : -ENOENT;
	found->is_percpu = found->address - info.percpu < info.percpu_size;
	found->presence = kmalloc(sizeof(*found->presence), GFP_KERNEL);
	if (!found->presence)
		return -ENOMEM;
	/* A module's state is GOING before the notifier hears of it, so one of the two tells. */
	mutex_lock(&presence_lock);
	found->presence->mod = kctf_module_info(mod).is_going ? NULL : mod;
	list_add(&found->presence->node, &presences);
	mutex_unlock(&presence_lock);
	return 0;
}

/* Return: 0; -ENOENT; -ENOTUNIQ; -ENOMEM; or -ENODEV if the module is not loaded. */
int kctf_find_in_module(const char *module, const char *name, struct kctf_variable *found)
{
	const struct module *mod;
	int err = -ENODEV;

	for_each_module(mod) {
		if (err == -ENODEV && is_running_as(mod, module))
			err = find_variable(mod, name, found);
	}
	return err;
}

void kctf_presence_free(struct kctf_presence *presence)
{
	if (!presence)
		return;
	mutex_lock(&presence_lock);
	list_del(&presence->node);
	mutex_unlock(&presence_lock);
	kfree(presence);
}
