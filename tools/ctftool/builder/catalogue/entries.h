/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The catalogue's text, taken apart. tools/catalogue/merge.py writes it, and describes it. */
#ifndef CTFTOOL_ENTRIES_H
#define CTFTOOL_ENTRIES_H

#include "builder/read/read.h"

#define MAX_SERIES	32
#define NOT_AN_ARRAY	(-1)

enum catalogued_machine { ON_X86_64, ON_ARM64, NR_MACHINES };

struct source_file {
	const char *path;
	char **owners;		/* vmlinux, and the modules, that it has been linked into */
};

/* How some kernels declare a name. Each set of series has a bit for each, the oldest first. */
struct entry {
	struct entry *next;	/* of the same name */
	const struct source_file *file;
	const char *type;	/* of its elements, if it is an array */
	u32 seen[NR_MACHINES];
	s64 length;		/* 0 if the declaration gave none */
	u32 filled;		/* as count_filled() gave */
	char storage;
	bool is_global;
};

struct entries {
	char *text;
	GPtrArray *files;
	GArray *all;
	GHashTable *variables;	/* the first entry, by name */
	GHashTable *rows;	/* likewise, by HOLDER.MEMBER; each type is a shape, such as [2][3] */
	u32 nr_series;
	const char *releases[MAX_SERIES];	/* without their flavours */
};

extern const u8 packed_catalogue[], packed_catalogue_end[];

void entries_read(struct entries *entries, const char *path);
void entries_free(struct entries *entries);

#define for_each_entry(entry, table, name) \
	for (entry = g_hash_table_lookup(table, name); entry; entry = entry->next)

#endif /* CTFTOOL_ENTRIES_H */
