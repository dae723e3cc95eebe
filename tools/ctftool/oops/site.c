// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds a frame's instruction in the code at hand, and checks by the report that it is the same code. */

#include "oops.h"

#define MAX_PADDING 64

/* Sections are laid out further apart than functions are. */
static bool is_last_in_section(const struct code *code, const struct code_symbol *symbol)
{
	u64 end = symbol->address + symbol->size;

	return code_symbol_at(code, end + MAX_PADDING - 1)->address < end;
}

/*
 * A symbol in the kernel's log reaches to the next. That may be the __pfx_ before a function, which an
 * archive leaves out. A module's own size has no padding.
 */
static bool has_size(const struct code *code, const struct code_symbol *symbol, const struct frame *frame)
{
	s64 prefix = symbol->size - frame->size;

	if (code->is_module)
		return prefix <= 0 && (prefix > -MAX_PADDING || is_last_in_section(code, symbol));
	return !prefix || (code->machine == &x86_64_machine && (prefix == 16 || prefix == 32 || prefix == 64));
}

/* Return: the flow of the function that @symbol is, or is the cold part of; or NULL. */
static struct flow *flow_with(const struct code *code, const struct code_symbol *symbol)
{
	const char *cold = strstr(symbol->name, ".cold");
	g_autofree char *name = g_strndup(symbol->name, cold ? cold - symbol->name : 0);
	const struct code_symbol *function = NULL;

	if (!cold)
		return flow_new(code, code_symbol_at(code, symbol->address));
	while ((function = code_next_named(code, name, function))) {
		struct flow *flow = flow_new(code, code_symbol_at(code, function->address));

		if (flow && graph_find_step(&flow->graph, symbol->address) >= 0)
			return flow;
		flow_free(flow);
	}
	return NULL;
}

/* Return: how many bytes agree, of those that the kernel does not rewrite; or -1 if one does not. */
static int compare_code(const struct flow *flow, const struct crash_report *report, u64 place)
{
	u64 start = place - report->code_mark, at;
	int count = 0;
	u32 i;

	for (i = 0; i < flow->graph.steps->len; i++) {
		const struct step *step = step_at(&flow->graph, i);

		if (step->address + step->size - start > report->code_size + step->size || step->is_changeable ||
		    code_is_patched(flow->code, step->address, step->size))
			continue;
		for (at = step->address; at < step->address + step->size; at++) {
			if (at - start < report->code_size && report->code[at - start] != *code_at(flow->code, at, 1))
				return -1;
			count += at - start < report->code_size;
		}
	}
	return count;
}

static bool enter(struct site_flow *site, struct flow *flow, s64 index)
{
	if (index < 0 || !values_before(&flow->values, index, &site->state))
		return false;
	site->flow = flow;
	site->index = index;
	return true;
}

/* Static functions may share a name, so each is tried. */
enum site_result site_of_place(const struct code *code, const struct crash_report *report,
			       struct site_flow *site)
{
	const struct frame *place = &report->place;
	const struct code_symbol *symbol = NULL;
	unsigned int nr_same = 0, nr_unsure = 0;
	g_autofree char *name = g_strndup(place->symbol, kctf_source_name_length(place->symbol));

	/* The kernel makes these as it runs. */
	if (matches(name, "^(bpf_(prog_[[:xdigit:]]{16}|trampoline_\\d|dispatcher_)|ftrace_trampoline$)"))
		return SITE_UNKNOWN;
	while ((symbol = code_next_named(code, name, symbol))) {
		u64 address = symbol->address + place->offset;
		struct flow *flow = flow_with(code, symbol);
		int agreed = flow && report->code_size ? compare_code(flow, report, address) : 0;
		bool is_same = agreed >= 0 && place->offset <= symbol->size && has_size(code, symbol, place);

		nr_unsure += !flow;
		nr_same += flow && is_same;
		/* KASAN gives where its own call returns to. */
		if (!flow || !is_same || site->flow ||
		    !enter(site, flow, graph_find_step(&flow->graph, address) - (report->kind == REPORT_KASAN)))
			flow_free(flow);
	}
	if (nr_same > 1)
		g_clear_pointer(&site->flow, flow_free);
	return site->flow ? SITE_FOUND : nr_same || nr_unsure ? SITE_UNKNOWN : SITE_OF_ANOTHER_BUILD;
}

/* For a frame that is a return address. Return: whether the call before it was found. */
bool site_of_call(const struct code *code, const struct frame *frame, struct site_flow *site)
{
	g_autofree char *name = g_strndup(frame->symbol, kctf_source_name_length(frame->symbol));
	const struct code_symbol *symbol = NULL;
	unsigned int count = 0;

	while ((symbol = code_next_named(code, name, symbol))) {
		u64 address = symbol->address + frame->offset;
		struct flow *flow = has_size(code, symbol, frame) ? flow_with(code, symbol) : NULL;
		s64 index = flow ? graph_find_step(&flow->graph, address) - 1 : -1;

		count += index >= 0 && step_at(&flow->graph, index)->control == CALLS;
		if (index < 0 || step_at(&flow->graph, index)->control != CALLS || site->flow || !enter(site, flow, index))
			flow_free(flow);
	}
	if (count > 1)
		g_clear_pointer(&site->flow, flow_free);
	return site->flow;
}
