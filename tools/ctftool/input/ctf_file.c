// SPDX-License-Identifier: GPL-2.0-or-later
/* Opens the dicts of a file, each once, and makes views of them. */

#include "ctf_file.h"
#include "read_file.h"

/* Return: the file, which holds its own reference to @contents; or NULL. */
struct ctf_file *ctf_file_open(const char *path, GBytes *contents, int *err,
			       struct kctf_error *error)
{
	struct kctf_archive archive;
	struct ctf_file *file;

	*err = kctf_archive_open(&archive, bytes_of(contents), error);
	die_if_no_memory(*err);
	if (*err)
		return NULL;
	file = g_new0(struct ctf_file, 1);
	file->path = g_strdup(path);
	file->contents = g_bytes_ref(contents);
	file->archive = archive;
	file->dicts = g_new0(struct kctf_ctf_dict *, archive.nr_entries);
	return file;
}

void ctf_file_free(struct ctf_file *file)
{
	u32 i;

	if (!file)
		return;
	for (i = 0; i < file->archive.nr_entries; i++)
		kctf_close_dict(file->dicts[i]);
	ctf_file_free(file->parent_file);
	kctf_archive_close(&file->archive);
	g_bytes_unref(file->contents);
	g_free(file->dicts);
	g_free(file->path);
	g_free(file);
}

/* A NULL @entry gives a NULL @dict. */
static int get_dict(struct ctf_file *file, const struct kctf_entry *entry,
		    const struct kctf_ctf_dict *parent, const struct kctf_ctf_dict **dict,
		    struct kctf_error *error)
{
	struct kctf_ctf_dict **kept;
	struct kctf_error cause;
	int err;

	*dict = NULL;
	if (!entry)
		return 0;
	kept = &file->dicts[entry - file->archive.entries];
	err = *kept ? 0 : kctf_open_dict(&file->archive, entry, parent, kept, &cause);
	die_if_no_memory(err);
	if (err && file->archive.nr_entries > 1)
		return kctf_fail(error, err, "dict %.48s: %s", entry->name, cause.text);
	if (err)
		return kctf_fail(error, err, "%s", cause.text);
	*dict = *kept;
	return 0;
}

int ctf_file_view(struct ctf_file *file, const struct kctf_entry *entry,
		  struct kctf_dict *view, struct kctf_error *error)
{
	struct ctf_file *base = file->parent_file ?: file;
	const struct kctf_ctf_dict *parent, *own, *vmlinux = NULL;
	int err;

	err = get_dict(base, base->archive.parent, NULL, &parent, error);
	if (err && base != file) {
		struct kctf_error cause = *error;

		return kctf_fail(error, err, "its parent, %.64s: %s", base->path, cause.text);
	}
	if (err)
		return err;
	err = get_dict(file, entry, parent, &own, error);
	if (err)
		return err;
	/* A corrupt vmlinux child fails alone, as it does in the kernel. */
	err = get_dict(base, base->archive.vmlinux, parent, &vmlinux, error);
	if (own == parent)
		kctf_view_init(view, own, NULL, NULL);
	else if (err)
		kctf_view_init_without_vmlinux(view, own, parent);
	else
		kctf_view_init(view, own, parent, vmlinux);
	return 0;
}
