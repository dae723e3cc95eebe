/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The sources that an archive can be made from. Each of these exits on failure. */
#ifndef CTFTOOL_BUILD_H
#define CTFTOOL_BUILD_H

#include "archive_writer.h"

/* A kernel's own BTF, and what is known of that kernel. */
struct btf_kernel {
	struct btf *btf;
	struct origin origin;
};

void btf_kernel_read(struct btf_kernel *kernel, const char *path);
void btf_kernel_read_running(struct btf_kernel *kernel);
void build_from_btf(struct btf_kernel *kernel, const char *modules, const char *output);
void build_from_tree(const char *directory, const char *output);
struct btf *merge_module_ctf(const char *name, const char *path);

#endif /* CTFTOOL_BUILD_H */
