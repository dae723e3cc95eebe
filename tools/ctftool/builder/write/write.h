/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The write stage of the builder: turns the model into an archive. */
#ifndef CTFTOOL_WRITE_H
#define CTFTOOL_WRITE_H

#include "archive_writer.h"

GByteArray *repack_archive(const struct ctf_file *file, const struct linked_symbols *symbols,
			   const struct kctf_build_id *id, bool wants_plain);
bool has_plain_parent(const struct kctf_archive *archive);
void write_atomically(const char *path, struct kctf_bytes contents, bool is_private);

#endif /* CTFTOOL_WRITE_H */
