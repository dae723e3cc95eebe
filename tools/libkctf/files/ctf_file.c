// SPDX-License-Identifier: GPL-2.0-or-later
/* Opens the dicts of a file, each once, and makes views of them. */

#include "core/yield.h"
#include "ctf_file.h"

/* Takes over @contents, even if it fails. Return: 0, or as kctf_archive_open(). */
int ctf_file_create(const char *path, struct contents *contents, struct ctf_file **created,
		    struct kctf_error *error)
{
	struct ctf_file *file = calloc(1, sizeof(*file));
	int err;

	if (!file) {
		contents_release(contents);
		return kctf_no_memory(error);
	}
	file->contents = *contents;
	*contents = (struct contents) {};
	err = kctf_archive_open(&file->archive, file->contents.bytes, error);
	if (!err) {
		file->path = strdup(path);
		file->dicts = calloc(file->archive.nr_entries, sizeof(*file->dicts));
		if (!file->path || !file->dicts)
			err = kctf_no_memory(error);
	}
	if (err)
		ctf_file_free(file);
	else
		*created = file;
	return err;
}

/* Frees its parent_file too. */
void ctf_file_free(struct ctf_file *file)
{
	u32 i;

	if (!file)
		return;
	for (i = 0; file->dicts && i < file->archive.nr_entries; i++)
		kctf_close_dict(file->dicts[i]);
	ctf_file_free(file->parent_file);
	kctf_archive_close(&file->archive);
	contents_release(&file->contents);
	free(file->dicts);
	free(file->path);
	free(file);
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
	if (err && file->archive.nr_entries > 1)
		return kctf_fail(error, err, "dict %.48s: %s", entry->name, cause.text);
	if (err)
		return kctf_fail(error, err, "%s", cause.text);
	*dict = *kept;
	return 0;
}

int ctf_file_make_view(struct ctf_file *file, const struct kctf_entry *entry,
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
	if (kctf_is_transient(err))
		return err;
	if (own == parent)
		kctf_view_init(view, own, NULL, NULL);
	else if (err)
		kctf_view_init_without_vmlinux(view, own, parent);
	else
		kctf_view_init(view, own, parent, vmlinux);
	return 0;
}

static bool is_numbered(const char *suffix, u32 number)
{
	char expected[sizeof("#4294967295")];

	snprintf(expected, sizeof(expected), "#%u", number);
	return !strcmp(suffix, expected);
}

/* ld names children after source paths, and may use one twice; NAME#2 is the second. */
const struct kctf_entry *ctf_file_find(const struct ctf_file *file, const char *name)
{
	const struct kctf_archive *archive = &file->archive;
	u32 i, namesakes = 0;

	for (i = 0; i < archive->nr_entries; i++) {
		const struct kctf_entry *entry = &archive->entries[i];
		size_t len = strlen(entry->name);

		if (strncmp(name, entry->name, len))
			continue;
		namesakes = i && !strcmp(entry[-1].name, entry->name) ? namesakes + 1 : 1;
		if (!name[len] || is_numbered(name + len, namesakes))
			return entry;
	}
	return kctf_archive_find(archive, name);
}
