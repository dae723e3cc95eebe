// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * DOC: Lifetimes
 *
 * The parent is opened at load and stays. A source is imported by its first user,
 * under its lock, and stays imported after its last user until memory is short.
 * An imported source is a user of vmlinux's, which is part of its view.
 *
 * Users are added under the lock but leave without it. So whoever holds the lock
 * and sees none may free the layer, and nobody holds the locks of two sources.
 *
 * Each user also holds a reference, so a file that a rescan replaces lives on
 * until its last user has gone.
 */

#include <linux/seq_file.h>

#include "core/container/module_choice.h"
#include "module_types.h"

static const struct kctf_archive *archive;
static struct kctf_layer *parent;
static struct kctf_source *vmlinux;
static atomic_long_t imported_pages;

/* @name must outlive the source. Return: NULL if memory is short. */
struct kctf_source *kctf_source_of_entry(const char *name, const struct kctf_entry *entry)
{
	struct kctf_source *source = kzalloc(sizeof(*source), GFP_KERNEL);

	if (!source)
		return NULL;
	kref_init(&source->kref);
	mutex_init(&source->lock);
	source->name = name;
	source->entry = entry;
	return source;
}

/* The bytes cannot change, so neither can the outcome. */
static int fail_for_good(struct kctf_source *source, const struct kctf_error *error)
{
	source->failure = kstrdup(error->text, GFP_KERNEL);
	if (!source->failure)
		return -ENOMEM;
	/* Any user can bring this about, once for each module. */
	pr_warn_ratelimited("the types of %*pE are unusable: %s\n", (int)strlen(source->name),
			    source->name, error->text);
	return -EBADMSG;
}

static bool has_same_file(const struct kctf_source *source, const struct kctf_file *file)
{
	return source && source->file.is_public == file->is_public &&
	       source->file.bytes.size == file->bytes.size &&
	       !memcmp(source->file.bytes.data, file->bytes.data, file->bytes.size);
}

/*
 * The file is checked at once, so that a bad one need not be kept. It gives a source that
 * has failed. @previous may be NULL.
 *
 * Return: a new source; @previous again if the file has not changed; -ENOMEM or -EINTR.
 */
struct kctf_source *kctf_source_of_file(const char *name, const char *path,
					struct kctf_source *previous)
{
	struct kctf_source *source = kctf_source_of_entry(name, NULL);
	struct kctf_error error;
	int err;

	if (!source)
		return ERR_PTR(-ENOMEM);
	err = kctf_file_load(&source->file, path, &error);
	if (!err && has_same_file(previous, &source->file)) {
		kctf_source_put(source);
		return kctf_source_get(previous);
	}
	if (!err)
		err = kctf_check_installed(&source->file.archive, &error);
	if (!err) {
		source->entry = source->file.archive.entries;
		return source;
	}

	kctf_file_free(&source->file);
	if (!kctf_is_transient(err))
		err = fail_for_good(source, &error);
	if (!kctf_is_transient(err))
		return source;
	kctf_source_put(source);
	return ERR_PTR(err);
}

static void drop_user(struct kctf_source *source)
{
	/* Pairs with the acquire in reclaim: this user's reads come before the free. */
	WARN_ON_ONCE(atomic_dec_return_release(&source->users) < 0);
}

/* An estimate for the shrinker: the indexes are about as large as the records. */
static unsigned long pages_of(const struct kctf_source *source)
{
	const struct kctf_layer *layer = source->layer;

	if (!layer)
		return 1;
	return 1 + (2 * layer->nr_type_words * sizeof(u32) + layer->strings_size) / PAGE_SIZE;
}

static void unimport(struct kctf_source *source)
{
	atomic_long_sub(pages_of(source), &imported_pages);
	kctf_layer_close(source->layer);
	source->layer = NULL;
	source->is_imported = false;
	if (source->holds_vmlinux)
		drop_user(vmlinux);
}

static void release_source(struct kref *kref)
{
	struct kctf_source *source = container_of(kref, struct kctf_source, kref);

	if (source->is_imported)
		unimport(source);
	kctf_file_free(&source->file);
	mutex_destroy(&source->lock);
	kfree(source->failure);
	kfree(source);
}

struct kctf_source *kctf_source_get(struct kctf_source *source)
{
	kref_get(&source->kref);
	return source;
}

void kctf_source_put(struct kctf_source *source)
{
	if (source)
		kref_put(&source->kref, release_source);
}

static int open_layer(struct kctf_source *source)
{
	struct kctf_error error;
	int err;

	if (source->failure)
		return -EBADMSG;
	if (!source->entry)
		return 0;
	if (source->file.path)
		err = kctf_layer_open(&source->file.archive, source->entry, NULL,
				      &source->layer, &error);
	else
		err = kctf_layer_open(archive, source->entry, parent, &source->layer, &error);
	return !err || kctf_is_transient(err) ? err : fail_for_good(source, &error);
}

/* With @with_vmlinux, the caller is a user of vmlinux. */
static int add_user(struct kctf_source *source, bool with_vmlinux)
{
	int err = mutex_lock_killable(&source->lock);

	if (err)
		return err;
	if (!source->is_imported) {
		err = open_layer(source);
		if (err)
			goto unlock;
		kctf_dict_init(&source->dict, source->layer ?: parent, parent,
			       with_vmlinux ? vmlinux->layer : NULL);
		source->dict.lacks_vmlinux = !with_vmlinux && source != vmlinux;
		source->holds_vmlinux = with_vmlinux;
		if (with_vmlinux)
			atomic_inc(&vmlinux->users);
		source->is_imported = true;
		atomic_long_add(pages_of(source), &imported_pages);
	}
	atomic_inc(&source->users);
unlock:
	mutex_unlock(&source->lock);
	return err;
}

static int add_user_of_view(struct kctf_source *source)
{
	int err = add_user(vmlinux, false);

	if (source == vmlinux)
		return err;
	/* A corrupt vmlinux child fails alone; the rest of the view still answers. */
	if (err == -EBADMSG)
		return add_user(source, false);
	if (err)
		return err;
	err = add_user(source, true);
	drop_user(vmlinux);
	return err;
}

/* Imports the source if need be. Return: its view, or an ERR_PTR(). */
struct kctf_dict *kctf_source_use(struct kctf_source *source)
{
	int err = add_user_of_view(source);

	return err ? ERR_PTR(err) : &kctf_source_get(source)->dict;
}

/* The caller is a user already, so this needs no lock. */
void kctf_source_use_again(struct kctf_dict *dict)
{
	struct kctf_source *source = container_of(dict, struct kctf_source, dict);

	atomic_inc(&source->users);
	kctf_source_get(source);
}

/* Return: the name of the module that a held dict describes. */
const char *kctf_dict_module(const struct kctf_dict *dict)
{
	return container_of(dict, struct kctf_source, dict)->name;
}

void kctf_source_unuse(struct kctf_dict *dict)
{
	struct kctf_source *source = container_of(dict, struct kctf_source, dict);

	drop_user(source);
	kctf_source_put(source);
}

/* Makes the source, which may be NULL, dormant if it is idle. Return: pages freed. */
unsigned long kctf_source_try_reclaim(struct kctf_source *source)
{
	unsigned long pages = 0;

	/* The holder may be importing, and be the one that ran short of memory. */
	if (!source || !mutex_trylock(&source->lock))
		return 0;
	if (source->is_imported && !atomic_read_acquire(&source->users)) {
		pages = pages_of(source);
		unimport(source);
	}
	mutex_unlock(&source->lock);
	return pages;
}

int kctf_source_show_state(struct kctf_source *source, struct seq_file *seq)
{
	int err = mutex_lock_killable(&source->lock);

	if (err)
		return err;
	if (source->failure)
		seq_printf(seq, "failed: %s\n", source->failure);
	else
		seq_puts(seq, source->is_imported ? "imported\n" : "dormant\n");
	mutex_unlock(&source->lock);
	return 0;
}

unsigned long kctf_sources_pages(void)
{
	return atomic_long_read(&imported_pages);
}

void kctf_sources_parent_view(struct kctf_dict *dict)
{
	kctf_dict_init(dict, parent, NULL, NULL);
}

/* Opens the parent. Return: vmlinux's source, borrowed; or an ERR_PTR(). */
struct kctf_source *kctf_sources_init(const struct kctf_archive *loaded,
				      struct kctf_error *error)
{
	int err;

	archive = loaded;
	if (!archive->parent)
		return ERR_PTR(kctf_corrupt(error, "the archive has no " KCTF_PARENT_NAME " dict"));
	err = kctf_layer_open(archive, archive->parent, NULL, &parent, error);
	if (err)
		return ERR_PTR(err);
	vmlinux = kctf_source_of_entry(KCTF_VMLINUX_NAME, archive->vmlinux);
	if (vmlinux)
		return vmlinux;
	kctf_layer_close(parent);
	return ERR_PTR(kctf_no_memory(error));
}

/* Call after every other source has been put. */
void kctf_sources_exit(void)
{
	kctf_source_put(vmlinux);
	kctf_layer_close(parent);
}
