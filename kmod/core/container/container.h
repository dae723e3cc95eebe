/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The container stage: finds the dicts in a file, without looking inside them, and tells
 * which kernel or module they describe.
 */
#ifndef KCTF_CONTAINER_H
#define KCTF_CONTAINER_H

#include "archive.h"
#include "build_id.h"
#include "checksums.h"
#include "elf_file.h"
#include "module_choice.h"
#include "module_name.h"

int kctf_inflate(struct kctf_bytes *packed, size_t size, void **inflated, struct kctf_error *error);

#endif /* KCTF_CONTAINER_H */
