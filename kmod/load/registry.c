// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Maps a module's name to the types that describe it now. That changes when
 * the module is loaded or unloaded, and when its types are installed.
 *
 * Each struct kctf_module is added at load or under the rescan lock, and is found
 * without a lock.
 */

#include <linux/hashtable.h>
#include <linux/stringhash.h>
#include <linux/vmalloc.h>
#include <linux/xarray.h>

#include "load.h"

/* The work of comparing a name with one of a module's symbols. */
#define KCTF_SYMBOL_COMPARE_WORK 2

static DEFINE_XARRAY_ALLOC(by_number);
static DEFINE_HASHTABLE(by_name, 10);
/* Never held across an import or an allocation, so it delays no module's load. */
static DEFINE_MUTEX(registry_lock);
/* Also held to change a module's chosen types, so that a lookup need not sleep to get them. */
static DEFINE_SPINLOCK(choice_lock);
static struct shrinker *shrinker;
static u32 largest_symtab;
static bool is_ready;

/* Return: false if @name cannot be a module's. */
static bool normalise_name(char normal[MODULE_NAME_LEN], const char *name)
{
	if (strscpy(normal, name, MODULE_NAME_LEN) <= 0 || !kctf_can_name_module(normal))
		return false;
	kctf_normalise_module_name(normal);
	return true;
}

static u32 hash_name(const char *normal)
{
	return full_name_hash(NULL, normal, strlen(normal));
}

struct kctf_module *kctf_module_find(const char *name)
{
	char normal[MODULE_NAME_LEN];
	struct kctf_module *module;

	if (!normalise_name(normal, name))
		return NULL;
	rcu_read_lock();
	hash_for_each_possible_rcu(by_name, module, node, hash_name(normal)) {
		if (!strcmp(module->name, normal))
			break;
	}
	rcu_read_unlock();
	return module;
}

/* Numbers run from 0 without gaps. */
struct kctf_module *kctf_module_at(unsigned long number)
{
	return xa_load(&by_number, number);
}

/* A module loses its types when its installed file is removed. */
bool kctf_module_has_types(const struct kctf_module *module)
{
	return READ_ONCE(module->archived) || READ_ONCE(module->installed);
}

/* vmlinux's types, which built-in modules borrow, have a name of their own and never go stale. */
static void mark_stale(const struct kctf_module *module, struct kctf_module_types *types,
		       bool is_stale)
{
	if (types && types->name == module->name)
		WRITE_ONCE(types->is_stale, is_stale);
}

static void choose_types(struct kctf_module *module)
{
	const struct kctf_module_info loaded = kctf_module_info(module->loaded);
	const struct kctf_module_facts facts = {
		.archived = kctf_describe_candidate(module->archived, loaded.rodata),
		.installed = kctf_describe_candidate(module->installed, loaded.rodata),
		.is_builtin = module->is_builtin,
		.is_loaded = module->loaded,
		.is_out_of_tree = loaded.is_out_of_tree,
	};
	enum kctf_choice choice = kctf_choose_types(&facts);
	struct kctf_module_types *chosen = NULL;

	lockdep_assert_held(&registry_lock);
	if (choice == KCTF_CHOICE_ARCHIVED)
		chosen = module->archived;
	else if (choice == KCTF_CHOICE_INSTALLED)
		chosen = module->installed;
	if (chosen == module->chosen)
		return;
	spin_lock(&choice_lock);
	WRITE_ONCE(module->generation, module->generation + 1);
	mark_stale(module, module->chosen, true);
	mark_stale(module, chosen, false);
	module->chosen = chosen;
	spin_unlock(&choice_lock);
}

/* A module's memory is there from its COMING notification to its GOING one. */
static void update_loaded(struct kctf_module *module, const struct module *mod, bool is_going)
{
	mutex_lock(&registry_lock);
	/* When another notifier refuses a load, GOING comes before the state changes. */
	if (!is_going && !kctf_module_info(mod).is_going) {
		WRITE_ONCE(module->loaded, mod);
		WRITE_ONCE(module->symtab_size, kctf_module_info(mod).symtab_size);
	} else if (module->loaded == mod) {
		WRITE_ONCE(module->loaded, NULL);
	}
	choose_types(module);
	mutex_unlock(&registry_lock);
}

/* Return: how many symbols a loaded module has; for NULL, the most that any has had. */
u32 kctf_module_symtab_size(const char *name)
{
	const struct kctf_module *module = name ? kctf_module_find(name) : NULL;

	return module ? READ_ONCE(module->symtab_size) : READ_ONCE(largest_symtab);
}

/* Works in any context. Return: how many symbols of @name the module has, if it is loaded. */
u32 kctf_module_count_symbols(const char *module_name, const char *name, struct kctf_meter *meter)
{
	const struct kctf_module *module = kctf_module_find(module_name);
	const struct module *mod;
	u32 count = 0;

	/* A grace period lies between a module's GOING notification and the freeing of it. */
	rcu_read_lock();
	mod = module ? READ_ONCE(module->loaded) : NULL;
	meter->work_left -= (u64)kctf_module_info(mod).symtab_size * KCTF_SYMBOL_COMPARE_WORK;
	if (mod && meter->work_left >= 0)
		count = kctf_count_in_module(mod, name, NULL);
	rcu_read_unlock();
	return count;
}

/* This runs for LIVE too, since the module may have been added here after its COMING. */
static void module_changed(const struct module *mod, bool is_going)
{
	const struct kctf_module_info info = kctf_module_info(mod);
	struct kctf_module *module = kctf_module_find(info.name);

	mutex_lock(&registry_lock);
	WRITE_ONCE(largest_symtab, max(largest_symtab, info.symtab_size));
	mutex_unlock(&registry_lock);
	if (module)
		update_loaded(module, mod, is_going);
}

static void mark_builtin(struct kctf_module *module)
{
	mutex_lock(&registry_lock);
	WRITE_ONCE(module->is_builtin, true);
	choose_types(module);
	mutex_unlock(&registry_lock);
}

/* Return: whether the module is part of vmlinux. */
bool kctf_module_is_builtin(const char *name)
{
	struct kctf_module *module = kctf_module_find(name);

	return module && READ_ONCE(module->is_builtin);
}

/* The notifier does not replay earlier loads. A module outlives its kobject. */
static void sync_with_sysfs(struct kctf_module *module)
{
	struct kobject *kobj = kset_find_obj(kctf_module_kset(), module->name);

	if (kobj && kctf_module_of(kobj))
		update_loaded(module, kctf_module_of(kobj), false);
	else if (kobj)
		mark_builtin(module);
	kobject_put(kobj);
}

/* Return: the module; NULL if no module can have the name; or ERR_PTR(-ENOMEM). */
struct kctf_module *kctf_module_find_or_add(const char *name)
{
	struct kctf_module *module = kctf_module_find(name);
	char normal[MODULE_NAME_LEN];
	u32 number;

	if (module || !normalise_name(normal, name))
		return module;
	module = kzalloc(struct_size(module, name, strlen(normal) + 1), GFP_KERNEL);
	if (!module)
		return ERR_PTR(-ENOMEM);
	memcpy(module->name, normal, strlen(normal));
	if (xa_alloc(&by_number, &number, module, xa_limit_31b, GFP_KERNEL)) {
		kfree(module);
		return ERR_PTR(-ENOMEM);
	}
	hash_add_rcu(by_name, &module->node, hash_name(normal));
	sync_with_sysfs(module);
	return module;
}

/* Takes over the caller's reference to @types, which may be NULL. */
static void set_types(struct kctf_module *module, struct kctf_module_types **slot,
		      struct kctf_module_types *types)
{
	struct kctf_module_types *old;

	mutex_lock(&registry_lock);
	old = *slot;
	WRITE_ONCE(*slot, types);
	choose_types(module);
	mutex_unlock(&registry_lock);
	kctf_module_types_put(old);
}

void kctf_module_install(struct kctf_module *module, struct kctf_module_types *types)
{
	set_types(module, &module->installed, types);
}

/* Gives the module the dict @entry, or if that is NULL, @shared. Skips a taken or unusable name. */
static int add_module_entry(const char *name, const struct kctf_entry *entry,
			    struct kctf_module_types *shared)
{
	struct kctf_module *module = kctf_module_find_or_add(name);
	struct kctf_module_types *types;

	if (IS_ERR_OR_NULL(module) || module->archived)
		return PTR_ERR_OR_ZERO(module);
	if (entry)
		types = kctf_module_types_from_entry(module->name, entry);
	else
		types = kctf_module_types_get(shared);
	if (!types)
		return -ENOMEM;
	set_types(module, &module->archived, types);
	return 0;
}

/* Gives vmlinux's types to each built-in module that the archive lacks, as libctf's archives do. */
static int add_builtin_modules(struct kctf_module_types *vmlinux)
{
	char *path = kctf_modules_path("modules.builtin"), *list, *rest, *line;
	struct kctf_error error;
	struct kctf_bytes bytes;
	int err;

	if (!path)
		return -ENOMEM;
	err = kctf_read_file(path, &bytes, &error);
	kfree(path);
	if (err)
		return kctf_is_transient(err) ? err : 0;

	list = kmemdup_nul(bytes.data, bytes.size, GFP_KERNEL | __GFP_NOWARN);
	vfree(bytes.data);
	if (!list)
		return -ENOMEM;
	for (rest = list; !err && (line = strsep(&rest, "\n"));) {
		const char *name = kctf_module_of_path(line);
		struct kctf_module *module;

		err = add_module_entry(name, NULL, vmlinux);
		module = kctf_module_find(name);
		if (module)
			mark_builtin(module);
	}
	kfree(list);
	return err;
}

static int add_all_modules(const struct kctf_archive *archive, struct kctf_module_types *vmlinux)
{
	int err = add_module_entry(KCTF_VMLINUX_NAME, NULL, vmlinux);
	u32 i;

	for (i = 0; !err && i < archive->nr_entries; i++) {
		const struct kctf_entry *entry = &archive->entries[i];

		if (entry != archive->parent)
			err = add_module_entry(entry->name, entry, NULL);
		cond_resched();
	}
	return err ?: add_builtin_modules(vmlinux);
}

/* Return: a reference to the types that describe the module now, or an ERR_PTR(). */
struct kctf_module_types *kctf_module_get_types(struct kctf_module *module)
{
	struct kctf_module_types *types;

	spin_lock(&choice_lock);
	if (module->chosen)
		types = kctf_module_types_get(module->chosen);
	else
		types = ERR_PTR(kctf_module_has_types(module) ? -ESTALE : -ENOENT);
	spin_unlock(&choice_lock);
	return types;
}

static unsigned long count_pages(struct shrinker *unused, struct shrink_control *control)
{
	return kctf_idle_pages();
}

static unsigned long reclaim_idle(struct shrinker *unused, struct shrink_control *control)
{
	unsigned long freed = kctf_reclaim_idle(control->nr_to_scan);

	/* One dict can be many times what was asked for. */
	control->nr_scanned = max(freed, control->nr_scanned);
	return freed ?: SHRINK_STOP;
}

static const struct shrinker shrinker_model = {
	.count_objects = count_pages,
	.scan_objects = reclaim_idle,
	.seeks = DEFAULT_SEEKS,
};

/* @archive and @vmlinux must outlive the registry. Return: 0, -ENOMEM or -EINTR. */
int kctf_registry_init(const struct kctf_archive *archive, struct kctf_module_types *vmlinux)
{
	int err = kctf_watch_modules(module_changed);

	if (err)
		return err;
	err = add_all_modules(archive, vmlinux);
	if (!err)
		err = kctf_registry_rescan();
	/* An unreadable directory of installed types has been logged, and is no reason to fail. */
	if (!kctf_is_transient(err)) {
		shrinker = kctf_shrinker_add(&shrinker_model);
		err = shrinker ? 0 : -ENOMEM;
	}
	if (err) {
		kctf_registry_exit();
		return err;
	}
	/* Pairs with the acquire in kctf_registry_is_ready(). */
	smp_store_release(&is_ready, true);
	return 0;
}

/*
 * Built in, ctffs and the API can be reached before there is an archive, and while a load that
 * may yet fail is filling the registry. They must not look a module up until this is true.
 */
bool kctf_registry_is_ready(void)
{
	/* Pairs with the release in kctf_registry_init(). */
	return smp_load_acquire(&is_ready);
}

/* Leaves the registry as it was before kctf_registry_init(), which may then be tried again. */
void kctf_registry_exit(void)
{
	struct kctf_module *module;
	unsigned long number;

	is_ready = false;
	if (shrinker)
		kctf_shrinker_remove(shrinker);
	shrinker = NULL;
	kctf_unwatch_modules();
	hash_init(by_name);
	xa_for_each(&by_number, number, module) {
		kctf_module_types_put(module->archived);
		kctf_module_types_put(module->installed);
		kfree(module);
	}
	xa_destroy(&by_number);
}
