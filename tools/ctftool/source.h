/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The types that the user asked about: a file's, or the running kernel's. */
#ifndef CTFTOOL_SOURCE_H
#define CTFTOOL_SOURCE_H

#include "ctftool.h"
#include "core/dict.h"

struct input {
	char *path;
	GBytes *contents;
	struct kctf_archive archive;
	struct kctf_layer **layers;	/* by entry; each opened on first use */
	struct input *parent_file;	/* the archive behind a file of one module's types */
};

struct source {
	struct input *file;
	struct kctf_dict dict;
	bool is_live;
};

struct input *input_open(const char *path, GBytes *contents, int *err,
			 struct kctf_error *error);
void input_close(struct input *file);
int input_view(struct input *file, const struct kctf_entry *entry,
	       struct kctf_dict *dict, struct kctf_error *error);

enum exit_status source_open(struct source *source, const struct options *options);
void source_close(struct source *source);

#endif /* CTFTOOL_SOURCE_H */
