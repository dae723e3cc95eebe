/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The diff stage: compares two views. Side 0 is the old file, and side 1 the new. */
#ifndef CTFTOOL_DIFF_H
#define CTFTOOL_DIFF_H

#include "report/report.h"

/* An "item" is a named thing that is no type. */
enum sort {
	SORT_FUNCTION,
	SORT_VARIABLE,
	SORT_CONSTANT,	/* a macro or an enumerator, since one may become the other */
	NR_SORTS
};

static inline enum kctf_class class_of_sort(enum sort sort)
{
	return sort == SORT_FUNCTION ? KCTF_CLASS_FUNCTION :
	       sort == SORT_VARIABLE ? KCTF_CLASS_VARIABLE : KCTF_CLASS_ENUMERATOR;
}

struct layout {
	s64 size;
	GPtrArray *parts;
	GHashTable *by_path;
	bool is_lost;		/* in part, at least */
};

struct item {
	struct kctf_match match;	/* unless it is a macro */
	struct kctf_macro macro;	/* its name is NULL unless it is one */
	char *text;			/* for the reader */
	char *key;			/* equal for two items that are spelt alike */
	char *typedefs;			/* what those in the key stand for; may be empty */
	struct layout *layout;		/* of a variable whose members count, or NULL */
};

struct differ {
	struct selection selections[2];
	json_object *changes;	/* one for each definition that differs */
	/* How many items a side may lack only for want of a source: */
	unsigned int nr_skipped[2][NR_SORTS];
	bool symbols_differ;
	bool has_met_loss;
	bool is_deep;		/* named types within a type count too */
	bool as_json;
};

/* layouts.c */
struct layout *layout_new(struct kctf_type type, bool is_deep);
void layout_free(void *layout);
bool layouts_equal(const void *one, const void *other);
void drop_equal_pairs(GPtrArray *old, GPtrArray *new, bool (*equal)(const void *, const void *));
void put_line(const char *colour, char *line);
void report_parts(const struct differ *differ, json_object *changes, const struct layout *old,
		  const struct layout *new);

/* types.c */
void skip_as_lost(struct differ *differ, const struct kctf_match *match);
void compare_all_types(struct differ *differ);
bool compare_types_named(struct differ *differ, const char *name, unsigned int classes);

/* items.c */
GPtrArray *items_named(const struct kctf_dict *view, const char *name, enum sort sort,
		       bool is_deep);
bool items_equal(const void *one, const void *other);

/* gaps.c */
void skip_unknowable(struct differ *differ, const char *name, enum sort sort, GPtrArray *items[2]);
unsigned int nr_sharing(const struct selection *selection, const struct item *item);
bool explain_skipped(const struct differ *differ, const char *name);
void warn_of_unequal_sources(const struct differ *differ);
void warn_if_both_are_bare(const struct differ *differ);

/* changes.c */
void compare_all_items(struct differ *differ);
bool compare_items_named(struct differ *differ, const char *name, unsigned int classes);

#endif /* CTFTOOL_DIFF_H */
