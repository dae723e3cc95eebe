// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Gives types to a function's nodes. Forwards, a load has its member's type and a call its result's.
 * Backwards, what is passed, stored or returned has the type that is wanted there, which is how
 * container_of() and "void *" are seen through. Each way feeds the other for a few rounds.
 */

#include "flow.h"

#define ROUNDS		4
#define MAX_PASSES	30

/* A value that goes to a call, to memory or to the caller. */
struct use {
	enum { PASSED, STORED, RETURNED } kind;
	struct value to;	/* the function or the address */
	struct value values[MAX_ARGUMENTS];
};

static void note_touch(struct flow *flow, struct value address, u8 size)
{
	struct knowledge *known = &flow->known[address.node];

	if (address.scale != 1 || address.node < NR_FIXED_NODES)
		return;
	known->touches = known->touches ?: g_array_new(FALSE, FALSE, sizeof(struct touch));
	g_array_append_val(known->touches, ((struct touch) { address.offset, size }));
}

static void note_uses(u32 index, const struct state *before, void *data)
{
	struct flow *flow = data;
	const struct machine *machine = flow->code->machine;
	const struct step *step = step_at(&flow->graph, index);
	struct value address = step->access_size ? values_address(&flow->values, index, before) : (struct value) {};
	struct use use = { RETURNED, .values = { before->places[machine->results[0]] } };
	u32 i;

	if (step->control == RETURNS)
		g_array_append_val(flow->uses, use);
	if (graph_leaves(&flow->graph, step)) {
		use = (struct use) { PASSED, values_callee(&flow->values, index, before) };
		for (i = 0; i < machine->nr_arguments; i++)
			use.values[i] = before->places[machine->arguments[i]];
		g_array_append_val(flow->uses, use);
	}
	note_touch(flow, address, step->access_size);
	for (i = 0; i < step->nr_effects; i++) {
		const struct effect *effect = &step->effects[i];

		use = (struct use) { STORED, moved_by(address, effect->from.offset), { before->places[effect->reg] } };
		if (effect->kind == EFFECT_STORE && effect->size == WORD && effect->reg < SCRATCH)
			g_array_append_val(flow->uses, use);
	}
}

/* @symbol receives the function, if it is called directly. Return: a zeroed type if it is not known. */
struct kctf_type flow_prototype_of(const struct flow *flow, struct value callee,
				   const struct code_symbol **symbol)
{
	const struct facts *facts = &flow->known[callee.node].facts;
	struct kctf_type type = {};

	*symbol = callee.node == CONSTANT ? code_symbol_at(flow->code, callee.offset) : NULL;
	if (*symbol && (*symbol)->address != callee.offset)
		*symbol = NULL;
	if (*symbol)
		type = code_symbol_type(flow->code, *symbol);
	else if (facts->count == 1 && !callee.offset)
		type = layouts_type(flow->code->layouts, facts->all->type);
	return type.dict && kctf_type_kind(kctf_type_resolve(type)) == KCTF_FUNCTION ? type : (struct kctf_type) {};
}

static void declare(const struct flow *flow, struct knowledge *known, struct kctf_type type)
{
	known->declared = type;
	known->facts.all[0] = (struct fact) { layouts_target(flow->code->layouts, type) };
	known->facts.count = !!known->facts.all->type;
}

static void infer_parameter(const struct flow *flow, const struct node *node, struct knowledge *known)
{
	const struct code_symbol *function = flow->graph.function;
	g_autoptr(GArray) passings = passings_of(flow->code, code_symbol_type(flow->code, function), function);
	u32 i;

	for (i = 0; i < passings->len; i++) {
		const struct passing *passing = &g_array_index(passings, struct passing, i);

		if (passing->reg != node->reg || kctf_type_size(passing->type) > WORD ||
		    (node->reg == NO_REGISTER && passing->stack_offset != input_of(node, 0).offset))
			continue;
		declare(flow, known, passing->type);
		known->name = passing->name;
	}
}

static void infer_result(const struct flow *flow, const struct node *node, struct knowledge *known)
{
	const struct code_symbol *symbol;
	struct kctf_type function = flow_prototype_of(flow, input_of(node, 0), &symbol), result;

	if (!function.dict && symbol)
		function = code_original_type(flow->code, symbol);
	if (function.dict && !kctf_type_target(kctf_type_resolve(function), &result) &&
	    kctf_type_size(result) > 0 && kctf_type_size(result) <= WORD)
		declare(flow, known, result);
}

/* Whether each access through the node starts at a member of @type. */
static bool suits_touches(const struct flow *flow, const struct knowledge *known, u32 type)
{
	u32 i, j;

	for (i = 0; known->touches && i < known->touches->len; i++) {
		const struct touch *touch = &g_array_index(known->touches, struct touch, i);
		const struct spot *spot = layouts_spot(flow->code->layouts, type, touch->offset);

		for (j = 0; j < spot->leaves->len; j++) {
			const struct leaf *leaf = leaf_at(spot, j);

			if (leaf->is_bitfield || (leaf->start == touch->offset && leaf->size == touch->size) ||
			    (touch->size == 1 && !leaf->target))
				break;
		}
		if (j == spot->leaves->len)
			return false;
	}
	return true;
}

/* Of a union's members, takes the one pointer that suits what is done with it. */
static const struct leaf *choose_leaf(const struct flow *flow, const struct access *access, u8 size,
				      const struct knowledge *known)
{
	const struct leaf *chosen = NULL;
	bool is_union = false;
	u32 i;

	for (i = 1; i < access->spot->leaves->len; i++)
		is_union |= leaf_at(access->spot, i)->type.id != leaf_at(access->spot, 0)->type.id;
	for (i = 0; i < access->spot->leaves->len; i++) {
		const struct leaf *leaf = leaf_at(access->spot, i);

		if (leaf->start != access->fact.offset || leaf->size != size || leaf->is_bitfield)
			continue;
		if (!is_union)
			return leaf;
		if (!leaf->target || !known || !suits_touches(flow, known, leaf->target))
			continue;
		if (chosen && chosen->target != leaf->target)
			return NULL;
		chosen = leaf;
	}
	return chosen;
}

static void infer_load(const struct flow *flow, u32 number, struct knowledge *known)
{
	static const char *const cpu_offsets[] = { "__per_cpu_offset", "this_cpu_off", NULL };
	const struct node *node = node_at(&flow->values, number);
	const struct code_symbol *symbol = code_symbol_at(flow->code, input_of(node, 0).offset);
	const struct leaf *leaf;
	struct access access;

	known->is_cpu_offset = symbol && symbol->address == input_of(node, 0).offset &&
			       g_strv_contains(cpu_offsets, symbol->name);
	if (known->is_cpu_offset || !flow_locate(flow, input_of(node, 0), 0, &access))
		return;
	leaf = choose_leaf(flow, &access, node->size, known);
	if (leaf)
		declare(flow, known, leaf->type);
}

/* Return: false if there is no room for them. */
static bool add_strides_of(const struct flow *flow, u32 strides[MAX_STRIDES], struct value index)
{
	const struct knowledge *known = &flow->known[index.node];
	bool fits = known->strides[0] || flow_is_cpu_offset(flow, index) || add_stride(strides, index.scale);
	u32 i;

	for (i = 0; i < MAX_STRIDES && known->strides[i]; i++)
		fits &= add_stride(strides, (s64)known->strides[i] * index.scale);
	return fits;
}

static void infer_sum(const struct flow *flow, const struct node *node, struct knowledge *known)
{
	bool is_second = !flow->known[input_of(node, 0).node].facts.count || input_of(node, 0).scale != 1;
	struct value pointer = input_of(node, is_second), index = input_of(node, !is_second);
	const struct facts *facts = &flow->known[pointer.node].facts;
	u32 i;

	if (index.scale == 1 && flow->known[index.node].facts.count)
		return;
	for (i = 0; pointer.scale == 1 && i < facts->count; i++) {
		struct fact fact = facts->all[i];

		if (add_strides_of(flow, fact.strides, index))
			known->facts.all[known->facts.count++] = fact;
	}
	if (known->facts.count)
		return;
	if (add_strides_of(flow, known->strides, pointer) && add_strides_of(flow, known->strides, index))
		known->is_cpu_offset = flow_is_cpu_offset(flow, pointer) != flow_is_cpu_offset(flow, index);
	else
		known->strides[0] = 1;
}

/* Keeps in @kept what both say. Return: false if that is nothing. */
static bool meet(const struct flow *flow, struct fact *kept, struct fact other)
{
	struct layouts *layouts = flow->code->layouts;
	s64 size = layouts_size(layouts, kept->type);
	const struct spot *spot;
	u32 i;

	kept->variable = kept->variable == other.variable ? kept->variable : NULL;
	if (kept->type == other.type && size > 0 && !((kept->offset - other.offset) % size))
		return true;
	if (layouts_embeds(layouts, other.type, other.offset - kept->offset, kept->type)) {
		*kept = kept->offset && !other.offset ? other : *kept;
		return true;
	}
	if (layouts_embeds(layouts, kept->type, kept->offset - other.offset, other.type)) {
		*kept = other.offset && !kept->offset ? *kept : other;
		return true;
	}
	spot = layouts_spot(layouts, kept->type, kept->offset);
	for (i = 0; i < spot->layers->len; i++) {
		const struct layer *layer = layer_at(spot, i);
		s64 within = kept->offset - layer->start;

		if (layouts_embeds(layouts, other.type, other.offset - within, layer->type) &&
		    (layer->is_element || kctf_type_kind(layouts_type(layouts, layer->type)) == KCTF_STRUCT)) {
			*kept = (struct fact) { layer->type, .offset = within };
			return true;
		}
	}
	return false;
}

/* Return: whether there is a fact that stands for all of what @value points to, with no index in it. */
static bool main_fact(const struct flow *flow, struct value value, struct fact *fact)
{
	struct facts facts = flow_facts_of(flow, value);
	struct access access;
	u32 i;

	if (facts.count == 1 && !facts.all->strides[0]) {
		*fact = facts.all[0];
		return true;
	}
	if (!flow_locate(flow, value, 0, &access))
		return false;
	*fact = (struct fact) { access.fact.type, .offset = access.fact.offset };
	for (i = 0; i < access.spot->layers->len && access.fact.strides[0]; i++) {
		const struct layer *layer = layer_at(access.spot, i);

		if (layer->is_element)
			*fact = (struct fact) { layer->type, .offset = access.fact.offset - layer->start };
	}
	return true;
}

/* Where paths meet, the register holds one variable of C, so a path that gives no type does not count. */
static void infer_merge(const struct flow *flow, const struct node *node, struct knowledge *known)
{
	struct fact *kept = known->facts.all, fact;
	u32 i;

	for (i = 0; i < node->inputs->len && !known->is_disputed; i++) {
		struct value input = input_of(node, i);

		known->is_cpu_offset = (!i || known->is_cpu_offset) && flow_is_cpu_offset(flow, input) && !input.offset;
		known->is_disputed = input.scale == 1 && flow->known[input.node].is_disputed;
		if (!main_fact(flow, input, &fact))
			continue;
		if (known->facts.count)
			known->is_disputed |= !meet(flow, kept, fact);
		else
			known->facts.all[known->facts.count++] = fact;
	}
	if (known->is_disputed)
		known->facts.count = 0;
}

/* A struct of one number, with more being touched behind it, only stands in for the true type. */
static bool is_handle(const struct flow *flow, const struct knowledge *known, const struct fact *fact)
{
	s64 size = layouts_size(flow->code->layouts, fact->type);
	u32 i;

	for (i = 0; known->touches && size < WORD && i < known->touches->len; i++) {
		if (fact->offset + g_array_index(known->touches, struct touch, i).offset >= 2 * WORD)
			return true;
	}
	return false;
}

static bool is_same_knowledge(const struct knowledge *a, const struct knowledge *b)
{
	u32 i;

	for (i = 0; i < a->facts.count; i++) {
		if (a->facts.all[i].type != b->facts.all[i].type || a->facts.all[i].offset != b->facts.all[i].offset)
			return false;
	}
	return a->facts.count == b->facts.count && a->is_disputed == b->is_disputed &&
	       a->is_cpu_offset == b->is_cpu_offset && !memcmp(a->strides, b->strides, sizeof(a->strides));
}

/* Return: whether what is known of the node has changed. */
static bool infer_node(struct flow *flow, u32 number)
{
	const struct node *node = node_at(&flow->values, number);
	struct knowledge *before = &flow->known[number];
	struct knowledge known = {
		.hints = before->hints, .is_disputed = before->is_disputed, .touches = before->touches
	};
	bool is_same;
	u32 i;

	if (node->kind == NODE_ON_ENTRY)
		infer_parameter(flow, node, &known);
	else if (node->kind == NODE_RESULT)
		infer_result(flow, node, &known);
	else if (node->kind == NODE_LOADED)
		infer_load(flow, number, &known);
	else if (node->kind == NODE_SUM)
		infer_sum(flow, node, &known);
	else if (node->kind == NODE_MERGED)
		infer_merge(flow, node, &known);
	for (i = known.facts.count; i--;) {
		if (!flow_suits(flow, &known, &known.facts.all[i]) || is_handle(flow, &known, &known.facts.all[i]))
			known.facts.all[i] = known.facts.all[--known.facts.count];
	}
	for (i = 0; i < known.hints.count; i++) {
		if (flow_suits(flow, &known, &known.hints.all[i]))
			facts_add(flow->code->layouts, &known.facts, known.hints.all[i]);
	}
	is_same = is_same_knowledge(&known, before);
	*before = known;
	return !is_same;
}

static bool infer_forwards(struct flow *flow)
{
	bool has_changed = true;
	u32 pass, i;

	for (i = NR_FIXED_NODES; i < flow->values.nodes->len; i++)
		flow->known[i] = (struct knowledge) { .hints = flow->known[i].hints, .touches = flow->known[i].touches };
	for (pass = 0; has_changed && pass < MAX_PASSES; pass++) {
		has_changed = false;
		for (i = NR_FIXED_NODES; i < flow->values.nodes->len; i++)
			has_changed |= infer_node(flow, i);
	}
	return !has_changed;
}

/* @value is the address of a @fact. Return: whether that is new. */
static bool add_hint(struct flow *flow, struct value value, struct fact fact)
{
	enum kctf_kind kind = kctf_type_kind(layouts_type(flow->code->layouts, fact.type));

	if ((kind != KCTF_STRUCT && kind != KCTF_UNION) || value.scale != 1 || value.node < NR_FIXED_NODES)
		return false;
	return facts_add(flow->code->layouts, &flow->known[value.node].hints,
			 (struct fact) { fact.type, .offset = (u64)fact.offset - value.offset });
}

static bool hint_at(struct flow *flow, struct value value, struct kctf_type pointer)
{
	return add_hint(flow, value, (struct fact) { layouts_target(flow->code->layouts, pointer) });
}

static bool hint_at_arguments(struct flow *flow, const struct use *use)
{
	const struct machine *machine = flow->code->machine;
	const struct code_symbol *symbol;
	struct kctf_type function = flow_prototype_of(flow, use->to, &symbol);
	g_autoptr(GArray) passings = passings_of(flow->code, function, symbol);
	bool is_new = false;
	u32 i, j;

	for (i = 0; i < passings->len; i++) {
		const struct passing *passing = &g_array_index(passings, struct passing, i);

		for (j = 0; j < machine->nr_arguments; j++) {
			if (machine->arguments[j] == passing->reg)
				is_new |= hint_at(flow, use->values[j], passing->type);
		}
	}
	return is_new;
}

static bool hint_at_use(struct flow *flow, const struct use *use)
{
	struct kctf_type function = code_symbol_type(flow->code, flow->graph.function), result;
	const struct leaf *leaf;
	struct access access;

	if (use->kind == PASSED)
		return hint_at_arguments(flow, use);
	if (use->kind == RETURNED)
		return function.dict && !strchr(flow->graph.function->name, '.') &&
		       !kctf_type_target(kctf_type_resolve(function), &result) && hint_at(flow, use->values[0], result);
	/* An empty list points to its own head, which may be of another type than its items. */
	if (use->to.node == use->values[0].node)
		return false;
	leaf = flow_locate(flow, use->to, 0, &access) ? choose_leaf(flow, &access, WORD, NULL) : NULL;
	return leaf && hint_at(flow, use->values[0], leaf->type);
}

static bool hint_at_inputs(struct flow *flow, u32 number)
{
	const struct knowledge *known = &flow->known[number];
	const struct node *node = node_at(&flow->values, number);
	bool is_new = false;
	u32 i, j;

	if (node->kind != NODE_MERGED || known->is_disputed)
		return false;
	for (i = 0; i < node->inputs->len; i++) {
		for (j = 0; j < known->hints.count && input_of(node, i).node != number; j++)
			is_new |= add_hint(flow, input_of(node, i), known->hints.all[j]);
	}
	return is_new;
}

/* Return: whether any hint is new. */
static bool infer_backwards(struct flow *flow)
{
	bool is_new = false;
	u32 i;

	for (i = 0; i < flow->uses->len; i++)
		is_new |= hint_at_use(flow, &g_array_index(flow->uses, struct use, i));
	for (i = flow->values.nodes->len; i-- > NR_FIXED_NODES;)
		is_new |= hint_at_inputs(flow, i);
	return is_new;
}

static bool infer(struct flow *flow)
{
	struct kctf_type task;
	u32 round;

	flow->known = g_new0(struct knowledge, flow->values.nodes->len);
	flow->known[CPU_OFFSET].is_cpu_offset = true;
	if (!kctf_find_type(flow->code->view, "struct task_struct", &task))
		facts_add(flow->code->layouts, &flow->known[CURRENT_TASK].facts,
			  (struct fact) { layouts_id(flow->code->layouts, task) });
	values_visit(&flow->values, note_uses, flow);
	for (round = 0; infer_forwards(flow); round++) {
		if (round == ROUNDS || !infer_backwards(flow))
			return true;
	}
	return false;
}

/* Return: NULL if the function cannot be decoded, or is too tangled to follow. */
struct flow *flow_new(const struct code *code, const struct code_symbol *function)
{
	struct flow *flow = g_new0(struct flow, 1);

	flow->code = code;
	flow->uses = g_array_new(FALSE, FALSE, sizeof(struct use));
	if (graph_decode(&flow->graph, code, function) && values_find(&flow->values, &flow->graph) && infer(flow))
		return flow;
	flow_free(flow);
	return NULL;
}

void flow_free(struct flow *flow)
{
	u32 i;

	if (!flow)
		return;
	for (i = 0; flow->known && i < flow->values.nodes->len; i++) {
		if (flow->known[i].touches)
			g_array_unref(flow->known[i].touches);
	}
	g_free(flow->known);
	if (flow->values.graph)
		values_free(&flow->values);
	graph_release(&flow->graph);
	g_array_unref(flow->uses);
	g_free(flow);
}
