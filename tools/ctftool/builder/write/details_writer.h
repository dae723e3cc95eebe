/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Collects what one dict has in the .kctf section. */
#ifndef CTFTOOL_DETAILS_WRITER_H
#define CTFTOOL_DETAILS_WRITER_H

#include "builder/model.h"

struct details_writer;

/* kctf_section.h says what the fields of these two mean. */
struct flag_bits {
	const char *name;
	u64 mask;
	u64 value;
	bool is_number;
};

struct flag_holder {
	const char *name;
	const char *scope;
	u32 first_flag;
	u32 nr_flags;
	enum kctf_family_kind kind;
};

struct details_writer *details_writer_new(void);
u32 details_writer_name(struct details_writer *writer, const char *name);
u32 details_writer_parameters(struct details_writer *writer, const struct btf *btf,
			      const struct btf_type *prototype);

/* Call these in the order of the types, */
void details_writer_add_enum(struct details_writer *writer, u32 index,
			     const struct btf_type *type);
void details_writer_add_forward(struct details_writer *writer, u32 index, u32 size);
void details_writer_add_exact(struct details_writer *writer, u32 index, const struct exact_type *exact);
/* this for each entry of the variable section, */
void details_writer_add_symbol(struct details_writer *writer, u32 word, u8 alignment);
/* and these in order of name. */
void details_writer_add_count(struct details_writer *writer, const char *name, u32 count);
void details_writer_add_macro(struct details_writer *writer, const struct macro *macro);
void details_writer_add_tag(struct details_writer *writer, const char *name, const char *text);
void details_writer_add_site(struct details_writer *writer, const struct site *site, u32 symbol,
			     u32 parameters);
void details_writer_add_holder(struct details_writer *writer, const struct flag_holder *holder);

void details_writer_add_flag(struct details_writer *writer, const struct flag_bits *flag);
/* flags_writer.c */
void details_writer_add_families(struct details_writer *writer, const struct dict_model *model);

GByteArray *details_writer_finish(struct details_writer *writer, const struct kctf_build_id *id,
				  bool compress);

#endif /* CTFTOOL_DETAILS_WRITER_H */
