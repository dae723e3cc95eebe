/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The identifiers in use in one of C's name spaces. */
#ifndef CTFTOOL_NAME_SPACE_H
#define CTFTOOL_NAME_SPACE_H

#include "ctftool.h"

struct name_space {
	struct claim *claims;
	u32 *slots;
	u32 nr_claims;
	u32 room;
	GStringChunk *made_names;
};

void name_space_init(struct name_space *space, u32 expected, GStringChunk *made_names);
void name_space_free(struct name_space *space);
void name_space_expect(const struct name_space *space, u32 hash);
const char *name_space_claim(struct name_space *space, const char *name);

#endif /* CTFTOOL_NAME_SPACE_H */
