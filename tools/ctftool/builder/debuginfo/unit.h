/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One compilation unit: what is found in it, and the state of the thread that reads it. */
#ifndef CTFTOOL_UNIT_H
#define CTFTOOL_UNIT_H

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "graph.h"

/* A function or a file-scope variable, which the unit defines or only declares. */
struct entity {
	/* These two are valid while the file is open. The name is the one that the linker knows. */
	Dwarf_Die die;
	const char *name;
	const struct node *type;
	/* The compiler may split a function, and does not say which part has the entry. */
	u64 addresses[2];
	u8 nr_addresses;
	u8 attribute;		/* as in a part */
	bool is_declaration;
	bool is_external;
	bool is_inline;		/* it was declared so */
};

struct debug_unit {
	Dwarf_Off offset;
	bool is_in_debug_types;
	bool is_from_clang;
	bool has_views;		/* GCC has tracked where parameters are; see locations.c */
	bool is_foreign;	/* in a language other than C or assembly, and so not read */
	bool is_reduced;	/* the compiler was told to leave out structs or prototypes */
	bool is_shuffled;	/* by GCC's RANDSTRUCT plugin */
	char *source;
	GPtrArray *excesses;	/* describes each type that is past a limit; may be NULL */
	GPtrArray *types;	/* every definition, typedef and base type in it */
	GArray *entities;
};

/* The attributes that matter, so that a DIE's are found in one pass. */
enum attribute {
	AT_NAME, AT_LINKAGE_NAME, AT_TYPE, AT_BYTE_SIZE, AT_ALIGNMENT, AT_ENCODING, AT_DECLARATION,
	AT_MEMBER_LOCATION, AT_DATA_BIT_OFFSET, AT_BIT_OFFSET, AT_BIT_SIZE, AT_CONST_VALUE,
	AT_UPPER_BOUND, AT_COUNT, AT_VECTOR, AT_SIGNATURE, AT_ORIGIN, AT_EXTERNAL, AT_PROTOTYPED,
	AT_INLINE, AT_LOCATION, AT_CODE, NR_ATTRIBUTES
};

struct attributes {
	u32 present;
	Dwarf_Attribute values[NR_ATTRIBUTES];
};

struct unit_reader {
	struct graph *graph;
	struct target target;
	struct debug_unit *unit;
	GHashTable *converted;	/* this unit's DIEs, to their nodes */
	GArray *parts;		/* a stack of the parts of the nodes that are being made */
	GByteArray *scratch;
	unsigned int depth;
	u8 pointer_size;
	bool has_bare_function;	/* in this unit, one with no sign of a prototype */
	/* After a failure the reader runs down, and what it gives means nothing. */
	bool has_failed;
	struct kctf_error error;
};

/* die.c */
void reader_fail(struct unit_reader *reader, Dwarf_Die *die, const char *cause);
void read_attributes(struct unit_reader *reader, Dwarf_Die *die, struct attributes *attributes);
void read_origin(struct unit_reader *reader, Dwarf_Die *die, struct attributes *attributes);
const char *attribute_string(struct unit_reader *reader, struct attributes *attributes,
			     enum attribute which);
bool attribute_number(struct attributes *attributes, enum attribute which, u64 *number);
u8 attribute_alignment(struct attributes *attributes);
bool first_child(struct unit_reader *reader, Dwarf_Die *parent, Dwarf_Die *child);
bool next_child(struct unit_reader *reader, Dwarf_Die *child);

#define for_each_child(reader, parent, child, more) \
	for (more = first_child(reader, parent, child); more; more = next_child(reader, child))

static inline bool has_attribute(const struct attributes *attributes, enum attribute which)
{
	return attributes->present & BIT(which);
}

/* types.c */
const struct node *convert_type(struct unit_reader *reader, Dwarf_Die *die, bool by_value);
const struct node *convert_type_of(struct unit_reader *reader, struct attributes *attributes,
				   bool by_value);
const struct node *convert_prototype(struct unit_reader *reader, Dwarf_Die *die,
				     struct attributes *attributes, bool is_symbol);

/* alignment.c */
u8 alignment_byte(u64 bytes);
u8 scalar_alignment(const struct unit_reader *reader, u64 size, const char *name);
u8 atomic_alignment(const struct node *plain);
u8 aggregate_alignment(const struct unit_reader *reader, const struct node *head,
		       struct draft_part *members);

/* unit.c */
void reader_init(struct unit_reader *reader, struct graph *graph, struct target target);
void reader_destroy(struct unit_reader *reader);
void read_unit(struct unit_reader *reader, Dwarf *dwarf, struct debug_unit *unit);
void unit_free(void *unit);

/* locations.c */
GArray *read_locations(Dwarf *dwarf, const struct debug_unit *unit, const struct entity *function,
		    u64 entry);

#endif /* CTFTOOL_UNIT_H */
