/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What every part of ctftool uses: the options, the exit statuses, and messages to the user. */
#ifndef CTFTOOL_H
#define CTFTOOL_H

/* Before any header of the core, whose kernel-style macros upset it. */
#include <glib.h>
#include <signal.h>

#include "core/port.h"

enum exit_status {
	EXIT_ANSWERED,
	EXIT_NO_ANSWER,
	EXIT_TROUBLE,	/* bad usage or a bad file */
	/* For diff and check, as in diff(1): */
	EXIT_FOUND_SOMETHING = EXIT_NO_ANSWER,
};

struct options {
	/* Which types: */
	const char *file;
	const char *module;
	const char *pasted_module;	/* named within the query */
	const char *parent;
	const char *array_order;
	/* How to print: */
	bool json;
	bool expand;
	bool hex;
	/* For print and decode: */
	const char *depth;
	const char *dump;
	/* For list: */
	const char *kind;
	const char *size;
	const char *embeds;
	const char *points_to;
	/* For header: */
	bool bpf;
	bool macros;
	/* For diff: */
	bool all;
	/* For build, install and adopt: */
	const char *output;
	const char *tree;
	const char *image;
	const char *core;	/* for print too */
	const char *modules;
	const char *btf;
	const char *dwarf;
	const char *headers;
	const char *catalogue;
	GPtrArray *declare;	/* paths; NULL if there are none */
	bool no_catalogue;
	bool best;
	bool uncompressed;
	bool dry_run;
};

#define REDUCED_DWARF \
	"DWARF that leaves out structs or prototypes, as with -femit-struct-debug-baseonly (CONFIG_DEBUG_INFO_REDUCED) or -g1"

struct invocation {
	const char *command;
	struct options options;
	char **args;	/* ends with NULL */
};

__printf(1, 2) void complain(const char *fmt, ...);
__printf(1, 2) G_GNUC_NORETURN void die(const char *fmt, ...);
G_GNUC_NORETURN void die_at_once(const char *line);
G_GNUC_NORETURN void die_of_no_memory(void);
void die_if_no_memory(int cause);
void show_progress(const char *what, unsigned int done, unsigned int total);
void clear_progress(void);

void catch_truncated_files(void);
void hold_signals(sigset_t *before);
void release_signals(const sigset_t *before);

/* Orders the names in a GTree. */
static inline int compare_keys(const void *a, const void *b, void *unused)
{
	return strcmp(a, b);
}

#endif /* CTFTOOL_H */
