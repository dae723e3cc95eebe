// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds the layouts that cannot be true, once, when a dict is opened.
 *
 * If a struct's offsets have wrapped, nothing in it is right, nor in what holds it. If a converter
 * has only lost the width of a bit-field, the members that it does not touch are still right.
 */

#include "losses.h"
#include "type.h"

/* No producer's offsets wrap before this: BTF has 24 bits for them beside a bit-field. */
#define FIRST_WRAP	BIT(24)
#define LD_ENUM_SIZE	4
/* What pahole puts, with 4 bytes, in place of an integer that BTF cannot hold. */
#define PAHOLE_STAND_IN	"__SANITIZED_FAKE_INT__"

struct survey {
	struct kctf_ctf_dict *dict;
	const struct kctf_context *ctx;
	bool has_grown;		/* the last pass found a size to be lost */
};

bool kctf_enum_is_cut(const struct kctf_context *ctx, u32 id)
{
	const struct kctf_ctf_dict *dict = kctf_id_dict(ctx->view, id);

	if (kctf_id_record(ctx, id)->size <= sizeof(u32) || dict->omits_only_small_enums)
		return false;
	kctf_charge(ctx, KCTF_SEARCH_WORK);
	return !kctf_enum_details(dict, id & KCTF_ID_INDEX);
}

bool kctf_type_has_mark(const struct kctf_context *ctx, struct kctf_type type, enum kctf_mark mark)
{
	u32 id = kctf_id_unalias(ctx, kctf_type_record_id(type));

	if (!id || !kctf_id_dict(ctx->view, id)->details.tables[KCTF_TABLE_MARKS].size)
		return false;
	kctf_charge(ctx, KCTF_SEARCH_WORK);
	return kctf_mark_of(kctf_id_dict(ctx->view, id), id & KCTF_ID_INDEX) == mark;
}

/* Looks through typedefs, arrays and slices, but not forwards, which mean more in other views. */
static u32 element_of(const struct kctf_context *ctx, u32 id)
{
	enum kctf_record_kind kind;

	while (kind = kctf_id_kind(ctx, id),
	       kctf_kind_is_alias(kind) || kind == KCTF_K_ARRAY || kind == KCTF_K_SLICE)
		id = kctf_id_target(ctx, id);
	return id;
}

struct member {
	u64 start;	/* in bits; one of unknown size takes none */
	u64 end;
	u32 element;
	bool has_lost_width;
	bool is_plain_enum;
};

static struct member examine(const struct kctf_context *ctx, struct kctf_cursor at)
{
	struct kctf_placement placement = kctf_member_placement(ctx, at);
	u32 element = element_of(ctx, placement.type);
	enum kctf_record_kind kind = kctf_id_kind(ctx, element);
	s64 size = kind == KCTF_K_FORWARD ? -ENODATA : kctf_id_size(ctx, placement.type);
	bool is_from_btf = kctf_id_dict(ctx->view, at.id)->records.producer.is_from_btf;

	return (struct member) {
		.start = placement.bit_offset,
		.end = placement.bit_offset + (placement.is_bitfield ? placement.bits :
								       max(size, 0LL) * 8),
		.element = element,
		/* BTF keeps the width of a bit-field in 8 bits. */
		.has_lost_width = size == -EOVERFLOW ||
				  (placement.is_bitfield && is_from_btf && size > U8_MAX / 8),
		.is_plain_enum = kind == KCTF_K_ENUM && !placement.is_bitfield,
	};
}

static bool lies_outside(const struct kctf_context *ctx, u32 id, const struct member *member)
{
	return DIV_ROUND_UP(member->end, 8) > kctf_record_size(kctf_id_record(ctx, id));
}

/* Some producers list members out of order. If the work runs out, the result means nothing. */
bool kctf_doubtful_member_is_lost(const struct kctf_context *ctx, struct kctf_cursor at)
{
	struct member member = examine(ctx, at);
	struct kctf_cursor other_at = { at.id };

	if (member.has_lost_width || lies_outside(ctx, at.id, &member))
		return true;
	if (kctf_id_kind(ctx, at.id) == KCTF_K_UNION)
		return false;
	for (; other_at.position < kctf_id_count(ctx, at.id) && !kctf_must_stop(ctx);
	     other_at.position++) {
		struct member other = examine(ctx, other_at);

		kctf_charge(ctx, 2);
		if (other_at.position != at.position &&
		    max(member.start, other.start) < min(member.end, other.end))
			return true;
	}
	return false;
}

static int mark(struct survey *survey, u32 id, u8 loss)
{
	struct kctf_ctf_dict *dict = survey->dict;

	dict->losses = dict->losses ?: kctf_zalloc(dict->records.nr_types + 1, 1);
	if (!dict->losses)
		return -ENOMEM;
	survey->has_grown |= loss & ~dict->losses[id & KCTF_ID_INDEX] &
			     (KCTF_LOST_SIZE | KCTF_WRAPPED);
	dict->losses[id & KCTF_ID_INDEX] |= loss;
	return 0;
}

static u8 smallest_size(const struct kctf_context *ctx, u32 id)
{
	s64 low = 0, high = 0;
	u32 i;

	for (i = 0; i < kctf_id_count(ctx, id) && !kctf_must_stop(ctx); i++) {
		s64 value = kctf_enumerator_value(ctx, id, i);

		low = min(low, value);
		high = max(high, value);
	}
	if (low >= -0x80 && high <= (low ? 0x7f : 0xff))
		return 1;
	return low >= -0x8000 && high <= (low ? 0x7fff : 0xffff) ? 2 : LD_ENUM_SIZE;
}

/* An enum to which a struct leaves less than 4 bytes is packed, and so is as small as can be. */
static int repair_enums_in(struct survey *survey, u32 id)
{
	const struct kctf_context *ctx = survey->ctx;
	u64 end = kctf_record_size(kctf_id_record(ctx, id)) * 8;
	struct kctf_cursor at = { id, kctf_id_count(ctx, id) };

	while (at.position-- && !kctf_must_stop(ctx)) {
		struct member member = examine(ctx, at);

		if (member.is_plain_enum && member.start < end && member.end > end &&
		    kctf_id_dict(ctx->view, member.element) == survey->dict &&
		    kctf_id_record(ctx, member.element)->size == LD_ENUM_SIZE &&
		    !kctf_losses_of(ctx, member.element) &&
		    mark(survey, member.element, smallest_size(ctx, member.element)))
			return -ENOMEM;
		if (kctf_id_kind(ctx, id) == KCTF_K_STRUCT)
			end = member.start;
	}
	return 0;
}

static int judge_layout(struct survey *survey, u32 id)
{
	const struct kctf_context *ctx = survey->ctx;
	bool may_have_wrapped = kctf_record_size(kctf_id_record(ctx, id)) >= FIRST_WRAP / 8;
	bool has_slices = !survey->dict->records.producer.lacks_slices, is_impossible = false;
	struct kctf_cursor at = { id };
	u64 reach = 0;
	u8 loss = 0;

	for (; at.position < kctf_id_count(ctx, id) && !kctf_must_stop(ctx); at.position++) {
		struct member member = examine(ctx, at);
		bool is_outside = lies_outside(ctx, id, &member);

		if (member.has_lost_width)
			loss |= KCTF_DOUBTFUL_MEMBERS |
				(kctf_losses_of(ctx, member.element) & KCTF_WRAPPED);
		/* Else it is the member that is too wide: an enum, or a bit-field with no slice. */
		if (is_outside && has_slices && !member.is_plain_enum)
			loss |= KCTF_LOST_SIZE;
		may_have_wrapped |= member.end >= FIRST_WRAP;
		is_impossible |= is_outside || member.start < min(reach, member.end);
		if (kctf_id_kind(ctx, id) == KCTF_K_STRUCT)
			reach = max(reach, member.end);
	}
	if (is_impossible)
		loss |= may_have_wrapped ? KCTF_WRAPPED : KCTF_DOUBTFUL_MEMBERS;
	if (loss & KCTF_WRAPPED)
		loss |= KCTF_LOST_SIZE;
	return loss ? mark(survey, id, loss) : 0;
}

static int find_stand_in(struct survey *survey, u32 id)
{
	return strcmp(kctf_id_name(survey->ctx, id), PAHOLE_STAND_IN) ? 0 :
	       mark(survey, id, KCTF_LOST_SIZE);
}

/* Visits each of the dict's own types of @kinds. Inlined, so that the call graph shows @visit. */
static __always_inline int visit_all(struct survey *survey, u32 kinds,
				     int (*visit)(struct survey *survey, u32 id))
{
	const struct kctf_records *records = &survey->dict->records;
	const struct kctf_context *ctx = survey->ctx;
	u32 index;

	for (index = 1; index <= records->nr_types; index++) {
		u32 id = kctf_stored_id(records, index);

		if (BIT(kctf_id_kind(ctx, id)) & kinds && visit(survey, id))
			return -ENOMEM;
		if (kctf_out_of_work(ctx) || kctf_yield_periodically(index))
			return -E2BIG;
	}
	return 0;
}

/* Return: 0, -E2BIG, -ENOMEM or -EINTR. */
int kctf_find_losses(struct kctf_ctf_dict *dict, struct kctf_error *error)
{
	const u32 aggregates = BIT(KCTF_K_STRUCT) | BIT(KCTF_K_UNION);
	struct kctf_dict view;
	struct survey survey = {
		dict, KCTF_CONTEXT_WITH(&view, 4 * kctf_indexing_budget(&dict->records), true)
	};
	int err = 0;

	kctf_view_init(&view, dict, NULL, NULL);
	if (dict->records.producer.is_from_btf)
		err = visit_all(&survey, BIT(KCTF_K_INTEGER), find_stand_in);
	if (!err && dict->records.producer.is_libctf)
		err = visit_all(&survey, aggregates, repair_enums_in);
	/* A loss spreads to what holds the struct, which may come before it. */
	do {
		survey.has_grown = false;
		err = err ?: visit_all(&survey, aggregates, judge_layout);
	} while (survey.has_grown);

	if (kctf_yield())
		return kctf_killed(error);
	if (err == -E2BIG)
		return kctf_fail(error, err, "its layouts are too costly to check");
	return err ? kctf_no_memory(error) : 0;
}
