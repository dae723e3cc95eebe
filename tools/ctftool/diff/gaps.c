// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * For diff: two files may differ only because their sources do. BTF alone has no macros and no
 * ordinary globals, which does not mean that the kernel lost them. Such items are skipped.
 */

#include "diff.h"

/* How many of a kernel's symbols a file describes. */
enum coverage {
	COVERS_BTF,
	COVERS_HEADERS,
	COVERS_ALL,
};

static enum coverage coverage_of(const struct selection *selection)
{
	if (!lacks_variables(selection))
		return COVERS_ALL;
	return lacks_macros(selection) ? COVERS_BTF : COVERS_HEADERS;
}

static bool covers_less(const struct differ *differ, unsigned int side)
{
	return coverage_of(&differ->selections[side]) < coverage_of(&differ->selections[!side]);
}

/* Return: how many symbols have the item's name, if the file does not describe them all; or 0. */
unsigned int nr_sharing(const struct selection *selection, const struct item *item)
{
	const struct kctf_match *match = &item->match;
	unsigned int count;

	if (item->macro.name || !kctf_match_is_symbol(match))
		return 0;
	count = kctf_nr_symbols_sharing(match, count_symbols_named(selection, match));
	return count > kctf_nr_symbols_described(match) ? count : 0;
}

/* A prototype from the headers has no names for its parameters. */
static bool may_be_from_headers(const struct item *function)
{
	const char *name = NULL;
	struct kctf_type type;

	kctf_function_param(definition_type(&function->match), 0, &type, &name);
	return !name || !*name;
}

/* Whether @side would not have an item of the other side, even if its kernel did. */
static bool could_miss(const struct differ *differ, unsigned int side, const char *name,
		       enum sort sort, const struct item *item)
{
	const struct selection *own = &differ->selections[side];
	const struct selection *other = &differ->selections[!side];
	g_autoptr(GPtrArray) namesakes = NULL;

	if (sort == SORT_CONSTANT)
		return item->macro.name && lacks_macros(own);
	if (!covers_less(differ, side))
		return false;
	namesakes = items_named(&own->view, name, sort, false);
	if (namesakes->len)
		return nr_sharing(own, namesakes->pdata[0]);
	/* BTF lacks even some per-CPU variables. */
	return sort == SORT_VARIABLE ||
	       (coverage_of(other) == COVERS_HEADERS && may_be_from_headers(item));
}

/* Whether the file has less of the item than @fuller, only because of where it came from. */
static bool is_stand_in(const struct item *item, const struct item *fuller, enum sort sort)
{
	struct kctf_type type = definition_type(&item->match), element, fuller_element;
	struct kctf_type fuller_type = definition_type(&fuller->match);

	/* pahole writes "void f(void)" for a function in assembly. */
	if (sort == SORT_FUNCTION)
		return !strcmp(item->key, "void;") && may_be_from_headers(fuller);
	/* A header may say only "extern int a[];". */
	return !kctf_array_length(type) && kctf_array_length(fuller_type) > 0 &&
	       !kctf_type_target(kctf_type_resolve(type), &element) &&
	       !kctf_type_target(kctf_type_resolve(fuller_type), &fuller_element) &&
	       kctf_types_same(element, fuller_element);
}

/* @items has what is left on each side once equal items have paired off. */
void skip_unknowable(struct differ *differ, const char *name, enum sort sort, GPtrArray *items[2])
{
	unsigned int side, i;

	for (side = 0; side < 2; side++) {
		GPtrArray *own = items[side], *others = items[!side];

		if (sort != SORT_CONSTANT && own->len == 1 && others->len == 1 &&
		    covers_less(differ, side) &&
		    is_stand_in(own->pdata[0], others->pdata[0], sort)) {
			g_ptr_array_set_size(own, 0);
			g_ptr_array_set_size(others, 0);
			differ->nr_skipped[side][sort]++;
		}
		for (i = others->len; i-- && others->len > own->len;) {
			if (could_miss(differ, side, name, sort, others->pdata[i])) {
				g_ptr_array_remove_index(others, i);
				differ->nr_skipped[side][sort]++;
			}
		}
	}
}

static void explain_gap(const struct selection *selection, enum sort sort, const char *opening)
{
	if (sort == SORT_CONSTANT) {
		explain_lack_of_all_macros(selection, opening);
		return;
	}
	complain("%s %s was made from %s, which %s", opening, selection->file->path,
		 coverage_of(selection) == COVERS_BTF ? "BTF" : "BTF with headers",
		 sort == SORT_FUNCTION ? "may not describe one in assembly, or of a shared name" :
					 "has only some of a kernel's variables");
	if (coverage_of(selection) == COVERS_BTF)
		advise_headers(selection, "the common ones");
	else
		advise_dwarf(selection, "them all");
}

/* @name is what the user asked for, or NULL for everything. Return: whether any was skipped. */
bool explain_skipped(const struct differ *differ, const char *name)
{
	static const char *const nouns[NR_SORTS] = { "function", "variable", "macro" };
	unsigned int side, sort;
	bool has_skipped = false;

	for (side = 0; side < 2; side++) {
		for (sort = 0; sort < NR_SORTS; sort++) {
			unsigned int count = differ->nr_skipped[side][sort];
			g_autofree char *opening = name ?
				g_strdup_printf("cannot compare %s %s:", nouns[sort], name) :
				g_strdup_printf("warning: skipped %u %s%s:", count, nouns[sort],
						count == 1 ? "" : "s");

			if (count)
				explain_gap(&differ->selections[side], sort, opening);
			has_skipped |= count;
		}
	}
	return has_skipped;
}

/* Call if symbols differ. Nothing tells which pahole left out, or took for an inlined namesake. */
void warn_of_unequal_sources(const struct differ *differ)
{
	const struct selection *old = &differ->selections[0], *new = &differ->selections[1];

	if (lacks_variables(old) != lacks_variables(new))
		complain("warning: only %s comes from BTF, so functions and variables may differ even where the kernels do not",
			 (lacks_variables(old) ? old : new)->file->path);
}

/* For a comparison of everything, in which nothing was there to be skipped. */
void warn_if_both_are_bare(const struct differ *differ)
{
	if (coverage_of(&differ->selections[0]) != COVERS_BTF ||
	    coverage_of(&differ->selections[1]) != COVERS_BTF)
		return;
	complain("warning: neither file has macros or ordinary globals, since both come from BTF alone");
	advise_headers(&differ->selections[1], "them");
}
