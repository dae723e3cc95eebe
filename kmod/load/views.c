// SPDX-License-Identifier: GPL-2.0-or-later
/* Hands out the view of a module, and takes it back. Each hold on a view also pins kctf.ko. */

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

	might_sleep();
	if (!name)
		return ERR_PTR(-EINVAL);
	if (!kctf_registry_is_ready())
		return ERR_PTR(-ENOENT);
	module = kctf_module_find(name);
	return module ? kctf_module_get_view(module) : ERR_PTR(-ENOENT);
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

struct kctf_dict *kctf_dict_get_for_address(unsigned long address)
{
	char *buffer = kmalloc(KSYM_SYMBOL_LEN, GFP_KERNEL);
	struct kctf_running_symbol symbol;
	int err = buffer ? kctf_running_symbol_at(address, buffer, KSYM_SYMBOL_LEN, &symbol) : -ENOMEM;
	struct kctf_dict *view = err ? ERR_PTR(err) : kctf_dict_get(symbol.module);

	kfree(buffer);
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
