/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes the entries of one unit of DWARF 4, and the abbreviations that they turn out to need. */
#ifndef CTFTOOL_DIE_H
#define CTFTOOL_DIE_H

#include <dwarf.h>

#include "outline.h"

struct die_writer {
	struct dwarf dwarf;
	GHashTable *codes;	/* of the abbreviations, by their bytes */
	GString *shape;		/* the abbreviation of the entry that is being written */
	u32 start;		/* of that entry */
};

struct die_writer die_start_unit(void);
struct dwarf die_finish_unit(struct die_writer *writer);

u32 die_start(struct die_writer *writer, u8 tag, bool has_children);
void die_string(struct die_writer *writer, u8 attribute, const char *text);
void die_number(struct die_writer *writer, u8 attribute, u64 value, bool is_signed);
void die_flag(struct die_writer *writer, u8 attribute);
u32 die_type(struct die_writer *writer);
void die_address(struct die_writer *writer, u8 attribute, u64 address);
void die_location(struct die_writer *writer, u64 address);
void die_finish(struct die_writer *writer);
void die_finish_children(struct die_writer *writer);

#endif /* CTFTOOL_DIE_H */
