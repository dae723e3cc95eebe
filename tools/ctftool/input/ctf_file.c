// SPDX-License-Identifier: GPL-2.0-or-later
/* Opens a CTF file from bytes that ctftool has read or unpacked, and makes views of it. */

#include "ctf_file.h"
#include "read_file.h"

static void release_bytes(void *bytes)
{
	g_bytes_unref(bytes);
}

/* Return: the file, which holds its own reference to @contents; or NULL. */
struct ctf_file *ctf_file_open(const char *path, GBytes *contents, int *err,
			       struct kctf_error *error)
{
	struct contents held = { bytes_of(contents), release_bytes, g_bytes_ref(contents) };
	struct ctf_file *file = NULL;

	*err = ctf_file_create(path, &held, &file, error);
	die_if_no_memory(*err);
	return file;
}

int ctf_file_view(struct ctf_file *file, const struct kctf_entry *entry, struct kctf_dict *view,
		  struct kctf_error *error)
{
	int err = ctf_file_make_view(file, entry, view, error);

	die_if_no_memory(err);
	return err;
}
