// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs a function's steps on symbolic values, until each block starts with the same ones as before. */

#include "flow.h"

#define MAX_PASSES	60
/* After so many, a place that has once had several values keeps its node, so that the passes end. */
#define FREE_PASSES	12
#define MAX_SCALE	(1 << 24)

/* What of a step or a block a node stands for, beside the numbers of places. */
enum { OF_ADDRESS = NR_PLACES, OF_CPU, OF_EFFECT, OF_BLOCK = 128 };

static struct value constant(s64 number)
{
	return (struct value) { CONSTANT, 0, number };
}

static bool is_same(struct value a, struct value b)
{
	return a.node == b.node && a.scale == b.scale && a.offset == b.offset;
}

static u32 find_node(const struct values *values, u32 index, u32 part)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(values->node_numbers, GUINT_TO_POINTER(index << 8 | part)));
}

/* Each pass gives the same part of a step the same node, with its latest inputs. */
static struct value make(struct values *values, u32 index, u32 part, struct node made,
			 const struct value *inputs, u32 nr_inputs)
{
	u32 number = find_node(values, index, part);
	struct node *node;

	if (!number) {
		number = values->nodes->len;
		g_array_set_size(values->nodes, number + 1);
		g_hash_table_insert(values->node_numbers, GUINT_TO_POINTER(index << 8 | part),
				    GUINT_TO_POINTER(number));
	}
	node = &g_array_index(values->nodes, struct node, number);
	made.inputs = node->inputs ?: nr_inputs ? g_array_new(FALSE, FALSE, sizeof(*inputs)) : NULL;
	if (made.inputs)
		g_array_append_vals(g_array_set_size(made.inputs, 0), inputs, nr_inputs);
	*node = made;
	return (struct value) { number, 1 };
}

static struct value unknown(struct values *values, u32 index, u32 part)
{
	return make(values, index, part, (struct node) { NODE_UNKNOWN }, NULL, 0);
}

static struct value times(struct value value, s64 factor)
{
	s64 scale;

	if (check_mul_overflow((s64)value.scale, factor, &scale) || scale > MAX_SCALE || scale < -MAX_SCALE)
		return (struct value) { NOTHING, 1 };
	return (struct value) { scale ? value.node : CONSTANT, scale, (u64)value.offset * factor };
}

static struct value add(struct values *values, u32 index, u32 part, struct value a, struct value b)
{
	struct value terms[] = { { a.node, a.scale }, { b.node, b.scale } };
	s64 offset = (u64)a.offset + b.offset;

	if (a.node == CONSTANT || b.node == CONSTANT || (a.node == b.node && a.node != NOTHING))
		return moved_by(times((struct value) { a.node ?: b.node, 1 }, a.scale + b.scale), offset);
	return moved_by(make(values, index, part, (struct node) { NODE_SUM }, terms, 2), offset);
}

static struct value evaluate(struct values *values, u32 index, u32 part, const struct state *state,
			     struct formula formula)
{
	return moved_by(add(values, index, part, state->places[formula.base],
			    times(state->places[formula.index], formula.scale)), formula.offset);
}

/* For a step that touches memory. */
struct value values_address(struct values *values, u32 index, const struct state *before)
{
	const struct step *step = step_at(values->graph, index);
	struct value address = evaluate(values, index, OF_ADDRESS, before, step->memory);

	return step->is_percpu ? add(values, index, OF_CPU, address, (struct value) { CPU_OFFSET, 1 }) : address;
}

static bool is_on_stack(struct value address)
{
	return address.node == STACK && address.scale == 1;
}

/* Return: the place of the word at @address, or NULL if it is not followed. */
static struct value *find_slot(struct values *values, struct state *state, struct value address, bool may_add)
{
	u32 i;

	if (!is_on_stack(address) || (address.offset >= state->escaped && address.offset < 0))
		return NULL;
	for (i = 0; i < values->nr_slots && values->slots[i] != address.offset; i++)
		;
	if (i == values->nr_slots && (!may_add || i == NR_SLOTS))
		return NULL;
	if (i == values->nr_slots)
		values->slots[values->nr_slots++] = address.offset;
	return &state->places[NR_REGISTERS + i];
}

static void forget_slots(const struct values *values, struct state *state, s64 start, s64 end)
{
	u32 i;

	for (i = 0; i < values->nr_slots; i++) {
		if (values->slots[i] + WORD > start && values->slots[i] < end)
			state->places[NR_REGISTERS + i] = (struct value) { NOTHING, 1 };
	}
}

/* Compilers keep what they spill below the variables that have addresses. */
static void let_escape(const struct values *values, struct state *state, struct value value)
{
	if (!is_on_stack(value) || value.offset >= state->escaped)
		return;
	state->escaped = value.offset;
	forget_slots(values, state, value.offset, 0);
}

static struct value load(struct values *values, u32 index, u32 part, struct state *state,
			 struct value address, u8 size)
{
	const struct value *slot = size == WORD ? find_slot(values, state, address, false) : NULL;

	if (slot && slot->node != NOTHING)
		return *slot;
	if (size == WORD && is_on_stack(address) && address.offset >= 0 && address.offset < MAX_ARGUMENTS * WORD)
		return make(values, values->graph->steps->len + 1, address.offset,
			    (struct node) { NODE_ON_ENTRY, WORD, NO_REGISTER }, &address, 1);
	return make(values, index, part, (struct node) { NODE_LOADED, size }, &address, 1);
}

static struct value narrow(struct values *values, u32 index, u32 part, struct value value)
{
	struct value narrowed;

	if (value.node == CONSTANT)
		return constant((u32)value.offset);
	narrowed = make(values, index, part, (struct node) { NODE_NARROWED }, &value, 1);
	return (struct value) { narrowed.node, value.scale, (s32)value.offset };
}

static struct value result_of(struct values *values, u32 index, u32 part, struct state *state,
			      const struct effect *effect, struct value address)
{
	const struct step *step = step_at(values->graph, index);
	const struct value *places = state->places;
	struct formula from = effect->from;
	struct value pair[2];

	switch (effect->kind) {
	case EFFECT_ASSIGN:
		return evaluate(values, index, part, state, from);
	case EFFECT_NARROW:
		return narrow(values, index, part + 1, evaluate(values, index, part, state, from));
	case EFFECT_MULTIPLY:
		pair[0] = places[from.index].node == CONSTANT ? places[from.offset] : places[from.index];
		pair[1] = places[from.index].node == CONSTANT ? places[from.index] : places[from.offset];
		if (pair[1].node != CONSTANT)
			return unknown(values, index, part);
		return add(values, index, part, places[from.base], times(pair[0], pair[1].offset));
	case EFFECT_CHOOSE:
		pair[0] = places[from.base];
		pair[1] = places[from.index];
		if (step->condition && is_same(pair[step->condition == ON_ZERO], state->tested))
			pair[step->condition == ON_ZERO] = constant(0);
		return make(values, index, part, (struct node) { NODE_MERGED }, pair, 2);
	case EFFECT_SHADOW:
		return make(values, index, part, (struct node) { NODE_SHADOW }, &places[from.base], 1);
	case EFFECT_LOAD:
		return load(values, index, part, state, moved_by(address, from.offset), effect->size);
	default:
		return (struct value) { effect->kind == EFFECT_CURRENT ? CURRENT_TASK : CPU_OFFSET, 1 };
	}
}

static void set_register(struct state *state, u8 reg, struct value value)
{
	if (reg != NO_REGISTER)
		state->places[reg] = value;
	state->outlived &= ~(1ULL << reg);
}

static void apply_effects(struct values *values, u32 index, struct state *state)
{
	const struct step *step = step_at(values->graph, index);
	struct value address = step->access_size ? values_address(values, index, state) : constant(0);
	u32 i;

	if (step->writes && is_on_stack(address))
		forget_slots(values, state, address.offset, step->is_repeated ? 0 : address.offset + step->access_size);
	state->places[SCRATCH] = (struct value) { NOTHING, 1 };
	for (i = 0; i < step->nr_effects; i++) {
		const struct effect *effect = &step->effects[i];
		struct value *slot;

		if (effect->kind != EFFECT_STORE) {
			set_register(state, effect->reg,
				     result_of(values, index, OF_EFFECT + 2 * i, state, effect, address));
			continue;
		}
		slot = effect->size == WORD ? find_slot(values, state, moved_by(address, effect->from.offset), true) : NULL;
		if (slot)
			*slot = state->places[effect->reg];
		else
			let_escape(values, state, state->places[effect->reg]);
	}
}

/* For a step that graph_leaves(). */
struct value values_callee(struct values *values, u32 index, const struct state *before)
{
	const struct step *step = step_at(values->graph, index);
	struct state after;

	if (step->target)
		return constant(step->target);
	after = *before;
	apply_effects(values, index, &after);
	return after.places[step->target_register];
}

/* A register that is read after a call has been kept, so only those of the result are lost. */
static void call(struct values *values, u32 index, struct state *state)
{
	const struct machine *machine = values->graph->code->machine;
	const struct step *step = step_at(values->graph, index);
	struct value callee = step->target ? constant(step->target) : state->places[step->target_register];
	u32 i;

	for (i = 0; i < machine->nr_arguments; i++)
		let_escape(values, state, state->places[machine->arguments[i]]);
	state->outlived |= machine->call_clobbers;
	set_register(state, machine->results[0],
		     make(values, index, machine->results[0], (struct node) { NODE_RESULT }, &callee, 1));
	set_register(state, machine->results[1], unknown(values, index, machine->results[1]));
}

static void run_step(struct values *values, u32 index, struct state *state)
{
	const struct step *step = step_at(values->graph, index);
	u8 reg;

	if (step->sets_flags)
		state->tested = state->places[step->tested];
	apply_effects(values, index, state);
	for (reg = 0; step->clobbers >> reg && reg < SCRATCH; reg++) {
		if (step->clobbers >> reg & 1)
			set_register(state, reg, unknown(values, index, reg));
	}
	if (step->control == CALLS)
		call(values, index, state);
}

static void start_function(struct values *values, struct state *state)
{
	u32 i;

	*state = (struct state) { .is_reached = true };
	for (i = 0; i < NR_PLACES; i++) {
		if (i < SCRATCH)
			state->places[i] = make(values, values->graph->steps->len, i,
						(struct node) { NODE_ON_ENTRY, WORD, i }, NULL, 0);
		else if (i != NO_REGISTER)
			state->places[i] = (struct value) { NOTHING, 1 };
	}
	state->places[values->graph->code->machine->stack_pointer] = (struct value) { STACK, 1 };
}

static struct value merge_place(struct values *values, u32 block, u32 place, const GArray *sources,
				GArray *inputs, bool is_final)
{
	struct value own = { find_node(values, block, OF_BLOCK + place), 1 };
	u32 i;

	g_array_set_size(inputs, 0);
	for (i = 0; i < sources->len; i++) {
		struct value value = g_array_index(sources, struct state, i).places[place];

		/* A slot that one path has not set is dead. */
		if (value.node == NOTHING && place >= SCRATCH)
			return value;
		if (!is_same(value, own) && (!inputs->len || !is_same(value, g_array_index(inputs, struct value, 0))))
			g_array_append_val(inputs, value);
	}
	if (inputs->len == 1 && !(is_final && own.node))
		return g_array_index(inputs, struct value, 0);
	return make(values, block, OF_BLOCK + place, (struct node) { NODE_MERGED }, (void *)inputs->data, inputs->len);
}

/* A register that has been found to be NULL may serve as the NULL of any other type. */
static struct state on_edge(const struct graph *graph, u32 from, u32 to, const struct state *exit)
{
	const struct step *last = step_at(graph, block_at(graph, from)->end - 1);
	bool is_taken = last->target == step_at(graph, block_at(graph, to)->first)->address;
	struct state state = *exit;
	u32 i;

	if (last->control != BRANCHES || !last->condition || (is_taken && to == from + 1) ||
	    is_taken != (last->condition == ON_ZERO) || exit->tested.node < NR_FIXED_NODES)
		return state;
	for (i = 0; i < NR_PLACES; i++) {
		if (is_same(state.places[i], exit->tested))
			state.places[i] = constant(0);
	}
	return state;
}

/* Return: whether the block starts otherwise than it did. */
static bool enter_block(struct values *values, u32 block, const struct state *start,
			const struct state *exits, bool is_final)
{
	const GArray *indexes = block_at(values->graph, block)->sources;
	g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(struct value));
	g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(struct state));
	struct state *entry = &values->entries[block], merged = *start;
	u32 i;

	if (!block)
		g_array_append_val(sources, *start);
	for (i = 0; i < indexes->len; i++) {
		u32 from = g_array_index(indexes, u32, i);
		struct state source;

		if (!exits[from].is_reached)
			continue;
		source = on_edge(values->graph, from, block, &exits[from]);
		g_array_append_val(sources, source);
		merged.outlived |= source.outlived;
		merged.escaped = min(merged.escaped, source.escaped);
	}
	if (!sources->len)
		return false;
	for (i = 0; i < NR_REGISTERS + values->nr_slots; i++)
		merged.places[i] = sources->len == 1 ? g_array_index(sources, struct state, 0).places[i] :
				   merge_place(values, block, i, sources, inputs, is_final);
	if (entry->is_reached && entry->outlived == merged.outlived && entry->escaped == merged.escaped &&
	    !memcmp(entry->places, merged.places, sizeof(merged.places)))
		return false;
	*entry = merged;
	return true;
}

/* Call values_free() even if it fails, which it does if the values do not settle. */
bool values_find(struct values *values, const struct graph *graph)
{
	g_autofree struct state *exits = g_new0(struct state, graph->blocks->len);
	bool has_changed = true;
	struct state start;
	u32 pass, block, i;

	*values = (struct values) {
		graph, g_array_set_size(g_array_new(FALSE, TRUE, sizeof(struct node)), NR_FIXED_NODES),
		g_hash_table_new(NULL, NULL), .entries = g_new0(struct state, graph->blocks->len),
	};
	start_function(values, &start);
	for (pass = 0; has_changed && pass < MAX_PASSES; pass++) {
		has_changed = false;
		for (block = 0; block < graph->blocks->len; block++) {
			if (!enter_block(values, block, &start, exits, pass >= FREE_PASSES))
				continue;
			has_changed = true;
			exits[block] = values->entries[block];
			for (i = block_at(graph, block)->first; i < block_at(graph, block)->end; i++)
				run_step(values, i, &exits[block]);
		}
	}
	return !has_changed;
}

/* Visits each step that some path reaches. */
void values_visit(struct values *values, step_visitor *visit, void *data)
{
	const struct graph *graph = values->graph;
	u32 block, i;

	for (block = 0; block < graph->blocks->len; block++) {
		struct state state = values->entries[block];

		for (i = block_at(graph, block)->first; state.is_reached && i < block_at(graph, block)->end; i++) {
			visit(i, &state, data);
			run_step(values, i, &state);
		}
	}
}

/* Return: false if no path reaches that step. */
bool values_before(struct values *values, u32 index, struct state *state)
{
	const struct graph *graph = values->graph;
	u32 block = kctf_count_before(at, graph->blocks->len, block_at(graph, at)->end <= index), i;

	*state = values->entries[block];
	for (i = block_at(graph, block)->first; state->is_reached && i < index; i++)
		run_step(values, i, state);
	return state->is_reached;
}

void values_free(struct values *values)
{
	u32 i;

	for (i = 0; i < values->nodes->len; i++) {
		if (node_at(values, i)->inputs)
			g_array_unref(node_at(values, i)->inputs);
	}
	g_array_unref(values->nodes);
	g_hash_table_unref(values->node_numbers);
	g_free(values->entries);
}
