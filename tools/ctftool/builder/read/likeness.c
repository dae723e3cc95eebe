// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Two types are alike if no walk through members, parameters and pointers can tell them apart.
 * Types refer to each other in cycles, so each pair counts as alike until a difference is found,
 * which then spreads to every pair that relied on it.
 *
 * btf__dedup() will not do. It is what left these copies, and it does not know that a forward
 * must lead a query to the same definition as before.
 */

#include "likeness.h"

/* These bound the work on crafted BTF. Past them, a copy is just not found. */
#define MAX_STEPS	(1 << 22)
#define MAX_CANDIDATES	16

struct layer {
	const struct btf *btf;
	u32 first_id;
	u32 *hashes;		/* by ID, from the first; 0 until it is known */
	u32 *next;		/* likewise: the next node with that hash */
	GHashTable *first;	/* a node, by hash */
};

struct pair {
	u32 a;
	u32 b;
	bool differs;
	GSList *dependents;	/* the pairs that differ if this one does */
};

struct likeness {
	const struct layer *parent;
	const struct layer *own;
	GHashTable *pairs;
	GQueue unchecked;
	u32 nr_steps;
};

static const struct layer *layer_of(const struct likeness *likeness, u32 node)
{
	return node & OWN_NODE ? likeness->own : likeness->parent;
}

static u32 place_of(const struct layer *layer, u32 node)
{
	return (node & ~OWN_NODE) - layer->first_id;
}

static const struct btf_type *type_of(const struct likeness *likeness, u32 node)
{
	return btf__type_by_id(layer_of(likeness, node)->btf, node & ~OWN_NODE);
}

static const char *string_of(const struct likeness *likeness, u32 node, u32 offset)
{
	return btf__name_by_offset(layer_of(likeness, node)->btf, offset);
}

static const char *name_of(const struct likeness *likeness, u32 node)
{
	return string_of(likeness, node, type_of(likeness, node)->name_off);
}

/* As btf_reference(), but passes over type tags, which no dict keeps. */
bool node_reference(const struct likeness *likeness, u32 node, u32 position, u32 *target)
{
	const struct layer *layer = layer_of(likeness, node);

	if (!btf_reference(type_of(likeness, node), position, target))
		return false;
	while (btf_is_type_tag(btf__type_by_id(layer->btf, *target)))
		*target = btf__type_by_id(layer->btf, *target)->type;
	if (*target >= layer->first_id)
		*target |= node & OWN_NODE;
	return true;
}

/* Types that are alike get one hash. It stops at names, so a forward has its definition's. */
static u32 hash_of(const struct likeness *likeness, u32 node, u32 depth)
{
	const struct layer *layer = layer_of(likeness, node);
	const struct btf_type *type = type_of(likeness, node);
	u32 *known = &layer->hashes[place_of(layer, node)];
	u32 i, part, hash = btf_kind(type);

	if (*known || depth > MAX_UNNAMED_DEPTH)
		return *known;
	*known = g_str_hash(name_of(likeness, node)) ?: 1;
	if (type->name_off)
		return *known;
	if (btf_is_array(type))
		hash += btf_array(type)->nelems << 8;
	for (i = 0; !btf_is_func_proto(type) && btf_part_name(type, i, &part); i++)
		hash = hash * 65599 + g_str_hash(string_of(likeness, node, part));
	for (i = 0; node_reference(likeness, node, i, &part); i++)
		hash = (hash ^ hash >> 15) * 65599 + hash_of(likeness, part, depth + 1);
	*known = hash ?: 1;
	return *known;
}

static u32 first_with_hash(const struct layer *layer, u32 hash)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(layer->first, GUINT_TO_POINTER(hash)));
}

#define for_each_with_hash(node, layer, hash) \
	for (node = first_with_hash(layer, hash); node; node = (layer)->next[place_of(layer, node)])

/* @parent is NULL if the layer is to be the parent's. */
static struct layer *layer_new(const struct btf *btf, const struct layer *parent)
{
	struct layer *layer = g_new(struct layer, 1);
	const struct likeness view = { parent ?: layer, layer };
	u32 id = btf__type_cnt(btf);

	layer->btf = btf;
	layer->first_id = parent ? btf__type_cnt(btf__base_btf(btf)) : 0;
	layer->hashes = g_new0(u32, id - layer->first_id);
	layer->next = g_new0(u32, id - layer->first_id);
	layer->first = g_hash_table_new(NULL, NULL);
	while (id-- > layer->first_id) {
		u32 node = parent ? id | OWN_NODE : id, hash;

		if (!btf_is_c_type(btf__type_by_id(btf, id)))
			continue;
		hash = hash_of(&view, node, 0);
		layer->next[place_of(layer, node)] = first_with_hash(layer, hash);
		g_hash_table_insert(layer->first, GUINT_TO_POINTER(hash), GUINT_TO_POINTER(node));
	}
	return layer;
}

struct layer *layer_of_parent(const struct btf *btf)
{
	return layer_new(btf, NULL);
}

void layer_free(struct layer *layer)
{
	g_hash_table_unref(layer->first);
	g_free(layer->next);
	g_free(layer->hashes);
	g_free(layer);
}

static guint hash_pair(const void *data)
{
	const struct pair *pair = data;

	return pair->a * 65599 + pair->b;
}

static gboolean pairs_equal(const void *left, const void *right)
{
	return !memcmp(left, right, offsetof(struct pair, differs));
}

static void free_pair(void *pair)
{
	g_slist_free(((struct pair *)pair)->dependents);
	g_free(pair);
}

/* @module is split from the BTF that @parent's starts with. */
struct likeness *likeness_new(const struct layer *parent, const struct btf *module)
{
	struct likeness *likeness = g_new0(struct likeness, 1);

	likeness->parent = parent;
	likeness->own = layer_new(module, parent);
	likeness->pairs = g_hash_table_new_full(hash_pair, pairs_equal, free_pair, NULL);
	return likeness;
}

void likeness_free(struct likeness *likeness)
{
	g_hash_table_unref(likeness->pairs);
	layer_free((struct layer *)likeness->own);
	g_free(likeness);
}

static struct pair *pair_of(struct likeness *likeness, u32 a, u32 b)
{
	struct pair wanted = { min(a, b), max(a, b) };
	struct pair *pair = g_hash_table_lookup(likeness->pairs, &wanted);

	if (pair)
		return pair;
	pair = g_memdup2(&wanted, sizeof(wanted));
	g_hash_table_add(likeness->pairs, pair);
	g_queue_push_tail(&likeness->unchecked, pair);
	return pair;
}

static bool take_step(struct likeness *likeness)
{
	return likeness->nr_steps < MAX_STEPS && ++likeness->nr_steps;
}

/* Makes @pair depend on @a being like @b. Return: false if that is already ruled out. */
static bool rely_on(struct likeness *likeness, struct pair *pair, u32 a, u32 b)
{
	struct pair *other;

	if (a == b)
		return true;
	if (!take_step(likeness))
		return false;
	other = pair_of(likeness, a, b);
	other->dependents = g_slist_prepend(other->dependents, pair);
	return !other->differs;
}

static bool same_kind_and_name(const struct likeness *likeness, u32 a, u32 b)
{
	return btf_general_kind(type_of(likeness, a)) == btf_general_kind(type_of(likeness, b)) &&
	       !strcmp(name_of(likeness, a), name_of(likeness, b));
}

/* A query takes a forward to @definition only if the view has no other of that tag. */
static bool rely_on_sole_definition(struct likeness *likeness, struct pair *pair, u32 definition)
{
	const struct layer *layers[] = { likeness->parent, likeness->own };
	u32 i, other, hash = hash_of(likeness, definition, 0);

	for (i = 0; i < ARRAY_SIZE(layers); i++) {
		for_each_with_hash(other, layers[i], hash) {
			if (!take_step(likeness))
				return false;
			if (!btf_is_forward(type_of(likeness, other)) &&
			    same_kind_and_name(likeness, definition, other) &&
			    !rely_on(likeness, pair, definition, other))
				return false;
		}
	}
	return true;
}

/* Compares all but names and references. */
static bool same_numbers(const struct btf_type *a, const struct btf_type *b)
{
	u32 i;

	if (a->info != b->info)
		return false;
	if (btf_is_array(a))
		return btf_array(a)->nelems == btf_array(b)->nelems;
	if (btf_is_int(a))
		return a->size == b->size && !memcmp(a + 1, b + 1, sizeof(u32));
	if (!btf_is_composite(a) && !btf_is_any_enum(a) && !btf_is_float(a))
		return true;
	for (i = 0; i < btf_vlen(a); i++) {
		if (btf_is_composite(a) && btf_members(a)[i].offset != btf_members(b)[i].offset)
			return false;
		if (btf_is_enum(a) && btf_enum(a)[i].val != btf_enum(b)[i].val)
			return false;
		if (btf_is_enum64(a) &&
		    btf_enum64_value(btf_enum64(a) + i) != btf_enum64_value(btf_enum64(b) + i))
			return false;
	}
	return a->size == b->size;
}

/* Return: false if the pair differs in itself, or in a part that is known to differ. */
static bool check_pair(struct likeness *likeness, struct pair *pair)
{
	const struct btf_type *a = type_of(likeness, pair->a), *b = type_of(likeness, pair->b);
	u32 i, in_a, in_b;

	if (!same_kind_and_name(likeness, pair->a, pair->b))
		return false;
	if (a->name_off && btf_is_forward(a) != btf_is_forward(b))
		return rely_on_sole_definition(likeness, pair,
					       btf_is_forward(a) ? pair->b : pair->a);
	if (!same_numbers(a, b))
		return false;
	/* The names of parameters belong to a function, and not to its type. */
	for (i = 0; !btf_is_func_proto(a) && btf_part_name(a, i, &in_a); i++) {
		if (!btf_part_name(b, i, &in_b) ||
		    strcmp(string_of(likeness, pair->a, in_a), string_of(likeness, pair->b, in_b)))
			return false;
	}
	for (i = 0; node_reference(likeness, pair->a, i, &in_a); i++) {
		if (!node_reference(likeness, pair->b, i, &in_b) ||
		    !rely_on(likeness, pair, in_a, in_b))
			return false;
	}
	return true;
}

static void spread_difference(struct pair *pair)
{
	GSList *pending = g_slist_prepend(NULL, pair);

	while (pending) {
		pair = pending->data;
		pair->differs = true;
		pending = g_slist_concat(g_steal_pointer(&pair->dependents),
					 g_slist_delete_link(pending, pending));
	}
}

static bool are_alike(struct likeness *likeness, u32 a, u32 b)
{
	struct pair *asked = pair_of(likeness, a, b), *pair;

	while ((pair = g_queue_pop_head(&likeness->unchecked))) {
		if (!check_pair(likeness, pair))
			spread_difference(pair);
	}
	return !asked->differs;
}

/*
 * Looks before the module's own @node, in the BTF's base and then in the module, for a type that
 * is like it and that @accept takes.
 *
 * Return: the first such, or else @node.
 */
u32 likeness_find(struct likeness *likeness, u32 node,
		  bool (*accept)(void *data, u32 node, u32 other), void *data)
{
	const struct layer *layers[] = { likeness->parent, likeness->own };
	const u32 ends[] = { likeness->own->first_id, node };
	u32 i, other, hash = hash_of(likeness, node, 0);

	for (i = 0; i < ARRAY_SIZE(layers); i++) {
		u32 nr_tried = 0;

		for_each_with_hash(other, layers[i], hash) {
			if (other >= ends[i] || nr_tried++ == MAX_CANDIDATES)
				break;
			if (are_alike(likeness, node, other) && accept(data, node, other))
				return other;
		}
	}
	return node;
}
