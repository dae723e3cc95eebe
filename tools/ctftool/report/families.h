/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The kernel's families of flags: which names belong together, and what holds them. */
#ifndef CTFTOOL_FAMILIES_H
#define CTFTOOL_FAMILIES_H

#include "input/input.h"

/* What the values of some constants are. */
enum flag_form {
	FLAG_MASK,
	FLAG_BIT,		/* the number of a bit, */
	FLAG_BIT_FROM_1,	/* or that plus one */
	FLAG_CHOICE,		/* one value of a field, or of the whole number */
	FLAG_NUMBER,		/* NAME_MASK and NAME_PGSHIFT say where a page's flags hold a number */
};

/* Some of a family. A constant's name is @pattern, with a word in place of its star. */
struct flag_group {
	enum flag_form form;
	const char *pattern;
	const char *words;	/* or NULL for each that fits in the enum of @anchor, but @except */
	const char *anchor;
	const char *except;
	const char *shown;	/* the pattern of what is printed, if that differs */
	const char *field;	/* the mask of some choices */
};

struct family {
	/* Each is STRUCT.MEMBER, a typedef, a variable, or a word after a star. */
	const char *holders;
	enum kctf_family_kind kind;
	struct flag_group groups[3];	/* of two names for a bit, the earlier is printed */
};

extern const struct family families[];
extern const unsigned int nr_families;

#endif /* CTFTOOL_FAMILIES_H */
