/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a kernel image has in it. */
#ifndef CTFTOOL_KERNEL_IMAGE_H
#define CTFTOOL_KERNEL_IMAGE_H

#include "builder/model.h"

const char *image_next_banner(struct kctf_bytes *rest);
void image_banner(struct kctf_bytes image, struct origin *origin);
void image_target(struct kctf_bytes image, struct target *target);
void image_build_id(struct kctf_bytes image, bool big_endian, struct kctf_build_id *id);
struct kctf_bytes image_btf(struct kctf_bytes image);

#endif /* CTFTOOL_KERNEL_IMAGE_H */
