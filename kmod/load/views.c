// SPDX-License-Identifier: GPL-2.0-or-later
/* Hands out the view of a module, and takes it back. Each hold on a view also pins kctf.ko. */

#include <linux/kallsyms.h>

#include "registry.h"
#include "symbols.h"

/* Release the result with kctf_dict_put(). */
struct kctf_dict *kctf_module_get_view(struct kctf_module *module)
{
	struct kctf_module_types *types;
	struct kctf_dict *view;

	if (!try_module_get(THIS_MODULE))
		return ERR_PTR(-ENOENT);
	types = kctf_module_get_types(module);
	if (IS_ERR(types)) {
		view = ERR_CAST(types);
	} else {
		view = kctf_module_types_pin(types);
		kctf_module_types_put(types);
	}
	if (IS_ERR(view))
		module_put(THIS_MODULE);
	return view;
}

struct kctf_dict *kctf_dict_get(const char *name)
{
	struct kctf_module *module;
	struct kctf_dict *view;
	int err;

	might_sleep();
	if (!name)
		return ERR_PTR(-EINVAL);
	if (!kctf_registry_is_ready())
		return ERR_PTR(-ENOENT);
	module = kctf_module_find(name);
	view = module ? kctf_module_get_view(module) : ERR_PTR(-ENOENT);
	/* kctf_find_arg() must know whether a name is shared, and cannot sleep to find out. */
	err = IS_ERR(view) ? 0 : kctf_prepare_counts(view);
	if (!err)
		return view;
	kctf_dict_put(view);
	return ERR_PTR(err);
}
EXPORT_SYMBOL_GPL(kctf_dict_get);

/* Takes one more hold, for kctf_dict_put(), on a view that the caller already holds. */
struct kctf_dict *kctf_dict_get_again(const struct kctf_dict *held)
{
	struct kctf_dict *view = (struct kctf_dict *)held;

	__module_get(THIS_MODULE);
	kctf_view_pin_again(view);
	return view;
}

/*
 * __module_address() is not exported, so this takes the module from the text "function
 * [module]".
 */
struct kctf_dict *kctf_dict_get_for_address(unsigned long address)
{
	char *symbol = kmalloc(KSYM_SYMBOL_LEN, GFP_KERNEL), *module;
	struct kctf_dict *view = ERR_PTR(-ENOENT);

	if (!symbol)
		return ERR_PTR(-ENOMEM);
	*symbol = '\0';
	sprint_symbol_no_offset(symbol, address);
	module = strchr(symbol, '[');
	if (module)
		view = kctf_dict_get(strsep(&module, "]") + 1);
	else if (*symbol && !isdigit(*symbol))
		view = kctf_dict_get(KCTF_VMLINUX_NAME);
	kfree(symbol);
	return view;
}
EXPORT_SYMBOL_GPL(kctf_dict_get_for_address);

void kctf_dict_put(struct kctf_dict *view)
{
	might_sleep();
	if (IS_ERR_OR_NULL(view))
		return;
	kctf_view_unpin(view);
	module_put(THIS_MODULE);
}
EXPORT_SYMBOL_GPL(kctf_dict_put);
