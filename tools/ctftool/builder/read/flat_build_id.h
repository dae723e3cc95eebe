/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The build ID of a kernel that is not ELF. */
#ifndef CTFTOOL_FLAT_BUILD_ID_H
#define CTFTOOL_FLAT_BUILD_ID_H

#include "builder/model.h"

void flat_build_id(struct kctf_bytes image, bool big_endian, struct kctf_build_id *id);

#endif /* CTFTOOL_FLAT_BUILD_ID_H */
