// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A module's BTF may repeat thousands of vmlinux's types, and its own too. Such a copy is folded
 * into its original, unless a query would notice.
 *
 * Being alike is not enough for that, since a module's names hide the parent's. A copy stays if
 * the module has another meaning for one of its names, or if it hides one in the parent. The
 * types around it can still be folded.
 */

#include "fold.h"
#include "likeness.h"

/* C keeps these apart, and so do queries. A query may leave out "struct", so tags are types. */
enum namespace {
	TYPES,
	ENUMERATORS,
	NR_NAMESPACES
};

struct folder {
	struct layer *layer;
	GHashTable *counts[NR_NAMESPACES];	/* of the parent's definitions, by name */
};

/* The work on one module. Each array has a node for each of its types, or 0 until it is known. */
struct folding {
	const struct folder *folder;
	const struct btf *btf;
	struct likeness *likeness;
	GHashTable *first[NR_NAMESPACES];	/* a node by name; 0 if the definitions differ */
	u32 first_id;
	u32 depth;
	u32 *matches;				/* the first definition that is alike */
	u32 *originals;				/* the node itself, if it stays */
};

/* Gives each name that @type defines. Return: false once @position is past them. */
static bool defined_name(const struct btf *btf, const struct btf_type *type, u32 position,
			 enum namespace *namespace, const char **name)
{
	u32 offset = type->name_off;

	if (!btf_is_c_type(type) || btf_is_forward(type))
		return false;
	*namespace = offset && !position ? TYPES : ENUMERATORS;
	if (*namespace == ENUMERATORS &&
	    !(btf_is_any_enum(type) && btf_part_name(type, position - !!offset, &offset)))
		return false;
	*name = btf__name_by_offset(btf, offset);
	return true;
}

static u32 look_up(GHashTable *table, const char *name)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(table, name));
}

static void set(GHashTable *table, const char *name, u32 value)
{
	g_hash_table_insert(table, (void *)name, GUINT_TO_POINTER(value));
}

/* @parent is the kernel's BTF with all that was added to it. It must not change from now on. */
struct folder *folder_new(const struct btf *parent)
{
	struct folder *folder = g_new(struct folder, 1);
	enum namespace space;
	const char *name;
	u32 id, i;

	folder->layer = layer_of_parent(parent);
	for (i = 0; i < NR_NAMESPACES; i++)
		folder->counts[i] = g_hash_table_new(g_str_hash, g_str_equal);
	for (id = 1; id < btf__type_cnt(parent); id++) {
		const struct btf_type *type = btf__type_by_id(parent, id);

		for (i = 0; defined_name(parent, type, i, &space, &name); i++)
			set(folder->counts[space], name, look_up(folder->counts[space], name) + 1);
	}
	return folder;
}

void folder_free(struct folder *folder)
{
	u32 i;

	for (i = 0; i < NR_NAMESPACES; i++)
		g_hash_table_unref(folder->counts[i]);
	layer_free(folder->layer);
	g_free(folder);
}

static u32 place_of(const struct folding *folding, u32 node)
{
	return (node & ~OWN_NODE) - folding->first_id;
}

static const struct btf_type *type_of(const struct folding *folding, u32 node)
{
	return btf__type_by_id(folding->btf, node & ~OWN_NODE);
}

static bool is_definition(void *folding, u32 node, u32 other)
{
	return !btf_is_forward(type_of(folding, other));
}

/* Finds the match of a type that defines names, and notes whether their definitions agree. */
static void survey_names(struct folding *folding, u32 node)
{
	const struct btf_type *type = type_of(folding, node);
	u32 i, *match = &folding->matches[place_of(folding, node)];
	enum namespace space;
	const char *name;

	for (i = 0; defined_name(folding->btf, type, i, &space, &name); i++) {
		GHashTable *table = folding->first[space];
		u32 first = g_hash_table_contains(table, name) ? look_up(table, name) : node;

		if (!*match)
			*match = likeness_find(folding->likeness, node, is_definition, folding);
		if (first && folding->matches[place_of(folding, first)] != *match)
			first = 0;
		set(table, name, first);
	}
}

/* If the parent has namesakes, the module's first definition stays to hide them. */
static u32 original_of_named(const struct folding *folding, u32 node)
{
	const struct btf_type *type = type_of(folding, node);
	u32 i, first, original = folding->matches[place_of(folding, node)];
	enum namespace space;
	const char *name;

	for (i = 0; defined_name(folding->btf, type, i, &space, &name); i++) {
		first = look_up(folding->first[space], name);
		if (!first)
			return node;
		if (look_up(folding->folder->counts[space], name) > 1)
			original = first;
	}
	return original;
}

static u32 original_of(struct folding *folding, u32 node);

/* So that what stays in the module still refers to the module's own definitions. */
static bool has_same_parts(void *data, u32 node, u32 other)
{
	struct folding *folding = data;
	u32 i, ours, theirs;

	for (i = 0; node_reference(folding->likeness, node, i, &ours); i++) {
		node_reference(folding->likeness, other, i, &theirs);
		ours = original_of(folding, ours);
		theirs = original_of(folding, theirs);
		if (ours != theirs && (ours | theirs) & OWN_NODE)
			return false;
	}
	return true;
}

static u32 original_of(struct folding *folding, u32 node)
{
	const struct btf_type *type = type_of(folding, node);
	u32 *original;

	if (!(node & OWN_NODE) || folding->depth > MAX_UNNAMED_DEPTH)
		return node;
	original = &folding->originals[place_of(folding, node)];
	if (*original)
		return *original;
	*original = node;
	/* These are small, and queries find them by rules of their own. */
	if (!btf_is_c_type(type) || btf_is_forward(type) || btf_is_int(type) || btf_is_float(type))
		return node;

	folding->depth++;
	if (folding->matches[place_of(folding, node)])
		*original = original_of_named(folding, node);
	else
		*original = likeness_find(folding->likeness, node, has_same_parts, folding);
	*original = original_of(folding, *original);
	folding->depth--;
	return *original;
}

/* @module is split from the kernel's BTF. Return: the originals of its model, for g_free(). */
u32 *folder_find_originals(const struct folder *folder, const struct btf *module)
{
	u32 i, first_id = btf__type_cnt(btf__base_btf(module));
	u32 count = btf__type_cnt(module) - first_id, *ids = g_new(u32, count);
	struct folding folding = {
		.folder = folder,
		.btf = module,
		.likeness = likeness_new(folder->layer, module),
		.first_id = first_id,
		.matches = g_new0(u32, count),
		.originals = g_new0(u32, count),
	};

	for (i = 0; i < NR_NAMESPACES; i++)
		folding.first[i] = g_hash_table_new(g_str_hash, g_str_equal);
	for (i = 0; i < count; i++)
		survey_names(&folding, (first_id + i) | OWN_NODE);
	for (i = 0; i < count; i++) {
		ids[i] = original_of(&folding, (first_id + i) | OWN_NODE) & ~OWN_NODE;
		/* In a cycle, an original may have been folded after it was chosen. */
		if (ids[i] >= first_id)
			ids[i] = ids[ids[i] - first_id];
	}

	for (i = 0; i < NR_NAMESPACES; i++)
		g_hash_table_unref(folding.first[i]);
	g_free(folding.originals);
	g_free(folding.matches);
	likeness_free(folding.likeness);
	return ids;
}
