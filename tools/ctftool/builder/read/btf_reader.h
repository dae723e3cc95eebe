/* SPDX-License-Identifier: GPL-2.0-or-later */
/* BTF from a file, checked so that the writer can trust it. */
#ifndef CTFTOOL_BTF_READER_H
#define CTFTOOL_BTF_READER_H

#include "loaded_image.h"

struct module_btf {
	struct btf *btf;
	struct btf *distilled_base;	/* from .BTF.base, if the module has one */
};

struct btf *btf_read(struct kctf_bytes bytes, struct btf *base, struct kctf_error *error);
bool module_btf_needs_vmlinux(struct kctf_bytes module);
int module_btf_read(struct module_btf *types, struct kctf_bytes module, struct btf *vmlinux,
		    struct kctf_error *error);
void module_btf_free(struct module_btf *types);

/* A kernel's own BTF, and what is known of that kernel. */
struct btf_kernel {
	struct btf *btf;		/* NULL if there is none, and it was not needed */
	struct origin origin;
	struct kctf_build_id build_id;
	struct symbol_table *symbols;	/* NULL unless they were wanted and found */
	struct loaded_image image;	/* has no bytes unless the symbols have addresses */
};

enum kernel_need {
	NEEDS_BTF = 0x1,
	NEEDS_SYMBOLS = 0x2,
	NEEDS_CODE = 0x4,	/* from a dump too */
};

void btf_kernel_read(struct btf_kernel *kernel, const char *path, unsigned int needs);
void btf_kernel_read_running(struct btf_kernel *kernel, unsigned int needs);
void btf_kernel_read_dump(struct btf_kernel *kernel, struct dump *dump, const char *image,
			  unsigned int needs);
void btf_kernel_restore_signs(struct btf_kernel *kernel);
void btf_kernel_free(struct btf_kernel *kernel);

#endif /* CTFTOOL_BTF_READER_H */
