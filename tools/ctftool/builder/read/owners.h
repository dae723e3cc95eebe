/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * An object's CTF lists the symbols that it only declares along with those that
 * it defines. This decides which entry speaks for each symbol, and in which unit.
 */
#ifndef CTFTOOL_OWNERS_H
#define CTFTOOL_OWNERS_H

#include "object.h"
#include "tree.h"

/* A symbol that no C file defines, and that only another unit declares. */
struct loan {
	const char *name;
	const char *object;
};

struct owners;

struct owners *owners_new(const struct unit *vmlinux);
void owners_free(struct owners *owners);
void owners_survey(struct owners *owners, const struct unit *unit, const struct object *object);
bool owners_keep(const struct owners *owners, const struct unit *unit,
		 const struct object *object, const char *name);
GArray *owners_loans(const struct owners *owners, const struct unit *unit);

#endif /* CTFTOOL_OWNERS_H */
