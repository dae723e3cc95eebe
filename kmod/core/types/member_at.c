// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the innermost members that cover a byte of a type. */

#include "members.h"
#include "core/print/print.h"
#include "type.h"

/* Besides the records that a step of the search reads. */
#define STEP_WORK 10

struct search {
	struct kctf_text *text;
	struct kctf_member *first;	/* if only that is wanted, and no text */
	struct kctf_type root;
	u64 root_offset;
	/* The structs and unions that hold the byte, each at the member in hand. */
	struct kctf_cursor open[KCTF_MAX_NESTING];
	unsigned int depth;
};

/* A byte of a value. */
struct spot {
	struct kctf_type type;
	u64 offset;
	/* Nothing follows the value, so a flexible array in it may run on. */
	bool is_last;
};

/* Moves @spot into the array element that holds it, printing subscripts to @text. */
static int enter_arrays(struct spot *spot, struct kctf_text *text)
{
	u64 length, index;

	while (kctf_type_enter_array(&spot->type, &length)) {
		s64 size = kctf_type_size(spot->type);

		if (kctf_dict_is_spent(spot->type.dict))
			return -E2BIG;
		if (size <= 0)
			return size ?: -ERANGE;
		index = div64_u64(spot->offset, size);
		if (index >= length && (length || !spot->is_last))
			return -ERANGE;
		spot->offset -= index * size;
		spot->is_last = false;
		if (text)
			kctf_text_format(text, "[%llu]", index);
	}
	return 0;
}

/* Moves @spot from a struct or union into its member @at. */
static void enter_field(struct spot *spot, struct kctf_cursor at)
{
	struct kctf_placement placement = kctf_field_place(spot->type.dict, at);

	spot->type = kctf_type_of(spot->type.dict, placement.type);
	spot->offset -= placement.bit_offset / 8;
	spot->is_last = spot->is_last && kctf_field_is_trailing(spot->type.dict, at);
}

/*
 * Follows the first @depth open members from the root, printing their path to
 * @text. Walking again each time keeps the stack of open members small.
 */
static int retrace(struct search *search, unsigned int depth, struct kctf_text *text,
		   struct spot *spot)
{
	unsigned int i;
	int err;

	*spot = (struct spot) { search->root, search->root_offset, true };
	err = enter_arrays(spot, text);
	for (i = 0; !err && i < depth; i++) {
		const char *name = kctf_field_name(spot->type.dict, search->open[i]);

		if (text && *name) {
			if (text->column)
				kctf_text_char(text, '.');
			kctf_text_name(text, name);
		}
		enter_field(spot, search->open[i]);
		err = kctf_unless_spent(spot->type.dict, enter_arrays(spot, text));
	}
	return err;
}

/* Whether a later member of a struct starts at or before byte @offset. */
static bool is_overtaken(const struct kctf_dict *dict, struct kctf_cursor at, u64 offset)
{
	return kctf_id_kind(dict, at.id) == KCTF_K_STRUCT &&
	       ++at.position < kctf_field_count(dict, at.id) &&
	       kctf_field_place(dict, at).bit_offset / 8 <= offset;
}

/* Return: 1 if member @at of @holder may cover its byte, 0 if not, or an error. */
static int field_may_cover(const struct spot *holder, struct kctf_cursor at)
{
	const struct kctf_dict *dict = holder->type.dict;
	struct kctf_placement placement = kctf_field_place(dict, at);
	u64 start = placement.bit_offset / 8;
	s64 bits;

	if (holder->offset < start)
		return 0;
	bits = kctf_placement_bits(dict, &placement);
	/* Of a member of unknown size, only the first byte is certain. */
	if (bits < 0 && !is_overtaken(dict, at, holder->offset))
		return holder->offset == start ? 1 : bits;
	if (bits < 0)
		return 0;
	if (bits && holder->offset - start <= (placement.bit_offset % 8 + bits - 1) / 8)
		return 1;
	return !placement.is_bitfield && holder->is_last && kctf_field_is_trailing(dict, at);
}

/* Moves the innermost open type to its next member that may cover the byte. */
static noinline_for_stack int seek_field(struct search *search)
{
	struct kctf_cursor *at = &search->open[search->depth - 1];
	struct spot holder;

	if (retrace(search, search->depth - 1, NULL, &holder))
		return -E2BIG;
	for (; at->position < kctf_field_count(holder.type.dict, at->id); at->position++) {
		int covers = field_may_cover(&holder, *at);

		kctf_dict_charge(holder.type.dict, 1);
		if (kctf_print_must_stop(search->text, holder.type.dict))
			return -E2BIG;
		if (covers)
			return covers;
	}
	return 0;
}

static bool is_in_bitfield(const struct search *search)
{
	return search->depth &&
	       kctf_field_place(search->root.dict, search->open[search->depth - 1]).is_bitfield;
}

static void describe_leaf(const struct search *search, const struct spot *spot)
{
	struct kctf_member *member = search->first;
	s64 size = kctf_type_size(spot->type);
	struct kctf_placement placement = {};

	*member = (struct kctf_member) { .type = spot->type, .name = "" };
	if (search->depth) {
		placement = kctf_field_place(spot->type.dict, search->open[search->depth - 1]);
		member->name = kctf_field_name(spot->type.dict, search->open[search->depth - 1]);
	}
	member->bit_offset = (search->root_offset - spot->offset) * 8 + placement.bit_offset % 8;
	member->is_bitfield = placement.is_bitfield;
	member->bit_size = placement.is_bitfield ? placement.bits : size < 0 ? 0 : size * 8;
}

/*
 * Prints the member in hand if it is a leaf, or opens it.
 * Return: 1 if it was opened, 0 if it is done with, or an error; -EALREADY once
 * the first member is all that was wanted.
 */
static noinline_for_stack int visit(struct search *search)
{
	const struct kctf_dict *dict = search->root.dict;
	struct spot spot;
	int err = retrace(search, search->depth, NULL, &spot);
	s64 size;
	u32 id;

	if (err)
		return err == -ERANGE ? 0 : err;

	id = kctf_id_resolve(dict, spot.type.id);
	if (!spot.type.pointers && kctf_kind_is_aggregate(kctf_id_kind(dict, id))) {
		if (search->depth == KCTF_MAX_NESTING)
			return -E2BIG;
		search->open[search->depth++] = (struct kctf_cursor) { .id = id };
		return 1;
	}

	/* A packed bit-field can span more bytes than its type has. */
	size = kctf_type_size(spot.type);
	if (size >= 0 && spot.offset >= (u64)size && !is_in_bitfield(search))
		return 0;
	/* An unnamed bit-field is padding. */
	if (is_in_bitfield(search) && !*kctf_field_name(dict, search->open[search->depth - 1]))
		return 0;
	if (search->first) {
		describe_leaf(search, &spot);
		return -EALREADY;
	}
	err = retrace(search, search->depth, search->text, &spot);
	if (search->text->column)
		kctf_text_char(search->text, '\n');
	return err;
}

static noinline_for_stack int run_search(struct search *search)
{
	size_t len_before = search->text->len;
	struct kctf_meter meter;
	int status;
	s64 size;

	search->root.dict = kctf_meter_start(&meter, search->root.dict);
	size = kctf_type_size(search->root);
	if (size < 0)
		return size;
	if (search->root_offset > S64_MAX / 8)
		return -ERANGE;
	status = visit(search);
	while (status >= 0 && search->depth) {
		kctf_dict_charge(search->root.dict, STEP_WORK);
		if (!status)
			search->open[search->depth - 1].position++;
		status = seek_field(search);
		if (status > 0)
			status = visit(search);
		else if (!status)
			search->depth--;
	}
	status = kctf_unless_spent(search->root.dict, status);
	/* Past the end, only a flexible array has an answer. */
	if (status != -EALREADY && status != -E2BIG && search->root_offset >= (u64)size &&
	    search->text->len == len_before)
		return -ERANGE;
	return status;
}

/* Prints a path to a line; nothing for padding. Return: 0, -ERANGE, -ENODATA or -E2BIG. */
int kctf_print_cover(struct kctf_text *text, struct kctf_type type, u64 offset)
{
	struct search search = { .text = text, .root = type, .root_offset = offset };

	return run_search(&search);
}

int kctf_member_at(struct kctf_type type, u64 offset, struct kctf_member *member)
{
	struct kctf_text none = {};
	struct kctf_member found;
	struct search search = { &none, &found, type, offset };
	int status = run_search(&search);

	if (status != -EALREADY)
		return status ?: -ENOENT;
	*member = found;
	member->type.dict = type.dict;
	return 0;
}
EXPORT_SYMBOL_GPL(kctf_member_at);
