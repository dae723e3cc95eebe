/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A file of CTF, whose dicts are opened as they are needed. */
#ifndef LIBKCTF_CTF_FILE_H
#define LIBKCTF_CTF_FILE_H

#include "contents.h"
#include "core/symbols/symbols.h"
#include "core/types/types.h"

struct ctf_file {
	char *path;
	struct contents contents;
	struct kctf_archive archive;
	struct kctf_ctf_dict **dicts;	/* one for each entry; NULL until it is opened */
	struct ctf_file *parent_file;	/* the archive behind a file of one module's types */
};

int ctf_file_create(const char *path, struct contents *contents, struct ctf_file **created,
		    struct kctf_error *error);
void ctf_file_free(struct ctf_file *file);
int ctf_file_make_view(struct ctf_file *file, const struct kctf_entry *entry,
		       struct kctf_dict *view, struct kctf_error *error);
const struct kctf_entry *ctf_file_find(const struct ctf_file *file, const char *name);

/* Return: vmlinux's symbol table, as stored in the file or behind it; or nothing. */
static inline struct kctf_bytes ctf_file_symbol_table(const struct ctf_file *file)
{
	return (file->parent_file ?: file)->archive.symbol_table;
}

/* Return: the entry that is vmlinux's, or that stands for the whole file; NULL if none does. */
static inline const struct kctf_entry *ctf_file_default(const struct ctf_file *file)
{
	return file->archive.vmlinux ?: file->archive.parent;
}

#endif /* LIBKCTF_CTF_FILE_H */
