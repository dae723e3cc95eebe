/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The print stage: types as C text, and the text of each answer.
 *
 * A function here that can fail returns 0 or -E2BIG, unless its comment says otherwise.
 * After a failure, what it has added to the text means nothing.
 */
#ifndef KCTF_PRINT_H
#define KCTF_PRINT_H

#include "answer.h"
#include "declare.h"
#include "text.h"

/* define.c */
int kctf_print_definitions(const struct kctf_context *ctx, struct kctf_text *text,
			   struct kctf_match *match, unsigned int classes, unsigned int style);
int kctf_print_member(const struct kctf_context *ctx, struct kctf_text *text,
		      const struct kctf_member *member, const char *name, unsigned int style);

/* symbol_remarks.c */
int kctf_print_sites(const struct kctf_context *ctx, struct kctf_text *text,
		     const struct kctf_match *match, unsigned int style);
void kctf_print_shared_warning(struct kctf_text *text, const struct kctf_match *match,
			       struct kctf_symbol_counts counts);

/* enum_value.c */
bool kctf_print_enum_value(const struct kctf_context *ctx, struct kctf_text *text,
			   struct kctf_type type, u64 value);

/* flags.c */
const struct kctf_family_details *kctf_family_named(const struct kctf_context *ctx, const char *what);
const char *kctf_flag_name(const struct kctf_dict *view, const struct kctf_family_details *family,
			   u32 position);
const struct kctf_family_details *kctf_family_of(const struct kctf_context *ctx, u32 holder,
						 const char *name, struct kctf_type type);
bool kctf_print_family(const struct kctf_context *ctx, struct kctf_text *text,
		       const struct kctf_family_details *family, u64 number);

#endif /* KCTF_PRINT_H */
