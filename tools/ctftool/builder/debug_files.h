/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files of a kernel's debug package. This is private to the builder. */
#ifndef CTFTOOL_DEBUG_FILES_H
#define CTFTOOL_DEBUG_FILES_H

#include "builder/model.h"

char *find_debug_kernel(const char *release, const struct kctf_build_id *id);
GHashTable *list_debug_modules(const char *release);
bool is_debug_file_of(const char *path, const struct kctf_build_id *id);

#endif /* CTFTOOL_DEBUG_FILES_H */
