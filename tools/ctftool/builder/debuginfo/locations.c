// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds where each parameter is at a function's first instruction. A wrong register would give a
 * tracer a wrong value, so whatever is not plain and certain is left unknown.
 */

#include <gelf.h>

#include "unit.h"

#define MAX_ORIGINS 8

struct function {
	Dwarf *dwarf;
	u64 entry;
	bool frame_is_callers;	/* the frame base is the caller's stack pointer */
};

static const struct location unknown = { .kind = KCTF_LOCATION_UNKNOWN };
static const struct location usual = { .kind = KCTF_LOCATION_USUAL };
static const struct location gone = { .kind = KCTF_LOCATION_GONE };

static Dwarf_Die origin_of(Dwarf_Die die)
{
	Dwarf_Attribute attribute;
	unsigned int steps = 0;

	while (steps++ < MAX_ORIGINS && dwarf_attr(&die, DW_AT_abstract_origin, &attribute))
		dwarf_formref_die(&attribute, &die);
	return die;
}

static bool is_register(const Dwarf_Op *step)
{
	return step->atom >= DW_OP_reg0 && step->atom <= DW_OP_reg31;
}

static struct location location_of_value(Dwarf_Attribute *attribute, const Dwarf_Op *step)
{
	Dwarf_Attribute inner;
	Dwarf_Op *steps;
	size_t count;

	if (step->atom >= DW_OP_lit0 && step->atom <= DW_OP_lit31)
		return (struct location) { step->atom - DW_OP_lit0, KCTF_LOCATION_CONSTANT };
	if (step->atom >= DW_OP_const1u && step->atom <= DW_OP_consts)
		return (struct location) { step->number, KCTF_LOCATION_CONSTANT };
	if (step->atom == DW_OP_GNU_parameter_ref)
		return gone;
	if ((step->atom == DW_OP_entry_value || step->atom == DW_OP_GNU_entry_value) &&
	    !dwarf_getlocation_attr(attribute, step, &inner) &&
	    !dwarf_getlocation(&inner, &steps, &count) && count == 1 && is_register(steps))
		return (struct location) { steps->atom - DW_OP_reg0, KCTF_LOCATION_REGISTER };
	return unknown;
}

static struct location location_of_steps(const struct function *function,
					 Dwarf_Attribute *attribute, const Dwarf_Op *steps, size_t count)
{
	if (count == 2 && steps[1].atom == DW_OP_stack_value)
		return location_of_value(attribute, steps);
	if (count != 1)
		return unknown;
	if (is_register(steps))
		return (struct location) { steps->atom - DW_OP_reg0, KCTF_LOCATION_REGISTER };
	/* A slot in the function's own frame has not been filled yet. */
	if (steps->atom == DW_OP_fbreg && function->frame_is_callers && (s64)steps->number >= 0)
		return (struct location) { steps->number, KCTF_LOCATION_STACK };
	if (steps->atom == DW_OP_implicit_pointer || steps->atom == DW_OP_GNU_implicit_pointer)
		return gone;
	return unknown;
}

static Elf_Data *section_data(Elf *elf, const char *name)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	size_t names;

	while (!elf_getshdrstrndx(elf, &names) && (section = elf_nextscn(elf, section))) {
		if (gelf_getshdr(section, &header) &&
		    !g_strcmp0(elf_strptr(elf, names, header.sh_name), name))
			return elf_getdata(section, NULL);
	}
	return NULL;
}

/*
 * A function may assign to a parameter before its first instruction, if that takes no code. GCC
 * numbers the "views" of the state at one address, and only view 0 is from before all that.
 */
static bool starts_at_first_view(const struct function *function, Dwarf_Die *parameter)
{
	Dwarf_Attribute attribute;
	Dwarf_Half version;
	Dwarf_Word offset;
	Elf_Data *views;

	if (!dwarf_attr(parameter, DW_AT_GNU_locviews, &attribute))
		return true;
	if (dwarf_formudata(&attribute, &offset) ||
	    dwarf_cu_info(parameter->cu, &version, NULL, NULL, NULL, NULL, NULL, NULL))
		return false;
	views = section_data(dwarf_getelf(function->dwarf),
			     version < 5 ? ".debug_loc" : ".debug_loclists");
	return views && views->d_buf && offset < views->d_size && !((u8 *)views->d_buf)[offset];
}

static struct location location_of(const struct function *function, Dwarf_Die *parameter)
{
	struct attributes constant = { .present = BIT(AT_CONST_VALUE) };
	struct location location = { .kind = KCTF_LOCATION_CONSTANT };
	Dwarf_Addr base, start, end;
	Dwarf_Attribute attribute;
	Dwarf_Op *steps;
	size_t count;

	if (dwarf_attr(parameter, DW_AT_const_value, &constant.values[AT_CONST_VALUE]))
		return attribute_number(&constant, AT_CONST_VALUE, &location.value) ?
		       location : unknown;
	if (!dwarf_attr(parameter, DW_AT_location, &attribute))
		return gone;
	/* One location for the whole function is given as the range from 0 to -1. */
	if (dwarf_getlocations(&attribute, 0, &base, &start, &end, &steps, &count) <= 0 ||
	    (start != function->entry && end != (Dwarf_Addr)-1) ||
	    !starts_at_first_view(function, parameter))
		return unknown;
	return location_of_steps(function, &attribute, steps, count);
}

/* A clone lists its parameters in any order, and need not list them all. */
static struct location location_of_original(const struct function *function, Dwarf_Die *instance,
				      const Dwarf_Die *original)
{
	Dwarf_Die child;
	int status;

	for (status = dwarf_child(instance, &child); !status;
	     status = dwarf_siblingof(&child, &child)) {
		if (dwarf_tag(&child) == DW_TAG_formal_parameter &&
		    origin_of(child).addr == original->addr)
			return location_of(function, &child);
	}
	return status < 0 ? unknown : gone;
}

/* Two arguments are never passed in one location, so one of them has been assigned the other. */
static void drop_contested(GArray *locations)
{
	struct location *all = (void *)locations->data;
	u32 i, j;

	for (i = 0; i < locations->len; i++) {
		struct location claimed = all[i];

		if (claimed.kind != KCTF_LOCATION_REGISTER && claimed.kind != KCTF_LOCATION_STACK)
			continue;
		for (j = i + 1; j < locations->len; j++) {
			if (all[j].kind == claimed.kind && all[j].value == claimed.value) {
				all[i] = unknown;
				all[j] = unknown;
			}
		}
	}
}

/*
 * Clang has no views, so a constant or a register may be what the function has assigned to the
 * parameter. But if each has a register to itself, none has been removed, and the convention holds.
 */
static void trust_all_or_none(GArray *locations)
{
	struct location *all = (void *)locations->data;
	bool is_intact = true;
	u32 i;

	for (i = 0; i < locations->len; i++)
		is_intact &= all[i].kind == KCTF_LOCATION_REGISTER;
	for (i = 0; i < locations->len; i++)
		all[i] = is_intact ? usual : unknown;
}

/*
 * @entry is the address of the first instruction.
 *
 * Return: a struct location for each parameter, or none.
 */
GArray *read_locations(Dwarf *dwarf, const struct debug_unit *unit, const struct entity *entity,
		    u64 entry)
{
	GArray *locations = g_array_new(FALSE, FALSE, sizeof(struct location));
	struct function function = { dwarf, entry };
	Dwarf_Die instance = entity->die, origin = origin_of(instance), child;
	Dwarf_Attribute frame;
	Dwarf_Op *steps;
	size_t count;
	int status;

	/* Without them, as with CONFIG_DEBUG_INFO_REDUCED, GCC says where a parameter ends up. */
	if (!unit->is_from_clang && !unit->has_views)
		return locations;
	function.frame_is_callers = dwarf_attr(&instance, DW_AT_frame_base, &frame) &&
				    !dwarf_getlocation(&frame, &steps, &count) && count == 1 &&
				    steps->atom == DW_OP_call_frame_cfa;
	for (status = dwarf_child(&origin, &child); !status;
	     status = dwarf_siblingof(&child, &child)) {
		struct location location;

		if (dwarf_tag(&child) != DW_TAG_formal_parameter)
			continue;
		location = location_of_original(&function, &instance, &child);
		g_array_append_val(locations, location);
	}
	drop_contested(locations);
	if (unit->is_from_clang)
		trust_all_or_none(locations);
	return locations;
}
