// SPDX-License-Identifier: GPL-2.0-or-later
/* Compiles expressions, with the value stage's hooks for modules and their variables. */

#include "addresses.h"
#include "kcore.h"
#include "memory.h"

static struct options types;
/* A selection for each module that has been named. They last until the program ends. */
static GHashTable *selections;

int kctf_hook_get_view(const char *module, struct kctf_dict **view)
{
	struct selection *selection = g_hash_table_lookup(selections, module);

	if (!selection) {
		g_autofree struct selection *opened = g_new(struct selection, 1);
		g_autofree char *name = g_strdup(module);
		int err;

		types.module = name;
		err = selection_try_open(opened, &types);
		if (err)
			return err;
		selection = g_steal_pointer(&opened);
		g_hash_table_insert(selections, g_steal_pointer(&name), selection);
	}
	*view = &selection->view;
	return 0;
}

/* Return: vmlinux's types, which every expression starts from. Exits if there are none. */
const struct selection *memory_open_types(const struct options *options)
{
	struct kctf_dict *view;

	types = *options;
	selections = g_hash_table_new(g_str_hash, g_str_equal);
	kctf_hook_get_view(KCTF_VMLINUX_NAME, &view);
	return g_hash_table_lookup(selections, KCTF_VMLINUX_NAME);
}

enum kctf_module_state kctf_hook_module_state(const char *module)
{
	g_autofree char *normal = kctf_normalise_module_name(g_strdup(module));
	struct loaded_module loaded;
	int is_loaded;

	if (!kctf_can_name_module(normal))
		return KCTF_MODULE_ABSENT;
	is_loaded = kernel_loaded_module(normal, &loaded);
	die_if_no_memory(is_loaded);
	if (is_loaded)
		return KCTF_MODULE_LOADED;
	if (!strcmp(normal, KCTF_VMLINUX_NAME) || kernel_lists_builtin(running_kernel(), normal) ||
	    kernel_shows_module(normal))
		return KCTF_MODULE_BUILT_IN;
	return KCTF_MODULE_ABSENT;
}

int kctf_hook_find_variable(const char *module, const char *name, struct kctf_variable *found)
{
	int err = addresses_find(module, name, found);

	if (!err && module)
		kcore_trust(found->address);
	return err;
}

/* User space does not hear in time that a module is going, so no variable has a presence. */
bool kctf_hook_is_gone(const struct kctf_presence *presence)
{
	return false;
}

/* Return: the accessor; or NULL, with the cause in @err and @blame. */
struct kctf_accessor *memory_compile(const char *module, const char *expression, int *err,
				     struct kctf_blame *blame)
{
	const struct kctf_scope scope = { .module = module ?: KCTF_VMLINUX_NAME };
	struct kctf_accessor *accessor = g_new0(struct kctf_accessor, 1);

	*err = kctf_compile_expression(accessor, &scope, true, expression, blame);
	if (!*err)
		return accessor;
	memory_free_accessor(accessor);
	return NULL;
}

void memory_free_accessor(struct kctf_accessor *accessor)
{
	kctf_free_parts(accessor);
	g_free(accessor);
}
