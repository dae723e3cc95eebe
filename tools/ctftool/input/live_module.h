/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which types describe a module of the running kernel. */
#ifndef CTFTOOL_LIVE_MODULE_H
#define CTFTOOL_LIVE_MODULE_H

#include "ctf_file.h"

/* Only one of these is set. */
struct live_types {
	const struct kctf_entry *archived;
	struct ctf_file *installed;	/* for ctf_file_free() */
};

int live_choose(const struct ctf_file *archive, const char *module, struct live_types *types,
		struct kctf_error *error);
void live_warn_if_unscanned(const struct ctf_file *installed);
GTree *live_installed_modules(void);

#endif /* CTFTOOL_LIVE_MODULE_H */
