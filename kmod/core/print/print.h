/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Types as C text. Each that can fail returns 0 or -E2BIG. */
#ifndef KCTF_PRINT_H
#define KCTF_PRINT_H

#include "core/types/lookup.h"
#include "text.h"

/* The name that a declaration introduces. */
struct kctf_label {
	const char *name;	/* empty in an abstract declaration */
	unsigned int number;	/* of one definition of an ambiguous name, or 0 */
	struct kctf_bytes parameters;	/* the names of a function's, if known */
};

/* Printers poll this: a few records can spell out an endless type. */
static inline bool kctf_print_must_stop(struct kctf_text *text, const struct kctf_dict *dict)
{
	kctf_dict_charge(dict, text->work);
	text->work = 0;
	return kctf_text_is_too_long(text) || kctf_dict_is_spent(dict);
}

/* A declaration is "SPECIFIER DECLARATOR", as in "const char *name[2]". */
void kctf_print_specifier(struct kctf_text *text, const struct kctf_dict *dict, u32 id);
int kctf_print_declarator(struct kctf_text *text, const struct kctf_dict *dict, u32 id,
			  struct kctf_label label);
void kctf_print_label(struct kctf_text *text, struct kctf_label label);
u32 kctf_print_open_body(struct kctf_text *text, const struct kctf_dict *dict, u32 id);
const char *kctf_tag_of(const struct kctf_record *record);

/* How to print definitions. */
#define KCTF_STYLE_EXPAND	0x1	/* open members of named types too */
#define KCTF_STYLE_HEX		0x2

int kctf_print_definitions(struct kctf_text *text, struct kctf_match *match,
			   unsigned int classes, unsigned int style);
int kctf_print_member(struct kctf_text *text, const struct kctf_member *member, const char *name,
		      unsigned int style);
bool kctf_print_enum_value(struct kctf_text *text, struct kctf_type type, u64 value);
int kctf_print_cover(struct kctf_text *text, struct kctf_type type, u64 offset);

#endif /* KCTF_PRINT_H */
