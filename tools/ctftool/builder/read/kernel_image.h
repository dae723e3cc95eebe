/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a kernel image has in it. */
#ifndef CTFTOOL_KERNEL_IMAGE_H
#define CTFTOOL_KERNEL_IMAGE_H

#include "builder/model.h"

char *image_release(struct kctf_bytes image);
struct kctf_bytes image_btf(struct kctf_bytes image);

#endif /* CTFTOOL_KERNEL_IMAGE_H */
