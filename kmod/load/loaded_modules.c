// SPDX-License-Identifier: GPL-2.0-or-later
/* Goes through the modules that are loaded, and follows their coming and going. */

#include <linux/kobject.h>

#include "core/c_words.h"
#include "core/container/container.h"
#include "loaded_modules.h"

static kctf_module_watcher_t tell_watcher;
static DEFINE_MUTEX(presence_lock);
static LIST_HEAD(presences);

/* Return: NULL for a built-in module. */
static struct module *module_of(struct kobject *kobj)
{
	return container_of(kobj, struct module_kobject, kobj)->mod;
}

/*
 * The list of modules is not exported, but that of /sys/module is at hand. A reference
 * to a kobject keeps it in that list, and its module in memory. Start with NULL, and
 * go on to the end: each call drops the reference that the one before took.
 */
static struct module *next_module(struct module *previous)
{
	struct kset *kset = kctf_module_kset();
	struct list_head *node = previous ? &previous->mkobj.kobj.entry : &kset->list;
	struct module *next = NULL;

	spin_lock(&kset->list_lock);
	while (!next && (node = node->next) != &kset->list) {
		struct kobject *kobj = list_entry(node, struct kobject, entry);

		/* One that is not in sysfs yet may fail to get there, and leave the list. */
		if (module_of(kobj) && kobj->state_in_sysfs && kobject_get_unless_zero(kobj))
			next = module_of(kobj);
	}
	spin_unlock(&kset->list_lock);
	if (previous)
		kobject_put(&previous->mkobj.kobj);
	return next;
}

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
	if (state == MODULE_STATE_GOING)
		end_presences(mod);
	tell_watcher(mod, state == MODULE_STATE_GOING);
	return NOTIFY_DONE;
}

static struct notifier_block module_notifier = { .notifier_call = notify_of_module };

/* @watcher also hears of the modules that are loaded already. */
int kctf_watch_modules(kctf_module_watcher_t watcher)
{
	struct module *mod = NULL;
	int err;

	tell_watcher = watcher;
	err = register_module_notifier(&module_notifier);
	if (err)
		return err;
	while ((mod = next_module(mod)))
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

	if (!mod)
		return info;
	info.name = mod->name;
	info.rodata.data = kctf_module_rodata(mod, &info.rodata.size);
#ifdef CONFIG_KALLSYMS
	info.symtab_size = mod->core_kallsyms.num_symtab;
#endif
	info.is_out_of_tree = test_bit(TAINT_OOT_MODULE, &mod->taints);
	info.is_going = READ_ONCE(mod->state) == MODULE_STATE_GOING;
	return info;
}

/* Counts the symbols of a name. With @address, it counts only data, and gives the last one's. */
static int count_in_module(const struct module *mod, const char *name, u64 *address)
{
	int count = 0;
#ifdef CONFIG_KALLSYMS
	const struct mod_kallsyms *symbols = &mod->core_kallsyms;
	size_t len = kctf_source_name_length(name);
	unsigned int i;

	for (i = 1; i < symbols->num_symtab; i++) {
		const Elf_Sym *symbol = &symbols->symtab[i];
		const char *other = symbols->strtab + symbol->st_name;

		/* A live patch keeps the symbols that it imports too. */
		if (symbol->st_shndx == SHN_UNDEF || symbol->st_shndx == SHN_LIVEPATCH ||
		    strncmp(other, name, len) || kctf_source_name_length(other) != len ||
		    (address && ELF_ST_TYPE(symbol->st_info) != STT_OBJECT))
			continue;
		if (address)
			*address = symbol->st_value;
		count++;
	}
#endif
	return count;
}

int kctf_count_in_module(const struct module *mod, const char *name)
{
	return count_in_module(mod, name, NULL);
}

/* Return: how many symbols have @name in @module, or in all loaded modules if that is NULL. */
int kctf_count_in_modules(const char *module, const char *name)
{
	struct module *mod = NULL;
	int count = 0;

	while ((mod = next_module(mod))) {
		if (!module || !kctf_module_name_cmp(mod->name, module))
			count += kctf_count_in_module(mod, name);
		cond_resched();
	}
	return count;
}

static bool is_running_as(const struct module *mod, const char *module)
{
	return !kctf_module_name_cmp(mod->name, module) && !kctf_module_info(mod).is_going;
}

bool kctf_module_is_loaded(const char *module)
{
	struct module *mod = NULL;
	bool is_loaded = false;

	while ((mod = next_module(mod)))
		is_loaded |= is_running_as(mod, module);
	return is_loaded;
}

static int find_variable(const struct module *mod, const char *name, struct kctf_variable *found)
{
	int count = count_in_module(mod, name, &found->address);

	if (count != 1)
		return count ? -ENOTUNIQ : -ENOENT;
#ifdef CONFIG_SMP
	found->is_percpu = found->address - (__force unsigned long)mod->percpu < mod->percpu_size;
#endif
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
	struct module *mod = NULL;
	int err = -ENODEV;

	while ((mod = next_module(mod))) {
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
