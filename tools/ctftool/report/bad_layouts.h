/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Layouts that cannot be true: members that overlap, or lie outside their struct. */
#ifndef CTFTOOL_BAD_LAYOUTS_H
#define CTFTOOL_BAD_LAYOUTS_H

#include "json_output.h"
#include "output.h"

void find_bad_layout(json_object *faults, const struct kctf_context *ctx, u32 id);

#endif /* CTFTOOL_BAD_LAYOUTS_H */
