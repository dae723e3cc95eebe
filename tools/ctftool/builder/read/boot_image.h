/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The kernel within a file that a machine boots. */
#ifndef CTFTOOL_BOOT_IMAGE_H
#define CTFTOOL_BOOT_IMAGE_H

#include "builder/model.h"

GBytes *boot_image_unwrap(GBytes *contents, struct kctf_error *error);

#endif /* CTFTOOL_BOOT_IMAGE_H */
