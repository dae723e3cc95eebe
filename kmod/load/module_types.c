// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Imports a module's types for their first user, and frees them when memory is short.
 *
 * The parent dict is opened at load and stays. To import a struct kctf_module_types is to
 * open its own dict and make its view, which its first user does under its lock. It stays
 * imported after its last user has gone, until the shrinker takes it. While imported, it is
 * itself a user of vmlinux's types, which are part of its view.
 *
 * Users are added under the lock, but leave without it. So whoever holds the lock and sees
 * no users may free the dict. Nobody ever holds two of these locks.
 *
 * Each user also holds a reference, so a file that a rescan replaces lives on until its last
 * user has gone.
 */

#include <linux/seq_file.h>

#include "module_types.h"

static const struct kctf_archive *archive;
static struct kctf_ctf_dict *parent;
static struct kctf_module_types *vmlinux;
static atomic_long_t imported_pages;

/* @name must outlive the result. Return: NULL if memory is short. */
struct kctf_module_types *kctf_module_types_from_entry(const char *name,
						       const struct kctf_entry *entry)
{
	struct kctf_module_types *types = kzalloc(sizeof(*types), GFP_KERNEL);

	if (!types)
		return NULL;
	kref_init(&types->kref);
	mutex_init(&types->lock);
	types->name = name;
	types->entry = entry;
	return types;
}

/* Remembers a failure. The bytes cannot change, so trying again could only fail again. */
static int fail_for_good(struct kctf_module_types *types, const struct kctf_error *error)
{
	types->failure = kstrdup(error->text, GFP_KERNEL);
	if (!types->failure)
		return -ENOMEM;
	/* Any user can bring this about, once for each module. */
	pr_warn_ratelimited("the types of %*pE are unusable: %s\n", (int)strlen(types->name),
			    types->name, error->text);
	return -EBADMSG;
}

static bool has_same_file(const struct kctf_module_types *types,
			  const struct kctf_loaded_file *file)
{
	return types && types->file.is_public == file->is_public &&
	       types->file.bytes.size == file->bytes.size &&
	       !memcmp(types->file.bytes.data, file->bytes.data, file->bytes.size);
}

/*
 * The file is checked at once, so that a bad one need not be kept in memory. The result for a
 * bad file has nothing but its failure. @previous may be NULL.
 *
 * Return: new types; @previous again if the file has not changed; -ENOMEM or -EINTR.
 */
struct kctf_module_types *kctf_module_types_from_file(const char *name, const char *path,
						      struct kctf_module_types *previous)
{
	struct kctf_module_types *types = kctf_module_types_from_entry(name, NULL);
	struct kctf_error error;
	int err;

	if (!types)
		return ERR_PTR(-ENOMEM);
	err = kctf_load_file(&types->file, path, &error);
	if (!err && has_same_file(previous, &types->file)) {
		kctf_module_types_put(types);
		return kctf_module_types_get(previous);
	}
	if (!err)
		err = kctf_check_installed(&types->file.archive, &error);
	if (!err) {
		types->entry = types->file.archive.entries;
		return types;
	}

	kctf_unload_file(&types->file);
	if (!kctf_is_transient(err))
		err = fail_for_good(types, &error);
	if (!kctf_is_transient(err))
		return types;
	kctf_module_types_put(types);
	return ERR_PTR(err);
}

static void drop_user(struct kctf_module_types *types)
{
	/* Pairs with the acquire in reclaim: this user's reads come before the free. */
	WARN_ON_ONCE(atomic_dec_return_release(&types->users) < 0);
}

/* An estimate for the shrinker: the indexes are about as large as the records. */
static unsigned long pages_of(const struct kctf_module_types *types)
{
	const struct kctf_ctf_dict *dict = types->dict;

	if (!dict)
		return 1;
	return 1 + (2 * dict->records.nr_type_words * sizeof(u32) + dict->records.strings_size) /
		   PAGE_SIZE;
}

static void unimport(struct kctf_module_types *types)
{
	atomic_long_sub(pages_of(types), &imported_pages);
	kctf_close_dict(types->dict);
	types->dict = NULL;
	types->is_imported = false;
	if (types->holds_vmlinux)
		drop_user(vmlinux);
}

static void release_types(struct kref *kref)
{
	struct kctf_module_types *types = container_of(kref, struct kctf_module_types, kref);

	if (types->is_imported)
		unimport(types);
	kctf_unload_file(&types->file);
	mutex_destroy(&types->lock);
	kfree(types->failure);
	kfree(types);
}

struct kctf_module_types *kctf_module_types_get(struct kctf_module_types *types)
{
	kref_get(&types->kref);
	return types;
}

void kctf_module_types_put(struct kctf_module_types *types)
{
	if (types)
		kref_put(&types->kref, release_types);
}

static int open_own_dict(struct kctf_module_types *types)
{
	struct kctf_error error;
	int err;

	if (types->failure)
		return -EBADMSG;
	if (!types->entry)
		return 0;
	if (types->file.path)
		err = kctf_open_dict(&types->file.archive, types->entry, NULL,
				     &types->dict, &error);
	else
		err = kctf_open_dict(archive, types->entry, parent, &types->dict, &error);
	return !err || kctf_is_transient(err) ? err : fail_for_good(types, &error);
}

/* Pass @with_vmlinux only while a user of vmlinux's types, which then become part of the view. */
static int add_user(struct kctf_module_types *types, bool with_vmlinux)
{
	int err = mutex_lock_killable(&types->lock);

	if (err)
		return err;
	if (!types->is_imported) {
		err = open_own_dict(types);
		if (err)
			goto unlock;
		if (with_vmlinux || types == vmlinux)
			kctf_view_init(&types->view, types->dict ?: parent, parent,
				       with_vmlinux ? vmlinux->dict : NULL);
		else
			kctf_view_init_without_vmlinux(&types->view, types->dict ?: parent, parent);
		types->holds_vmlinux = with_vmlinux;
		if (with_vmlinux)
			atomic_inc(&vmlinux->users);
		types->is_imported = true;
		atomic_long_add(pages_of(types), &imported_pages);
	}
	atomic_inc(&types->users);
unlock:
	mutex_unlock(&types->lock);
	return err;
}

static int add_user_of_view(struct kctf_module_types *types)
{
	int err = add_user(vmlinux, false);

	if (types == vmlinux)
		return err;
	/* A corrupt vmlinux child fails alone; the rest of the view still answers. */
	if (err == -EBADMSG)
		return add_user(types, false);
	if (err)
		return err;
	err = add_user(types, true);
	drop_user(vmlinux);
	return err;
}

/* Imports the types if need be, and adds a user. Return: their view, or an ERR_PTR(). */
struct kctf_dict *kctf_module_types_pin(struct kctf_module_types *types)
{
	int err = add_user_of_view(types);

	return err ? ERR_PTR(err) : &kctf_module_types_get(types)->view;
}

/* The caller is a user already, so this needs no lock. */
void kctf_view_pin_again(struct kctf_dict *view)
{
	struct kctf_module_types *types = container_of(view, struct kctf_module_types, view);

	atomic_inc(&types->users);
	kctf_module_types_get(types);
}

/* Return: the name of the module whose view the caller holds. */
const char *kctf_view_module(const struct kctf_dict *view)
{
	return container_of(view, struct kctf_module_types, view)->name;
}

bool kctf_dict_is_stale(const struct kctf_dict *view)
{
	return READ_ONCE(container_of(view, struct kctf_module_types, view)->is_stale);
}
EXPORT_SYMBOL_GPL(kctf_dict_is_stale);

void kctf_view_unpin(struct kctf_dict *view)
{
	struct kctf_module_types *types = container_of(view, struct kctf_module_types, view);

	drop_user(types);
	kctf_module_types_put(types);
}

/* Frees the imported dict if nobody is using it. @types may be NULL. Return: pages freed. */
unsigned long kctf_module_types_reclaim(struct kctf_module_types *types)
{
	unsigned long pages = 0;

	/* The holder may be importing, and be the one that ran short of memory. */
	if (!types || !mutex_trylock(&types->lock))
		return 0;
	if (types->is_imported && !atomic_read_acquire(&types->users)) {
		pages = pages_of(types);
		unimport(types);
	}
	mutex_unlock(&types->lock);
	return pages;
}

int kctf_module_types_show_state(struct kctf_module_types *types, struct seq_file *seq)
{
	int err = mutex_lock_killable(&types->lock);

	if (err)
		return err;
	if (types->failure)
		seq_printf(seq, "failed: %s\n", types->failure);
	else
		seq_puts(seq, types->is_imported ? "imported\n" : "dormant\n");
	mutex_unlock(&types->lock);
	return 0;
}

unsigned long kctf_imported_pages(void)
{
	return atomic_long_read(&imported_pages);
}

void kctf_view_of_parent(struct kctf_dict *view)
{
	kctf_view_init(view, parent, NULL, NULL);
}

/* Opens the parent. Return: vmlinux's types, which need no put; or an ERR_PTR(). */
struct kctf_module_types *kctf_open_parent(const struct kctf_archive *loaded,
					   struct kctf_error *error)
{
	int err;

	archive = loaded;
	if (!archive->parent)
		return ERR_PTR(kctf_corrupt(error, "the archive has no " KCTF_PARENT_NAME " dict"));
	err = kctf_open_dict(archive, archive->parent, NULL, &parent, error);
	if (err)
		return ERR_PTR(err);
	vmlinux = kctf_module_types_from_entry(KCTF_VMLINUX_NAME, archive->vmlinux);
	if (vmlinux)
		return vmlinux;
	kctf_close_dict(parent);
	return ERR_PTR(kctf_no_memory(error));
}

/* Call after every other module's types have been put. */
void kctf_close_parent(void)
{
	kctf_module_types_put(vmlinux);
	kctf_close_dict(parent);
}
