/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The file and the view that the user's options select: a named file's, or the running kernel's. */
#ifndef CTFTOOL_SELECTION_H
#define CTFTOOL_SELECTION_H

#include "ctf_file.h"

struct selection {
	struct ctf_file *file;
	const struct kctf_entry *entry;	/* NULL if the file has no default */
	struct kctf_dict view;
	const char *module;		/* as the user named it, or NULL */
	bool is_live;			/* no file was named, so it is the running kernel's */
};

enum exit_status selection_choose(struct selection *selection, const struct options *options);
enum exit_status selection_open(struct selection *selection, const struct options *options);
void selection_adopt(struct selection *selection, struct ctf_file *file);
int selection_try_open(struct selection *selection, const struct options *options);
void selection_follow_declaration(struct selection *selection, const char *name);
void selection_close(struct selection *selection);

typedef void module_visitor(const char *module, const struct kctf_dict *view, void *data);

void selection_visit_modules(const struct selection *selection, module_visitor *visit, void *data);

#endif /* CTFTOOL_SELECTION_H */
