// SPDX-License-Identifier: GPL-2.0-or-later
/* For diff: compares types by their layouts. */

#include "diff.h"

/* One of @old and @new may be NULL. */
static void report_type(struct differ *differ, const char *title, const struct layout *old,
			const struct layout *new)
{
	json_object *change = json_append_object(differ->changes);

	json_set_string(change, "name", title);
	json_set_string(change, "change", !old ? "added" : !new ? "removed" : "changed");
	if (old)
		json_set_number(change, "old_size", old->size);
	if (new)
		json_set_number(change, "new_size", new->size);

	if (!differ->as_json && (!old || !new))
		put_line(old ? COLOUR_RED : COLOUR_GREEN,
			 g_strdup_printf("%c%s: %lld bytes", old ? '-' : '+', title,
					 (old ?: new)->size));
	else if (!differ->as_json && old->size == new->size)
		printf("%s: %lld bytes\n", title, old->size);
	else if (!differ->as_json)
		printf("%s: %lld -> %lld bytes\n", title, old->size, new->size);
	if (old && new)
		report_parts(differ, json_add_array(change, "members"), old, new);
}

static void compare_sets(struct differ *differ, const char *title, GPtrArray *old, GPtrArray *new)
{
	unsigned int i;

	drop_equal_pairs(old, new, layouts_equal);
	for (i = 0; i < max(old->len, new->len); i++)
		report_type(differ, title, i < old->len ? old->pdata[i] : NULL,
			    i < new->len ? new->pdata[i] : NULL);
}

void skip_as_lost(struct differ *differ, const struct kctf_match *match)
{
	g_autofree char *what = g_strconcat(kctf_match_name(match), " is not compared", NULL);

	explain_loss(what, definition_type(match));
	differ->has_met_loss = true;
}

/* Return: whether either file defines it. */
static bool compare_name(struct differ *differ, const char *name, enum kctf_class class)
{
	g_autoptr(GPtrArray) old = g_ptr_array_new_with_free_func(layout_free);
	g_autoptr(GPtrArray) new = g_ptr_array_new_with_free_func(layout_free);
	g_autofree char *safe = escaped(name);
	g_autofree char *title = g_strconcat(class_names[class], " ", safe, NULL);
	struct kctf_match *match;
	unsigned int side;
	bool is_defined = false;

	for (side = 0; side < 2; side++) {
		g_autoptr(GArray) found = definitions_named(&differ->selections[side].view, name,
							    BIT(class));

		for_each_definition(match, found) {
			struct kctf_type type = definition_type(match);
			s64 size = kctf_type_size(type);
			struct layout *layout;

			/* A typedef of a tagged type would only repeat that type's changes. */
			if ((size < 0 && size != -EOVERFLOW) ||
			    (class == KCTF_CLASS_TYPEDEF && !differ->is_deep &&
			     kctf_type_kind(kctf_type_resolve(type)) >= KCTF_STRUCT &&
			     *kctf_type_name(kctf_type_resolve(type))))
				continue;
			layout = layout_new(type, differ->is_deep);
			g_ptr_array_add(side ? new : old, layout);
			is_defined = true;
			if (layout->is_lost) {
				skip_as_lost(differ, match);
				return true;
			}
		}
	}
	compare_sets(differ, title, old, new);
	return is_defined;
}

void compare_all_types(struct differ *differ)
{
	g_autoptr(GTree) names = g_tree_new((GCompareFunc)g_strcmp0);
	struct kctf_match *match;
	unsigned int side, class;
	GTreeNode *node;

	for (side = 0; side < 2; side++) {
		g_autoptr(GArray) all = definitions_in(&differ->selections[side].view,
						       KCTF_ANY_TYPE);

		for_each_definition(match, all)
			g_tree_insert(names, (void *)kctf_match_name(match), NULL);
	}
	for (node = g_tree_node_first(names); node; node = g_tree_node_next(node)) {
		for (class = 0; class <= KCTF_CLASS_ENUM; class++)
			compare_name(differ, g_tree_node_key(node), class);
	}
}

/* Return: whether either file has a type of that name. */
bool compare_types_named(struct differ *differ, const char *name, unsigned int classes)
{
	bool is_defined = false;
	unsigned int class;

	for (class = 0; class <= KCTF_CLASS_ENUM; class++)
		is_defined |= classes & BIT(class) && compare_name(differ, name, class);
	return is_defined;
}
