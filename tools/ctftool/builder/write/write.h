/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The write stage of the builder: turns the model into an archive. */
#ifndef CTFTOOL_WRITE_H
#define CTFTOOL_WRITE_H

#include "archive_writer.h"

void write_atomically(const char *path, struct kctf_bytes contents);

#endif /* CTFTOOL_WRITE_H */
