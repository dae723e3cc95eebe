// SPDX-License-Identifier: GPL-2.0-or-later
/* Decodes a function, and finds the ways through it, those that the kernel patches in included. */

#include "flow.h"

#define MAX_FUNCTION_SIZE	(1U << 18)
#define LONGEST_STEP		16

struct edge {
	u32 from;
	u32 to;
};

/* What follows a call to one of these is some other part of the function. */
static bool never_returns(const char *name)
{
	static const char *const names[] = {
		"__stack_chk_fail", "panic", "fortify_panic", "__fortify_panic", "do_exit", "do_group_exit",
		"make_task_dead", "kthread_exit", "kthread_complete_and_exit", "usercopy_abort",
		"__module_put_and_kthread_exit", "__ubsan_handle_builtin_unreachable", "cpu_startup_entry",
		"__x86_return_thunk", NULL
	};

	return g_strv_contains(names, name);
}

/* Looks through the calls and jumps that stand for something else. */
static void simplify(const struct code *code, struct step *step)
{
	const struct code_symbol *callee = step->target ? code_symbol_at(code, step->target) : NULL;
	const struct code_symbol *alias;

	for (alias = callee; alias && alias < code_symbols_end(code) && alias->address == step->target;
	     alias++) {
		if (code->machine->thunk_register(alias->name) != NO_REGISTER) {
			step->target_register = code->machine->thunk_register(alias->name);
			step->target = 0;
		} else if (!strcmp(alias->name, "__fentry__") || !strcmp(alias->name, "_mcount")) {
			step->control = GOES_ON;
		} else if (step->control != BRANCHES && never_returns(alias->name)) {
			step->control = strstr(alias->name, "return") ? RETURNS : STOPS;
		}
	}
}

static bool decode_symbol(struct graph *graph, const struct code_symbol *symbol)
{
	const u8 *bytes = code_at(graph->code, symbol->address, symbol->size);
	struct step step;
	u64 at;

	if (!bytes || symbol->size > MAX_FUNCTION_SIZE)
		return false;
	for (at = 0; at < symbol->size; at += step.size) {
		/* The padding at the end may be anything. */
		if (!graph->code->machine->decode(bytes + at, symbol->size - at, symbol->address + at, &step, NULL))
			return at && symbol->size - at < LONGEST_STEP;
		simplify(graph->code, &step);
		g_array_append_val(graph->steps, step);
	}
	return at;
}

static const struct code_symbol *cold_part_at(const struct graph *graph, u64 address)
{
	const struct code_symbol *symbol = address ? code_symbol_at(graph->code, address) : NULL;
	const char *suffix = symbol ? strstr(symbol->name, ".cold") : NULL;

	return suffix && symbol != graph->function ? symbol : NULL;
}

static const struct code_symbol *find_cold_part(const struct graph *graph)
{
	const struct code_symbol *cold = NULL, *function = graph->function;
	const struct patch *patch;
	u32 i;

	for (i = 0; i < graph->steps->len && !cold; i++)
		cold = step_at(graph, i)->control == CALLS ? NULL : cold_part_at(graph, step_at(graph, i)->target);
	for (patch = code_first_patch(graph->code, function->address); !cold &&
	     patch < code_patches_end(graph->code) && patch->address < function->address + function->size; patch++)
		cold = cold_part_at(graph, patch->target);
	return cold;
}

/* Return: the index of the step that starts at @address, or -1. */
s64 graph_find_step(const struct graph *graph, u64 address)
{
	bool is_own = address - graph->function->address < graph->function->size;
	u32 first = is_own ? 0 : graph->nr_own, end = is_own ? graph->nr_own : graph->steps->len;
	u32 index = first + kctf_count_before(at, end - first, step_at(graph, first + at)->address < address);

	return index < end && step_at(graph, index)->address == address ? (s64)index : -1;
}

/* Whether it calls another function, or ends this one by jumping to it. */
bool graph_leaves(const struct graph *graph, const struct step *step)
{
	return step->control == CALLS || ((step->control == JUMPS || step->control == BRANCHES) &&
					  graph_find_step(graph, step->target) < 0);
}

static void add_edge(const struct graph *graph, GArray *edges, u32 from, u64 address)
{
	s64 to = graph_find_step(graph, address);

	if (to >= 0)
		g_array_append_val(edges, ((struct edge) { from, to }));
}

/* Return: where an alternative jumps to if its replacement is one jump, or else 0. */
static u64 target_of_replacement(const struct code *code, const struct patch *patch)
{
	const u8 *bytes = patch->replacement ? code_at(code, patch->replacement, patch->size) : NULL;
	struct step step;

	return bytes && code->machine->decode(bytes, patch->size, patch->replacement, &step, NULL) &&
	       step.control == JUMPS ? step.target : 0;
}

/* Adds the edges that do not lead to the next step. Return: whether that one may follow. */
static bool add_edges(const struct graph *graph, GArray *edges, u32 index)
{
	const struct step *step = step_at(graph, index);
	bool goes_on = step->control == GOES_ON || step->control == BRANCHES || step->control == CALLS;
	const struct patch *patch;

	if (step->control == BRANCHES || step->control == JUMPS)
		add_edge(graph, edges, index, step->target);
	for (patch = code_first_patch(graph->code, step->address);
	     patch < code_patches_end(graph->code) && patch->address == step->address; patch++) {
		add_edge(graph, edges, index, patch->target ?: target_of_replacement(graph->code, patch));
		goes_on |= patch->may_go_on && step->control != RETURNS;
	}
	return goes_on && index + 1 != graph->nr_own && index + 1 < graph->steps->len;
}

/* The cases of a jump table are the steps that nothing else leads to, so the table need not be read. */
static void add_cases(const struct graph *graph, GArray *edges, const bool *goes_on)
{
	g_autofree bool *is_reached = g_new0(bool, graph->steps->len);
	g_autoptr(GArray) switches = g_array_new(FALSE, FALSE, sizeof(u32));
	u32 i, j;

	for (i = 0; i < edges->len; i++)
		is_reached[g_array_index(edges, struct edge, i).to] = true;
	for (i = 0; i < graph->steps->len; i++) {
		if (step_at(graph, i)->control == JUMPS && !step_at(graph, i)->target && switches->len < 8)
			g_array_append_val(switches, i);
	}
	for (i = 1, is_reached[0] = true; i < graph->steps->len; i++) {
		is_reached[i] |= goes_on[i - 1] && is_reached[i - 1];
		if (is_reached[i] || step_at(graph, i)->is_padding)
			continue;
		for (j = 0; j < switches->len; j++)
			g_array_append_val(edges, ((struct edge) { g_array_index(switches, u32, j), i }));
		is_reached[i] = true;
	}
}

static void make_blocks(struct graph *graph, const GArray *edges, const bool *goes_on)
{
	g_autofree bool *starts = g_new0(bool, graph->steps->len + 1);
	g_autofree u32 *block_of = g_new(u32, graph->steps->len);
	const struct edge *edge, *end = (struct edge *)edges->data + edges->len;
	u32 i;

	for (edge = (void *)edges->data; edge < end; edge++)
		starts[edge->to] = starts[edge->from + 1] = true;
	for (i = 0; i < graph->steps->len; i++) {
		if (!i || starts[i] || !goes_on[i - 1]) {
			struct block block = { i, i, g_array_new(FALSE, FALSE, sizeof(u32)) };

			if (i && goes_on[i - 1])
				g_array_append_val(block.sources, block_of[i - 1]);
			g_array_append_val(graph->blocks, block);
		}
		block_of[i] = graph->blocks->len - 1;
		g_array_index(graph->blocks, struct block, block_of[i]).end++;
	}
	for (edge = (void *)edges->data; edge < end; edge++)
		g_array_append_val(block_at(graph, block_of[edge->to])->sources, block_of[edge->from]);
}

/* Call graph_release() even if it fails, which it does if the function cannot be decoded. */
bool graph_decode(struct graph *graph, const struct code *code, const struct code_symbol *function)
{
	g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(struct edge));
	g_autofree bool *goes_on = NULL;
	const struct code_symbol *cold;
	u32 i;

	*graph = (struct graph) {
		code, function, g_array_new(FALSE, FALSE, sizeof(struct step)),
		.blocks = g_array_new(FALSE, FALSE, sizeof(struct block)),
	};
	if (!decode_symbol(graph, function))
		return false;
	graph->nr_own = graph->steps->len;
	cold = find_cold_part(graph);
	if (cold && !decode_symbol(graph, cold))
		return false;
	goes_on = g_new(bool, graph->steps->len);
	for (i = 0; i < graph->steps->len; i++)
		goes_on[i] = add_edges(graph, edges, i);
	add_cases(graph, edges, goes_on);
	make_blocks(graph, edges, goes_on);
	return true;
}

void graph_release(struct graph *graph)
{
	u32 i;

	for (i = 0; i < graph->blocks->len; i++)
		g_array_unref(block_at(graph, i)->sources);
	g_array_unref(graph->blocks);
	g_array_unref(graph->steps);
}
