// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Imports a module's types for their first user, and frees them when memory is short.
 *
 * To import a struct kctf_module_types is to open its dict and make its view, which its first user
 * does under its lock. A module's import is built on vmlinux's, and that on the parent's: each is
 * the "base" of the one before. A user of an import counts as a user of all its bases.
 *
 * An import with no user is idle, and waits in a list, least recently used first. A base joins
 * the list after the import that was using it, so going through in order frees a base only after
 * all that is built on it.
 *
 * Nobody sleeps on one types' lock while holding another's. The holder of one may be the task that
 * ran short of memory, so reclaim only tries them.
 */

#include <linux/spinlock.h>

#include "module_types.h"

struct kctf_import {
	struct kctf_dict view;
	struct kctf_module_types *types;
	struct kctf_import *base;
	struct kctf_ctf_dict *dict;	/* NULL if the parent is all there is */
	void *buffers[2];		/* of the archive's bytes that the dict reads in place */
	unsigned long pages;

	/* Under the idle lock: */
	unsigned long users;
	unsigned long dependents;	/* the imports that have this as their base */
	struct list_head idle;
};

static DEFINE_SPINLOCK(idle_lock);
static LIST_HEAD(idle_imports);
static unsigned long idle_pages;

/* What the archive says of all its dicts. It has no entries. */
static struct kctf_archive archive_facts;
static struct kctf_module_types *parent, *vmlinux;

static struct kctf_import *import_of(const struct kctf_dict *view)
{
	return container_of((struct kctf_dict *)view, struct kctf_import, view);
}

static void leave_idle_list(struct kctf_import *import)
{
	if (!list_empty(&import->idle))
		idle_pages -= import->pages;
	list_del_init(&import->idle);
}

/* The caller holds the types' lock, or is a user already. */
static void add_user(struct kctf_import *import)
{
	spin_lock(&idle_lock);
	for (; import; import = import->base) {
		import->users++;
		leave_idle_list(import);
	}
	spin_unlock(&idle_lock);
}

static void drop_user(struct kctf_import *import)
{
	spin_lock(&idle_lock);
	for (; import; import = import->base) {
		if (WARN_ON_ONCE(!import->users) || --import->users)
			continue;
		list_add_tail(&import->idle, &idle_imports);
		idle_pages += import->pages;
	}
	spin_unlock(&idle_lock);
}

static void free_import(struct kctf_import *import)
{
	kctf_close_dict(import->dict);
	kctf_free(import->buffers[0]);
	kctf_free(import->buffers[1]);
	kfree(import);
}

/* The caller holds the types' lock or their last reference. Return: the pages freed. */
static unsigned long unimport_if_idle(struct kctf_module_types *types)
{
	struct kctf_import *import = types->import;
	unsigned long pages = 0;

	spin_lock(&idle_lock);
	if (import && !import->users && !import->dependents) {
		leave_idle_list(import);
		if (import->base)
			import->base->dependents--;
		pages = import->pages;
	}
	spin_unlock(&idle_lock);
	if (pages) {
		types->import = NULL;
		free_import(import);
	}
	return pages;
}

/* Frees the import, if it is idle. Nobody else may be using @types, or be able to find them. */
void kctf_module_types_unimport(struct kctf_module_types *types)
{
	unimport_if_idle(types);
}

/* Return: the least recently used types that can be freed, locked and with a reference. */
static struct kctf_module_types *lock_oldest(void)
{
	struct kctf_module_types *found = NULL;
	struct kctf_import *import;

	spin_lock(&idle_lock);
	list_for_each_entry(import, &idle_imports, idle) {
		if (import->dependents || !mutex_trylock(&import->types->lock))
			continue;
		if (kref_get_unless_zero(&import->types->kref)) {
			found = import->types;
			break;
		}
		/* Whoever is releasing them must get past the idle lock first. */
		mutex_unlock(&import->types->lock);
	}
	spin_unlock(&idle_lock);
	return found;
}

/* Return: the pages freed, which may be more than were wanted. */
unsigned long kctf_reclaim_idle(unsigned long wanted)
{
	struct kctf_module_types *types;
	unsigned long freed = 0;

	while (freed < wanted && (types = lock_oldest())) {
		freed += unimport_if_idle(types);
		mutex_unlock(&types->lock);
		kctf_module_types_put(types);
		cond_resched();
	}
	return freed;
}

unsigned long kctf_idle_pages(void)
{
	return READ_ONCE(idle_pages);
}

/* A dict that was compressed has no more need of its stored bytes. */
static void keep_if_used(struct kctf_import *import, unsigned int index,
			 struct kctf_fetched fetched)
{
	if (import->dict && kctf_dict_reads_from(import->dict, fetched.bytes))
		import->buffers[index] = fetched.buffer;
	else
		kctf_free(fetched.buffer);
}

static int open_archived(struct kctf_import *import, const struct kctf_ctf_dict *parent_dict,
			 struct kctf_error *error)
{
	const struct kctf_module_types *types = import->types;
	struct kctf_fetched stored, details = {};
	struct kctf_archive archive = archive_facts;
	int err;

	err = kctf_backing_fetch_for_all(types->stored, &stored) ?:
	      kctf_backing_fetch_for_all(types->details, &details);
	if (err) {
		kctf_error_set(error, err == -EINTR ? KCTF_KILLED : "out of memory");
	} else {
		struct kctf_entry entry = { types->name, stored.bytes, details.bytes };

		if (types->has_size_word) {
			entry.stored = stored.bytes;
			kctf_bytes_slice(entry.stored, sizeof(u64), types->dict_size, &entry.dict);
		}
		archive.vmlinux = types == vmlinux ? &entry : NULL;
		err = kctf_open_dict(&archive, &entry, parent_dict, &import->dict, error);
	}
	keep_if_used(import, 0, stored);
	keep_if_used(import, 1, details);
	return err;
}

/* An estimate for the shrinker: the indexes are about as large as the records. */
static unsigned long pages_of(const struct kctf_ctf_dict *dict)
{
	if (!dict)
		return 1;
	return 1 + (2 * dict->records.nr_type_words * sizeof(u32) + dict->records.strings_size) /
		   PAGE_SIZE;
}

/* Opens the dict, and makes the view. */
static int fill_import(struct kctf_import *import, struct kctf_error *error)
{
	const struct kctf_module_types *types = import->types;
	const struct kctf_import *base = import->base;
	const struct kctf_ctf_dict *parent_dict = base ? (base->base ?: base)->dict : NULL;
	int err = 0;

	if (types->file)
		err = kctf_open_dict(&types->file->archive, types->file->archive.entries, NULL,
				     &import->dict, error);
	else if (types->has_dict)
		err = open_archived(import, parent_dict, error);
	if (err)
		return err;
	if (types == parent || types == vmlinux)
		kctf_view_init(&import->view, import->dict ?: parent_dict, parent_dict, NULL);
	else if (base->types == vmlinux)
		kctf_view_init(&import->view, import->dict ?: parent_dict, parent_dict, base->dict);
	else
		kctf_view_init_without_vmlinux(&import->view, import->dict ?: parent_dict,
					       parent_dict);
	import->pages = pages_of(import->dict);
	return 0;
}

static int import_types(struct kctf_module_types *types, struct kctf_import *base,
			struct kctf_error *error)
{
	struct kctf_import *import;
	int err;

	if (types->failure)
		return -EBADMSG;
	import = kzalloc(sizeof(*import), GFP_KERNEL);
	if (!import)
		return kctf_no_memory(error);
	import->types = types;
	import->base = base;
	INIT_LIST_HEAD(&import->idle);
	err = fill_import(import, error);
	if (err) {
		free_import(import);
		/* A file that cannot be read may yet be. A bad parent fails the load instead. */
		if (kctf_is_transient(err) || err == -EIO || types == parent)
			return err;
		return kctf_module_types_fail(types, error);
	}
	spin_lock(&idle_lock);
	if (base)
		base->dependents++;
	spin_unlock(&idle_lock);
	types->import = import;
	return 0;
}

/* The caller is a user of @base. Return: the types' import, with one more user; or an ERR_PTR(). */
static struct kctf_import *use(struct kctf_module_types *types, struct kctf_import *base,
			       struct kctf_error *error)
{
	struct kctf_import *import;
	int err;

	if (mutex_lock_killable(&types->lock))
		return ERR_PTR(kctf_killed(error));
	err = types->import ? 0 : import_types(types, base, error);
	import = err ? ERR_PTR(err) : types->import;
	if (!err)
		add_user(import);
	mutex_unlock(&types->lock);
	return import;
}

/* Ends the caller's use of @base, unless it is @base that is returned. */
static struct kctf_import *use_on(struct kctf_module_types *types, struct kctf_import *base,
				  bool may_be_corrupt)
{
	struct kctf_import *import;
	struct kctf_error error;

	if (IS_ERR(base))
		return base;
	import = use(types, base, &error);
	if (may_be_corrupt && import == ERR_PTR(-EBADMSG))
		return base;
	drop_user(base);
	return import;
}

/* Imports the types if need be, and adds a user. Return: their view, or an ERR_PTR(). */
struct kctf_dict *kctf_module_types_pin(struct kctf_module_types *types)
{
	struct kctf_import *import = use_on(parent, NULL, false);

	/* A corrupt vmlinux child fails alone; the rest of a module's view still answers. */
	if (types != parent)
		import = use_on(vmlinux, import, types != vmlinux);
	if (types != parent && types != vmlinux)
		import = use_on(types, import, false);
	if (IS_ERR(import))
		return ERR_CAST(import);
	kctf_module_types_get(types);
	return &import->view;
}

struct kctf_dict *kctf_pin_parent(void)
{
	return kctf_module_types_pin(parent);
}

void kctf_view_pin_again(struct kctf_dict *view)
{
	add_user(import_of(view));
	kctf_module_types_get(import_of(view)->types);
}

void kctf_view_unpin(struct kctf_dict *view)
{
	struct kctf_module_types *types = import_of(view)->types;

	drop_user(import_of(view));
	kctf_module_types_put(types);
}

/* Return: the name of the module whose view the caller holds. */
const char *kctf_view_module(const struct kctf_dict *view)
{
	return import_of(view)->types->name;
}

bool kctf_dict_is_stale(const struct kctf_dict *view)
{
	return READ_ONCE(import_of(view)->types->is_stale);
}
EXPORT_SYMBOL_GPL(kctf_dict_is_stale);

/* Imports the parent, to check it. Return: vmlinux's types, which need no put; or an ERR_PTR(). */
struct kctf_module_types *kctf_open_parent(const struct kctf_archive *archive,
					   struct kctf_error *error)
{
	struct kctf_import *import;

	if (!archive->parent)
		return ERR_PTR(kctf_corrupt(error, "the archive has no " KCTF_PARENT_NAME " dict"));
	archive_facts = *archive;
	archive_facts.entries = NULL;
	archive_facts.nr_entries = 0;
	archive_facts.parent = NULL;
	archive_facts.release = "";
	parent = kctf_module_types_from_entry(KCTF_PARENT_NAME, archive->parent);
	vmlinux = kctf_module_types_from_entry(KCTF_VMLINUX_NAME, archive->vmlinux);
	import = parent && vmlinux ? use(parent, NULL, error) : ERR_PTR(kctf_no_memory(error));
	if (IS_ERR(import)) {
		kctf_close_parent();
		return ERR_CAST(import);
	}
	drop_user(import);
	return vmlinux;
}

/* Call after every other module's types have been put. */
void kctf_close_parent(void)
{
	kctf_module_types_put(vmlinux);
	kctf_module_types_put(parent);
}
