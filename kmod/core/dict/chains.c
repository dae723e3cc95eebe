// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Checks that following a layer's references always ends, and soon. A parent
 * cannot refer to its child, so each layer can be checked alone.
 */

#include "core/limits.h"
#include "core/types/view.h"

/* A struct may point to itself, so pointers and members are walked apart. */
enum graph {
	DECLARATIONS,	/* every reference but a member's */
	CONTAINMENT,	/* what a value holds */
};

#define IN_BOTH_GRAPHS \
	(BIT(KCTF_K_ARRAY) | BIT(KCTF_K_SLICE) | BIT(KCTF_K_TYPEDEF) | BIT(KCTF_K_VOLATILE) | \
	 BIT(KCTF_K_CONST) | BIT(KCTF_K_RESTRICT))

#define OPEN	(U8_MAX - 1)
#define UNSEEN	U8_MAX

struct visit {
	u32 index;
	u32 next_edge;
	u8 tallest;	/* of the types that it refers to, so far */
};

struct walk {
	const struct kctf_layer *layer;
	enum graph graph;
	struct visit stack[KCTF_MAX_CHAIN];
	u8 heights[];	/* the longest chain from each type, UNSEEN or OPEN */
};

/* The IDs that a record refers to: @count of them, @stride words apart. */
struct edges {
	const u32 *first;
	u32 count;
	u32 stride;
};

static const u16 kinds_with_edges[] = {
	[DECLARATIONS] = IN_BOTH_GRAPHS | BIT(KCTF_K_POINTER) | BIT(KCTF_K_FUNCTION),
	[CONTAINMENT] = IN_BOTH_GRAPHS | BIT(KCTF_K_STRUCT) | BIT(KCTF_K_UNION),
};

/* @record is of one of those kinds. */
static struct edges edges_of(const struct kctf_record *record)
{
	enum kctf_record_kind kind = kctf_record_kind(record);
	u32 count = kctf_record_count(record);

	if (kctf_kind_is_aggregate(kind))
		return (struct edges) {
			&kctf_record_field(record, 0)->type, count, kctf_field_words(record)
		};
	if (kind == KCTF_K_ARRAY || kind == KCTF_K_SLICE)
		return (struct edges) { kctf_record_data(record), 1 };
	/* Parameters follow the return type, which being valid is not KCTF_LONG_SIZE. */
	return (struct edges) { &record->type, 1 + (kind == KCTF_K_FUNCTION ? count : 0), 1 };
}

/*
 * Takes in the heights of the types that @visit refers to.
 * Return: the first of them that has no height yet, or 0.
 */
static u32 advance(const struct walk *walk, struct visit *visit)
{
	struct edges edges = edges_of(kctf_layer_record(walk->layer, visit->index));
	u32 edge, unsettled = 0;
	u8 tallest = visit->tallest;

	for (edge = visit->next_edge; edge < edges.count; edge++) {
		u32 index = kctf_layer_own_index(walk->layer, edges.first[edge * edges.stride]);
		u8 height = walk->heights[index];

		if (height >= OPEN) {
			unsettled = index;
			break;
		}
		tallest = max(tallest, height);
	}
	visit->next_edge = edge;
	visit->tallest = tallest;
	return unsettled;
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
			walk->stack[depth++] = (struct visit) { .index = next };
			if (kctf_pace(next))
				return kctf_killed(error);
		}
		visit = &walk->stack[depth - 1];
		next = advance(walk, visit);
		if (next)
			continue;
		if (visit->tallest == KCTF_MAX_CHAIN)
			break;
		walk->heights[visit->index] = visit->tallest + 1;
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
	/* Index 0 stands for every type that is not the layer's own. */
	walk->heights[0] = 0;
	/* Most types end every chain that they are in, and need no visit. */
	for (index = 1; index <= walk->layer->nr_types; index++) {
		enum kctf_record_kind kind = kctf_record_kind(kctf_layer_record(walk->layer, index));

		walk->heights[index] = kinds_with_edges[graph] & BIT(kind) ? UNSEEN : 1;
		kctf_pace(index);
	}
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
