/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The identifiers in use in one of C's name spaces. */
#ifndef CTFTOOL_NAME_SPACE_H
#define CTFTOOL_NAME_SPACE_H

#include "ctftool.h"

/* The header's own macros. Nothing else may have their names. */
#define IS_KEYWORD_MACRO	"__ctftool_is_keyword"
#define RELOCATED_MACRO		"__ctftool_relocated"
#define PACK_MACRO		"__ctftool_pack"
#define PACKED_MACRO		"__ctftool_packed"
#define UNPACK_MACRO		"__ctftool_unpack"
#define ARENA_MACRO		"__ctftool_arena"

struct name_space {
	GHashTable *identifiers;
	GHashTable *last_numbers;	/* by NAME, the N of its latest NAME___N */
	GStringChunk *made_names;
};

guint hash_name(const void *name);
bool is_identifier(const char *name);
void name_space_init(struct name_space *space, GStringChunk *made_names);
void name_space_free(struct name_space *space);
bool name_space_has(const struct name_space *space, const char *name);
bool name_space_add(struct name_space *space, const char *name);
const char *name_space_claim(struct name_space *space, const char *name);
const char *name_space_claim_numbered(struct name_space *space, const char *name);

#endif /* CTFTOOL_NAME_SPACE_H */
