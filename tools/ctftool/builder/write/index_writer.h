/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes a dict's stored index. */
#ifndef CTFTOOL_INDEX_WRITER_H
#define CTFTOOL_INDEX_WRITER_H

#include "core/types/types.h"
#include "ctftool.h"

void append_index(GByteArray *details, const struct kctf_ctf_dict *dict);

#endif /* CTFTOOL_INDEX_WRITER_H */
