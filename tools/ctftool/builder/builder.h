/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Makes an archive, or the file of one module, from each kind of source. These exit on failure. */
#ifndef CTFTOOL_BUILDER_H
#define CTFTOOL_BUILDER_H

#include "builder/read/read.h"

void build_from_btf(struct btf_kernel *kernel, const char *modules, const char *output);
void build_from_tree(const char *directory, const char *output);
void build_from_module(const struct options *options, const char *path, struct kctf_bytes module,
		       const char *output);

#endif /* CTFTOOL_BUILDER_H */
