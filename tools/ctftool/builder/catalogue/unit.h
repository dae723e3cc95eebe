/* SPDX-License-Identifier: GPL-2.0-or-later */
/* vmlinux or one module, while its variables are given types. */
#ifndef CTFTOOL_CATALOGUE_UNIT_H
#define CTFTOOL_CATALOGUE_UNIT_H

#include "c_parser.h"
#include "fit.h"
#include "standing.h"

struct linked_unit {
	const char *name;
	struct resolver resolver;
	struct objects objects;
	GHashTable *types;	/* the IDs of the catalogue's types, by their text */
	GHashTable *added;	/* the set of the names that have been given a type */
	bool is_catalogued;
	bool is_from_clang;
};

/* unit.c */
bool unit_lacks_type(const struct linked_unit *unit, const char *name);
bool unit_add_variable(struct linked_unit *unit, const struct object *object, u32 type,
		       const char *source);

/* variables.c and rows.c */
void add_catalogued_variables(struct linked_unit *unit, const struct entries *entries,
			      const struct standing *standing);
void add_catalogued_rows(struct linked_unit *unit, const struct entries *entries,
			 const struct standing *standing);

/* declared.c */
struct declarations;

struct declarations *declarations_read(const GPtrArray *paths);
bool declarations_apply(struct declarations *declarations, struct linked_unit *unit);
void declarations_finish(struct declarations *declarations);

#endif /* CTFTOOL_CATALOGUE_UNIT_H */
