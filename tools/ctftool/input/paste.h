/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns what people paste from C, a backtrace or a web page into a query. */
#ifndef CTFTOOL_PASTE_H
#define CTFTOOL_PASTE_H

#include "ctftool.h"

struct pasted {
	char *query;
	char *module;		/* named in the text, or NULL */
	char *number;		/* for flags and value: cut from the query's end, or NULL */
	bool is_function;	/* it had a list of arguments, or is a frame */
	bool is_frame;		/* of a backtrace, and so the query is a symbol */
	struct options options;	/* the user's, with that module */
};

void paste_read(struct pasted *pasted, const struct invocation *invocation, char **words);
void paste_free(struct pasted *pasted);
char *paste_module(const char *text);
char *paste_plain_spaces(const char *text);
bool matches(const char *text, const char *pattern);
char **match_groups(const char *text, const char *pattern);

#endif /* CTFTOOL_PASTE_H */
