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

/* @id is a struct or union. */
struct kctf_shape shape_of(struct header *h, u32 id)
{
	struct kctf_shape shape = { .align = 1 };
	struct kctf_cursor at = { .id = id };

	if (facts_of(h, id)->shape.align)
		return facts_of(h, id)->shape;
	header_enter(h);
	for (; at.position < kctf_id_count(h->ctx, id); at.position++) {
		struct kctf_placement member = kctf_member_placement(h->ctx, at);

		kctf_shape_add_member(h->ctx, &shape, at, &member,
				      layout_of(h, member.type)->align);
	}
	kctf_shape_finish(h->ctx, &shape, id);
	raise_to_recorded(h, id, &shape);
	facts_of(h, id)->shape = shape;
	header_leave(h);
	return shape;
}
