// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Decides which definition a tag stands for.
 *
 * Most tags have one. Where a tag has several, it depends on the "user": the struct, union or
 * typedef that mentions the tag or, for a symbol, the unit. If all the units that have the user
 * and define the tag agree, that is the definition. Otherwise the tag stays a forward, so that a
 * question about it is refused rather than answered for the wrong one.
 */

#include "links.h"

struct links {
	const struct links *parent;
	GHashTable *nodes;		/* the set of all that the units list */
	/* A tag is mapped to its one definition, or to itself if it has several. */
	GHashTable *definitions;
	GHashTable *users;		/* to such a map each, of the tags that have several */
	GHashTable *copies;		/* the parent's nodes that mean something else here */
	GHashTable *mentions;		/* a cache for mentions_of(), which children share */
};

static void define(GHashTable *definitions, const struct node *tag, const struct node *definition)
{
	const struct node *known = g_hash_table_lookup(definitions, tag);

	g_hash_table_insert(definitions, (void *)tag,
			    (void *)(!known || known == definition ? definition : tag));
}

/* Return: as in the map; NULL if the tag has no definition. */
static const struct node *definition_of(const struct links *links, const struct node *tag)
{
	return g_hash_table_lookup(links->definitions, tag) ?:
	       links->parent ? definition_of(links->parent, tag) : NULL;
}

/* Return: the definition, or else @tag. */
const struct node *links_follow(const struct links *links, const void *user, const struct node *tag)
{
	const struct node *definition = definition_of(links, tag);
	GHashTable *known;

	if (definition != tag)
		return definition ?: tag;
	known = g_hash_table_lookup(links->users, user);
	return (known ? g_hash_table_lookup(known, tag) : NULL) ?: tag;
}

/* Whether the parent's dict has the node, with the meaning that it has here. */
bool links_parent_has(const struct links *links, const struct node *node)
{
	return links->parent && g_hash_table_contains(links->parent->nodes, node) &&
	       !g_hash_table_contains(links->copies, node);
}

static void collect_mentions(GPtrArray *found, GHashTable *seen, const struct node *node,
			     bool is_user)
{
	u32 i;

	if (!node || !g_hash_table_add(seen, (void *)node))
		return;
	if (!is_user && (node->kind == NODE_TAG || node_is_aggregate(node))) {
		g_ptr_array_add(found, (void *)node);
		return;
	}
	if (node_is_derived(node))
		collect_mentions(found, seen, node->target, false);
	for (i = 0; i < node->nr_parts; i++)
		collect_mentions(found, seen, node->parts[i].type, false);
}

/* Return: the tags, structs and unions that @user leads to without going through another. */
static const GPtrArray *mentions_of(const struct links *links, const struct node *user)
{
	GPtrArray *found = g_hash_table_lookup(links->mentions, user);
	g_autoptr(GHashTable) seen = NULL;

	if (found)
		return found;
	found = g_ptr_array_new();
	seen = g_hash_table_new(NULL, NULL);
	collect_mentions(found, seen, user, true);
	g_hash_table_insert(links->mentions, (void *)user, found);
	return found;
}

static GHashTable *map_of_user(struct links *links, const void *user)
{
	GHashTable *map = g_hash_table_lookup(links->users, user);

	if (!map) {
		map = g_hash_table_new(NULL, NULL);
		g_hash_table_insert(links->users, (void *)user, map);
	}
	return map;
}

static void survey_unit(struct links *links, const struct debug_unit *unit)
{
	u32 i;

	for (i = 0; i < unit->types->len; i++) {
		const struct node *node = unit->types->pdata[i], *tag = node_tag(node), *inherited;

		if (!g_hash_table_add(links->nodes, (void *)node) || !tag)
			continue;
		inherited = links->parent ? definition_of(links->parent, tag) : NULL;
		if (inherited)
			define(links->definitions, tag, inherited);
		define(links->definitions, tag, node);
	}
}

static void link_unit(struct links *links, const struct debug_unit *unit)
{
	GHashTable *in_unit = map_of_user(links, unit);
	u32 i, j;

	for (i = 0; i < unit->types->len; i++) {
		const struct node *node = unit->types->pdata[i], *tag = node_tag(node);

		if (tag && definition_of(links, tag) == tag)
			define(in_unit, tag, node);
	}
	for (i = 0; g_hash_table_size(in_unit) && i < unit->types->len; i++) {
		const struct node *user = unit->types->pdata[i];
		const GPtrArray *mentions = mentions_of(links, user);

		for (j = 0; j < mentions->len; j++) {
			const struct node *definition =
				g_hash_table_lookup(in_unit, mentions->pdata[j]);

			if (definition)
				define(map_of_user(links, user), mentions->pdata[j], definition);
		}
	}
}

/*
 * Whether @user, a node of the parent's, would lead from there to another type than it does here.
 */
static bool needs_copy(const struct links *links, const struct node *user)
{
	GHashTable *known = g_hash_table_lookup(links->users, user);
	const GPtrArray *mentions = mentions_of(links, user);
	u32 i;

	for (i = 0; i < mentions->len; i++) {
		const struct node *mention = mentions->pdata[i], *here = NULL, *there = mention;

		if (mention->kind == NODE_TAG) {
			there = links_follow(links->parent, user, mention);
			here = known ? g_hash_table_lookup(known, mention) : NULL;
		}
		if (there->kind != NODE_TAG &&
		    ((here && here != there) || g_hash_table_contains(links->copies, there)))
			return true;
	}
	return false;
}

/* Two files can each define "struct a" alike, and give it different "struct b"s to point to. */
static void find_copies(struct links *links)
{
	GHashTableIter iter;
	void *node;
	u32 before;

	do {
		before = g_hash_table_size(links->copies);
		g_hash_table_iter_init(&iter, before ? links->nodes : links->users);
		while (g_hash_table_iter_next(&iter, &node, NULL)) {
			if (links_parent_has(links, node) && needs_copy(links, node))
				g_hash_table_add(links->copies, node);
		}
	} while (g_hash_table_size(links->copies) > before);
}

static GHashTable *new_map(GDestroyNotify free_value)
{
	return g_hash_table_new_full(NULL, NULL, NULL, free_value);
}

/* @parent may be NULL, and must outlive the result. */
struct links *links_new(const struct debug_file *file, const struct links *parent)
{
	struct links *links = g_new(struct links, 1);
	u32 i;

	*links = (struct links) {
		.parent = parent,
		.nodes = g_hash_table_new(NULL, NULL),
		.definitions = g_hash_table_new(NULL, NULL),
		.users = new_map((GDestroyNotify)g_hash_table_unref),
		.copies = g_hash_table_new(NULL, NULL),
		.mentions = parent ? g_hash_table_ref(parent->mentions) :
				     new_map((GDestroyNotify)g_ptr_array_unref),
	};
	for (i = 0; i < file->units->len; i++)
		survey_unit(links, file->units->pdata[i]);
	for (i = 0; i < file->units->len; i++)
		link_unit(links, file->units->pdata[i]);
	find_copies(links);
	return links;
}

void links_free(struct links *links)
{
	g_hash_table_unref(links->mentions);
	g_hash_table_unref(links->copies);
	g_hash_table_unref(links->users);
	g_hash_table_unref(links->definitions);
	g_hash_table_unref(links->nodes);
	g_free(links);
}
