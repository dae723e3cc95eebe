// SPDX-License-Identifier: GPL-2.0-or-later
/* For diff: finds the functions, variables and constants that changed, and reports them. */

#include "diff.h"

static const char *kind_of(const struct item *item)
{
	return item->macro.name ? "macro" : class_names[kctf_match_class(&item->match)];
}

static void item_to_json(json_object *object, const struct item *item)
{
	if (item->macro.name) {
		macro_to_json(object, &item->macro);
		return;
	}
	/* The names of a function's parameters, but not all that is in an enumerator's enum. */
	definition_to_json(object, &item->match, kctf_match_is_symbol(&item->match));
	if (*item->typedefs)
		json_set_string(object, "typedefs", item->typedefs + strlen("; "));
}

static void print_change(const char *title, const struct item *pair[2], unsigned int nr_shared)
{
	g_autofree char *remark = nr_shared ?
		g_strdup_printf(" (one of %u symbols of that name)", nr_shared) : g_strdup("");
	const struct item *old = pair[0], *new = pair[1];
	bool look_alike;

	if (!old || !new) {
		put_line(old ? COLOUR_RED : COLOUR_GREEN,
			 g_strdup_printf("%c%s%s: %s", old ? '-' : '+', title, remark,
					 (old ?: new)->text));
		return;
	}
	look_alike = !strcmp(old->key, new->key) && strcmp(old->typedefs, new->typedefs);
	if (!look_alike && !strcmp(old->text, new->text)) {
		printf("%s%s: %s\n", title, remark, old->text);
		return;
	}
	printf("%s%s:\n", title, remark);
	put_line(COLOUR_RED, g_strconcat("-\t", old->text, look_alike ? old->typedefs : "", NULL));
	put_line(COLOUR_GREEN,
		 g_strconcat("+\t", new->text, look_alike ? new->typedefs : "", NULL));
}

/* One of the @pair may be NULL. */
static void report_change(struct differ *differ, const char *name, const struct item *pair[2])
{
	const struct item *old = pair[0], *new = pair[1];
	g_autofree char *safe = escaped(name);
	g_autofree char *title = g_strconcat(kind_of(old ?: new), " ", safe, NULL);
	json_object *change = json_append_object(differ->changes);
	unsigned int side, nr_shared = 0;

	json_set_string(change, "name", title);
	json_set_string(change, "change", !old ? "added" : !new ? "removed" : "changed");
	for (side = 0; side < 2; side++) {
		json_object *object;

		if (!pair[side])
			continue;
		nr_shared = max(nr_shared, nr_sharing(&differ->selections[side], pair[side]));
		if (!differ->as_json)
			continue;
		object = json_new_object();
		json_set(change, side ? "new" : "old", object);
		item_to_json(object, pair[side]);
	}
	if (nr_shared)
		json_set_number(change, "shared_by", nr_shared);
	if (!differ->as_json)
		print_change(title, pair, nr_shared);
	if (old && new && old->layout && new->layout && old->layout->parts->len &&
	    new->layout->parts->len)
		report_parts(differ, json_add_array(change, "members"), old->layout, new->layout);
}

/* That a name's one prototype is unchanged says nothing of its namesakes. */
static void warn_of_namesakes(const struct differ *differ, GPtrArray *items[2])
{
	unsigned int side;

	for (side = 2; side--;) {
		const struct item *item = items[side]->len ? items[side]->pdata[0] : NULL;

		if (item && nr_sharing(&differ->selections[side], item)) {
			warn_if_shared(&differ->selections[side], &item->match);
			return;
		}
	}
}

static bool skip_if_lost(struct differ *differ, const GPtrArray *items)
{
	unsigned int i;

	for (i = 0; i < items->len; i++) {
		const struct item *item = items->pdata[i];

		if (item->layout ? item->layout->is_lost :
		    !item->macro.name && definition_is_cut(&item->match)) {
			skip_as_lost(differ, &item->match);
			return true;
		}
	}
	return false;
}

/* Return: whether either file has it. */
static bool compare_sort(struct differ *differ, const char *name, enum sort sort)
{
	g_autoptr(GPtrArray) old = items_named(&differ->selections[0].view, name, sort,
					       differ->is_deep);
	g_autoptr(GPtrArray) new = items_named(&differ->selections[1].view, name, sort,
					       differ->is_deep);
	GPtrArray *items[2] = { old, new };
	bool is_defined = old->len || new->len;
	unsigned int i;

	if (skip_if_lost(differ, old) || skip_if_lost(differ, new))
		return true;
	if (differ->is_deep)
		warn_of_namesakes(differ, items);
	drop_equal_pairs(old, new, items_equal);
	skip_unknowable(differ, name, sort, items);
	differ->symbols_differ |= sort != SORT_CONSTANT && (old->len || new->len);
	for (i = 0; i < max(old->len, new->len); i++) {
		const struct item *pair[2] = {
			i < old->len ? old->pdata[i] : NULL, i < new->len ? new->pdata[i] : NULL
		};

		report_change(differ, name, pair);
	}
	return is_defined;
}

/* Return: whether either file has an item of that name. A macro counts as an enumerator. */
bool compare_items_named(struct differ *differ, const char *name, unsigned int classes)
{
	bool is_defined = false;
	enum sort sort;

	for (sort = 0; sort < NR_SORTS; sort++) {
		if (classes & BIT(class_of_sort(sort)))
			is_defined |= compare_sort(differ, name, sort);
	}
	return is_defined;
}

static void add_names(GTree *names, const struct kctf_dict *view, enum sort sort)
{
	g_autoptr(GArray) all = definitions_in(view, BIT(class_of_sort(sort)));
	struct kctf_match *match;
	struct kctf_macro macro;
	u32 position;

	/* The enumerators of an enum that has a tag were compared with it. */
	for_each_definition(match, all) {
		if (sort != SORT_CONSTANT || !*kctf_type_name(definition_type(match)))
			g_tree_insert(names, (void *)kctf_match_name(match), NULL);
	}
	if (sort != SORT_CONSTANT)
		return;
	for_each_macro(position, &macro, view)
		g_tree_insert(names, (void *)macro.name, NULL);
}

void compare_all_items(struct differ *differ)
{
	enum sort sort;

	for (sort = 0; sort < NR_SORTS; sort++) {
		g_autoptr(GTree) names = g_tree_new((GCompareFunc)g_strcmp0);
		GTreeNode *node;

		add_names(names, &differ->selections[0].view, sort);
		add_names(names, &differ->selections[1].view, sort);
		for (node = g_tree_node_first(names); node; node = g_tree_node_next(node))
			compare_sort(differ, g_tree_node_key(node), sort);
	}
}
