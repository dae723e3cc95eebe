// SPDX-License-Identifier: GPL-2.0-or-later
/* A CTF file, whose dicts are opened as they are needed. */

#include "read_file.h"
#include "selection.h"

/* Return: the file, which holds its own reference to @contents; or NULL. */
struct input *input_open(const char *path, GBytes *contents, int *err,
			 struct kctf_error *error)
{
	struct kctf_archive archive;
	struct input *file;

	*err = kctf_archive_open(&archive, bytes_of(contents), error);
	die_if_no_memory(*err);
	if (*err)
		return NULL;
	file = g_new0(struct input, 1);
	file->path = g_strdup(path);
	file->contents = g_bytes_ref(contents);
	file->archive = archive;
	file->layers = g_new0(struct kctf_layer *, archive.nr_entries);
	return file;
}

void input_close(struct input *file)
{
	u32 i;

	if (!file)
		return;
	for (i = 0; i < file->archive.nr_entries; i++)
		kctf_layer_close(file->layers[i]);
	input_close(file->parent_file);
	kctf_archive_close(&file->archive);
	g_bytes_unref(file->contents);
	g_free(file->layers);
	g_free(file->path);
	g_free(file);
}

/* A NULL @entry gives a NULL @layer. */
static int get_layer(struct input *file, const struct kctf_entry *entry,
		     const struct kctf_layer *parent, const struct kctf_layer **layer,
		     struct kctf_error *error)
{
	struct kctf_layer **kept;
	struct kctf_error cause;
	int err;

	*layer = NULL;
	if (!entry)
		return 0;
	kept = &file->layers[entry - file->archive.entries];
	err = *kept ? 0 : kctf_layer_open(&file->archive, entry, parent, kept, &cause);
	die_if_no_memory(err);
	if (err && file->archive.nr_entries > 1)
		return kctf_fail(error, err, "dict %.48s: %s", entry->name, cause.text);
	if (err)
		return kctf_fail(error, err, "%s", cause.text);
	*layer = *kept;
	return 0;
}

int input_view(struct input *file, const struct kctf_entry *entry,
	       struct kctf_dict *dict, struct kctf_error *error)
{
	struct input *base = file->parent_file ?: file;
	const struct kctf_layer *parent, *own, *vmlinux = NULL;
	int err;

	err = get_layer(base, base->archive.parent, NULL, &parent, error);
	if (err && base != file) {
		struct kctf_error cause = *error;

		return kctf_fail(error, err, "its parent, %.64s: %s", base->path, cause.text);
	}
	err = err ?: get_layer(file, entry, parent, &own, error);
	if (err)
		return err;
	/* A corrupt vmlinux child fails alone, as it does in the kernel. */
	err = get_layer(base, base->archive.vmlinux, parent, &vmlinux, error);
	kctf_dict_init(dict, own, parent, own == parent ? NULL : vmlinux);
	dict->lacks_vmlinux = err && own != parent;
	return 0;
}
