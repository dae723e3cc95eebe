/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The model of objects that were compiled with -gctf. */
#ifndef CTFTOOL_MERGE_H
#define CTFTOOL_MERGE_H

#include "builder/model.h"
#include "tree.h"

struct merge;

struct merge *merge_new(const struct unit *vmlinux, struct unit **units, u32 nr_units);
struct btf *merge_unit(struct merge *merge, const struct unit *unit, struct btf *base);
struct target merge_target(const struct merge *merge);
void merge_free(struct merge *merge);

struct btf *merge_module_ctf(const char *name, const char *path);

#endif /* CTFTOOL_MERGE_H */
