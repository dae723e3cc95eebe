/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gives each type of a header one identifier that nothing else has. */
#ifndef CTFTOOL_HEADER_NAMES_H
#define CTFTOOL_HEADER_NAMES_H

#include "definitions.h"

struct namer {
	const struct kctf_dict *dict;
	GHashTable *canonical;	/* ID to the first identical ID */
	GHashTable *namesakes;	/* "CLASS name" to canonical IDs */
	GHashTable *names;	/* canonical ID to identifier */
	GHashTable *tags;	/* the identifiers in use, in each of C's name spaces */
	GHashTable *ordinary;
};

void namer_init(struct namer *namer, const struct kctf_dict *dict);
void namer_free(struct namer *namer);
u32 namer_canonical(struct namer *namer, u32 id);
const char *namer_name(struct namer *namer, u32 id);
const char *namer_claim(GHashTable *space, const char *name);
const char *base_type_name(struct kctf_type type);

#endif /* CTFTOOL_HEADER_NAMES_H */
