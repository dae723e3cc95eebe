/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the types in a module's BTF that its dict can do without. */
#ifndef CTFTOOL_FOLD_H
#define CTFTOOL_FOLD_H

#include "builder/model.h"

struct folder;

struct folder *folder_new(const struct btf *parent);
u32 *folder_find_originals(const struct folder *folder, const struct btf *module);
void folder_free(struct folder *folder);

#endif /* CTFTOOL_FOLD_H */
