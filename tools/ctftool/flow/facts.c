// SPDX-License-Identifier: GPL-2.0-or-later
/* Says what a value points into, from what is known of its node; and what an address is of. */

#include "flow.h"

static bool is_indexed(const struct fact *fact)
{
	return fact->strides[0];
}

static bool holds(struct layouts *layouts, const struct fact *outer, const struct fact *inner)
{
	return layouts_embeds(layouts, outer->type, outer->offset - inner->offset, inner->type);
}

/* Return: whether it says anything new. */
bool facts_add(struct layouts *layouts, struct facts *facts, struct fact fact)
{
	u32 i, kept = 0;

	for (i = 0; i < facts->count; i++) {
		if (holds(layouts, &facts->all[i], &fact))
			return false;
	}
	for (i = 0; i < facts->count; i++) {
		if (!holds(layouts, &fact, &facts->all[i]))
			facts->all[kept++] = facts->all[i];
	}
	facts->count = kept;
	if (kept == MAX_FACTS)
		return false;
	facts->all[facts->count++] = fact;
	return true;
}

/* Return: false if there is no room for it. */
bool add_stride(u32 strides[MAX_STRIDES], s64 stride)
{
	u32 i;

	for (i = 0; i < MAX_STRIDES && strides[i] && strides[i] != llabs(stride); i++)
		;
	if (i < MAX_STRIDES)
		strides[i] = llabs(stride);
	return i < MAX_STRIDES;
}

bool flow_is_cpu_offset(const struct flow *flow, struct value value)
{
	return value.scale == 1 && flow->known[value.node].is_cpu_offset;
}

/* A per-CPU variable's address is of no use without a CPU's offset, and may look like a small number. */
static bool find_variable(const struct code *code, u64 address, bool is_percpu, struct fact *fact)
{
	const struct code_symbol *symbol = code_symbol_at(code, address);
	struct kctf_type type = symbol ? code_symbol_type(code, symbol) : (struct kctf_type) {};

	if (!type.dict || address - symbol->address >= (symbol->size ?: 1) ||
	    is_percpu != (symbol->is_external ? kctf_type_is_percpu(type) : !!(symbol->flags & KCTF_KSYM_PERCPU)))
		return false;
	fact->type = layouts_id(code->layouts, type);
	fact->offset = address - symbol->address;
	fact->variable = symbol;
	return true;
}

struct facts flow_facts_of(const struct flow *flow, struct value value)
{
	const struct knowledge *known = &flow->known[value.node];
	bool is_percpu = flow_is_cpu_offset(flow, value);
	struct facts facts = {};
	u32 i;

	if (value.scale == 1 && known->facts.count) {
		facts = known->facts;
		for (i = 0; i < facts.count; i++)
			facts.all[i].offset += (u64)value.offset;
		return facts;
	}
	if (value.node == STACK || value.node == NOTHING)
		return facts;
	for (i = 0; i < MAX_STRIDES; i++)
		facts.all->strides[i] = known->strides[i] * abs(value.scale);
	if (!is_indexed(facts.all) && !is_percpu)
		facts.all->strides[0] = abs(value.scale);
	/* This would be some per-CPU pointer, and its offset no variable's. */
	if (is_percpu && (facts.all->strides[0] == 1 || facts.all->strides[1] == 1))
		return facts;
	facts.count = find_variable(flow->code, value.offset, is_percpu, facts.all);
	return facts;
}

static bool has_element(const struct flow *flow, const struct spot *spot, u32 size)
{
	u32 i;

	for (i = 0; i < spot->layers->len; i++) {
		if (layer_at(spot, i)->is_element && layouts_size(flow->code->layouts, layer_at(spot, i)->type) == size)
			return true;
	}
	return false;
}

/* An index must step through an array that is there, or else through an array of the type itself. */
static const struct spot *settle(const struct flow *flow, struct fact *fact)
{
	s64 size = layouts_size(flow->code->layouts, fact->type);
	const struct spot *spot;
	u32 i;

	/* What has a flexible array is in no array itself. */
	if (fact->variable || size <= 0 || layouts_spot(flow->code->layouts, fact->type, size)->leaves->len)
		size = -1;
	for (i = 0; i < MAX_STRIDES; i++) {
		if (fact->strides[i] == size)
			fact->offset = (fact->offset % size + size) % size;
	}
	spot = layouts_spot(flow->code->layouts, fact->type, fact->offset);
	for (i = 0; i < MAX_STRIDES && fact->strides[i]; i++) {
		if (fact->strides[i] != size && !has_element(flow, spot, fact->strides[i]))
			return NULL;
	}
	return spot->leaves->len ? spot : NULL;
}

/* An array of numbers often only makes room for some other type, as sk_buff.cb and net_device.priv do. */
static bool is_only_room(const struct access *access, s64 displacement)
{
	const struct leaf *leaf = leaf_at(access->spot, 0);

	if (!leaf->is_element || leaf->target)
		return false;
	if (is_indexed(&access->fact))
		return leaf->size == 1 && access->fact.offset != displacement;
	return leaf->is_flexible ? !g_str_has_suffix(leaf->path, "[0]") || access->fact.offset != displacement :
				   access->fact.offset != displacement && !access->fact.variable;
}

/* Whether compiled C could make that access. It may take several members at once, or part of a number. */
static bool is_plausible(const struct spot *spot, s64 offset, unsigned int size)
{
	u32 i;

	for (i = 0; i < spot->leaves->len; i++) {
		const struct leaf *leaf = leaf_at(spot, i);

		if (leaf->target || kctf_type_kind(kctf_type_resolve(leaf->type)) == KCTF_POINTER ?
		    leaf->start == offset && size >= leaf->size :
		    leaf->is_bitfield || (size > leaf->size ? leaf->start == offset : !((offset - leaf->start) % size)))
			return true;
	}
	return !spot->leaves->len;
}

/* One access that cannot be of the type shows that the pointer has been cast to another. */
bool flow_suits(const struct flow *flow, const struct knowledge *known, const struct fact *fact)
{
	struct layouts *layouts = flow->code->layouts;
	enum kctf_kind kind = kctf_type_kind(layouts_type(layouts, fact->type));
	bool is_number = kind != KCTF_STRUCT && kind != KCTF_UNION && kind != KCTF_ARRAY;
	u32 i;

	for (i = 0; known->touches && !is_indexed(fact) && i < known->touches->len; i++) {
		const struct touch *touch = &g_array_index(known->touches, struct touch, i);
		s64 offset = (u64)fact->offset + touch->offset;

		if (is_number ? offset || touch->size > layouts_size(layouts, fact->type) :
				!is_plausible(layouts_spot(layouts, fact->type, offset), offset, touch->size))
			return false;
	}
	return true;
}

/* @displacement is how much of @address the instruction adds to its register. */
bool flow_locate(const struct flow *flow, struct value address, s64 displacement, struct access *access)
{
	struct facts facts = flow_facts_of(flow, address);
	u32 i, nr_found = 0;

	for (i = 0; i < facts.count; i++) {
		struct access found = { facts.all[i] };

		found.spot = settle(flow, &found.fact);
		if (!found.spot || is_only_room(&found, displacement))
			continue;
		*access = found;
		nr_found++;
	}
	return nr_found == 1;
}

/* For a step that touches memory. Return: whether it is known what that is. */
bool flow_find_access(struct flow *flow, u32 index, const struct state *before, struct access *access)
{
	const struct step *step = step_at(&flow->graph, index);
	const struct leaf *leaf;
	u32 i;

	if (!flow_locate(flow, values_address(&flow->values, index, before), values_displacement(step, before), access))
		return false;
	/* Several elements at once are as likely to be a member of some type that lies over them. */
	for (i = 0; i < access->spot->leaves->len; i++) {
		leaf = leaf_at(access->spot, i);
		if (!leaf->is_element || leaf->size >= min(step->access_size, WORD))
			return true;
	}
	return false;
}

/* Return: the outermost type that starts where @value points; or 0. */
u32 flow_pointee(const struct flow *flow, struct value value)
{
	struct access access;
	u32 i;

	if (!flow_locate(flow, value, 0, &access))
		return 0;
	for (i = 0; i < access.spot->layers->len; i++) {
		const struct layer *layer = layer_at(access.spot, i);

		if (layer->start == access.fact.offset &&
		    kctf_type_kind(layouts_type(flow->code->layouts, layer->type)) != KCTF_ARRAY)
			return layer->type;
	}
	return 0;
}
