// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Makes and frees the record of a module's types. Each pin also holds a reference, so a file
 * that a rescan replaces lives on until its last user has gone.
 */

#include "module_types.h"

/*
 * Only while the archive is being loaded, unless @entry is NULL. @name must outlive the result.
 *
 * Return: NULL if memory is short.
 */
struct kctf_module_types *kctf_module_types_from_entry(const char *name,
						       const struct kctf_entry *entry)
{
	struct kctf_module_types *types = kzalloc(sizeof(*types), GFP_KERNEL);

	if (!types)
		return NULL;
	kref_init(&types->kref);
	mutex_init(&types->lock);
	types->name = name;
	if (entry) {
		types->has_dict = true;
		types->has_size_word = entry->stored.size &&
				       entry->dict.data == entry->stored.data + sizeof(u64);
		types->stored = kctf_backing_locate(types->has_size_word ? entry->stored :
									   entry->dict);
		types->dict_size = entry->dict.size;
		types->details = kctf_backing_locate(entry->details);
		types->build_id = *kctf_entry_build_id(entry);
	}
	return types;
}

/* Remembers a failure. The bytes cannot change, so trying again could only fail again. */
int kctf_module_types_fail(struct kctf_module_types *types, const struct kctf_error *error)
{
	char *failure = kstrdup(error->text, GFP_KERNEL);

	if (!failure)
		return -ENOMEM;
	/* Pairs with the acquire in ctffs's state_show(). */
	smp_store_release(&types->failure, failure);
	/* Any user can bring this about, once for each module. */
	pr_warn_ratelimited("the %s of %*pE are unusable: %s\n",
			    types->is_symbol_table ? "symbols" : "types", (int)strlen(types->name),
			    types->name, error->text);
	return -EBADMSG;
}

static bool has_same_file(const struct kctf_module_types *types,
			  const struct kctf_loaded_file *file)
{
	return types && types->file && types->file->is_public == file->is_public &&
	       types->file->bytes.size == file->bytes.size &&
	       !memcmp(types->file->bytes.data, file->bytes.data, file->bytes.size);
}

static void free_file(struct kctf_module_types *types)
{
	if (types->file)
		kctf_unload_file(types->file);
	kfree(types->file);
	types->file = NULL;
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
	types->file = kmalloc(sizeof(*types->file), GFP_KERNEL);
	err = types->file ? kctf_load_file(types->file, path, NULL, &error) : -ENOMEM;
	if (!err && has_same_file(previous, types->file)) {
		kctf_module_types_put(types);
		return kctf_module_types_get(previous);
	}
	if (!err)
		err = kctf_check_installed(&types->file->archive, &error);
	if (!err) {
		types->build_id = *kctf_entry_build_id(types->file->archive.entries);
		return types;
	}

	free_file(types);
	if (!kctf_is_transient(err))
		err = kctf_module_types_fail(types, &error);
	if (!kctf_is_transient(err))
		return types;
	kctf_module_types_put(types);
	return ERR_PTR(err);
}

static void release_types(struct kref *kref)
{
	struct kctf_module_types *types = container_of(kref, struct kctf_module_types, kref);

	kctf_module_types_unimport(types);
	free_file(types);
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
