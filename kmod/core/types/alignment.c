// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Works out a type's alignment from its layout. A struct is as aligned as its most aligned
 * member, unless its members could not lie where they do in an ordinary struct. Then it
 * must be packed, and its alignment is 1.
 */

#include "alignment.h"
#include "losses.h"
#include "type.h"

#define MAX_SCALAR_ALIGN 16

/* @id is resolved, and is no array, struct or union. Return: its alignment, or -ENODATA. */
int kctf_scalar_align(const struct kctf_context *ctx, u32 id)
{
	struct probe { char c; long long value; };
	s64 size = kctf_id_size(ctx, id);

	if (size <= 0)
		return -ENODATA;
	if (kctf_id_kind(ctx, id) == KCTF_K_FLOAT &&
	    !strncmp(kctf_id_name(ctx, id), "complex", strlen("complex")))
		size = max(size / 2, 1LL);
	/* On i386, a member of 8 bytes is aligned to only 4. */
	if (size == sizeof(long long))
		return offsetof(struct probe, value);
	size &= -size;
	return size < MAX_SCALAR_ALIGN ? size : MAX_SCALAR_ALIGN;
}

/*
 * Return: the bit at which a compiler puts @member, whose type has alignment @align, if the
 * member before it ends at bit @end and the struct is not packed.
 */
u64 kctf_natural_offset(const struct kctf_context *ctx, const struct kctf_placement *member,
			u16 align, u64 end)
{
	u64 unit = 8 * align;

	/* A bit-field follows straight on, if an aligned value of its type could hold it there. */
	if (member->is_bitfield &&
	    (s64)((end & (unit - 1)) + member->bits) <= kctf_id_size(ctx, member->type) * 8)
		return end;
	return (end + unit - 1) & ~(unit - 1);
}

/* Adds member @at, which lies at @member, and whose type has alignment @align. */
void kctf_shape_add_member(const struct kctf_context *ctx, struct kctf_shape *shape,
			   struct kctf_cursor at, const struct kctf_placement *member, u16 align)
{
	/* An unnamed bit-field is only padding. */
	if (member->is_bitfield && !*kctf_member_name(ctx, at))
		return;
	shape->align = max(shape->align, align);
	if (member->is_bitfield && shape->ignores_crossings)
		return;
	if (kctf_natural_offset(ctx, member, align, member->bit_offset) != member->bit_offset)
		shape->is_packed = true;
}

/* Call after the last member of struct or union @id. */
void kctf_shape_finish(const struct kctf_context *ctx, struct kctf_shape *shape, u32 id)
{
	if (kctf_record_size(kctf_id_record(ctx, id)) & (shape->align - 1))
		shape->is_packed = true;
	if (shape->is_packed)
		shape->align = 1;
}

/* A struct or union that the walk is inside, at the member that it has reached. */
struct level {
	struct kctf_cursor at;
	struct kctf_shape shape;
};

/* Looks through typedefs and arrays, and adds what it meets to @traits. */
static u32 element_of(const struct kctf_context *ctx, u32 id, struct kctf_type_traits *traits)
{
	for (;;) {
		enum kctf_record_kind kind;

		id = kctf_id_resolve(ctx, id);
		kind = kctf_id_kind(ctx, id);
		traits->has_float |= kind == KCTF_K_FLOAT;
		if (kind != KCTF_K_ARRAY && kind != KCTF_K_SLICE)
			return id;
		traits->has_empty_array |= !__kctf_array_length(ctx, kctf_type_of(ctx, id));
		id = kctf_id_target(ctx, id);
	}
}

static void finish_member(const struct kctf_context *ctx, struct level *level, u8 align)
{
	struct kctf_placement member = kctf_member_placement(ctx, level->at);

	kctf_shape_add_member(ctx, &level->shape, level->at, &member, align);
	level->at.position++;
}

/* Goes depth first through all that type @id holds by value. */
static noinline_for_stack int walk(const struct kctf_context *ctx, u32 id, bool ignores_crossings,
				   struct kctf_type_traits *traits)
{
	const struct kctf_shape empty = { .align = 1, .ignores_crossings = ignores_crossings };
	struct level levels[KCTF_MAX_NESTING];
	unsigned int depth = 0;

	while (!kctf_must_stop(ctx)) {
		int align = 0;	/* of the type that was last finished; 0 if one was only opened */

		id = element_of(ctx, id, traits);
		if (!kctf_kind_is_aggregate(kctf_id_kind(ctx, id)))
			align = kctf_scalar_align(ctx, id);
		else if (depth < KCTF_MAX_NESTING)
			levels[depth++] = (struct level) { { .id = id }, empty };
		else
			break;
		if (align < 0)
			return align;

		for (; depth; depth--) {
			struct level *top = &levels[depth - 1];

			if (align)
				finish_member(ctx, top, align);
			if (top->at.position < kctf_id_count(ctx, top->at.id))
				break;
			kctf_shape_finish(ctx, &top->shape, top->at.id);
			traits->is_packed |= top->shape.is_packed;
			align = top->shape.align;
		}
		if (!depth) {
			traits->align = align;
			return 0;
		}
		if (kctf_member_is_lost(ctx, levels[depth - 1].at))
			return -EOVERFLOW;
		id = kctf_member_placement(ctx, levels[depth - 1].at).type;
	}
	return -E2BIG;
}

static int find_traits(const struct kctf_context *ctx, struct kctf_type type,
		       bool ignores_crossings, struct kctf_type_traits *traits)
{
	if (!type.dict)
		return -ENODATA;
	*traits = (struct kctf_type_traits) {};
	if (!type.pointers)
		return kctf_result_or_e2big(ctx, walk(ctx, type.id, ignores_crossings, traits));
	traits->align = ctx->view->pointer_size;
	return 0;
}

/* Return: 0, -ENODATA, -EOVERFLOW or -E2BIG. */
int kctf_find_traits(const struct kctf_context *ctx, struct kctf_type type,
		     struct kctf_type_traits *traits)
{
	return find_traits(ctx, type, true, traits);
}

/* Return: the alignment that the layout implies, -ENODATA, -EOVERFLOW or -E2BIG. */
int kctf_infer_align(const struct kctf_context *ctx, struct kctf_type type)
{
	struct kctf_type_traits traits;
	int err = __kctf_type_size(ctx, type) == -EOVERFLOW ? -EOVERFLOW :
		  find_traits(ctx, type, false, &traits);

	return err ? err : traits.align;
}
