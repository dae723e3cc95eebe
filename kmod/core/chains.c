// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Checks that following a layer's references always ends, and soon. A parent
 * cannot refer to its child, so each layer can be checked alone.
 */

#include "bounds.h"
#include "dict.h"

/* A struct may point to itself, so pointers and members are walked apart. */
enum graph {
	DECLARATIONS,	/* every reference but a member's */
	CONTAINMENT,	/* what a value holds */
};

#define UNSEEN	0
#define OPEN	U8_MAX

struct visit {
	u32 index;
	u32 next_edge;
	u8 height;
};

struct walk {
	const struct kctf_layer *layer;
	enum graph graph;
	struct visit stack[KCTF_MAX_CHAIN];
	u8 heights[];	/* the longest chain from each type, UNSEEN or OPEN */
};

/* Return: false once @edge is past the record's last reference. */
static bool get_edge(enum graph graph, const struct kctf_record *record,
		     u32 edge, u32 *id)
{
	enum kctf_record_kind kind = kctf_record_kind(record);
	const u32 *words = kctf_record_data(record);

	if (kctf_kind_is_aggregate(kind)) {
		if (graph != CONTAINMENT || edge >= kctf_record_count(record))
			return false;
		*id = kctf_record_field(record, edge)->type;
		return true;
	}
	if (kind == KCTF_K_FUNCTION) {
		if (graph != DECLARATIONS || edge > kctf_record_count(record))
			return false;
		*id = edge ? words[edge - 1] : record->type;
		return true;
	}
	if (edge)
		return false;
	if (kind == KCTF_K_ARRAY || kind == KCTF_K_SLICE) {
		*id = words[0];
		return true;
	}
	*id = record->type;
	return kctf_kind_is_alias(kind) ||
	       (kind == KCTF_K_POINTER && graph == DECLARATIONS);
}

/*
 * Takes in the heights of the types that @visit refers to.
 * Return: the first of them that has no height yet, or 0.
 */
static u32 advance(const struct walk *walk, struct visit *visit)
{
	const struct kctf_record *record = kctf_layer_record(walk->layer, visit->index);
	u32 id;

	for (; get_edge(walk->graph, record, visit->next_edge, &id); visit->next_edge++) {
		u32 index = kctf_layer_own_index(walk->layer, id);
		u8 height = walk->heights[index];

		if (!index)
			continue;
		if (height == UNSEEN || height == OPEN)
			return index;
		if (height >= visit->height)
			visit->height = height + 1;
	}
	return 0;
}

static int walk_from(struct walk *walk, u32 root, struct kctf_error *error)
{
	unsigned int depth = 0;
	u32 next = root;

	for (;;) {
		struct visit *visit;

		if (next) {
			if (walk->heights[next] == OPEN)
				return kctf_corrupt(error, "type %#x %s itself",
						    kctf_layer_id(walk->layer, next),
						    walk->graph == CONTAINMENT ?
						    "contains" : "is defined in terms of");
			if (depth == KCTF_MAX_CHAIN)
				break;
			walk->heights[next] = OPEN;
			walk->stack[depth++] = (struct visit) { .index = next, .height = 1 };
			if (kctf_pace(next))
				return kctf_killed(error);
		}
		visit = &walk->stack[depth - 1];
		next = advance(walk, visit);
		if (next)
			continue;
		if (visit->height > KCTF_MAX_CHAIN)
			break;
		walk->heights[visit->index] = visit->height;
		if (!--depth)
			return 0;
	}
	return kctf_fail(error, -E2BIG, "type %#x starts a chain of more than %u types",
			 kctf_layer_id(walk->layer, root), KCTF_MAX_CHAIN);
}

static int walk_graph(struct walk *walk, enum graph graph, struct kctf_error *error)
{
	u32 index;
	int err = 0;

	walk->graph = graph;
	memset(walk->heights, UNSEEN, walk->layer->nr_types + 1);
	for (index = 1; !err && index <= walk->layer->nr_types; index++) {
		if (walk->heights[index] == UNSEEN)
			err = walk_from(walk, index, error);
	}
	return err;
}

static bool can_be_sliced(const struct kctf_dict *view, u32 id)
{
	const struct kctf_record *record;
	enum kctf_record_kind kind;

	while (id = kctf_id_unalias(view, id), kctf_id_kind(view, id) == KCTF_K_SLICE)
		id = kctf_id_target(view, id);
	record = kctf_id_record(view, id);
	kind = kctf_record_kind(record);
	if (kind == KCTF_K_FORWARD)
		kind = kctf_forward_kind(record);
	return kind <= KCTF_K_FLOAT || kind == KCTF_K_ENUM;
}

/* Walks would disagree on whether to enter a bit-field that is a struct or an array. */
static int check_slices(const struct kctf_layer *layer, struct kctf_error *error)
{
	struct kctf_dict view;
	u32 index;

	kctf_dict_init(&view, layer, NULL, NULL);
	for (index = 1; index <= layer->nr_types; index++) {
		if (kctf_record_kind(kctf_layer_record(layer, index)) == KCTF_K_SLICE &&
		    !can_be_sliced(&view, kctf_layer_id(layer, index)))
			return kctf_corrupt(error, "type %#x is a bit-field of something that is not a number",
					    kctf_layer_id(layer, index));
		if (kctf_pace(index))
			return kctf_killed(error);
	}
	return 0;
}

int kctf_layer_check_chains(const struct kctf_layer *layer, struct kctf_error *error)
{
	struct walk *walk = kctf_alloc(1, sizeof(*walk) + layer->nr_types + 1);
	int err;

	if (!walk)
		return kctf_no_memory(error);
	walk->layer = layer;
	err = walk_graph(walk, DECLARATIONS, error) ?:
	      walk_graph(walk, CONTAINMENT, error);
	kctf_free(walk);
	return err ?: check_slices(layer, error);
}
