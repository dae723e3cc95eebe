// SPDX-License-Identifier: GPL-2.0-or-later
/* Works out what the faulting instruction touched, and through which pointer. */

#include "inquiry.h"

/* arm64 leaves the top byte out of the address of a fault. */
#define ADDRESS_BITS	((1ULL << 56) - 1)

static bool touch_alike(const struct step *a, const struct step *b)
{
	return a->size == b->size && a->access_size == b->access_size && a->memory.base == b->memory.base &&
	       a->memory.index == b->memory.index;
}

/* The report's own bytes come first, since the kernel may have put another instruction there. */
static void find_step(struct inquiry *inquiry)
{
	const struct crash_report *report = inquiry->report;
	struct site_flow *site = inquiry->site;
	const struct step *own = site->flow ? step_at(&site->flow->graph, site->index) : NULL;
	char *text = NULL;

	if (report->code_size && report->machine &&
	    report->machine->decode(report->code + report->code_mark, report->code_size - report->code_mark, 0,
				    &inquiry->step, &text)) {
		if (own && !touch_alike(own, &inquiry->step))
			g_clear_pointer(&site->flow, flow_free);
	} else if (own) {
		g_free(text);
		site->flow->code->machine->decode(code_at(site->flow->code, own->address, own->size), own->size,
						  own->address, &inquiry->step, &text);
	} else {
		inquiry->step.size = 0;
	}
	set_text(inquiry->fault, "instruction", text);
}

/* Whether the instruction, with the report's registers, gives the report's address. */
static bool gives_address(const struct inquiry *inquiry)
{
	const struct crash_report *report = inquiry->report;
	const struct step *step = &inquiry->step;
	struct given base = report->registers[step->memory.base], index = report->registers[step->memory.index];
	const u64 indexes[] = { index.value, (s32)index.value, (u32)index.value };
	unsigned int i;

	if (!step->size || !step->access_size)
		return false;
	if (!report->address.is_given || step->is_percpu || !base.is_given ||
	    (step->memory.index != NO_REGISTER && !index.is_given))
		return true;
	for (i = 0; i < ARRAY_SIZE(indexes); i++) {
		u64 address = base.value + indexes[i] * step->memory.scale + step->memory.offset;

		if (((report->address.value - address) & ADDRESS_BITS) < step->access_size)
			return true;
	}
	return false;
}

static void set_candidates(json_object *fault, const GPtrArray *names)
{
	json_object *array = json_add_array(fault, "candidates");
	u32 i;

	for (i = 0; i < names->len; i++)
		json_append_string(array, names->pdata[i]);
}

static void name_member(struct inquiry *inquiry, const struct access *access, unsigned int size)
{
	g_autoptr(GPtrArray) members = flow_members(inquiry->site->flow, access, size);

	if (!access->fact.strides[0])
		json_set_value(inquiry->fault, "offset", access->fact.offset, true);
	if (members->len == 1) {
		json_set_string(inquiry->fault, "member", members->pdata[0]);
		return;
	}
	set_candidates(inquiry->fault, members);
	json_set(inquiry->fault, "is_overlaid", json_object_new_boolean(true));
}

static void guess_member(struct inquiry *inquiry, s64 offset, unsigned int size)
{
	const struct frame *place = &inquiry->report->place;
	const struct kctf_dict *view = place->symbol && !inquiry->kernel->refusal ?
				       crashed_types(inquiry->kernel, place->module)->view : NULL;
	g_autoptr(GPtrArray) names = view ? find_candidates(view, inquiry->site->flow, place->symbol, offset, size) :
					    g_ptr_array_new();

	json_set_value(inquiry->fault, "offset", offset, true);
	set_candidates(inquiry->fault, names);
}

/* For an address that is in no register, since KASAN was asked about it or was working on it. */
static void explain_checked(struct inquiry *inquiry, struct value address, struct given number, unsigned int size)
{
	struct access access;

	if (flow_locate(inquiry->site->flow, address, address.offset, &access))
		name_member(inquiry, &access, size);
	else if (address.scale == 1)
		guess_member(inquiry, address.offset, size);
	number.value -= address.offset;
	if (address.scale == 1)
		explain_pointer(inquiry, (struct value) { address.node, 1 }, NO_REGISTER, number);
}

static void explain_kasan(struct inquiry *inquiry)
{
	const struct crash_report *report = inquiry->report;
	const struct site_flow *site = inquiry->site;
	const struct step *step = site->flow ? step_at(&site->flow->graph, site->index) : NULL;
	const struct code_symbol *callee = step && step->target ? code_symbol_at(site->flow->code, step->target) : NULL;
	bool is_source = callee && !report->is_write && matches(callee->name, "mem(cpy|move)$");

	if (report->access_size) {
		json_set_string(inquiry->fault, "access", report->is_write ? "write" : "read");
		json_set_number(inquiry->fault, "size", report->access_size);
	}
	if (callee && step->control == CALLS && matches(callee->name, "^(__(hw|k)?asan_|kasan_|mem(cpy|move|set)$)"))
		explain_checked(inquiry, site->state.places[site->flow->code->machine->arguments[is_source]],
				report->address, report->access_size);
}

/* Code that the kernel made as it ran has no symbol either. */
static bool is_wild_call(const struct crash_report *report)
{
	if (!report->wild_place.is_given)
		return false;
	if (report->kind == REPORT_PAGE_FAULT)
		return report->address.is_given && !((report->address.value ^ report->wild_place.value) & ADDRESS_BITS);
	return report->kind == REPORT_PROTECTION_FAULT && (s64)report->wild_place.value >> 56 != -1;
}

/* A function that ends by jumping to a bad pointer leaves no frame, so the last call is only a suspect. */
static void explain_wild_call(struct inquiry *inquiry)
{
	const struct crash_report *report = inquiry->report;
	json_object *pointer = json_new_object();
	struct site_flow call;
	u32 next = 0;
	const struct frame *frame = report->link.symbol ? &report->link : next_caller(report, &next);
	g_autofree char *text = NULL;
	const struct node *node;
	struct value callee;
	struct access access;

	json_set_string(inquiry->fault, "access", "call");
	json_set(inquiry->fault, "pointer", pointer);
	set_word(pointer, "value", report->wild_place.value);
	set_text(pointer, "meaning", meaning_of_word(report->wild_place.value));
	if (inquiry->kernel->refusal || !open_call(inquiry, frame, &call))
		return;
	callee = flow_source_of(call.flow, values_callee(&call.flow->values, call.index, &call.state));
	node = node_at(&call.flow->values, callee.node);
	if (callee.node != CONSTANT) {
		set_text(inquiry->fault, "place", text_of_frame(frame));
		text = flow_describe(call.flow, callee);
	}
	if (text)
		set_text(inquiry->fault, "doubt", g_strconcat("the call there is through ", text,
				"; either that is the bad pointer, or its function ended by calling one", NULL));
	if (node->kind == NODE_LOADED && flow_locate(call.flow, input_of(node, 0), input_of(node, 0).offset, &access)) {
		g_autoptr(GPtrArray) members = flow_members(call.flow, &access, WORD);

		set_candidates(inquiry->fault, members);
	}
	flow_free(call.flow);
}

/* KASAN faulted as it read the shadow of an address, and gives the eight bytes that one of its own stands for. */
static void explain_shadow(struct inquiry *inquiry)
{
	const struct site_flow *site = inquiry->site;
	const u8 registers[] = { inquiry->step.memory.base, inquiry->step.memory.index };
	unsigned int i;

	for (i = 0; site->flow && i < ARRAY_SIZE(registers); i++) {
		const struct node *node = node_at(&site->flow->values, site->state.places[registers[i]].node);

		if (node->kind == NODE_SHADOW) {
			u64 address = inquiry->report->shadowed.value + (input_of(node, 0).offset & (WORD - 1));

			explain_checked(inquiry, input_of(node, 0), (struct given) { address, true }, 0);
			return;
		}
	}
}

static void explain_access(struct inquiry *inquiry)
{
	const struct crash_report *report = inquiry->report;
	const struct step *step = &inquiry->step;
	struct site_flow *site = inquiry->site;
	struct access access;

	if (report->shadowed.is_given) {
		explain_shadow(inquiry);
		return;
	}
	json_set_string(inquiry->fault, "access", access_by_error_code(report) ?: step->writes ? "write" : "read");
	json_set_number(inquiry->fault, "size", step->access_size);
	if (step->is_repeated)
		return;
	if (site->flow && flow_find_access(site->flow, site->index, &site->state, &access))
		name_member(inquiry, &access, step->access_size);
	else if (step->memory.index == NO_REGISTER && step->memory.base != NO_REGISTER)
		guess_member(inquiry, step->memory.offset, step->access_size);
	if (step->memory.base != NO_REGISTER)
		explain_pointer(inquiry, site->state.places[step->memory.base], step->memory.base,
				report->registers[step->memory.base]);
}

/* Adds to @fault what can be told. If the report does not bear @site out, its flow is freed. */
void explain_fault(struct crashed_kernel *kernel, const struct crash_report *report, struct site_flow *site,
		   json_object *fault)
{
	struct inquiry inquiry = { kernel, report, site, fault };

	if (report->address.is_given)
		set_word(fault, "address", report->shadowed.is_given ? report->shadowed.value : report->address.value);
	if (report->kind == REPORT_KASAN) {
		explain_kasan(&inquiry);
		return;
	}
	if (is_wild_call(report)) {
		explain_wild_call(&inquiry);
		return;
	}
	find_step(&inquiry);
	if (report->kind != REPORT_PAGE_FAULT && report->kind != REPORT_PROTECTION_FAULT)
		return;
	if (gives_address(&inquiry)) {
		explain_access(&inquiry);
	} else if (inquiry.step.size) {
		json_set_string(fault, "doubt", "the instruction and the registers do not give the address of the fault");
		g_clear_pointer(&site->flow, flow_free);
	} else if (report->address.is_given && report->address.value < NULL_PAGE) {
		guess_member(&inquiry, report->address.value, 0);
	}
}
