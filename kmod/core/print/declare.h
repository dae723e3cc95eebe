/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The one printer of C declarations. A declaration is a specifier and then a declarator: in
 * "const char *name[2]", they are "const char" and "*name[2]".
 */
#ifndef KCTF_DECLARE_H
#define KCTF_DECLARE_H

#include "core/types/types.h"
#include "text.h"

/* A style is a mask of these. */
#define KCTF_STYLE_EXPAND	0x1	/* open members of named types too */
#define KCTF_STYLE_HEX		0x2
/*
 * For a compiler rather than a reader: [0] for [], which is valid in more places; no restrict;
 * and an array whose size is unknown is taken to be of type 0, since C cannot declare it.
 */
#define KCTF_STYLE_COMPILABLE	0x4
#define KCTF_STYLE_ADDRESSES	0x8	/* give the address at which each site was linked */
#define KCTF_STYLE_AS_IN_BTF	0x10	/* flatten the rows that BTF has flat, so that libbpf finds them */

/* The name that a declaration introduces. */
struct kctf_declared_name {
	const char *name;		/* empty in an abstract declaration */
	unsigned int number;		/* of one definition of an ambiguous name, or 0 */
	struct kctf_bytes parameters;	/* the names of a function's parameters, if known */
};

/*
 * A declarator that is being printed. It stops wherever a parameter's specifier belongs, so
 * that the caller can spell types in its own way:
 *
 *	kctf_declarator_start(ctx, text, &declarator, type, name, style);
 *	while (kctf_declarator_continue(ctx, text, &declarator, &parameter) > 0)
 *		kctf_print_specifier(ctx, text, parameter);
 */
struct kctf_declarator {
	/* The parameter lists that are open, outermost first. */
	struct kctf_open_list {
		u32 function;
		u32 next;
	} lists[KCTF_MAX_NESTING];
	unsigned int depth;
	unsigned int style;
	u32 id;				/* whose brackets and parameter lists come next */
	u32 declared;			/* the type of the whole */
	struct kctf_bytes parameters;	/* the names that are left, if that is a function */
};

void kctf_declarator_start(const struct kctf_context *ctx, struct kctf_text *text,
			   struct kctf_declarator *declarator, struct kctf_type type,
			   struct kctf_declared_name name, unsigned int style);
int kctf_declarator_continue(const struct kctf_context *ctx, struct kctf_text *text,
			     struct kctf_declarator *declarator, u32 *parameter);
int kctf_print_declarator(const struct kctf_context *ctx, struct kctf_text *text,
			  struct kctf_type type, struct kctf_declared_name name);

/* Call if the caller has printed a parameter whole, and not just its specifier. */
static inline void kctf_declarator_skip_parameter(struct kctf_declarator *declarator)
{
	declarator->id = 0;
}

u32 kctf_start_specifier(const struct kctf_context *ctx, struct kctf_text *text, u32 id,
			 unsigned int style);
void kctf_print_specifier(const struct kctf_context *ctx, struct kctf_text *text, u32 id);
u32 kctf_print_open_body(const struct kctf_context *ctx, struct kctf_text *text, u32 id);
void kctf_print_declared_name(struct kctf_text *text, struct kctf_declared_name name);
const char *kctf_keyword_of(const struct kctf_record *record);

/*
 * Charges the text that has been written since the last call. Every printer's loop asks this,
 * since a few records can spell out an endless type.
 */
static inline bool kctf_print_must_stop(const struct kctf_context *ctx, struct kctf_text *text)
{
	kctf_charge(ctx, text->work);
	text->work = 0;
	return kctf_text_is_too_long(text) || kctf_must_stop(ctx);
}

#endif /* KCTF_DECLARE_H */
