/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * GCC 12 says that every enum has 4 bytes. If some struct in the tree leaves one
 * less room than that, the enum is packed, and its values give its true size.
 */
#ifndef CTFTOOL_PACKED_ENUMS_H
#define CTFTOOL_PACKED_ENUMS_H

#include "object.h"

GHashTable *packed_enums_new(void);
void packed_enums_survey(GHashTable *packed, const struct object *object);
u32 packed_enums_size(GHashTable *packed, const struct kctf_dict *dict, u32 id);

#endif /* CTFTOOL_PACKED_ENUMS_H */
