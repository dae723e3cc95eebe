// SPDX-License-Identifier: GPL-2.0-or-later
/* Says where a bad pointer came from: within its function, and then from caller to caller. */

#include "inquiry.h"

#define MAX_CALLERS 4

/* For g_free(). */
char *text_of_frame(const struct frame *frame)
{
	g_autofree char *symbol = escaped(frame->symbol), *module = escaped_path(frame->module ?: "");
	g_autofree char *offset = frame->size ? g_strdup_printf("+%#llx", frame->offset) : g_strdup("");

	return g_strconcat(symbol, offset, *module ? " [" : "", module, *module ? "]" : "", NULL);
}

static char *describe_or_null(const struct flow *flow, struct value value)
{
	return value.node == CONSTANT && !value.offset ? g_strdup("NULL") : flow_describe(flow, value);
}

static char *origin_of(const struct flow *flow, struct value value)
{
	struct value source = flow_source_of(flow, value), whole = { source.node, 1 };
	const struct node *node = node_at(&flow->values, source.node);
	g_autofree char *text = flow_describe(flow, source);
	g_autoptr(GString) choices = g_string_new(NULL);
	u32 i;

	if (text && (source.offset || *text == '&' || source.node == CURRENT_TASK))
		return g_strconcat("it is ", text, NULL);
	if (text)
		return g_strconcat(node->kind == NODE_LOADED ? "it was loaded from " :
				   node->kind == NODE_RESULT ? "it was returned by " :
				   node->kind == NODE_ON_ENTRY ? "it is the parameter " : "it is ", text, NULL);
	text = source.scale == 1 && source.offset ? flow_describe(flow, whole) : NULL;
	if (text)
		return g_strdup_printf("it is %s %c %#llx", text, source.offset < 0 ? '-' : '+',
				       source.offset < 0 ? -(u64)source.offset : (u64)source.offset);
	for (i = 0; node->kind == NODE_MERGED && i < node->inputs->len; i++) {
		struct value input = input_of(node, i);
		g_autofree char *choice = describe_or_null(flow, input.node ? (struct value) { input.node, input.scale } : input);

		if (!choice)
			return NULL;
		if (!strstr(choices->str, choice))
			g_string_append_printf(choices, "%s%s", choices->len ? " or " : "", choice);
	}
	return choices->len ? g_strconcat("it came from ", choices->str, NULL) : NULL;
}

/* Return: the index of the frame after the place's, or 0 if the place has none. */
u32 first_caller(const struct crash_report *report)
{
	u32 i;

	for (i = 0; i < report->frames->len && report->place.symbol; i++) {
		if (!strcmp(frame_at(report, i)->symbol, report->place.symbol) &&
		    frame_at(report, i)->offset == report->place.offset && frame_at(report, i)->size)
			return i + 1;
	}
	return 0;
}

/* Return: the next frame that has an offset, or NULL. */
const struct frame *next_caller(const struct crash_report *report, u32 *next)
{
	while (*next < report->frames->len && !frame_at(report, *next)->size)
		++*next;
	return *next < report->frames->len ? frame_at(report, (*next)++) : NULL;
}

bool open_call(struct inquiry *inquiry, const struct frame *frame, struct site_flow *call)
{
	const struct code *code = frame ? crashed_code(inquiry->kernel, frame->module)->code : NULL;

	*call = (struct site_flow) {};
	return code && site_of_call(code, frame, call);
}

/* A call through a pointer may have reached the function by way of another, which left no frame. */
static bool calls(const struct site_flow *call, const char *name)
{
	const struct code *code = call->flow->code;
	u64 target = step_at(&call->flow->graph, call->index)->target;
	const struct code_symbol *alias = target ? code_symbol_at(code, target) : NULL;

	for (; alias && alias < code_symbols_end(code) && alias->address == target; alias++) {
		if (!strcmp(alias->name, name))
			return true;
	}
	return false;
}

/* If @value, which was @number, is a parameter, says what each caller in turn passed for it. */
static void follow_callers(struct inquiry *inquiry, struct value value, struct given number)
{
	struct site_flow call = {}, callee = *inquiry->site;
	u32 next = first_caller(inquiry->report), depth;
	json_object *callers = json_add_array(inquiry->fault, "callers");

	for (depth = 0; depth < MAX_CALLERS; depth++) {
		const struct frame *frame = next_caller(inquiry->report, &next);
		struct value source = flow_source_of(callee.flow, value);
		const struct node *node = node_at(&callee.flow->values, source.node);
		json_object *caller;

		if (node->kind != NODE_ON_ENTRY || node->reg == NO_REGISTER || source.scale != 1 ||
		    !open_call(inquiry, frame, &call))
			break;
		if (!calls(&call, callee.flow->graph.function->name)) {
			flow_free(call.flow);
			break;
		}
		value = call.state.places[node->reg];
		number.value -= source.offset;
		caller = json_append_object(callers);
		set_text(caller, "frame", text_of_frame(frame));
		set_text(caller, "argument", describe_or_null(call.flow, value));
		if (value.offset && value.scale == 1 && number.is_given) {
			set_text(caller, "base", flow_describe(call.flow, (struct value) { value.node, 1 }));
			set_word(caller, "base_value", number.value - value.offset);
		}
		if (depth)
			flow_free(callee.flow);
		callee = call;
	}
	if (depth)
		flow_free(callee.flow);
}

void explain_pointer(struct inquiry *inquiry, struct value value, u8 reg, struct given number)
{
	const struct flow *flow = inquiry->site->flow;
	json_object *pointer = json_new_object();

	json_set(inquiry->fault, "pointer", pointer);
	if (reg != NO_REGISTER && inquiry->report->machine)
		json_set_string(pointer, "register", inquiry->report->machine->register_names[reg]);
	if (number.is_given) {
		set_word(pointer, "value", number.value);
		set_text(pointer, "meaning", meaning_of_word(number.value) ?:
			 flow ? meaning_of_word(number.value - value.offset) : NULL);
	}
	if (!flow)
		return;
	set_text(pointer, "type", flow_declare(flow, value));
	set_text(pointer, "origin", origin_of(flow, value));
	follow_callers(inquiry, value, number);
}
