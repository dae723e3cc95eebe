/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The types that the user asked about: a file's, or the running kernel's. */
#ifndef CTFTOOL_SOURCE_H
#define CTFTOOL_SOURCE_H

#include "ctftool.h"
#include "core/types/view.h"

struct input {
	char *path;
	GBytes *contents;
	struct kctf_archive archive;
	struct kctf_layer **layers;	/* by entry; each opened on first use */
	struct input *parent_file;	/* the archive behind a file of one module's types */
};

struct source {
	struct input *file;
	const struct kctf_entry *entry;	/* NULL if the file has no default */
	struct kctf_dict dict;
	const char *module;		/* as the user named it, or NULL */
	bool is_live;
};

struct input *input_open(const char *path, GBytes *contents, int *err,
			 struct kctf_error *error);
void input_close(struct input *file);
int input_view(struct input *file, const struct kctf_entry *entry,
	       struct kctf_dict *dict, struct kctf_error *error);

typedef void own_dict_fn(const char *module, const struct kctf_dict *dict, void *data);

void source_visit_modules(const struct source *source, own_dict_fn *visit, void *data);
enum exit_status source_choose(struct source *source, const struct options *options);
enum exit_status source_open(struct source *source, const struct options *options);
void source_follow_declaration(struct source *source, const char *name);
void source_close(struct source *source);

/* The layer that @view was made for. */
static inline enum kctf_place own_place(const struct kctf_dict *view)
{
	if (view->layers[KCTF_PLACE_OWN])
		return KCTF_PLACE_OWN;
	return view->layers[KCTF_PLACE_STANDALONE] ? KCTF_PLACE_STANDALONE : KCTF_PLACE_PARENT;
}

/* An ID of a view, as its own dict has it. */
static inline u32 stored_id(u32 id)
{
	return id & (KCTF_ID_CHILD | KCTF_ID_INDEX);
}

#endif /* CTFTOOL_SOURCE_H */
