// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * DOC: Lifetimes
 *
 * The parent is opened at load and stays. A module's child is imported by its
 * first user, under the module's lock, and stays imported after its last user
 * until memory is short. An imported child is a user of vmlinux's, which is
 * part of its view.
 *
 * Users are added under the lock but leave without it. So whoever holds the lock
 * and sees none may free the child, and nobody ever holds two locks.
 */

#include <linux/hashtable.h>
#include <linux/seq_file.h>
#include <linux/stringhash.h>
#include <linux/utsname.h>
#include <linux/vmalloc.h>
#include <linux/xarray.h>

#include "registry.h"

static const struct kctf_archive *archive;
static struct kctf_layer *parent;
static struct kctf_module *vmlinux;
static DEFINE_XARRAY_ALLOC(by_number);
static DEFINE_HASHTABLE(by_name, 10);
static struct shrinker *shrinker;

/* Return: false if @name cannot be a module's, as ld's per-file children cannot. */
static bool normalise_name(char normal[MODULE_NAME_LEN], const char *name)
{
	if (strscpy(normal, name, MODULE_NAME_LEN) <= 0 || strpbrk(normal, "/.#\n"))
		return false;
	strreplace(normal, '-', '_');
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
	hash_for_each_possible(by_name, module, node, hash_name(normal)) {
		if (!strcmp(module->name, normal))
			break;
	}
	return module;
}

/* Numbers run from 0 without gaps. */
struct kctf_module *kctf_module_at(unsigned long number)
{
	return xa_load(&by_number, number);
}

/* Skips a name that is taken or unusable. */
static int add_module(const char *name, const struct kctf_entry *entry,
		      struct kctf_module *same_as)
{
	char normal[MODULE_NAME_LEN];
	struct kctf_module *module;

	if (!normalise_name(normal, name) || kctf_module_find(normal))
		return 0;
	module = kzalloc(sizeof(*module), GFP_KERNEL);
	if (!module)
		return -ENOMEM;
	strscpy(module->name, normal, sizeof(module->name));
	module->entry = entry;
	module->same_as = same_as;
	mutex_init(&module->lock);
	if (xa_alloc(&by_number, &module->number, module, xa_limit_31b, GFP_KERNEL)) {
		kfree(module);
		return -ENOMEM;
	}
	hash_add(by_name, &module->node, hash_name(normal));
	return 0;
}

/* libctf leaves out the built-in modules that have no types of their own. */
static int add_builtin_modules(struct kctf_error *error)
{
	char *path, *list, *rest, *line;
	struct kctf_bytes bytes;
	int err;

	path = kasprintf(GFP_KERNEL, "/lib/modules/%s/modules.builtin", init_utsname()->release);
	if (!path)
		return -ENOMEM;
	err = kctf_read_file(path, &bytes, error);
	kfree(path);
	if (err)
		return err == -ENOMEM ? err : 0;

	list = kmemdup_nul(bytes.data, bytes.size, GFP_KERNEL | __GFP_NOWARN);
	vfree(bytes.data);
	if (!list)
		return -ENOMEM;
	for (rest = list; !err && (line = strsep(&rest, "\n"));)
		err = add_module(kctf_module_of_path(line), NULL, vmlinux);
	kfree(list);
	return err;
}

static int add_modules(struct kctf_error *error)
{
	int err = add_module(KCTF_VMLINUX_NAME, archive->vmlinux, NULL);
	u32 i;

	vmlinux = kctf_module_find(KCTF_VMLINUX_NAME);
	for (i = 0; !err && i < archive->nr_entries; i++) {
		const struct kctf_entry *entry = &archive->entries[i];

		if (entry != archive->parent)
			err = add_module(entry->name, entry, NULL);
		cond_resched();
	}
	if (!err && !archive->from_ctftool)
		err = add_builtin_modules(error);
	return err;
}

static void drop_user(struct kctf_module *module)
{
	/* Pairs with the acquire in try_reclaim(): reads of the child come first. */
	WARN_ON_ONCE(atomic_dec_return_release(&module->users) < 0);
}

static void unimport(struct kctf_module *module)
{
	kctf_layer_close(module->layer);
	module->layer = NULL;
	WRITE_ONCE(module->is_imported, false);
	if (module->holds_vmlinux)
		drop_user(vmlinux);
	module->holds_vmlinux = false;
}

static int open_child(struct kctf_module *module)
{
	struct kctf_error error;
	int err;

	if (module->failure)
		return -EBADMSG;
	if (!module->entry)
		return 0;
	err = kctf_layer_open(archive, module->entry, parent, &module->layer, &error);
	if (!err || err == -ENOMEM)
		return err;

	/* The bytes cannot change, so neither can the outcome. */
	module->failure = kstrdup(error.text, GFP_KERNEL);
	if (!module->failure)
		return -ENOMEM;
	pr_warn("the types of %s are unusable: %s\n", module->name, error.text);
	return -EBADMSG;
}

/* With @with_vmlinux, the caller is a user of vmlinux. */
static int add_user(struct kctf_module *module, bool with_vmlinux)
{
	int err = mutex_lock_killable(&module->lock);

	if (err)
		return err;
	if (!module->is_imported) {
		err = open_child(module);
		if (err)
			goto unlock;
		kctf_dict_init(&module->dict, module->layer ?: parent,
			       with_vmlinux ? vmlinux->layer : NULL);
		module->holds_vmlinux = with_vmlinux;
		if (with_vmlinux)
			atomic_inc(&vmlinux->users);
		WRITE_ONCE(module->is_imported, true);
	}
	atomic_inc(&module->users);
unlock:
	mutex_unlock(&module->lock);
	return err;
}

static int add_user_of_view(struct kctf_module *module)
{
	int err = add_user(vmlinux, false);

	if (module == vmlinux)
		return err;
	/* A corrupt vmlinux child fails alone; the rest of the view still answers. */
	if (err == -EBADMSG)
		return add_user(module, false);
	if (err)
		return err;
	err = add_user(module, true);
	drop_user(vmlinux);
	return err;
}

/* Release the result with kctf_dict_put(). */
struct kctf_dict *kctf_module_get(struct kctf_module *module)
{
	int err;

	if (!try_module_get(THIS_MODULE))
		return ERR_PTR(-ENOENT);
	module = module->same_as ?: module;
	err = add_user_of_view(module);
	if (err) {
		module_put(THIS_MODULE);
		return ERR_PTR(err);
	}
	return &module->dict;
}

struct kctf_dict *kctf_dict_get(const char *name)
{
	struct kctf_module *module;

	might_sleep();
	if (!name)
		return ERR_PTR(-EINVAL);
	module = kctf_module_find(name);
	return module ? kctf_module_get(module) : ERR_PTR(-ENOENT);
}
EXPORT_SYMBOL_GPL(kctf_dict_get);

void kctf_dict_put(struct kctf_dict *dict)
{
	if (IS_ERR_OR_NULL(dict))
		return;
	drop_user(container_of(dict, struct kctf_module, dict));
	module_put(THIS_MODULE);
}
EXPORT_SYMBOL_GPL(kctf_dict_put);

int kctf_module_show_state(struct kctf_module *module, struct seq_file *seq)
{
	int err;

	module = module->same_as ?: module;
	err = mutex_lock_killable(&module->lock);
	if (err)
		return err;
	if (module->failure)
		seq_printf(seq, "failed: %s\n", module->failure);
	else
		seq_puts(seq, module->is_imported ? "imported\n" : "dormant\n");
	mutex_unlock(&module->lock);
	return 0;
}

static bool is_idle(struct kctf_module *module)
{
	return READ_ONCE(module->is_imported) && !atomic_read(&module->users);
}

static bool try_reclaim(struct kctf_module *module)
{
	bool idle;

	/* The holder may be importing, and be the one that ran short of memory. */
	if (!is_idle(module) || !mutex_trylock(&module->lock))
		return false;
	idle = module->is_imported && !atomic_read_acquire(&module->users);
	if (idle)
		unimport(module);
	mutex_unlock(&module->lock);
	return idle;
}

static unsigned long count_idle(struct shrinker *unused, struct shrink_control *control)
{
	unsigned long number, count = 0;
	struct kctf_module *module;

	xa_for_each(&by_number, number, module)
		count += is_idle(module);
	return count;
}

static unsigned long reclaim_idle(struct shrinker *unused, struct shrink_control *control)
{
	unsigned long number, freed = 0;
	struct kctf_module *module;

	xa_for_each(&by_number, number, module) {
		if (freed == control->nr_to_scan)
			break;
		freed += try_reclaim(module);
	}
	return freed ?: SHRINK_STOP;
}

static const struct shrinker shrinker_model = {
	.count_objects = count_idle,
	.scan_objects = reclaim_idle,
	.seeks = DEFAULT_SEEKS,
};

/* @file must outlive the registry. */
int kctf_registry_init(const struct kctf_file *file, struct kctf_error *error)
{
	int err;

	archive = &file->archive;
	if (!archive->parent)
		return kctf_corrupt(error, "the archive has no " KCTF_PARENT_NAME " dict");
	err = kctf_layer_open(archive, archive->parent, NULL, &parent, error);
	if (err)
		return err;

	if (!add_modules(error))
		shrinker = kctf_shrinker_add(&shrinker_model);
	if (shrinker)
		return 0;
	kctf_registry_exit();
	return kctf_no_memory(error);
}

void kctf_registry_exit(void)
{
	struct kctf_module *module;
	unsigned long number;

	if (shrinker)
		kctf_shrinker_remove(shrinker);
	xa_for_each(&by_number, number, module) {
		kctf_layer_close(module->layer);
		mutex_destroy(&module->lock);
		kfree(module->failure);
		kfree(module);
	}
	xa_destroy(&by_number);
	kctf_layer_close(parent);
}
