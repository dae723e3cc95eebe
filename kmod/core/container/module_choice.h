/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The one rule, for kctf.ko and ctftool, for which types describe a module. */
#ifndef KCTF_CHOICE_H
#define KCTF_CHOICE_H

#include "archive.h"

/* The module's dict in the archive, or its installed file. */
struct kctf_candidate {
	bool exists;
	bool has_build_id;
	bool is_loaded_build;	/* the loaded module has that ID */
};

struct kctf_module_facts {
	struct kctf_candidate archived;
	struct kctf_candidate installed;
	bool is_builtin;
	bool is_loaded;
	bool is_out_of_tree;	/* the loaded module is */
};

enum kctf_choice {
	KCTF_CHOICE_NONE,
	KCTF_CHOICE_STALE,	/* all of its types describe another build */
	KCTF_CHOICE_ARCHIVED,
	KCTF_CHOICE_INSTALLED,
};

enum kctf_choice kctf_choose_types(const struct kctf_module_facts *facts);
bool kctf_can_name_module(const char *name);
int kctf_check_installed(const struct kctf_archive *file, struct kctf_error *error);

#endif /* KCTF_CHOICE_H */
