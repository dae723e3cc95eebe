/* SPDX-License-Identifier: GPL-2.0-or-later */
/* BTF from a file, checked so that the writer can trust it. */
#ifndef CTFTOOL_BTF_READER_H
#define CTFTOOL_BTF_READER_H

#include <bpf/btf.h>

#include "ctftool.h"
#include "core/bytes.h"
#include "core/error.h"

struct module_btf {
	struct btf *btf;
	struct btf *distilled_base;	/* from .BTF.base, if the module has one */
};

struct btf *btf_read(struct kctf_bytes bytes, struct btf *base, struct kctf_error *error);
bool btf_is_split(struct kctf_bytes btf);
bool module_btf_needs_vmlinux(struct kctf_bytes module);
int module_btf_read(struct module_btf *types, struct kctf_bytes module, struct btf *vmlinux,
		    struct kctf_error *error);
void module_btf_free(struct module_btf *types);
bool btf_reference(const struct btf_type *type, u32 position, u32 *id);

#endif /* CTFTOOL_BTF_READER_H */
