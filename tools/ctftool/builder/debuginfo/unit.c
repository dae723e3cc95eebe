// SPDX-License-Identifier: GPL-2.0-or-later
/* Walks a compilation unit, and collects its types, functions and variables. */

#include "builder/read/read.h"
#include "unit.h"

/* Blocks within blocks, and units that import others. */
#define MAX_SCOPES	1024
/* elfutils 0.188 has no names for these. */
#define LANGUAGE_C17	0x2c
#define LANGUAGE_C23	0x3e
#define LANGUAGE_ASSEMBLY 0x31

void reader_init(struct unit_reader *reader, struct graph *graph, struct target target)
{
	*reader = (struct unit_reader) {
		.graph = graph,
		.target = target,
		.converted = g_hash_table_new(NULL, NULL),
		.parts = g_array_sized_new(FALSE, FALSE, sizeof(struct draft_part), 1),
		.scratch = g_byte_array_new(),
	};
}

void reader_destroy(struct unit_reader *reader)
{
	g_hash_table_unref(reader->converted);
	g_array_unref(reader->parts);
	g_byte_array_unref(reader->scratch);
}

void unit_free(void *data)
{
	struct debug_unit *unit = data;

	g_clear_pointer(&unit->types, g_ptr_array_unref);
	g_clear_pointer(&unit->entities, g_array_unref);
	g_clear_pointer(&unit->excesses, g_ptr_array_unref);
	g_free(unit->source);
	g_free(unit);
}

/* Moves @die to its origin. */
static struct entity start_entity(struct unit_reader *reader, Dwarf_Die *die,
				  struct attributes *attributes)
{
	struct entity entity = { *die };
	u64 inlining;

	read_origin(reader, die, attributes);
	entity.name = attribute_string(reader, attributes, AT_LINKAGE_NAME);
	if (!*entity.name)
		entity.name = attribute_string(reader, attributes, AT_NAME);
	entity.is_declaration = has_attribute(attributes, AT_DECLARATION);
	entity.is_external = has_attribute(attributes, AT_EXTERNAL);
	entity.is_inline = attribute_number(attributes, AT_INLINE, &inlining) &&
			   inlining >= DW_INL_declared_not_inlined;
	return entity;
}

/* Return: false if the compiler has split the variable, or keeps it in some other form. */
static bool locate_variable(Dwarf_Attribute *location, struct entity *variable)
{
	Dwarf_Attribute indexed;
	Dwarf_Addr address;
	Dwarf_Op *steps;
	size_t count;

	if (dwarf_getlocation(location, &steps, &count) || !count)
		return false;
	/* A thread's variable is found by its name. */
	if (steps[count - 1].atom == DW_OP_form_tls_address ||
	    steps[count - 1].atom == DW_OP_GNU_push_tls_address)
		return true;
	address = steps->number;
	if (count != 1 || (steps->atom != DW_OP_addr &&
			   (dwarf_getlocation_attr(location, steps, &indexed) ||
			    dwarf_formaddr(&indexed, &address))))
		return false;
	variable->addresses[variable->nr_addresses++] = address;
	return true;
}

static void add_variable(struct unit_reader *reader, Dwarf_Die die, bool is_local)
{
	struct attributes attributes;
	struct entity variable;

	if (is_local && !dwarf_hasattr(&die, DW_AT_declaration))
		return;
	read_attributes(reader, &die, &attributes);
	variable = start_entity(reader, &die, &attributes);
	if (!*variable.name || (has_attribute(&attributes, AT_LOCATION) &&
				!locate_variable(&attributes.values[AT_LOCATION], &variable)))
		return;
	variable.attribute = attribute_alignment(&attributes);
	variable.type = convert_type_of(reader, &attributes, true);
	if (variable.type)
		g_array_append_val(reader->unit->entities, variable);
}

static void locate_function(struct unit_reader *reader, Dwarf_Die *die, struct entity *function)
{
	Dwarf_Addr base, start, end;
	ptrdiff_t next = 0;

	while (function->nr_addresses < ARRAY_SIZE(function->addresses) &&
	       (next = dwarf_ranges(die, next, &base, &start, &end)) > 0)
		function->addresses[function->nr_addresses++] = start;
	if (next < 0)
		reader_fail(reader, die, NULL);
}

static void add_function(struct unit_reader *reader, Dwarf_Die die)
{
	struct attributes attributes;
	struct entity function;
	Dwarf_Die origin = die;

	read_attributes(reader, &die, &attributes);
	function = start_entity(reader, &origin, &attributes);
	if (has_attribute(&attributes, AT_CODE))
		locate_function(reader, &die, &function);
	else if (function.is_inline && !function.is_external)
		return;
	/* GCC declares its built-in functions with no type at all. */
	if (!*function.name ||
	    (function.is_declaration && !has_attribute(&attributes, AT_PROTOTYPED)))
		return;
	function.type = convert_prototype(reader, &origin, &attributes, true);
	/* With -g1, every function looks like "void f()". */
	if (!has_attribute(&attributes, AT_PROTOTYPED) && !function.type->target &&
	    !function.type->nr_parts) {
		reader->has_bare_function = true;
		return;
	}
	g_array_append_val(reader->unit->entities, function);
}

static void walk_scope(struct unit_reader *reader, Dwarf_Die *scope, bool is_local,
		       unsigned int depth);

/* dwz moves what units have in common to partial units, which they import. */
static void walk_import(struct unit_reader *reader, Dwarf_Die *import, unsigned int depth)
{
	Dwarf_Attribute attribute;
	Dwarf_Die imported;

	if (!dwarf_formref_die(dwarf_attr(import, DW_AT_import, &attribute), &imported))
		reader_fail(reader, import, NULL);
	else if (g_hash_table_add(reader->converted,
				  GSIZE_TO_POINTER(2 * GPOINTER_TO_SIZE(imported.addr) - 1)))
		walk_scope(reader, &imported, false, depth + 1);
}

/* Inlined calls define no types, and are most of a function, so they are passed over. */
static void walk_scope(struct unit_reader *reader, Dwarf_Die *scope, bool is_local,
		       unsigned int depth)
{
	Dwarf_Die die;
	bool more;

	if (depth == MAX_SCOPES)
		reader_fail(reader, scope, "its scopes are nested too deeply");
	for_each_child(reader, scope, &die, more) {
		switch (dwarf_tag(&die)) {
		case DW_TAG_structure_type:
		case DW_TAG_union_type:
		case DW_TAG_enumeration_type:
		case DW_TAG_typedef:
		case DW_TAG_base_type:
			convert_type(reader, &die, true);
			break;
		case DW_TAG_variable:
			add_variable(reader, die, is_local);
			break;
		case DW_TAG_formal_parameter:
			if (!reader->unit->has_views)
				reader->unit->has_views = dwarf_hasattr(&die, DW_AT_GNU_locviews);
			break;
		case DW_TAG_subprogram:
			add_function(reader, die);
			fallthrough;
		case DW_TAG_lexical_block:
			walk_scope(reader, &die, true, depth + 1);
			break;
		case DW_TAG_imported_unit:
			walk_import(reader, &die, depth);
			break;
		case DW_TAG_invalid:
			reader_fail(reader, &die, NULL);
			break;
		}
	}
}

static bool is_c(int language)
{
	return language == DW_LANG_C || language == DW_LANG_C89 || language == DW_LANG_C99 ||
	       language == DW_LANG_C11 || language == LANGUAGE_C17 || language == LANGUAGE_C23;
}

/* With -gsplit-dwarf, moves @die from the skeleton to the real unit, in a .dwo file. */
static void find_contents(struct unit_reader *reader, Dwarf_Die *die)
{
	Dwarf_Die split;
	u8 type;

	if (dwarf_cu_info(die->cu, NULL, &type, NULL, &split, NULL, &reader->pointer_size, NULL)) {
		reader_fail(reader, die, NULL);
	} else if (type == DW_UT_skeleton && split.cu) {
		*die = split;
	} else if (type == DW_UT_skeleton) {
		reader->has_failed = true;
		kctf_error_set(&reader->error, "its DWARF is in .dwo files, and one of them is missing");
	}
}

/* @unit has its offset. @dwarf is the calling thread's own handle. */
void read_unit(struct unit_reader *reader, Dwarf *dwarf, struct debug_unit *unit)
{
	Dwarf_Attribute attribute;
	const char *producer;
	Dwarf_Die die;
	int language;

	reader->unit = unit;
	unit->types = g_ptr_array_new();
	unit->entities = g_array_new(FALSE, FALSE, sizeof(struct entity));
	if (unit->is_in_debug_types ? dwarf_offdie_types(dwarf, unit->offset, &die) :
				      dwarf_offdie(dwarf, unit->offset, &die))
		find_contents(reader, &die);
	else
		reader_fail(reader, NULL, NULL);
	if (reader->has_failed)
		return;

	language = dwarf_srclang(&die);
	if (language < 0)
		reader_fail(reader, &die, "a unit does not give its language");
	producer = dwarf_formstring(dwarf_attr(&die, DW_AT_producer, &attribute)) ?: "";
	unit->is_from_clang = strstr(producer, "clang");
	unit->is_shuffled = producer_shuffles(producer);
	if (unit->is_shuffled) {
		reader->has_failed = true;
		kctf_error_set(&reader->error, SHUFFLED_BY_GCC);
	}
	unit->is_foreign = !is_c(language) && language != DW_LANG_Mips_Assembler &&
			   language != LANGUAGE_ASSEMBLY;
	unit->source = g_strndup(dwarf_diename(&die) ?: "", KCTF_MAX_NAME - 1);
	reader->has_bare_function = false;
	if (is_c(language))
		walk_scope(reader, &die, false, 0);
	unit->is_reduced = strstr(producer, "-femit-struct-debug-") ||
			   (reader->has_bare_function && !unit->types->len);
	g_hash_table_remove_all(reader->converted);
}
