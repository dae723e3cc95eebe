// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Turns the DIEs of types into nodes. A type is converted "by value" where its layout matters,
 * and otherwise only as far as the first tag.
 */

#include <elf.h>

#include "unit.h"

/* Far more than any sound type nests. */
#define MAX_DEPTH	256
/* The model's limit. */
#define MAX_PARTS	0xffff
#define MAX_RANK	64

static struct draft_part *parts_from(const struct unit_reader *reader, u32 first)
{
	return &g_array_index(reader->parts, struct draft_part, first);
}

static __printf(2, 3) void note_excess(struct unit_reader *reader, const char *fmt, ...)
{
	struct debug_unit *unit = reader->unit;
	va_list args;

	unit->excesses = unit->excesses ?: g_ptr_array_new_with_free_func(g_free);
	va_start(args, fmt);
	g_ptr_array_add(unit->excesses, g_strdup_vprintf(fmt, args));
	va_end(args);
}

/* Makes a node of @head and of the parts on the stack from @first on, which it pops. */
static const struct node *finish(struct unit_reader *reader, struct node *head, const char *name,
				 u32 first)
{
	const struct node *node;

	head->nr_parts = reader->parts->len - first;
	if (head->nr_parts > MAX_PARTS) {
		note_excess(reader, "%s, which has %u %s where ctftool can hold %u",
			    *name ? name : "a type with no name", head->nr_parts,
			    head->kind == NODE_ENUM ? "enumerators" :
			    head->kind == NODE_FUNCTION ? "parameters" : "members", MAX_PARTS);
		*head = (struct node) { .kind = NODE_UNKNOWN };
	}
	node = graph_intern(reader->graph, reader->scratch, head, name, parts_from(reader, first));
	g_array_set_size(reader->parts, first);
	return node;
}

static const struct node *leaf(struct unit_reader *reader, struct node *head, const char *name)
{
	return finish(reader, head, name, reader->parts->len);
}

static const struct node *unknown(struct unit_reader *reader)
{
	return leaf(reader, &(struct node) { .kind = NODE_UNKNOWN }, "");
}

static const struct node *damaged(struct unit_reader *reader, Dwarf_Die *die, const char *cause)
{
	reader_fail(reader, die, cause);
	return unknown(reader);
}

static void push_part(struct unit_reader *reader, const char *name, struct part part)
{
	g_array_append_val(reader->parts, ((struct draft_part) { part, name }));
}

static const struct node *convert_base(struct unit_reader *reader, Dwarf_Die *die,
				       struct attributes *attributes)
{
	const char *name = attribute_string(reader, attributes, AT_NAME);
	struct node head = { .kind = NODE_INTEGER };
	u64 encoding;

	if (!*name || !attribute_number(attributes, AT_BYTE_SIZE, &head.size) ||
	    !attribute_number(attributes, AT_ENCODING, &encoding))
		return damaged(reader, die, "a base type lacks its name, size or encoding");
	if (!head.size || head.size > U16_MAX / 8)
		return unknown(reader);
	if (encoding == DW_ATE_float || encoding == DW_ATE_complex_float)
		head.kind = NODE_FLOAT;
	else if (encoding == DW_ATE_signed || encoding == DW_ATE_signed_char)
		head.encoding = BTF_INT_SIGNED;
	else if (encoding == DW_ATE_boolean)
		head.encoding = BTF_INT_BOOL;
	else if (encoding != DW_ATE_unsigned && encoding != DW_ATE_unsigned_char &&
		 encoding != DW_ATE_UTF)
		return unknown(reader);
	head.alignment = scalar_alignment(reader, head.size, name);
	return leaf(reader, &head, name);
}

/* A typedef or a qualifier. */
static const struct node *convert_alias(struct unit_reader *reader, Dwarf_Die *die,
					struct attributes *attributes, enum node_kind kind,
					bool by_value)
{
	const char *name =
		kind == NODE_TYPEDEF ? attribute_string(reader, attributes, AT_NAME) : "";
	const struct node *target = convert_type_of(reader, attributes, by_value);
	struct node head = { .kind = kind, .target = target };

	if (kind == NODE_TYPEDEF && !*name)
		return damaged(reader, die, "a typedef has no name");
	head.size = target ? target->size : 0;
	/* Clang pads such a type to a power of two, and does not say so. */
	if (kind == NODE_ATOMIC && reader->unit->is_from_clang && head.size < 16 &&
	    head.size & (head.size - 1))
		return unknown(reader);
	head.attribute = attribute_alignment(attributes);
	if (kind == NODE_ATOMIC)
		head.attribute = target ? head.attribute ?: atomic_alignment(target) : 0;
	if (head.attribute & KCTF_ALIGN_ORDER)
		head.alignment = head.attribute;
	else if (target)
		head.alignment = target->alignment;
	return leaf(reader, &head, name);
}

/* Return: 0 if the length is not given, or is not a constant. */
static u64 subrange_length(struct attributes *subrange)
{
	u64 number;

	if (attribute_number(subrange, AT_COUNT, &number))
		return number == U64_MAX ? 0 : number;
	return attribute_number(subrange, AT_UPPER_BOUND, &number) ? number + 1 : 0;
}

/* GCC aligns an array of _Atomic elements as it would one of plain ones. Return: 0 if no matter. */
static u8 alignment_without_atomic(const struct node *element)
{
	while (element && element->kind == NODE_TYPEDEF && !element->attribute)
		element = element->target;
	if (!element || element->kind != NODE_ATOMIC || !element->attribute)
		return 0;
	return element->target->alignment;
}

/* DWARF has one entry for all of an array's dimensions, and the graph a node for each. */
static const struct node *convert_array(struct unit_reader *reader, Dwarf_Die *die,
					struct attributes *attributes, bool by_value)
{
	const struct node *element = convert_type_of(reader, attributes, by_value), *index = NULL;
	bool is_vector = has_attribute(attributes, AT_VECTOR), more;
	u8 attribute = attribute_alignment(attributes);
	u64 lengths[MAX_RANK] = {};
	unsigned int rank = 0;
	Dwarf_Die child;

	for_each_child(reader, die, &child, more) {
		if (dwarf_tag(&child) != DW_TAG_subrange_type)
			continue;
		read_attributes(reader, &child, attributes);
		if (rank == MAX_RANK) {
			note_excess(reader, "an array of more than %u dimensions", MAX_RANK);
			return unknown(reader);
		}
		if (subrange_length(attributes) > U32_MAX) {
			note_excess(reader, "an array of %llu elements, where CTF can hold %u",
				    subrange_length(attributes), U32_MAX);
			return unknown(reader);
		}
		lengths[rank++] = subrange_length(attributes);
		index = convert_type_of(reader, attributes, true);
	}
	if (!element)
		return damaged(reader, die, "an array has no element type");
	for (rank = max(rank, 1U); rank--;) {
		struct node head = {
			.kind = NODE_ARRAY, .target = element, .length = lengths[rank]
		};

		head.size = element->size * head.length;
		head.attribute = rank ? 0 : attribute;
		if (!reader->unit->is_from_clang && !head.attribute)
			head.attribute = alignment_without_atomic(element);
		if (is_vector && !head.attribute)
			head.attribute = alignment_byte(head.size) |
					 (head.size > 16 ? KCTF_ALIGN_INFERRED : 0);
		head.alignment = head.attribute ?: element->alignment;
		push_part(reader, "", (struct part) { index });
		element = finish(reader, &head, "", reader->parts->len - 1);
	}
	return element;
}

/* A symbol's prototype has its parameters' names, and the unit's own definitions of their types. */
const struct node *convert_prototype(struct unit_reader *reader, Dwarf_Die *die,
				     struct attributes *attributes, bool is_symbol)
{
	struct node head = {
		.kind = NODE_FUNCTION, .target = convert_type_of(reader, attributes, is_symbol)
	};
	u32 first = reader->parts->len;
	bool is_variadic = false, more;
	Dwarf_Die child;

	for_each_child(reader, die, &child, more) {
		Dwarf_Die origin = child;
		struct part parameter = {};
		int tag = dwarf_tag(&child);

		is_variadic |= tag == DW_TAG_unspecified_parameters;
		if (tag != DW_TAG_formal_parameter)
			continue;
		read_attributes(reader, &child, attributes);
		read_origin(reader, &origin, attributes);
		parameter.type = convert_type_of(reader, attributes, is_symbol) ?: unknown(reader);
		push_part(reader, is_symbol ? attribute_string(reader, attributes, AT_NAME) : "",
			  parameter);
	}
	if (is_variadic)
		push_part(reader, "", (struct part) {});
	return finish(reader, &head, "", first);
}

/* Return: false if the member's place is not a constant, as in a struct that holds a VLA. */
static bool place_member(const struct unit_reader *reader, struct attributes *attributes,
			 struct part *member)
{
	u64 bytes = 0, bits = 0, from_top, unit = member->type->size;
	Dwarf_Op *steps;
	size_t count;

	if (has_attribute(attributes, AT_MEMBER_LOCATION) &&
	    !attribute_number(attributes, AT_MEMBER_LOCATION, &bytes)) {
		if (dwarf_getlocation(&attributes->values[AT_MEMBER_LOCATION], &steps, &count) ||
		    count != 1 || steps->atom != DW_OP_plus_uconst)
			return false;
		bytes = steps->number;
	}
	attribute_number(attributes, AT_BIT_SIZE, &bits);
	member->bits = bits;
	member->value = 8 * bytes;
	attribute_number(attributes, AT_DATA_BIT_OFFSET, &member->value);
	/* Before DWARF 5, bits count from the most significant of the word that holds them. */
	if (attribute_number(attributes, AT_BIT_OFFSET, &from_top)) {
		attribute_number(attributes, AT_BYTE_SIZE, &unit);
		if (reader->target.byte_order == ELFDATA2MSB)
			member->value += from_top;
		else
			member->value += 8 * unit - from_top - bits;
	}
	return bits <= U16_MAX;
}

static bool push_members(struct unit_reader *reader, Dwarf_Die *die, struct attributes *attributes)
{
	bool are_placed = true, more;
	Dwarf_Die child;

	for_each_child(reader, die, &child, more) {
		struct part member = {};

		if (dwarf_tag(&child) != DW_TAG_member)
			continue;
		read_attributes(reader, &child, attributes);
		member.type = convert_type_of(reader, attributes, true) ?:
			      damaged(reader, &child, "a member has no type");
		member.attribute = attribute_alignment(attributes);
		are_placed &= place_member(reader, attributes, &member);
		push_part(reader, attribute_string(reader, attributes, AT_NAME), member);
	}
	return are_placed;
}

/* Return: false if a value is not a constant of up to 64 bits. */
static bool push_enumerators(struct unit_reader *reader, Dwarf_Die *die,
			     struct attributes *attributes, struct node *head)
{
	const struct node *base = node_unaliased(convert_type_of(reader, attributes, true));
	bool have_values = true, more;
	Dwarf_Die child;

	head->encoding = base ? base->encoding & BTF_INT_SIGNED : 0;
	for_each_child(reader, die, &child, more) {
		struct part enumerator = {};
		const char *name;

		if (dwarf_tag(&child) != DW_TAG_enumerator)
			continue;
		read_attributes(reader, &child, attributes);
		name = attribute_string(reader, attributes, AT_NAME);
		if (!*name)
			reader_fail(reader, &child, "an enumerator has no name");
		have_values &= attribute_number(attributes, AT_CONST_VALUE, &enumerator.value);
		if (!base && (s64)enumerator.value < 0 &&
		    attributes->values[AT_CONST_VALUE].form == DW_FORM_sdata)
			head->encoding = BTF_INT_SIGNED;
		push_part(reader, name, enumerator);
	}
	if (head->size > sizeof(u64))
		note_excess(reader, "an enum of %llu bytes, where CTF can hold 8", head->size);
	return have_values && head->size <= sizeof(u64) && alignment_byte(head->size);
}

/* A struct, a union or an enum. */
static const struct node *convert_tagged(struct unit_reader *reader, Dwarf_Die *die,
					 struct attributes *attributes, enum node_kind kind,
					 bool by_value)
{
	const char *name = attribute_string(reader, attributes, AT_NAME);
	struct node head = { .kind = kind, .attribute = attribute_alignment(attributes) };
	bool is_complete = !has_attribute(attributes, AT_DECLARATION);
	u32 first = reader->parts->len;

	if (*name)
		head.target =
			leaf(reader, &(struct node) { .kind = NODE_TAG, .encoding = kind }, name);
	if (*name && !by_value)
		return head.target;

	is_complete = is_complete && attribute_number(attributes, AT_BYTE_SIZE, &head.size);
	if (is_complete && kind == NODE_ENUM) {
		is_complete = push_enumerators(reader, die, attributes, &head);
		head.alignment = head.attribute ?: scalar_alignment(reader, head.size, "");
	} else if (is_complete) {
		is_complete = push_members(reader, die, attributes);
		head.nr_parts = reader->parts->len - first;
		head.alignment = aggregate_alignment(reader, &head, parts_from(reader, first));
	}
	if (is_complete)
		return finish(reader, &head, name, first);
	g_array_set_size(reader->parts, first);
	return head.target ?: unknown(reader);
}

static const struct node *convert_pointer(struct unit_reader *reader, struct attributes *attributes)
{
	struct node head = {
		.kind = NODE_POINTER,
		.target = convert_type_of(reader, attributes, false),
		.size = reader->pointer_size,
		.attribute = attribute_alignment(attributes),
	};

	head.alignment = head.attribute ?: alignment_byte(head.size);
	return leaf(reader, &head, "");
}

static const struct node *convert_anew(struct unit_reader *reader, Dwarf_Die *die, bool by_value)
{
	struct attributes attributes;
	Dwarf_Die whole;

	read_attributes(reader, die, &attributes);
	/* With -fdebug-types-section, this stands for a type in a unit of its own. */
	if (has_attribute(&attributes, AT_SIGNATURE))
		return dwarf_formref_die(&attributes.values[AT_SIGNATURE], &whole) ?
		       convert_type(reader, &whole, by_value) : damaged(reader, die, NULL);

	switch (dwarf_tag(die)) {
	case DW_TAG_base_type:
		return convert_base(reader, die, &attributes);
	case DW_TAG_pointer_type:
		return convert_pointer(reader, &attributes);
	case DW_TAG_typedef:
		return convert_alias(reader, die, &attributes, NODE_TYPEDEF, by_value);
	case DW_TAG_const_type:
		return convert_alias(reader, die, &attributes, NODE_CONST, by_value);
	case DW_TAG_volatile_type:
		return convert_alias(reader, die, &attributes, NODE_VOLATILE, by_value);
	case DW_TAG_restrict_type:
		return convert_alias(reader, die, &attributes, NODE_RESTRICT, by_value);
	case DW_TAG_atomic_type:
		return convert_alias(reader, die, &attributes, NODE_ATOMIC, by_value);
	case DW_TAG_array_type:
		return convert_array(reader, die, &attributes, by_value);
	case DW_TAG_subroutine_type:
		return convert_prototype(reader, die, &attributes, false);
	case DW_TAG_structure_type:
		return convert_tagged(reader, die, &attributes, NODE_STRUCT, by_value);
	case DW_TAG_union_type:
		return convert_tagged(reader, die, &attributes, NODE_UNION, by_value);
	case DW_TAG_enumeration_type:
		return convert_tagged(reader, die, &attributes, NODE_ENUM, by_value);
	case DW_TAG_unspecified_type:
		return unknown(reader);
	default:
		return damaged(reader, die, "what should be a type of C is not");
	}
}

/* Whether the unit lists the node, as one that links.c needs or that users can name. */
static bool is_listed(const struct node *node, bool by_value)
{
	if (node_is_derived(node))
		return node->kind == NODE_TYPEDEF && by_value;
	return node->kind != NODE_TAG && node->kind != NODE_UNKNOWN;
}

const struct node *convert_type(struct unit_reader *reader, Dwarf_Die *die, bool by_value)
{
	void *key = GSIZE_TO_POINTER(2 * GPOINTER_TO_SIZE(die->addr) + by_value);
	const struct node *node = g_hash_table_lookup(reader->converted, key);

	if (node)
		return node;
	if (reader->has_failed || reader->depth == MAX_DEPTH)
		return damaged(reader, die, "a type is made of itself");
	reader->depth++;
	node = convert_anew(reader, die, by_value);
	reader->depth--;
	g_hash_table_insert(reader->converted, key, (void *)node);
	if (is_listed(node, by_value))
		g_ptr_array_add(reader->unit->types, (void *)node);
	return node;
}

/* Return: NULL for void. */
const struct node *convert_type_of(struct unit_reader *reader, struct attributes *attributes,
				   bool by_value)
{
	Dwarf_Die die;

	if (!has_attribute(attributes, AT_TYPE))
		return NULL;
	if (!dwarf_formref_die(&attributes->values[AT_TYPE], &die))
		return damaged(reader, NULL, NULL);
	return convert_type(reader, &die, by_value);
}
