/* SPDX-License-Identifier: GPL-2.0-or-later */
/* "Did you mean": start with the name, consider each candidate, and finish. */
#ifndef CTFTOOL_SUGGESTIONS_H
#define CTFTOOL_SUGGESTIONS_H

#include "ctftool.h"

#define MAX_SUGGESTIONS 5

struct suggestions {
	const char *name;
	unsigned int distance;	/* of those in hand; at first, the most that is near */
	GPtrArray *names;
};

struct suggestions suggestions_for(const char *name);
void suggestions_consider(struct suggestions *suggestions, const char *candidate);
void suggestions_finish(struct suggestions *suggestions);
char *join_some_and_free(GPtrArray *names, unsigned int limit);

#endif /* CTFTOOL_SUGGESTIONS_H */
