/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A kernel's modules on disk. This is private to the builder. */
#ifndef CTFTOOL_MODULES_H
#define CTFTOOL_MODULES_H

#include "builder/write/write.h"

GPtrArray *find_modules(const char *directory);
char *module_name_of(const char *path);
GBytes *read_module_for(const struct origin *origin, const char *path, struct kctf_error *error);
void add_builtin_modules(struct archive_writer *writer, const char *directory);

#endif /* CTFTOOL_MODULES_H */
