// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * CTF records no attributes, so each struct is laid out here as a compiler would. One
 * whose members could not lie where they do is packed.
 */

#include "writer.h"
#include "core/types/type.h"

u32 element_of(struct header *h, u32 id)
{
	while (id = kctf_id_resolve(h->dict, id), kctf_id_kind(h->dict, id) == KCTF_K_ARRAY)
		id = kctf_id_target(h->dict, id);
	return id;
}

/* Finds its size and alignment, and whether C can declare a value of it with that size. */
void measure(struct header *h, u32 id)
{
	struct facts *facts = facts_of(h, id);
	enum kctf_record_kind kind;
	u32 element;

	facts->size = kctf_id_size(h->dict, id);
	facts->is_narrowed = kctf_id_is_narrowed(h->dict, id);
	element = element_of(h, id);
	kind = kctf_id_kind(h->dict, element);
	facts->is_expressible = facts->size >= 0 &&
		((kind != KCTF_K_INTEGER && kind != KCTF_K_FLOAT) || base_type_name(h, element));
	if (!facts->is_expressible)
		facts->align = 1;
	else if (kctf_kind_is_aggregate(kind))
		facts->align = shape_of(h, element).align;
	else if (kind == KCTF_K_POINTER)
		facts->align = h->dict->pointer_size;
	else
		/* i386 aligns less, which the padding of such a header makes harmless. */
		facts->align = max(kctf_type_align(kctf_type_of(h->dict, element)), 1);
}

/* Where a compiler puts a member if the one before it ends at bit @end. */
u64 natural_offset(struct header *h, const struct kctf_placement *field, u64 end, bool is_packed)
{
	u64 unit = 8 * (is_packed ? 1 : measured(h, field->type)->align);

	if (field->is_bitfield && (is_packed || (end & (unit - 1)) + field->bits <= unit))
		return end;
	return (end + unit - 1) & ~(unit - 1);
}

struct shape shape_of(struct header *h, u32 id)
{
	struct shape shape = facts_of(h, id)->shape;
	struct kctf_cursor at = { .id = id };
	u32 count;

	if (shape.align)
		return shape;
	header_enter(h);
	shape.align = 1;
	for (count = kctf_field_count(h->dict, id); at.position < count; at.position++) {
		struct kctf_placement field = place_of(h, at);
		u8 align = measured(h, field.type)->align;

		if (field.is_bitfield && !*kctf_field_name(h->dict, at))
			continue;
		shape.align = max(shape.align, align);
		shape.is_packed |= natural_offset(h, &field, field.bit_offset, false) != field.bit_offset;
	}
	if (shape.is_packed || kctf_id_size(h->dict, id) % shape.align)
		shape = (struct shape) { .align = 1, .is_packed = true };
	facts_of(h, id)->shape = shape;
	header_leave(h);
	return shape;
}
