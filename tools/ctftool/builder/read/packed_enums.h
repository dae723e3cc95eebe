/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * GCC writes an enum's true size, but ld resets it to 4 bytes. So this is for what ld has
 * linked: a module that is installed from its CTF, or an object of a tree that was made
 * by "ld -r". If some struct leaves an enum less room than 4 bytes, the enum is packed,
 * and its values give its true size.
 */
#ifndef CTFTOOL_PACKED_ENUMS_H
#define CTFTOOL_PACKED_ENUMS_H

#include "object.h"

GHashTable *packed_enums_new(void);
void packed_enums_survey(GHashTable *packed, const struct object *object);
u32 packed_enums_size(GHashTable *packed, const struct kctf_context *ctx, u32 id);

#endif /* CTFTOOL_PACKED_ENUMS_H */
