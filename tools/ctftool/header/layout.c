// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The size and alignment that each type has in the header. The rules are the core's, in
 * alignment.c; this applies them to each type once, and remembers the result.
 */

#include "writer.h"

/* Looks through typedefs, forwards and arrays. */
u32 element_of(struct header *h, u32 id)
{
	while (id = kctf_id_resolve(h->ctx, id), kctf_id_kind(h->ctx, id) == KCTF_K_ARRAY)
		id = kctf_id_target(h->ctx, id);
	return id;
}

/* Return: the type's facts, with its size, its alignment and is_expressible filled in. */
const struct facts *layout_of(struct header *h, u32 id)
{
	struct facts *facts = facts_of(h, id);
	enum kctf_record_kind kind;
	u32 element;

	if (facts->align)
		return facts;
	facts->size = kctf_id_size(h->ctx, id);
	element = element_of(h, id);
	kind = kctf_id_kind(h->ctx, element);
	facts->is_expressible = facts->size >= 0 &&
		((kind != KCTF_K_INTEGER && kind != KCTF_K_FLOAT) || base_type_name(h, element));
	/* What C cannot declare is written as bytes of padding. */
	if (!facts->is_expressible)
		facts->align = 1;
	else if (kctf_kind_is_aggregate(kind))
		facts->align = shape_of(h, element).align;
	else
		facts->align = max(kctf_scalar_align(h->ctx, element), 1);
	return facts;
}

bool has_lost_members(struct header *h, u32 id)
{
	struct kctf_cursor at = { .id = id };

	if (!kctf_kind_is_aggregate(kctf_id_kind(h->ctx, id)) || !kctf_losses_of(h->ctx, id))
		return false;
	while (at.position < kctf_id_count(h->ctx, id) && !kctf_member_is_lost(h->ctx, at))
		at.position++;
	return at.position < kctf_id_count(h->ctx, id);
}

/* Only DWARF records what an aligned attribute did. */
static void raise_to_recorded(struct header *h, u32 id, struct kctf_shape *shape)
{
	struct kctf_alignment recorded;

	if (!kctf_id_producer(h->ctx->view, id)->is_from_dwarf ||
	    kctf_type_alignment(h->ctx, kctf_type_of(h->ctx, id), &recorded) ||
	    recorded.bytes <= shape->align || recorded.bytes > U16_MAX ||
	    kctf_id_size(h->ctx, id) % recorded.bytes)
		return;
	/* The compiler would count on an alignment that BPF's stack and maps do not give. */
	if (h->for_bpf && recorded.bytes > sizeof(u64))
		return;
	shape->align = recorded.bytes;
	facts_of(h, id)->needs_aligned = true;
}

/* Works out the shape of struct or union @id too. Return: its members, for the caller to free. */
struct member *lay_out_members(struct header *h, u32 id)
{
	u32 count = kctf_id_count(h->ctx, id);
	struct member *members = g_new(struct member, count);
	struct kctf_shape shape = { .align = 1 };
	struct kctf_cursor at = { .id = id };

	header_enter(h);
	for (; at.position < count; at.position++) {
		struct member *member = &members[at.position];
		const struct kctf_placement *placement = &member->placement;
		const struct facts *layout;

		member->placement = kctf_member_placement(h->ctx, at);
		member->name = kctf_member_name(h->ctx, at);
		layout = layout_of(h, placement->type);
		member->end = placement->bit_offset +
			      (placement->is_bitfield ? placement->bits : (u64)layout->size * 8);
		member->align = layout->align;
		member->is_expressible = layout->is_expressible && !kctf_member_is_lost(h->ctx, at);
		kctf_shape_add_member(h->ctx, &shape, at, placement, layout->align);
	}
	if (!facts_of(h, id)->shape.align) {
		kctf_shape_finish(h->ctx, &shape, id);
		raise_to_recorded(h, id, &shape);
		facts_of(h, id)->shape = shape;
	}
	header_leave(h);
	return members;
}

/* @id is a struct or union. */
struct kctf_shape shape_of(struct header *h, u32 id)
{
	if (!facts_of(h, id)->shape.align)
		g_free(lay_out_members(h, id));
	return facts_of(h, id)->shape;
}
