// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * judge-flow ARCHIVE IMAGE VMLINUX [EVERY]: prints a verdict on the flow's answer for each dereference
 * whose base register, as the DWARF of VMLINUX has it, points to a struct or union that has that offset.
 * With EVERY, it takes only one in so many functions.
 */

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>

#include "flow/flow.h"
#include "core/value/value.h"

/* From @start to @end, the register is the address of a @type, less @offset. */
struct truth {
	u64 start;
	u64 end;
	s64 offset;
	u32 type;	/* 0 if the archive has no such type, or several */
	s64 size;
	u8 reg;
};

struct judge {
	const struct code *code;
	GArray *truths;		/* of the function in hand */
	struct flow *flow;
	const struct graph *graph;
	bool *is_judged;	/* for each step */
	unsigned int every;
	unsigned int nr_functions;
};

static bool find_target(const struct judge *judge, Dwarf_Die *variable, struct truth *truth)
{
	g_autofree char *name = NULL;
	Dwarf_Die pointer, named, target;
	Dwarf_Attribute attribute;
	struct kctf_type type;

	if (!dwarf_formref_die(dwarf_attr_integrate(variable, DW_AT_type, &attribute), &pointer) ||
	    dwarf_peel_type(&pointer, &pointer) || dwarf_tag(&pointer) != DW_TAG_pointer_type ||
	    !dwarf_formref_die(dwarf_attr(&pointer, DW_AT_type, &attribute), &named) ||
	    dwarf_peel_type(&named, &target) ||
	    (dwarf_tag(&target) != DW_TAG_structure_type && dwarf_tag(&target) != DW_TAG_union_type))
		return false;
	while (!dwarf_diename(&named) && dwarf_formref_die(dwarf_attr(&named, DW_AT_type, &attribute), &named))
		;
	if (dwarf_diename(&target))
		name = g_strconcat(dwarf_tag(&target) == DW_TAG_union_type ? "union " : "struct ",
				   dwarf_diename(&target), NULL);
	truth->size = dwarf_bytesize(&target);
	truth->type = kctf_find_type(judge->code->view, name ?: dwarf_diename(&named) ?: "", &type) ? 0 :
		      kctf_type_resolve(type).id;
	return true;
}

static void add_truths(struct judge *judge, Dwarf_Die *variable, Dwarf_Die *scope)
{
	Dwarf_Addr base, start, end, low, high, scope_base;
	Dwarf_Attribute location;
	struct truth truth = {};
	ptrdiff_t at = 0, range;
	Dwarf_Op *steps;
	size_t count;

	if (!dwarf_attr(variable, DW_AT_location, &location) || !find_target(judge, variable, &truth))
		return;
	while ((at = dwarf_getlocations(&location, at, &base, &start, &end, &steps, &count)) > 0) {
		bool is_sum = count == 2 && steps->atom >= DW_OP_breg0 && steps->atom <= DW_OP_breg31 &&
			      steps[1].atom == DW_OP_stack_value;

		if (!is_sum && (count != 1 || steps->atom < DW_OP_reg0 || steps->atom > DW_OP_reg31))
			continue;
		truth.reg = steps->atom - (is_sum ? DW_OP_breg0 : DW_OP_reg0);
		truth.offset = is_sum ? steps->number : 0;
		/* Outside its scope, a variable's location says nothing. */
		for (range = 0; (range = dwarf_ranges(scope, range, &scope_base, &low, &high)) > 0;) {
			truth.start = max(start, low);
			truth.end = min(end, high);
			if (truth.start < truth.end)
				g_array_append_val(judge->truths, truth);
		}
	}
}

static void read_scope(struct judge *judge, Dwarf_Die *scope)
{
	Dwarf_Die child;
	int status;

	for (status = dwarf_child(scope, &child); !status; status = dwarf_siblingof(&child, &child)) {
		if (dwarf_tag(&child) == DW_TAG_variable || dwarf_tag(&child) == DW_TAG_formal_parameter)
			add_truths(judge, &child, scope);
		else if (dwarf_tag(&child) == DW_TAG_lexical_block || dwarf_tag(&child) == DW_TAG_inlined_subroutine)
			read_scope(judge, &child);
	}
}

/* A struct and a member of it are one answer, as are the elements of an array. */
static bool agrees(struct layouts *layouts, const struct access *access, u32 type, s64 offset)
{
	s64 distance = access->fact.offset - offset, size = layouts_size(layouts, type);
	struct kctf_type number = layouts_type(layouts, type);
	const char *name;

	/* Bit operations take any word for an atomic_long_t, whose first member it then is. */
	if (kctf_unwrap(KCTF_CONTEXT(number.dict), &number, &name) && leaf_at(access->spot, 0)->size == size)
		return true;
	return (type == access->fact.type && size > 0 && !(distance % size)) ||
	       layouts_embeds(layouts, access->fact.type, distance, type) ||
	       layouts_embeds(layouts, type, -distance, access->fact.type);
}

static void give_verdict(struct judge *judge, u32 index, const struct access *access, s64 of_index)
{
	const struct step *step = step_at(judge->graph, index);
	struct layouts *layouts = judge->code->layouts;
	const struct truth *truth, *example = NULL;
	bool is_right = false, is_unjudged = false;
	g_autoptr(GPtrArray) members = NULL;

	judge->is_judged[index] = true;
	if (!step->access_size || step->memory.base == judge->code->machine->stack_pointer)
		return;
	for (truth = (void *)judge->truths->data; truth < (struct truth *)judge->truths->data + judge->truths->len; truth++) {
		s64 offset = step->memory.offset - truth->offset;

		if (truth->reg != step->memory.base || step->address < truth->start || step->address >= truth->end)
			continue;
		is_right |= access && truth->type && agrees(layouts, access, truth->type, offset + of_index);
		if (offset < 0 || offset >= truth->size)
			continue;
		example = truth;
		is_unjudged |= !truth->type;
	}
	if (!example)
		return;
	members = access ? flow_members(judge->flow, access, step->access_size) : NULL;
	printf("%s %s %llx %s+%lld %s\n", !access ? "unnamed" : is_right ? members->len > 1 ? "union" : "right" :
	       is_unjudged ? "unjudged" : "wrong", judge->graph->function->name, step->address,
	       example->type ? kctf_type_name(layouts_type(layouts, example->type)) : "?",
	       step->memory.offset - example->offset, members ? (char *)members->pdata[0] : "-");
}

static void judge_step(u32 index, const struct state *before, void *data)
{
	struct judge *judge = data;
	const struct step *step = step_at(judge->graph, index);
	s64 displacement = values_displacement(step, before);
	struct access access;

	if (step->access_size && flow_find_access(judge->flow, index, before, &access))
		give_verdict(judge, index, &access, displacement - step->memory.offset);
}

static int judge_function(Dwarf_Die *function, void *data)
{
	struct judge *judge = data;
	const struct code_symbol *symbol;
	Dwarf_Addr base, start, end;
	struct graph graph;
	u32 i;

	if (dwarf_ranges(function, 0, &base, &start, &end) <= 0 || judge->nr_functions++ % judge->every)
		return DWARF_CB_OK;
	symbol = code_symbol_at(judge->code, start);
	/* On arm64, the room for ftrace comes first. */
	if (!symbol || start - symbol->address > WORD)
		return DWARF_CB_OK;
	g_array_set_size(judge->truths, 0);
	read_scope(judge, function);
	if (!judge->truths->len)
		return DWARF_CB_OK;
	/* What the flow gives up on counts as unnamed. */
	graph_decode(&graph, judge->code, symbol);
	judge->graph = &graph;
	judge->is_judged = g_new0(bool, graph.steps->len);
	judge->flow = flow_new(judge->code, symbol);
	if (judge->flow)
		values_visit(&judge->flow->values, judge_step, judge);
	for (i = 0; i < graph.steps->len; i++) {
		if (!judge->is_judged[i])
			give_verdict(judge, i, NULL, 0);
	}
	flow_free(judge->flow);
	g_free(judge->is_judged);
	graph_release(&graph);
	return DWARF_CB_OK;
}

int main(int argc, char **argv)
{
	struct judge judge = { .truths = g_array_new(FALSE, FALSE, sizeof(struct truth)) };
	Dwarf *dwarf = dwarf_begin(open(argv[3], O_RDONLY), DWARF_C_READ);
	const struct options options = { .file = argv[1] };
	struct selection selection;
	struct kctf_error error;
	GBytes *image = boot_image_unwrap(file_read(argv[2]), &error);
	Dwarf_CU *unit = NULL;
	Dwarf_Die top;

	judge.every = argc > 4 ? atoi(argv[4]) : 1;
	if (!dwarf || !image || selection_open(&selection, &options))
		die("cannot read the files");
	judge.code = code_of_kernel(bytes_of(image), ctf_file_symbol_table(selection.file), &selection.view, &error);
	if (!judge.code)
		die("%s", error.text);
	while (!dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &top, NULL))
		dwarf_getfuncs(&top, judge_function, &judge, 0);
	return 0;
}
