// SPDX-License-Identifier: GPL-2.0-or-later
/* Goes through the modules that are loaded, which the kernel exports no way to do. */

#include <linux/kobject.h>

#include "loaded_modules.h"

#define MODULE_KSET (THIS_MODULE->mkobj.kobj.kset)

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
struct module *kctf_next_loaded_module(struct module *previous)
{
	struct list_head *node = previous ? &previous->mkobj.kobj.entry : &MODULE_KSET->list;
	struct module *next = NULL;

	spin_lock(&MODULE_KSET->list_lock);
	while (!next && (node = node->next) != &MODULE_KSET->list) {
		struct kobject *kobj = list_entry(node, struct kobject, entry);

		/* One that is not in sysfs yet may fail to get there, and leave the list. */
		if (module_of(kobj) && kobj->state_in_sysfs && kobject_get_unless_zero(kobj))
			next = module_of(kobj);
	}
	spin_unlock(&MODULE_KSET->list_lock);
	if (previous)
		kobject_put(&previous->mkobj.kobj);
	return next;
}

u32 kctf_symtab_size(const struct module *mod)
{
#ifdef CONFIG_KALLSYMS
	return mod->core_kallsyms.num_symtab;
#else
	return 0;
#endif
}
