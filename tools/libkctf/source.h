/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What is behind a view that libkctf hands out. Only the library and ctftool use this. */
#ifndef LIBKCTF_SOURCE_H
#define LIBKCTF_SOURCE_H

#include <pthread.h>

#include "files/files.h"
#include "kctf.h"

/* A file, and the kernel that it describes. All the views that come from one open share it. */
struct source {
	pthread_mutex_t lock;	/* held to count views, and to open the file's dicts */
	unsigned int nr_views;
	struct ctf_file *file;
	struct kernel_facts kernel;
	bool has_kernel;
	bool may_ask_ctffs;
	char **modules;		/* for kctf_next_module() */
	size_t nr_modules;
};

struct open_view {
	struct kctf_dict view;	/* first, so that the two have one address */
	struct source *source;
	struct ctf_file *installed;
	bool is_of_module;	/* and not vmlinux's, or the default of a file */
	const char *module;	/* the name of its dict */
};

static inline const struct open_view *open_view_of(const struct kctf_dict *view)
{
	return (const struct open_view *)view;
}

struct kctf_dict *open_file_of_kernel(struct ctf_file *file, bool is_running, bool is_its_own);
void *conclude_open(int err, const char *subject, const struct kctf_error *error, void *opened);
int source_list_modules(struct source *source);
void source_free_modules(struct source *source);

#endif /* LIBKCTF_SOURCE_H */
