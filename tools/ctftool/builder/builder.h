/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The sources that an archive can be made from. Each of these exits on failure. */
#ifndef CTFTOOL_BUILD_H
#define CTFTOOL_BUILD_H

#include "builder/write/archive_writer.h"

/* A kernel's own BTF, and what is known of that kernel. */
struct btf_kernel {
	struct btf *btf;
	struct origin origin;
	struct kctf_build_id build_id;
	struct symbol_table *symbols;	/* NULL unless they were wanted and found */
};

void btf_kernel_read(struct btf_kernel *kernel, const char *path, bool with_symbols);
void btf_kernel_read_running(struct btf_kernel *kernel, bool with_symbols);
void build_from_btf(struct btf_kernel *kernel, const char *modules, const char *output);
void build_from_tree(const char *directory, const char *output);
struct btf *merge_module_ctf(const char *name, const char *path);

#endif /* CTFTOOL_BUILD_H */
