/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One build of one module's types: a dict of the archive, or an installed file. */
#ifndef KCTF_SOURCE_H
#define KCTF_SOURCE_H

#include <linux/kref.h>
#include <linux/mutex.h>

#include "core/types/view.h"
#include "loaded_file.h"

struct seq_file;

struct kctf_source {
	struct kref kref;
	const char *name;		/* of the module */
	const struct kctf_entry *entry;	/* NULL if the parent is all there is */
	struct kctf_file file;		/* empty unless it is a sound installed file */

	struct mutex lock;		/* held to import, reclaim or add a user */
	atomic_t users;
	bool is_imported;
	bool holds_vmlinux;
	struct kctf_layer *layer;
	struct kctf_dict dict;
	char *failure;			/* why it can never be imported */
};

struct kctf_source *kctf_sources_init(const struct kctf_archive *archive,
				      struct kctf_error *error);
void kctf_sources_exit(void);
unsigned long kctf_sources_pages(void);
void kctf_sources_parent_view(struct kctf_dict *dict);

struct kctf_source *kctf_source_of_entry(const char *name, const struct kctf_entry *entry);
struct kctf_source *kctf_source_of_file(const char *name, const char *path,
					struct kctf_source *previous);
struct kctf_source *kctf_source_get(struct kctf_source *source);
void kctf_source_put(struct kctf_source *source);

struct kctf_dict *kctf_source_use(struct kctf_source *source);
void kctf_source_use_again(struct kctf_dict *dict);
const char *kctf_dict_module(const struct kctf_dict *dict);
void kctf_source_unuse(struct kctf_dict *dict);
unsigned long kctf_source_try_reclaim(struct kctf_source *source);
int kctf_source_show_state(struct kctf_source *source, struct seq_file *seq);

#endif /* KCTF_SOURCE_H */
