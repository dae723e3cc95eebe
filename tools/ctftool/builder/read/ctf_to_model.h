/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Copies CTF types into the model, so that libbpf can deduplicate them. */
#ifndef CTFTOOL_CTF_TO_MODEL_H
#define CTFTOOL_CTF_TO_MODEL_H

#include "object.h"

struct converter {
	struct btf *btf;
	const struct kctf_context *ctx;
	const char *path;
	u32 *btf_ids;			/* by kctf_id_ordinal(); 0 until asked for */
	GArray *queue;			/* CTF IDs, in the order of their BTF IDs */
	u32 first_btf_id;
	GArray *symbols;
};

void converter_start(struct converter *converter, struct btf *btf,
		     const struct kctf_context *ctx, const char *path);
u32 converter_add_type(struct converter *converter, u32 id);
void converter_add_symbol(struct converter *converter, const char *name, u32 type,
			  struct elf_symbol linked);
void converter_finish(struct converter *converter);

#endif /* CTFTOOL_CTF_TO_MODEL_H */
