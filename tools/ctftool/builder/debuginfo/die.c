// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads the attributes and the children of a DIE, one of DWARF's entries, and notes any damage. */

#include "unit.h"

/* An instance leads to its abstract origin, and that perhaps to a declaration. */
#define MAX_ORIGINS 8

/* @die may be NULL. Without a @cause, libdw knows it. */
void reader_fail(struct unit_reader *reader, Dwarf_Die *die, const char *cause)
{
	if (reader->has_failed)
		return;
	reader->has_failed = true;
	kctf_error_set(&reader->error, "its DWARF is damaged near offset %#llx: %s",
		       (u64)(die ? dwarf_dieoffset(die) : reader->unit->offset),
		       cause ?: dwarf_errmsg(-1));
}

static int slot_of(unsigned int code)
{
	/* One is added, so that the codes that are left out give -1. */
	static const u8 one_more[] = {
		[DW_AT_name] = 1 + AT_NAME, [DW_AT_linkage_name] = 1 + AT_LINKAGE_NAME,
		[DW_AT_type] = 1 + AT_TYPE, [DW_AT_byte_size] = 1 + AT_BYTE_SIZE,
		[DW_AT_alignment] = 1 + AT_ALIGNMENT, [DW_AT_encoding] = 1 + AT_ENCODING,
		[DW_AT_declaration] = 1 + AT_DECLARATION,
		[DW_AT_data_member_location] = 1 + AT_MEMBER_LOCATION,
		[DW_AT_data_bit_offset] = 1 + AT_DATA_BIT_OFFSET,
		[DW_AT_bit_offset] = 1 + AT_BIT_OFFSET, [DW_AT_bit_size] = 1 + AT_BIT_SIZE,
		[DW_AT_const_value] = 1 + AT_CONST_VALUE, [DW_AT_upper_bound] = 1 + AT_UPPER_BOUND,
		[DW_AT_count] = 1 + AT_COUNT, [DW_AT_signature] = 1 + AT_SIGNATURE,
		[DW_AT_abstract_origin] = 1 + AT_ORIGIN, [DW_AT_specification] = 1 + AT_ORIGIN,
		[DW_AT_external] = 1 + AT_EXTERNAL, [DW_AT_prototyped] = 1 + AT_PROTOTYPED,
		[DW_AT_inline] = 1 + AT_INLINE, [DW_AT_location] = 1 + AT_LOCATION,
		[DW_AT_low_pc] = 1 + AT_CODE, [DW_AT_ranges] = 1 + AT_CODE,
	};

	if (code < ARRAY_SIZE(one_more))
		return one_more[code] - 1;
	return code == DW_AT_GNU_vector ? AT_VECTOR : -1;
}

/* One that is there already stays. */
static int keep_attribute(Dwarf_Attribute *attribute, void *data)
{
	struct attributes *attributes = data;
	int slot = slot_of(attribute->code);

	if (slot >= 0 && !has_attribute(attributes, slot)) {
		attributes->present |= BIT(slot);
		attributes->values[slot] = *attribute;
	}
	return DWARF_CB_OK;
}

static void add_attributes(struct unit_reader *reader, Dwarf_Die *die,
			   struct attributes *attributes)
{
	if (dwarf_getattrs(die, keep_attribute, attributes, 0) < 0)
		reader_fail(reader, die, NULL);
}

void read_attributes(struct unit_reader *reader, Dwarf_Die *die, struct attributes *attributes)
{
	attributes->present = 0;
	add_attributes(reader, die, attributes);
}

/* Moves @die to the entry that it was made from, and adds what it inherits on the way. */
void read_origin(struct unit_reader *reader, Dwarf_Die *die, struct attributes *attributes)
{
	const u32 own_only = BIT(AT_DECLARATION) | BIT(AT_LOCATION) | BIT(AT_CODE);
	u32 own = attributes->present & own_only;
	unsigned int steps;

	for (steps = 0; has_attribute(attributes, AT_ORIGIN); steps++) {
		if (steps == MAX_ORIGINS ||
		    !dwarf_formref_die(&attributes->values[AT_ORIGIN], die)) {
			reader_fail(reader, NULL,
				    steps == MAX_ORIGINS ? "an entry is its own origin" : NULL);
			return;
		}
		attributes->present &= ~BIT(AT_ORIGIN);
		add_attributes(reader, die, attributes);
	}
	attributes->present = (attributes->present & ~own_only) | own;
}

/* Return: an empty string if there is none. */
const char *attribute_string(struct unit_reader *reader, struct attributes *attributes,
			     enum attribute which)
{
	const char *string;

	if (!has_attribute(attributes, which))
		return "";
	string = dwarf_formstring(&attributes->values[which]);
	if (string && strnlen(string, KCTF_MAX_NAME) < KCTF_MAX_NAME)
		return string;
	reader_fail(reader, NULL, string ? "a name is too long" : NULL);
	return "";
}

/* Only the forms that say so are signed. Return: false if it is absent, or is not a constant. */
bool attribute_number(struct attributes *attributes, enum attribute which, u64 *number)
{
	Dwarf_Attribute *attribute = &attributes->values[which];
	Dwarf_Sword with_sign;
	Dwarf_Word plain;

	if (!has_attribute(attributes, which))
		return false;
	if (attribute->form == DW_FORM_sdata || attribute->form == DW_FORM_implicit_const) {
		if (dwarf_formsdata(attribute, &with_sign))
			return false;
		plain = with_sign;
	} else if (dwarf_formudata(attribute, &plain)) {
		return false;
	}
	*number = plain;
	return true;
}

/* Return: the alignment byte of an aligned attribute, or 0. */
u8 attribute_alignment(struct attributes *attributes)
{
	u64 bytes;

	return attribute_number(attributes, AT_ALIGNMENT, &bytes) ? alignment_byte(bytes) : 0;
}

bool first_child(struct unit_reader *reader, Dwarf_Die *parent, Dwarf_Die *child)
{
	int status = dwarf_child(parent, child);

	if (status < 0)
		reader_fail(reader, parent, NULL);
	return !status && !reader->has_failed;
}

bool next_child(struct unit_reader *reader, Dwarf_Die *child)
{
	Dwarf_Die before = *child;
	int status = dwarf_siblingof(&before, child);

	if (status < 0)
		reader_fail(reader, &before, NULL);
	return !status && !reader->has_failed;
}
