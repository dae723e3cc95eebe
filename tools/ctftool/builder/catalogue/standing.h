/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where a kernel stands among those of the catalogue. */
#ifndef CTFTOOL_STANDING_H
#define CTFTOOL_STANDING_H

#include "entries.h"

/* Each set of series is a mask, as in an entry. */
struct standing {
	u32 own;	/* 0 unless its series is catalogued */
	u32 nearest;	/* its own series, the two around it, or the one at that end */
	u32 rivals;	/* whose declarations an update or a backport could have brought */
	bool is_beyond;
	int machine;	/* NR_MACHINES if it is none of the catalogue's */
};

bool find_standing(const struct entries *entries, const struct origin *origin,
		   struct standing *standing);
u32 seen_here(const struct standing *standing, const struct entry *entry);
u32 seen_anywhere(const struct standing *standing, const struct entry *entry);

#endif /* CTFTOOL_STANDING_H */
