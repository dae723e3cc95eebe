/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading whole files, and undoing their compression. */
#ifndef CTFTOOL_READ_FILE_H
#define CTFTOOL_READ_FILE_H

#include <sys/stat.h>

#include "ctftool.h"
#include "core/container/container.h"

void file_reserve_for_output(const char *path);
void file_refuse_if_output(const char *path, const struct stat *status);
bool file_is_same(const char *path, const char *other);
bool file_is_public(const char *path);
GBytes *file_try_read_regular(const char *path, struct kctf_error *error);
GBytes *file_read_regular(const char *path);
GBytes *file_read(const char *path);
char **file_read_lines(const char *path);
char *text_of(GBytes *contents);

GBytes *unpack(GBytes *bytes, struct kctf_error *error);
GBytes *unpack_zstd(GBytes *bytes, struct kctf_error *error);
GBytes *file_unpack(const char *path);

static inline struct kctf_bytes bytes_of(GBytes *bytes)
{
	return (struct kctf_bytes) { g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes) };
}

#endif /* CTFTOOL_READ_FILE_H */
