// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Imports a module's types for their first user, and frees them when memory is short.
 *
 * To import a struct kctf_module_types is to open its dict and make its view, which a worker
 * does for its first user. A module's import is built on vmlinux's, and that on the parent's: each
 * is the "base" of the one before. A user of an import counts as a user of all its bases.
 *
 * vmlinux's symbol table is imported in the same way. It is the parent's base if the archive does
 * not count the symbols of shared names, since kctf_find_arg() cannot sleep to import it.
 *
 * An import with no user is idle, and waits in a list, least recently used first. A base joins
 * the list after the import that was using it, so going through in order frees a base only after
 * all that is built on it.
 *
 * The idle lock guards each types' pointer to its import. So a lookup that finds one, and reclaim,
 * never sleep. A types' own lock only keeps two workers from making the same import, and nobody
 * holds two of those.
 */

#include <linux/spinlock.h>

#include "errand.h"
#include "module_types.h"

struct kctf_import {
	struct kctf_dict view;
	struct kctf_module_types *types;
	struct kctf_import *base;
	struct kctf_ctf_dict *dict;	/* NULL if the parent is all there is */
	struct kctf_symbol_table table;	/* in place of a dict and a view */
	void *buffer;			/* of the archive's bytes that are read in place */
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
static struct kctf_module_types *parent, *vmlinux, *symbols;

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

/* The caller holds the idle lock. @import may be NULL. */
static struct kctf_import *add_user(struct kctf_import *import)
{
	struct kctf_import *used;

	for (used = import; used; used = used->base) {
		used->users++;
		leave_idle_list(used);
	}
	return import;
}

/* Return: the types' import, with one more user; or NULL if they are dormant. */
static struct kctf_import *use_if_imported(struct kctf_module_types *types)
{
	struct kctf_import *import;

	spin_lock(&idle_lock);
	import = add_user(types->import);
	spin_unlock(&idle_lock);
	return import;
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
	kctf_free(import->table.inflated);
	kctf_free(import->buffer);
	kfree(import);
}

/* The caller holds the idle lock. Return: whether @import was idle, and is now the caller's. */
static bool take_if_idle(struct kctf_import *import)
{
	if (import->users || import->dependents)
		return false;
	leave_idle_list(import);
	if (import->base)
		import->base->dependents--;
	WRITE_ONCE(import->types->import, NULL);
	return true;
}

/* Frees the import, if it is idle. */
void kctf_module_types_unimport(struct kctf_module_types *types)
{
	struct kctf_import *import;

	spin_lock(&idle_lock);
	import = types->import;
	if (import && !take_if_idle(import))
		import = NULL;
	spin_unlock(&idle_lock);
	if (import)
		free_import(import);
}

/* Its types and its base may be gone by the time that it is freed, which needs neither. */
static struct kctf_import *take_oldest(void)
{
	struct kctf_import *import, *found = NULL;

	spin_lock(&idle_lock);
	list_for_each_entry(import, &idle_imports, idle) {
		if (take_if_idle(import)) {
			found = import;
			break;
		}
	}
	spin_unlock(&idle_lock);
	return found;
}

/* Return: the pages freed, which may be more than were wanted. */
unsigned long kctf_reclaim_idle(unsigned long wanted)
{
	struct kctf_import *import;
	unsigned long freed = 0;

	while (freed < wanted && (import = take_oldest())) {
		freed += import->pages;
		free_import(import);
		cond_resched();
	}
	return freed;
}

unsigned long kctf_idle_pages(void)
{
	return READ_ONCE(idle_pages);
}

static int open_archived(struct kctf_import *import, const struct kctf_ctf_dict *parent_dict,
			 struct kctf_error *error)
{
	const struct kctf_module_types *types = import->types;
	struct kctf_fetched stored, details = {};
	struct kctf_archive archive = archive_facts;
	int err;

	err = kctf_backing_fetch(types->stored, &stored) ?:
	      kctf_backing_fetch(types->details, &details);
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
	/* A dict that was compressed has no more need of its stored bytes. Details always are. */
	if (import->dict && kctf_dict_reads_from(import->dict, stored.bytes))
		swap(import->buffer, stored.buffer);
	kctf_free(stored.buffer);
	kctf_free(details.buffer);
	return err;
}

static int open_symbols(struct kctf_import *import, struct kctf_error *error)
{
	struct kctf_symbol_table *table = &import->table;
	struct kctf_fetched stored;
	int err = kctf_backing_fetch(symbols->stored, &stored) ?:
		  kctf_symbol_table_open(table, stored.bytes, error);

	if (table->inflated)
		kctf_free(stored.buffer);
	else
		import->buffer = stored.buffer;
	import->pages = 1;
	if (table->inflated || stored.buffer)
		import->pages += (table->count * sizeof(*table->entries) + table->names.size) /
				 PAGE_SIZE;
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
	const struct kctf_ctf_dict *parent_dict = types == parent ? NULL : parent->import->dict;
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

/* Return: the new import, with one user; or an ERR_PTR(). */
static struct kctf_import *import_types(struct kctf_module_types *types, struct kctf_import *base,
					struct kctf_error *error)
{
	struct kctf_import *import;
	int err;

	if (types->failure)
		return ERR_PTR(-EBADMSG);
	import = kzalloc(sizeof(*import), GFP_KERNEL);
	if (!import)
		return ERR_PTR(kctf_no_memory(error));
	import->types = types;
	import->base = base;
	INIT_LIST_HEAD(&import->idle);
	err = types == symbols ? open_symbols(import, error) : fill_import(import, error);
	if (err) {
		free_import(import);
		/* A file that cannot be read may yet be. A bad parent fails the load instead. */
		if (kctf_is_transient(err) || err == -EIO || types == parent)
			return ERR_PTR(err);
		return ERR_PTR(kctf_module_types_fail(types, error));
	}
	spin_lock(&idle_lock);
	if (base)
		base->dependents++;
	WRITE_ONCE(types->import, add_user(import));
	spin_unlock(&idle_lock);
	return import;
}

/* The caller is a user of @base. Return: the types' import, with one more user; or an ERR_PTR(). */
static struct kctf_import *use(struct kctf_module_types *types, struct kctf_import *base,
			       struct kctf_error *error)
{
	struct kctf_import *import;

	mutex_lock(&types->lock);
	import = use_if_imported(types) ?: import_types(types, base, error);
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

/* Return: the parent's base, with one more user; NULL if it has none; or an ERR_PTR(). */
static struct kctf_import *use_parents_base(void)
{
	if (!symbols || archive_facts.flags & KCTF_DETAILS_SYMBOL_COUNTS)
		return NULL;
	return use_on(symbols, NULL, true);
}

struct import_errand {
	struct kctf_errand errand;
	struct kctf_module_types *types;
	struct kctf_import *import;	/* has a user, unless it is NULL or an ERR_PTR() */
};

static void run_import(struct kctf_errand *errand)
{
	struct import_errand *own = container_of(errand, struct import_errand, errand);
	struct kctf_module_types *types = own->types;
	struct kctf_import *import;

	if (types == symbols) {
		own->import = use_on(symbols, NULL, false);
		return;
	}
	import = use_on(parent, use_parents_base(), false);
	/* A corrupt vmlinux child fails alone; the rest of a module's view still answers. */
	if (types != parent)
		import = use_on(vmlinux, import, types != vmlinux);
	if (types != parent && types != vmlinux)
		import = use_on(types, import, false);
	own->import = import;
}

static void free_import_errand(struct kctf_errand *errand)
{
	struct import_errand *own = container_of(errand, struct import_errand, errand);

	if (!IS_ERR(own->import))
		drop_user(own->import);
	kctf_module_types_put(own->types);
	kfree(own);
}

/* Return: as use(). */
static struct kctf_import *use_after_import(struct kctf_module_types *types)
{
	struct import_errand *own = kzalloc(sizeof(*own), GFP_KERNEL);
	struct kctf_import *import = NULL;
	int err;

	if (!own)
		return ERR_PTR(-ENOMEM);
	own->errand.run = run_import;
	own->errand.free = free_import_errand;
	own->types = kctf_module_types_get(types);
	err = kctf_errand_run(&own->errand, KCTF_FOR_LOOKUPS);
	if (!err)
		swap(import, own->import);
	kctf_errand_put(&own->errand);
	return err ? ERR_PTR(err) : import;
}

/* Imports the types if need be, and adds a user. Return: their view, or an ERR_PTR(). */
struct kctf_dict *kctf_module_types_pin(struct kctf_module_types *types)
{
	struct kctf_import *import = use_if_imported(types) ?: use_after_import(types);

	if (IS_ERR(import))
		return ERR_CAST(import);
	kctf_module_types_get(types);
	return &import->view;
}

struct kctf_dict *kctf_pin_parent(void)
{
	return kctf_module_types_pin(parent);
}

/* Return: a view that has only the symbol table, for kctf_view_unpin(); or an ERR_PTR(). */
struct kctf_dict *kctf_pin_symbols(void)
{
	return symbols ? kctf_module_types_pin(symbols) : ERR_PTR(-ENODATA);
}

/* Works in any context. Return: the symbol table that @view keeps imported, or NULL. */
const struct kctf_symbol_table *kctf_view_symbols(const struct kctf_dict *view)
{
	const struct kctf_import *import = import_of(view);

	while (import->base)
		import = import->base;
	return import->types == symbols ? &import->table : NULL;
}

void kctf_view_pin_again(struct kctf_dict *view)
{
	spin_lock(&idle_lock);
	add_user(import_of(view));
	spin_unlock(&idle_lock);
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
	const struct kctf_entry table = { .dict = archive->symbol_table };
	struct kctf_import *import, *base;

	if (!archive->parent)
		return ERR_PTR(kctf_corrupt(error, "the archive has no " KCTF_PARENT_NAME " dict"));
	archive_facts = *archive;
	archive_facts.entries = NULL;
	archive_facts.nr_entries = 0;
	archive_facts.parent = NULL;
	archive_facts.release = "";
	archive_facts.symbol_table = (struct kctf_bytes) {};
	parent = kctf_module_types_from_entry(KCTF_PARENT_NAME, archive->parent);
	vmlinux = kctf_module_types_from_entry(KCTF_VMLINUX_NAME, archive->vmlinux);
	symbols = table.dict.size ? kctf_module_types_from_entry(KCTF_VMLINUX_NAME, &table) : NULL;
	if (symbols)
		symbols->is_symbol_table = true;
	base = parent && vmlinux && (symbols || !table.dict.size) ? use_parents_base() :
								    ERR_PTR(-ENOMEM);
	if (IS_ERR(base)) {
		import = ERR_PTR(PTR_ERR(base) == -EINTR ? kctf_killed(error) : kctf_no_memory(error));
	} else {
		import = use(parent, base, error);
		drop_user(base);
	}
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
	kctf_module_types_put(symbols);
}
