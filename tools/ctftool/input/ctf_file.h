/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files stage's CTF files, on ctftool's terms: these exit if memory runs out. */
#ifndef CTFTOOL_CTF_FILE_H
#define CTFTOOL_CTF_FILE_H

#include "ctftool.h"
#include "libkctf/files/files.h"

struct ctf_file *ctf_file_open(const char *path, GBytes *contents, int *err,
			       struct kctf_error *error);
int ctf_file_view(struct ctf_file *file, const struct kctf_entry *entry, struct kctf_dict *view,
		  struct kctf_error *error);

#endif /* CTFTOOL_CTF_FILE_H */
