/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What can be told from the bytes of BTF, without libbpf. */
#ifndef CTFTOOL_RAW_BTF_H
#define CTFTOOL_RAW_BTF_H

#include "builder/model.h"

struct kctf_bytes raw_btf_at(struct kctf_bytes bytes);
bool raw_btf_is_split(struct kctf_bytes btf);
int raw_btf_check_kinds(struct kctf_bytes btf, struct kctf_error *error);
GBytes *raw_btf_with_short_header(struct kctf_bytes btf);

#endif /* CTFTOOL_RAW_BTF_H */
