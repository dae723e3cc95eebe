/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The one rule, for kctf.ko and ctftool, that says which types describe a module. */
#ifndef KCTF_MODULE_CHOICE_H
#define KCTF_MODULE_CHOICE_H

#include "core/port.h"

/* Types that may describe a module: its dict in the archive, or its installed file. */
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
	bool is_out_of_tree;	/* the module that is loaded was built out of tree */
};

enum kctf_choice {
	KCTF_CHOICE_NONE,
	KCTF_CHOICE_STALE,	/* all of its types describe another build */
	KCTF_CHOICE_ARCHIVED,
	KCTF_CHOICE_INSTALLED,
};

enum kctf_choice kctf_choose_types(const struct kctf_module_facts *facts);

#endif /* KCTF_MODULE_CHOICE_H */
