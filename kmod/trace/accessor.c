// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Makes and frees accessors. The value stage compiles and runs them; this file finds it modules
 * and variables, and keeps the views that it uses from being freed meanwhile.
 */

#include "core/value/value.h"
#include "load/load.h"

int kctf_hook_get_view(const char *module, struct kctf_dict **view)
{
	*view = kctf_dict_get(module);
	return IS_ERR(*view) ? PTR_ERR(*view) : 0;
}

enum kctf_module_state kctf_hook_module_state(const char *module)
{
	if (!kctf_registry_is_ready())
		return KCTF_MODULE_ABSENT;
	if (!strcmp(module, KCTF_VMLINUX_NAME) || kctf_module_is_builtin(module))
		return KCTF_MODULE_BUILT_IN;
	return kctf_module_is_loaded(module) ? KCTF_MODULE_LOADED : KCTF_MODULE_ABSENT;
}

int kctf_hook_find_variable(const char *module, const char *name, struct kctf_variable *found)
{
	if (module)
		return kctf_find_in_module(module, name, found);
	return kctf_find_in_vmlinux(name, found);
}

bool kctf_hook_is_gone(const struct kctf_presence *presence)
{
	/* Pairs with the barrier in end_presences(): whoever read reused memory sees NULL here. */
	smp_rmb();
	return !READ_ONCE(presence->mod);
}

static struct kctf_accessor *refuse(struct kctf_blame *blame, int err, const char *reason)
{
	if (blame)
		*blame = (struct kctf_blame) { .reason = reason };
	return ERR_PTR(err);
}

static struct kctf_accessor *compile(const struct kctf_scope *scope, bool is_extended,
				     const char *expression, struct kctf_blame *blame)
{
	struct kctf_accessor *accessor = kzalloc(sizeof(*accessor), GFP_KERNEL);
	struct kctf_blame unwanted;
	int err;

	if (!accessor)
		return refuse(blame, -ENOMEM, "out of memory");
	if (scope->root.dict)
		accessor->views[accessor->nr_views++] = kctf_dict_get_again(scope->root.dict);
	err = kctf_compile_expression(accessor, scope, is_extended, expression, blame ?: &unwanted);
	if (err) {
		kctf_accessor_free(accessor);
		return ERR_PTR(err);
	}
	return accessor;
}

struct kctf_accessor *kctf_accessor_compile(struct kctf_type root, const char *expression,
					    struct kctf_blame *blame)
{
	if (!root.dict || !expression)
		return refuse(blame, -EINVAL, "no root type, or no expression");
	return compile(&(struct kctf_scope) { .root = root }, false, expression, blame);
}
EXPORT_SYMBOL_GPL(kctf_accessor_compile);

struct kctf_accessor *kctf_accessor_compile_in(const struct kctf_scope *scope,
					       const char *expression, struct kctf_blame *blame)
{
	struct kctf_scope whole;

	if (!scope || !expression)
		return refuse(blame, -EINVAL, "no scope, or no expression");
	whole = *scope;
	if (!whole.module)
		whole.module = whole.root.dict ? kctf_view_module(whole.root.dict) :
			KCTF_VMLINUX_NAME;
	return compile(&whole, true, expression, blame);
}
EXPORT_SYMBOL_GPL(kctf_accessor_compile_in);

void kctf_accessor_free(struct kctf_accessor *accessor)
{
	if (IS_ERR_OR_NULL(accessor))
		return;
	kctf_free_parts(accessor);
	kctf_presence_free(accessor->presence);
	while (accessor->nr_views)
		kctf_dict_put(accessor->views[--accessor->nr_views]);
	kfree(accessor);
}
EXPORT_SYMBOL_GPL(kctf_accessor_free);
