/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The grammar of queries. All of it works in any context. */
#ifndef KCTF_QUERY_H
#define KCTF_QUERY_H

#include "core/types/lookup.h"
#include "scan.h"

#define KCTF_TOO_COMPLEX "the type is too complex to search"

/* The qualifiers, tag and name that a TYPE starts with. */
struct kctf_specifier {
	struct kctf_span name;
	unsigned int classes;
	int spelling;	/* negative unless the name is made of C's keywords */
};

bool kctf_name_is_plain(const char *name);
int kctf_parse_specifier(struct kctf_scan *scan, struct kctf_specifier *specifier);
int kctf_match_specifier(const struct kctf_dict *dict,
			 const struct kctf_specifier *specifier,
			 struct kctf_match *match);
int kctf_query_type(const struct kctf_dict *dict, struct kctf_scan *scan,
		    unsigned int classes, struct kctf_type *type);
int kctf_query_root(const struct kctf_dict *dict, struct kctf_scan *scan, struct kctf_type *type);
int kctf_query_place(const struct kctf_dict *dict, struct kctf_scan *scan, bool needs_member,
		     struct kctf_member *member);
int kctf_query_enumerator(const struct kctf_dict *dict, struct kctf_scan *scan,
			  struct kctf_enumerator *found);
int kctf_query_path(struct kctf_type type, struct kctf_scan *scan,
		    struct kctf_member *member);
int kctf_query_prefer_syntax_error(struct kctf_scan *scan, int err);
int kctf_query_name_failed(struct kctf_scan *scan, int err, struct kctf_span name,
			   unsigned int classes);
int kctf_query_incomplete(struct kctf_scan *scan, struct kctf_span culprit);
void kctf_match_enumerator(const struct kctf_match *match, struct kctf_enumerator *found);

#endif /* KCTF_QUERY_H */
