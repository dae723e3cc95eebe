/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A file of CTF, whose dicts are opened as they are needed. */
#ifndef CTFTOOL_CTF_FILE_H
#define CTFTOOL_CTF_FILE_H

#include "ctftool.h"
#include "core/types/types.h"

struct ctf_file {
	char *path;
	GBytes *contents;
	struct kctf_archive archive;
	struct kctf_ctf_dict **dicts;	/* one for each entry; NULL until it is opened */
	struct ctf_file *parent_file;	/* the archive behind a file of one module's types */
};

struct ctf_file *ctf_file_open(const char *path, GBytes *contents, int *err,
			       struct kctf_error *error);
void ctf_file_free(struct ctf_file *file);
int ctf_file_view(struct ctf_file *file, const struct kctf_entry *entry, struct kctf_dict *view,
		  struct kctf_error *error);

#endif /* CTFTOOL_CTF_FILE_H */
