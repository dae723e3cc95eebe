/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which definition each tag stands for, within one file and the parent that it builds on. */
#ifndef CTFTOOL_LINKS_H
#define CTFTOOL_LINKS_H

#include "file.h"

struct links;

struct links *links_new(const struct debug_file *file, const struct links *parent);
void links_free(struct links *links);
const struct node *links_follow(const struct links *links, const void *user,
				const struct node *tag);
bool links_parent_has(const struct links *links, const struct node *node);

#endif /* CTFTOOL_LINKS_H */
