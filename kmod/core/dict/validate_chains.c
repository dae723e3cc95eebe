// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Checks that following a dict's references always ends, and within KCTF_MAX_CHAIN types.
 * A parent cannot refer to its child, so each dict can be checked alone.
 *
 * The check is a depth-first walk that gives each type a "height": the number of types in
 * the longest chain that starts from it. Meeting a type that is still open means a cycle.
 */

#include "internal.h"

/*
 * A struct may hold a pointer to itself, which is a harmless cycle. So there are two graphs,
 * each of which must have none: one without members, and one without pointers.
 */
enum graph {
	DECLARATIONS,	/* every reference but a member's */
	CONTAINMENT,	/* what a value holds */
};

#define IN_BOTH_GRAPHS \
	(BIT(KCTF_K_ARRAY) | BIT(KCTF_K_SLICE) | BIT(KCTF_K_TYPEDEF) | BIT(KCTF_K_VOLATILE) | \
	 BIT(KCTF_K_CONST) | BIT(KCTF_K_RESTRICT))

/* In place of a height: the type is on the stack, or has not been reached yet. */
#define OPEN	(U8_MAX - 1)
#define UNSEEN	U8_MAX

static_assert(KCTF_MAX_CHAIN < OPEN, "a height must not look like a mark");

/* The IDs that a record refers to: @count of them, @stride words apart. */
struct edges {
	const u32 *first;
	u32 count;
	u32 stride;
};

struct visit {
	struct edges edges;	/* that are still to be followed */
	u32 index;
	u32 tallest;		/* the greatest height among the others */
};

struct walk {
	const struct kctf_records *records;
	const struct kctf_census *census;
	enum graph graph;
	struct visit stack[KCTF_MAX_CHAIN];
	u8 heights[];	/* the longest chain from each type, UNSEEN or OPEN */
};

static const u16 kinds_with_edges[] = {
	[DECLARATIONS] = IN_BOTH_GRAPHS | BIT(KCTF_K_POINTER) | BIT(KCTF_K_FUNCTION),
	[CONTAINMENT] = IN_BOTH_GRAPHS | BIT(KCTF_K_STRUCT) | BIT(KCTF_K_UNION),
};

/* @record must be of a kind that has edges. */
static __always_inline struct edges edges_of(const struct kctf_record *record)
{
	enum kctf_record_kind kind = kctf_record_kind(record);
	u32 count = kctf_record_count(record);

	if (kctf_kind_is_aggregate(kind))
		return (struct edges) {
			&kctf_record_member(record, 0)->type, count, kctf_member_words(record)
		};
	if (kind == KCTF_K_ARRAY || kind == KCTF_K_SLICE)
		return (struct edges) { kctf_record_data(record), 1 };
	/*
	 * A function's parameters come straight after its return type. Two more words would
	 * come between if that were KCTF_LONG_SIZE, but that is no valid ID.
	 */
	return (struct edges) { &record->type, 1 + (kind == KCTF_K_FUNCTION ? count : 0), 1 };
}

static __always_inline struct visit start_visit(const struct kctf_records *records, u32 index)
{
	return (struct visit) { edges_of(kctf_record_at(records, index)), index };
}

/*
 * Goes on through the types that @visit's type refers to, keeping the greatest height.
 *
 * Return: the first that has no height yet, and so must be visited first; 0 at the end.
 */
static u32 visit_edges(const struct walk *walk, struct visit *visit)
{
	struct edges *edges = &visit->edges;

	for (; edges->count; edges->count--, edges->first += edges->stride) {
		u32 index = kctf_own_index(walk->records, *edges->first);
		u32 height = walk->heights[index];

		if (height >= OPEN)
			return index;
		visit->tallest = max(visit->tallest, height);
	}
	return 0;
}

/* Most types refer only to those that have been measured, and never go on the stack. */
static int walk_from(struct walk *walk, u32 root, struct kctf_error *error)
{
	struct visit visit = start_visit(walk->records, root);
	unsigned int depth = 0;

	for (;;) {
		u32 next = visit_edges(walk, &visit);

		if (!next) {
			if (visit.tallest == KCTF_MAX_CHAIN)
				break;
			walk->heights[visit.index] = visit.tallest + 1;
			if (!depth)
				return 0;
			visit = walk->stack[--depth];
			continue;
		}
		walk->heights[visit.index] = OPEN;
		if (walk->heights[next] == OPEN)
			return kctf_corrupt(error, "type %#x %s itself",
					    kctf_stored_id(walk->records, next),
					    walk->graph == CONTAINMENT ?
					    "contains" : "is defined in terms of");
		if (depth + 1 == KCTF_MAX_CHAIN)
			break;
		if (kctf_yield_periodically(next))
			return kctf_killed(error);
		walk->stack[depth++] = visit;
		visit = start_visit(walk->records, next);
	}
	return kctf_fail(error, -E2BIG, "type %#x starts a chain of more than %u types",
			 kctf_stored_id(walk->records, root), KCTF_MAX_CHAIN);
}

static void mark_unseen(struct walk *walk, enum kctf_record_kind kind)
{
	const struct kctf_census *census = walk->census;

	kctf_for_each_of_kinds(at, census, kind, kind) {
		walk->heights[census->by_kind[at]] = UNSEEN;
		kctf_yield_periodically(at);
	}
}

static int walk_kind(struct walk *walk, enum kctf_record_kind kind, struct kctf_error *error)
{
	const struct kctf_census *census = walk->census;

	kctf_for_each_of_kinds(at, census, kind, kind) {
		u32 index = census->by_kind[at];
		int err = walk->heights[index] == UNSEEN ? walk_from(walk, index, error) : 0;

		if (err)
			return err;
		if (kctf_yield_periodically(at))
			return kctf_killed(error);
	}
	return 0;
}

static int walk_graph(struct walk *walk, enum graph graph, struct kctf_error *error)
{
	unsigned int kind;
	int err = 0;

	walk->graph = graph;
	/* Index 0 stands for every type that is not the dict's own. */
	walk->heights[0] = 0;
	/* A type with no edges ends every chain that it is in, and needs no visit. */
	memset(walk->heights + 1, 1, walk->records->nr_types);
	for (kind = 0; kind < KCTF_NR_KINDS; kind++) {
		if (kinds_with_edges[graph] & BIT(kind))
			mark_unseen(walk, kind);
	}
	for (kind = 0; !err && kind < KCTF_NR_KINDS; kind++) {
		if (kinds_with_edges[graph] & BIT(kind))
			err = walk_kind(walk, kind, error);
	}
	return err;
}

static bool can_be_sliced(const struct kctf_records *records, const struct kctf_record *record)
{
	enum kctf_record_kind kind = kctf_record_kind(record);

	while (kind == KCTF_K_SLICE || kctf_kind_is_alias(kind)) {
		const struct kctf_slice *slice = kctf_record_data(record);

		record = kctf_referenced_record(records,
						kind == KCTF_K_SLICE ? slice->type : record->type);
		kind = kctf_record_kind(record);
	}
	if (kind == KCTF_K_FORWARD)
		kind = kctf_forward_kind(record);
	return kind <= KCTF_K_FLOAT || kind == KCTF_K_ENUM;
}

/* Refuses a bit-field that is a struct or an array, which some queries would enter and some not. */
static int check_slices(const struct kctf_records *records, const struct kctf_census *census,
			struct kctf_error *error)
{
	kctf_for_each_of_kinds(at, census, KCTF_K_SLICE, KCTF_K_SLICE) {
		u32 index = census->by_kind[at];

		if (!can_be_sliced(records, kctf_record_at(records, index)))
			return kctf_corrupt(error, "type %#x is a bit-field of something that is not a number",
					    kctf_stored_id(records, index));
		if (kctf_yield_periodically(at))
			return kctf_killed(error);
	}
	return 0;
}

int kctf_check_chains(const struct kctf_records *records, const struct kctf_census *census,
		      struct kctf_error *error)
{
	struct walk *walk = kctf_alloc(1, sizeof(*walk) + records->nr_types + 1);
	int err;

	if (!walk)
		return kctf_no_memory(error);
	walk->records = records;
	walk->census = census;
	err = walk_graph(walk, DECLARATIONS, error);
	if (!err)
		err = walk_graph(walk, CONTAINMENT, error);
	kctf_free(walk);
	if (err)
		return err;
	return check_slices(records, census, error);
}
