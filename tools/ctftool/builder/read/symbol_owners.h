/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * An object's CTF lists the symbols that it only declares along with those that
 * it defines. This decides which entry speaks for each symbol, and in which unit.
 */
#ifndef CTFTOOL_SYMBOL_OWNERS_H
#define CTFTOOL_SYMBOL_OWNERS_H

#include "object.h"
#include "tree.h"

/*
 * A unit can have a symbol that no C file defines, such as one in assembler. If only another
 * unit declares it, its type must be fetched from that unit's object.
 */
struct outside_declaration {
	const char *name;
	const char *object;
};

struct owners;

struct owners *owners_new(const struct unit *vmlinux);
void owners_free(struct owners *owners);
void owners_survey(struct owners *owners, const struct unit *unit, const struct object *object);
bool owners_keep(const struct owners *owners, const struct unit *unit,
		 const struct object *object, const char *name);
GArray *owners_outside_declarations(const struct owners *owners, const struct unit *unit);

#endif /* CTFTOOL_SYMBOL_OWNERS_H */
