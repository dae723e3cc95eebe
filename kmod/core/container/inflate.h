/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef KCTF_INFLATE_H
#define KCTF_INFLATE_H

#include "core/bytes.h"
#include "core/error.h"

int kctf_inflate(struct kctf_bytes *packed, size_t size, void **inflated,
		 struct kctf_error *error);

#endif /* KCTF_INFLATE_H */
