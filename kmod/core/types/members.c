// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds a member of a struct or union by its name, and says where it lies. */

#include "losses.h"
#include "type.h"

/* The work of finding where a member lies, besides that of the records that it reads. */
#define PLACEMENT_WORK 2

/* Moves @at to a member that its type declares itself, and not through an anonymous one. */
static __always_inline bool search_own_members(const struct kctf_context *ctx,
					       struct kctf_cursor *at, const struct kctf_key *key)
{
	const struct kctf_ctf_dict *dict = kctf_id_dict(ctx->view, at->id);
	const struct kctf_record *record = kctf_id_record(ctx, at->id);
	const u32 *words = kctf_record_data(record);
	size_t stride = kctf_member_words(record);
	u32 i;

	if (kctf_record_is_large_struct(record))
		return kctf_probe_members(dict, ctx->meter, at->id & KCTF_ID_INDEX, key,
					  &at->position);
	kctf_charge(ctx, kctf_record_count(record));
	for (i = 0; i < kctf_record_count(record); i++, words += stride) {
		const struct kctf_stored_member *stored = (const void *)words;
		const char *name = dict->records.strings + stored->name;

		if (*name != *key->text)
			continue;
		if (kctf_key_is_stored(key, &dict->records, name)) {
			at->position = i;
			return true;
		}
		kctf_charge(ctx, kctf_name_work(key->len));
		if (kctf_out_of_work(ctx))
			break;
	}
	return false;
}

/* Moves @at to the next anonymous struct or union. Return: its type, or 0. */
static u32 next_anonymous(const struct kctf_context *ctx, struct kctf_cursor *at)
{
	const struct kctf_record *record = kctf_id_record(ctx, at->id);

	for (; at->position < kctf_record_count(record); at->position++) {
		const struct kctf_stored_member *stored = kctf_record_member(record, at->position);
		u32 id;

		kctf_charge(ctx, 1);
		if (kctf_must_stop(ctx))
			break;
		if (*kctf_id_string(ctx, at->id, stored->name))
			continue;
		id = kctf_id_resolve(ctx, kctf_id_from_stored(at->id, stored->type));
		if (kctf_kind_is_aggregate(kctf_id_kind(ctx, id)))
			return id;
	}
	return 0;
}

static int sum_offsets(const struct kctf_context *ctx, const struct kctf_cursor *holders,
		       unsigned int count, u64 *sum)
{
	for (*sum = 0; count--; holders++) {
		if (kctf_member_is_lost(ctx, *holders))
			return -EOVERFLOW;
		if (check_add_overflow(*sum, kctf_member_placement(ctx, *holders).bit_offset, sum))
			return -ERANGE;
	}
	return 0;
}

/*
 * Finds a member of struct or union @id, or of an anonymous one within it.
 * @holder_bit_offset is where, in @id, the type that declares the member lies.
 */
int kctf_search_members(const struct kctf_context *ctx, u32 id, const struct kctf_key *key,
			struct kctf_cursor *found, u64 *holder_bit_offset)
{
	struct kctf_cursor holders[KCTF_MAX_NESTING];
	unsigned int depth = 0;

	for (;;) {
		*found = (struct kctf_cursor) { .id = id };
		if (search_own_members(ctx, found, key))
			return kctf_member_is_lost(ctx, *found) ? -EOVERFLOW :
			       sum_offsets(ctx, holders, depth, holder_bit_offset);
		if (depth == KCTF_MAX_NESTING)
			return -E2BIG;

		holders[depth++] = *found;
		while (!(id = next_anonymous(ctx, &holders[depth - 1]))) {
			if (kctf_must_stop(ctx))
				return -E2BIG;
			if (!--depth)
				return -ENOENT;
			holders[depth - 1].position++;
		}
	}
}

struct kctf_placement kctf_member_placement(const struct kctf_context *ctx, struct kctf_cursor at)
{
	const struct kctf_record *holder = kctf_id_record(ctx, at.id);
	const struct kctf_stored_member *stored = kctf_record_member(holder, at.position);
	struct kctf_placement placement = {
		.bit_offset = kctf_member_bit_offset(holder, stored),
		.type = kctf_id_from_stored(at.id, stored->type),
	};
	u32 id = kctf_id_unalias(ctx, placement.type);
	const struct kctf_record *record = kctf_id_record(ctx, id);

	kctf_charge(ctx, PLACEMENT_WORK);
	if (!kctf_record_is_bitfield_type(kctf_id_dict(ctx->view, id), ctx->meter, record))
		return placement;

	placement.is_bitfield = true;
	if (kctf_record_kind(record) == KCTF_K_SLICE) {
		const struct kctf_slice *slice = kctf_record_data(record);

		placement.type = kctf_id_from_stored(id, slice->type);
		placement.bit_offset += slice->bit_offset;
		placement.bits = slice->bits;
	} else {
		const u32 *encoding = kctf_record_data(record);

		placement.bit_offset += KCTF_ENCODING_OFFSET(*encoding);
		placement.bits = KCTF_ENCODING_BITS(*encoding);
	}
	return placement;
}

/* Return: the member's width in bits, or why its type has no size. */
s64 kctf_placement_bits(const struct kctf_context *ctx, const struct kctf_placement *placement)
{
	s64 size;

	if (placement->is_bitfield)
		return placement->bits;
	size = kctf_id_size(ctx, placement->type);
	return size < 0 ? size : size * 8;
}

/* Field by field: a copy of a whole struct that has just been put together stalls the CPU. */
static inline void fill_member(const struct kctf_context *ctx, struct kctf_cursor at,
			       const struct kctf_placement *placement, s64 bits,
			       struct kctf_member *member)
{
	memset(member, 0, sizeof(*member));
	member->type.dict = ctx->view;
	member->type.id = placement->type;
	member->name = kctf_member_name(ctx, at);
	member->bit_offset = placement->bit_offset;
	member->bit_size = bits < 0 ? 0 : bits;
	member->is_bitfield = placement->is_bitfield;
}

void kctf_describe_member(const struct kctf_context *ctx, struct kctf_cursor at,
			  const struct kctf_placement *placement, struct kctf_member *member)
{
	fill_member(ctx, at, placement, kctf_placement_bits(ctx, placement), member);
}

/* Finds and describes a member of struct or union @id, or of an anonymous one within it. */
int kctf_member_named(const struct kctf_context *ctx, u32 id, struct kctf_key key,
		      struct kctf_member *member)
{
	struct kctf_placement placement;
	struct kctf_cursor at;
	u64 base;
	s64 bits;
	int err = kctf_search_members(ctx, id, &key, &at, &base);

	if (err)
		return kctf_result_or_e2big(ctx, err);
	placement = kctf_member_placement(ctx, at);
	bits = kctf_placement_bits(ctx, &placement);
	if (kctf_out_of_work(ctx))
		return -E2BIG;
	if (check_add_overflow(placement.bit_offset, base, &placement.bit_offset) ||
	    placement.bit_offset > S64_MAX)
		return -ERANGE;
	fill_member(ctx, at, &placement, bits, member);
	return 0;
}

/* Whether no member that takes up room comes after this one. */
bool kctf_member_is_trailing(const struct kctf_context *ctx, struct kctf_cursor at)
{
	struct kctf_cursor last = { at.id, kctf_id_count(ctx, at.id) - 1 };
	struct kctf_placement placement;

	if (at.position == last.position || kctf_id_kind(ctx, at.id) == KCTF_K_UNION)
		return true;
	placement = kctf_member_placement(ctx, last);
	return placement.bit_offset == kctf_member_placement(ctx, at).bit_offset &&
	       !kctf_placement_bits(ctx, &placement);
}

struct kctf_extent kctf_member_extent(const struct kctf_context *ctx, struct kctf_cursor at)
{
	struct kctf_placement placement = kctf_member_placement(ctx, at);
	s64 bits = kctf_placement_bits(ctx, &placement);

	return (struct kctf_extent) {
		placement.bit_offset, placement.bit_offset + max(bits, 0LL), bits < 0
	};
}
