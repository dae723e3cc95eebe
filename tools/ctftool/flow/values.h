/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What each register and stack slot holds at each step, as a multiple of some *node* plus a constant.
 * A node is where a number came from: a parameter, a load, a call, or several of those where paths meet.
 */
#ifndef CTFTOOL_FLOW_VALUES_H
#define CTFTOOL_FLOW_VALUES_H

#include "graph.h"

#define NR_SLOTS	62
#define NR_PLACES	(NR_REGISTERS + NR_SLOTS)

/* These nodes are in every function. */
enum { CONSTANT, NOTHING, STACK, CURRENT_TASK, CPU_OFFSET, NR_FIXED_NODES };

struct value {
	u32 node;
	s32 scale;
	s64 offset;
};

enum node_kind {
	NODE_UNKNOWN,
	NODE_ON_ENTRY,	/* what a register or a slot had */
	NODE_LOADED,	/* its input is the address */
	NODE_RESULT,	/* its input is the function */
	NODE_SUM,
	NODE_NARROWED,
	NODE_SHADOW,
	NODE_MERGED,
};

struct node {
	enum node_kind kind;
	u8 size;		/* of what was loaded */
	u8 reg;			/* on entry; or NO_REGISTER, and then the input is the slot's address */
	GArray *inputs;
};

struct state {
	struct value places[NR_PLACES];
	struct value tested;	/* what the flags say is 0 or not; a constant if nothing */
	u64 outlived;		/* a bit for each register that a call may have changed since it was set */
	s64 escaped;		/* from here up, the stack may be changed through a pointer */
	bool is_reached;
};

struct values {
	const struct graph *graph;
	GArray *nodes;
	GHashTable *node_numbers;
	s64 slots[NR_SLOTS];	/* the offset of each from the stack pointer on entry */
	u32 nr_slots;
	struct state *entries;	/* of each block */
};

typedef void step_visitor(u32 index, const struct state *before, void *data);

bool values_find(struct values *values, const struct graph *graph);
void values_free(struct values *values);
void values_visit(struct values *values, step_visitor *visit, void *data);
bool values_before(struct values *values, u32 index, struct state *state);
struct value values_address(struct values *values, u32 index, const struct state *before);
struct value values_callee(struct values *values, u32 index, const struct state *before);

static inline const struct node *node_at(const struct values *values, u32 number)
{
	return &g_array_index(values->nodes, struct node, number);
}

static inline struct value input_of(const struct node *node, u32 index)
{
	return g_array_index(node->inputs, struct value, index);
}

/* Return: the constant that the step adds to its base register, with what its index holds of one. */
static inline s64 values_displacement(const struct step *step, const struct state *before)
{
	return step->memory.offset + (u64)before->places[step->memory.index].offset * step->memory.scale;
}

static inline struct value moved_by(struct value value, s64 distance)
{
	value.offset += (u64)distance;
	return value;
}

#endif /* CTFTOOL_FLOW_VALUES_H */
