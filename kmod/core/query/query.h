/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The query stage: the grammar in which users name a type, a member or an enumerator.
 * Documentation/queries.rst describes it.
 *
 * A function that takes a struct kctf_scan consumes its part of the query. If it fails, the
 * scan says which text is at fault and why. Unlike the public lookups, it may then have
 * overwritten its result. Unless its comment says that it may sleep, it works even in an NMI.
 */
#ifndef KCTF_QUERY_H
#define KCTF_QUERY_H

#include "core/types/types.h"
#include "scan.h"

/* type_name.c */

/* The qualifiers, tag and name that a TYPE starts with. */
struct kctf_specifier {
	struct kctf_span name;
	unsigned int classes;
	int spelling;	/* negative unless the name is made of C's keywords */
};

int kctf_parse_specifier(struct kctf_scan *scan, struct kctf_specifier *specifier);
int kctf_look_up_specifier(const struct kctf_context *ctx, const struct kctf_specifier *specifier,
			   struct kctf_match *match);
int kctf_query_type(const struct kctf_context *ctx, struct kctf_scan *scan, unsigned int classes,
		    struct kctf_type *type);
int kctf_query_root(const struct kctf_context *ctx, struct kctf_scan *scan, struct kctf_type *type);

/* path.c */
int kctf_query_path_to(const struct kctf_context *ctx, struct kctf_scan *scan, bool needs_member,
		       struct kctf_member *member, struct kctf_cursor *last);
int kctf_query_prefer_syntax_error(struct kctf_scan *scan, int err);

/* Takes the whole rest of the query: a PATH or, unless @needs_member, only its root. */
static inline int kctf_query_path(const struct kctf_context *ctx, struct kctf_scan *scan,
				  bool needs_member, struct kctf_member *member)
{
	return kctf_query_path_to(ctx, scan, needs_member, member, NULL);
}

/* enumerator.c */
int kctf_query_enumerator(const struct kctf_context *ctx, struct kctf_scan *scan,
			  struct kctf_enumerator *found);
int kctf_query_constant(const struct kctf_context *ctx, struct kctf_scan *scan,
			struct kctf_constant *found);

/* ask_question.c: each takes a whole query, and may sleep. */

enum kctf_quantity {
	KCTF_SIZE,	/* in bytes */
	KCTF_OFFSET,	/* in bytes */
	KCTF_BITS,	/* an offset and a width */
	KCTF_VALUE,	/* of an enumerator or a macro */
	KCTF_ALIGNMENT,	/* in bytes */
};

struct kctf_numbers {
	u64 values[2];
	u8 count;
	bool is_signed;
	bool is_inferred;	/* an alignment that the types do not record */
};

int kctf_ask_numbers(const struct kctf_context *ctx, enum kctf_quantity quantity,
		     const char *query, struct kctf_scan *scan, struct kctf_numbers *numbers);
int kctf_ask_byte(const struct kctf_context *ctx, const char *query, struct kctf_scan *scan,
		  struct kctf_byte_search *search);
int kctf_ask_definitions(const struct kctf_context *ctx, enum kctf_class class, const char *query,
			 struct kctf_scan *scan, struct kctf_match *match);
int kctf_finish_question(const struct kctf_context *ctx, const char *query, struct kctf_scan *scan,
			 int err);

/* blame.c: each fills in the scan's account of a failure, and returns the error. */

#define KCTF_TOO_COMPLEX "the type is too complex to search"

int kctf_blame_name(struct kctf_scan *scan, int err, struct kctf_span name, unsigned int classes);
int kctf_blame_incomplete(struct kctf_scan *scan, struct kctf_span culprit);
int kctf_blame_query(struct kctf_scan *scan, const char *query, int err, const char *out_of_range);

#endif /* KCTF_QUERY_H */
