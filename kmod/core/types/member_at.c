// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds the innermost members that cover a byte of a type. There are several where the byte
 * lies in a union or holds bit-fields, and none where it is padding.
 */

#include "losses.h"
#include "member_at.h"
#include "type.h"

/* The work of one step of the search, besides that of the records that it reads. */
#define STEP_WORK 10

/* What the search makes of the member that it is at. Errors are negative. */
enum outcome {
	PASSED,		/* it does not cover the byte, or it has been dealt with */
	OPENED,		/* it is a struct or union, and has been added to the path */
	FOUND,
};

/*
 * If @byte is in an array, moves it into the element that holds it.
 *
 * Return: 1, with the element's @index; 0 if it is not in an array; -ERANGE if no element
 * holds it; or another error.
 */
int kctf_byte_enter_element(const struct kctf_context *ctx, struct kctf_byte *byte, u64 *index)
{
	u64 length;
	s64 size;

	if (kctf_type_has_mark(ctx, byte->type, KCTF_MARK_ROWS_LOST) ||
	    !kctf_type_enter_array(ctx, &byte->type, &length))
		return 0;
	size = __kctf_type_size(ctx, byte->type);
	if (kctf_must_stop(ctx))
		return -E2BIG;
	if (size <= 0)
		return size ?: -ERANGE;
	*index = div64_u64(byte->offset, size);
	/* The bytes after an empty array in mid-struct belong to the members that follow it. */
	if (!kctf_array_takes_index(length, *index) || (!length && !byte->is_last))
		return -ERANGE;
	byte->offset -= *index * size;
	byte->is_last = false;
	return 1;
}

/* Moves @byte from a struct or union into its member @at. */
void kctf_byte_enter_member(const struct kctf_context *ctx, struct kctf_byte *byte,
			    struct kctf_cursor at)
{
	struct kctf_placement placement = kctf_member_placement(ctx, at);

	byte->type = kctf_type_of(ctx, placement.type);
	byte->offset -= placement.bit_offset / 8;
	byte->is_last = byte->is_last && kctf_member_is_trailing(ctx, at);
}

static int enter_arrays(const struct kctf_context *ctx, struct kctf_byte *byte)
{
	u64 index;
	int status;

	do
		status = kctf_byte_enter_element(ctx, byte, &index);
	while (status > 0);
	return status;
}

/*
 * Gives the byte as it is seen from @depth members along the path. To start from the root
 * each time costs work, but a struct kctf_byte for each level would cost too much stack.
 */
static int follow_path(const struct kctf_context *ctx, const struct kctf_byte_search *search,
		       unsigned int depth, struct kctf_byte *byte)
{
	unsigned int i;
	int err;

	*byte = (struct kctf_byte) { search->root, search->offset, .is_last = true };
	err = enter_arrays(ctx, byte);
	for (i = 0; !err && i < depth; i++) {
		kctf_byte_enter_member(ctx, byte, search->path[i]);
		err = kctf_result_or_e2big(ctx, enter_arrays(ctx, byte));
	}
	return err;
}

/* Whether the member after @at, in a struct, starts at or before byte @offset. */
static bool next_member_starts_by(const struct kctf_context *ctx, struct kctf_cursor at, u64 offset)
{
	return kctf_id_kind(ctx, at.id) == KCTF_K_STRUCT &&
	       ++at.position < kctf_id_count(ctx, at.id) &&
	       kctf_member_placement(ctx, at).bit_offset / 8 <= offset;
}

/* Return: 1 if member @at of @holder's type may cover the byte, 0 if not, or an error. */
static int member_may_cover(const struct kctf_context *ctx, const struct kctf_byte *holder,
			    struct kctf_cursor at)
{
	struct kctf_placement placement = kctf_member_placement(ctx, at);
	u64 start = placement.bit_offset / 8;
	s64 bits;

	if (holder->offset < start)
		return 0;
	bits = kctf_placement_bits(ctx, &placement);
	/* Of a member of unknown size, only the first byte is certain. */
	if (bits < 0 && !next_member_starts_by(ctx, at, holder->offset))
		return holder->offset == start ? 1 : bits;
	if (bits < 0)
		return 0;
	if (bits && holder->offset - start <= (placement.bit_offset % 8 + bits - 1) / 8)
		return 1;
	return !placement.is_bitfield && holder->is_last && kctf_member_is_trailing(ctx, at);
}

/* Moves the end of the path on to a member that may cover the byte. Return: 1, 0 or an error. */
static noinline_for_stack int seek_member(const struct kctf_context *ctx,
					  struct kctf_byte_search *search)
{
	struct kctf_cursor *at = &search->path[search->depth - 1];
	struct kctf_byte holder;

	if (follow_path(ctx, search, search->depth - 1, &holder))
		return -E2BIG;
	for (; at->position < kctf_id_count(ctx, at->id); at->position++) {
		int covers = member_may_cover(ctx, &holder, *at);

		kctf_charge(ctx, 1);
		if (kctf_must_stop(ctx))
			return -E2BIG;
		if (covers)
			return kctf_member_is_lost(ctx, *at) ? -EOVERFLOW : covers;
	}
	return 0;
}

static bool is_at_bitfield(const struct kctf_context *ctx, const struct kctf_byte_search *search)
{
	return search->depth &&
	       kctf_member_placement(ctx, search->path[search->depth - 1]).is_bitfield;
}

/* Looks at what the path now leads to. Return: an enum outcome, or an error. */
static noinline_for_stack int visit(const struct kctf_context *ctx, struct kctf_byte_search *search)
{
	struct kctf_byte byte;
	int err = follow_path(ctx, search, search->depth, &byte);
	s64 size;
	u32 id;

	if (err)
		return err == -ERANGE ? PASSED : err;

	id = kctf_id_resolve(ctx, byte.type.id);
	if (!byte.type.pointers && kctf_kind_is_aggregate(kctf_id_kind(ctx, id))) {
		if (search->depth == KCTF_MAX_NESTING)
			return -E2BIG;
		search->path[search->depth++] = (struct kctf_cursor) { .id = id };
		return OPENED;
	}

	/* A packed bit-field can span more bytes than its type has; an unnamed one is padding. */
	if (is_at_bitfield(ctx, search))
		return *kctf_member_name(ctx, search->path[search->depth - 1]) ? FOUND : PASSED;
	size = __kctf_type_size(ctx, byte.type);
	return size >= 0 && byte.offset >= (u64)size ? PASSED : FOUND;
}

/* Goes on from the outcome of the last visit. Return: FOUND, PASSED at the end, or an error. */
static int search_on(const struct kctf_context *ctx, struct kctf_byte_search *search, int outcome)
{
	while ((outcome == PASSED || outcome == OPENED) && search->depth) {
		kctf_charge(ctx, STEP_WORK);
		if (outcome == PASSED)
			search->path[search->depth - 1].position++;
		outcome = seek_member(ctx, search);
		if (outcome > 0)
			outcome = visit(ctx, search);
		else if (!outcome)
			search->depth--;
	}
	return kctf_result_or_e2big(ctx, outcome);
}

/* Return: 1 if the path leads to one more member; 0 at the end; or an error. */
int kctf_byte_search_next(const struct kctf_context *ctx, struct kctf_byte_search *search)
{
	int outcome;

	if (search->has_found) {
		outcome = search_on(ctx, search, PASSED);
	} else {
		s64 size = __kctf_type_size(ctx, search->root);

		if (size < 0)
			return size;
		if (search->offset > S64_MAX / 8)
			return -ERANGE;
		outcome = search_on(ctx, search, visit(ctx, search));
		/* Past the end, a byte that no flexible array holds is out of range. */
		if (outcome != FOUND && outcome != -E2BIG && search->offset >= (u64)size)
			return -ERANGE;
	}
	if (outcome != FOUND)
		return outcome;
	search->has_found = true;
	return 1;
}

static noinline_for_stack int describe_found(const struct kctf_context *ctx,
					     const struct kctf_byte_search *search,
					     struct kctf_member *member)
{
	struct kctf_placement placement = {};
	const char *name = "";
	struct kctf_byte byte;
	s64 size;

	if (follow_path(ctx, search, search->depth, &byte))
		return -E2BIG;
	size = __kctf_type_size(ctx, byte.type);
	if (kctf_out_of_work(ctx))
		return -E2BIG;
	if (search->depth) {
		placement = kctf_member_placement(ctx, search->path[search->depth - 1]);
		name = kctf_member_name(ctx, search->path[search->depth - 1]);
	}
	*member = (struct kctf_member) {
		.type = byte.type,
		.name = name,
		.bit_offset = (search->offset - byte.offset) * 8 + placement.bit_offset % 8,
		.bit_size = placement.is_bitfield ? placement.bits : size < 0 ? 0 : size * 8,
		.is_bitfield = placement.is_bitfield,
	};
	return 0;
}

int __kctf_member_at(const struct kctf_context *ctx, struct kctf_type type, u64 offset,
		     struct kctf_member *member)
{
	struct kctf_byte_search search = { .root = type, .offset = offset };
	int status = kctf_byte_search_next(ctx, &search);

	if (status <= 0)
		return status ?: -ENOENT;
	return describe_found(ctx, &search, member);
}

int kctf_member_at(struct kctf_type type, u64 offset, struct kctf_member *member)
{
	return __kctf_member_at(KCTF_CONTEXT(type.dict), type, offset, member);
}
EXPORT_SYMBOL_GPL(kctf_member_at);
