/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An archive's parts, as they are stored, and the file that they make. */
#ifndef CTFTOOL_LAYOUT_H
#define CTFTOOL_LAYOUT_H

#include "builder/model.h"

struct layout {
	/* Each maps a name to bytes. libctf searches the names by strcmp(). */
	GTree *dicts;
	GTree *details;
	GByteArray *symbol_table;	/* may be empty */
};

void layout_init(struct layout *layout);
void layout_add(struct layout *layout, const char *name, GBytes *dict, GBytes *details);
GBytes *seal_details(GByteArray *details, GBytes *dict);
GByteArray *layout_finish(struct layout *layout, const struct target *target, const char *release,
			  u32 flags);

/* symbols_writer.c */
void append_symbol_table(GByteArray *bytes, const struct linked_symbols *symbols,
			 const struct kctf_build_id *id, bool compress);
void append_opened_table(GByteArray *bytes, const struct kctf_symbol_table *table,
			 const struct kctf_build_id *id, bool compress);

#endif /* CTFTOOL_LAYOUT_H */
