/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A function's steps, with those of its cold part, in blocks that are entered only at their start. */
#ifndef CTFTOOL_GRAPH_H
#define CTFTOOL_GRAPH_H

#include "code.h"
#include "machine.h"

struct block {
	u32 first;
	u32 end;
	GArray *sources;	/* the index of each block that leads here */
};

struct graph {
	const struct code *code;
	const struct code_symbol *function;
	GArray *steps;		/* the function's own, and then the cold part's */
	u32 nr_own;
	GArray *blocks;		/* in the same order */
};

bool graph_decode(struct graph *graph, const struct code *code, const struct code_symbol *function);
void graph_release(struct graph *graph);
s64 graph_find_step(const struct graph *graph, u64 address);
bool graph_leaves(const struct graph *graph, const struct step *step);

static inline const struct step *step_at(const struct graph *graph, u32 index)
{
	return &g_array_index(graph->steps, struct step, index);
}

static inline const struct block *block_at(const struct graph *graph, u32 index)
{
	return &g_array_index(graph->blocks, struct block, index);
}

#endif /* CTFTOOL_GRAPH_H */
