/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which types describe a module of the running kernel. */
#ifndef CTFTOOL_LIVE_H
#define CTFTOOL_LIVE_H

#include "selection.h"

/* One of the two. */
struct live_types {
	const struct kctf_entry *archived;
	struct input *installed;	/* for input_close() */
};

int live_choose(const struct input *archive, const char *module, struct live_types *types,
		struct kctf_error *error);
void live_warn_if_unscanned(const struct input *installed);
GTree *live_installed_modules(void);

#endif /* CTFTOOL_LIVE_H */
