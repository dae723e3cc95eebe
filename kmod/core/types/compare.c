// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Decides whether two definitions are identical, or the same but for typedefs.
 *
 * Whatever a type holds by value is compared in full. Behind a pointer, or in a
 * prototype, a tagged type is compared by its tag alone: one file may know only
 * a forward where another has the definition.
 */

#include "type.h"

#define NAME_BYTES_PER_STEP	64
/* The work of one step, besides that of the records and names that it reads. */
#define STEP_WORK		4

/* Two types that are being compared. Their "parts" are their members or parameters. */
struct pair {
	u32 a;
	u32 b;
	u32 next_part : 31;
	u32 by_tag : 1;		/* they lie behind a pointer or in a prototype */
};

enum verdict {
	DIFFERENT,
	SAME,
	SAME_IF_TARGETS_ARE,
	SAME_IF_PARTS_ARE,
};

static bool take_step(struct kctf_comparison *sides)
{
	kctf_charge(sides->a, STEP_WORK);
	if (!sides->steps_left || kctf_out_of_work(sides->a))
		return false;
	sides->steps_left--;
	return true;
}

/* Long names use up steps too. */
static bool names_equal(struct kctf_comparison *sides, const char *a, const char *b)
{
	size_t len = strlen(a);

	sides->steps_left -= min(sides->steps_left, (u32)(len / NAME_BYTES_PER_STEP));
	kctf_charge(sides->a, kctf_name_work(len));
	return !strcmp(a, b);
}

static bool strings_equal(struct kctf_comparison *sides, const struct pair *pair,
			  u32 in_a, u32 in_b)
{
	return names_equal(sides, kctf_id_string(sides->a, pair->a, in_a),
			   kctf_id_string(sides->b, pair->b, in_b));
}

static enum kctf_record_kind tag_kind(const struct kctf_record *record)
{
	enum kctf_record_kind kind = kctf_record_kind(record);

	return kind == KCTF_K_FORWARD ? kctf_forward_kind(record) : kind;
}

static bool enumerators_equal(struct kctf_comparison *sides, u32 a, u32 b)
{
	u32 count = kctf_record_count(kctf_id_record(sides->a, a));
	u32 i;

	for (i = 0; i < count; i++) {
		if (!take_step(sides) ||
		    kctf_enumerator_value(sides->a, a, i) !=
		    kctf_enumerator_value(sides->b, b, i) ||
		    !names_equal(sides, kctf_enumerator_name(sides->a, a, i),
				 kctf_enumerator_name(sides->b, b, i)))
			return false;
	}
	return true;
}

static enum verdict compare_tagged(struct kctf_comparison *sides, struct pair *pair)
{
	const struct kctf_record *a = kctf_id_record(sides->a, pair->a);
	const struct kctf_record *b = kctf_id_record(sides->b, pair->b);

	if (kctf_record_kind(b) == KCTF_K_FORWARD ||
	    (pair->by_tag && *kctf_id_name(sides->a, pair->a)))
		return SAME;
	if (kctf_record_kind(a) == KCTF_K_FORWARD) {
		sides->second_is_fuller = true;
		return SAME;
	}
	if (kctf_record_size(a) != kctf_record_size(b) ||
	    kctf_record_count(a) != kctf_record_count(b))
		return DIFFERENT;
	if (kctf_record_kind(a) != KCTF_K_ENUM)
		return SAME_IF_PARTS_ARE;
	return enumerators_equal(sides, pair->a, pair->b) ? SAME : DIFFERENT;
}

/* Moves @id past typedefs and qualifiers. Return: a bit for each qualifier that it passed. */
static u32 skip_aliases(const struct kctf_context *ctx, u32 *id)
{
	enum kctf_record_kind kind;
	u32 passed = 0;

	while (kind = kctf_id_kind(ctx, *id), kctf_kind_is_alias(kind)) {
		bool is_atomic = kind == KCTF_K_VOLATILE && kctf_id_is_atomic(ctx, *id);

		passed |= BIT(is_atomic ? KCTF_NR_KINDS : kind);
		*id = kctf_id_target(ctx, *id);
	}
	return passed & ~BIT(KCTF_K_TYPEDEF);
}

static enum verdict compare_records(struct kctf_comparison *sides, struct pair *pair)
{
	const struct kctf_record *a = kctf_id_record(sides->a, pair->a);
	const struct kctf_record *b = kctf_id_record(sides->b, pair->b);
	const u32 *data_a = kctf_record_data(a), *data_b = kctf_record_data(b);

	if (a == b)
		return SAME;
	if (tag_kind(a) != tag_kind(b))
		return DIFFERENT;

	switch (tag_kind(a)) {
	case KCTF_K_FUNCTION:
		pair->by_tag = true;
		return kctf_record_count(a) == kctf_record_count(b) ?
		       SAME_IF_PARTS_ARE : DIFFERENT;
	case KCTF_K_POINTER:
		pair->by_tag = true;
		fallthrough;
	case KCTF_K_CONST:
	case KCTF_K_RESTRICT:
		return SAME_IF_TARGETS_ARE;
	case KCTF_K_VOLATILE:
		if (kctf_id_is_atomic(sides->a, pair->a) != kctf_id_is_atomic(sides->b, pair->b))
			return DIFFERENT;
		return SAME_IF_TARGETS_ARE;
	case KCTF_K_ARRAY:
		return data_a[2] == data_b[2] ? SAME_IF_TARGETS_ARE : DIFFERENT;
	case KCTF_K_SLICE:
		return data_a[1] == data_b[1] ? SAME_IF_TARGETS_ARE : DIFFERENT;
	default:
		break;
	}

	if (!strings_equal(sides, pair, a->name, b->name))
		return DIFFERENT;
	switch (tag_kind(a)) {
	case KCTF_K_TYPEDEF:
		return SAME_IF_TARGETS_ARE;
	case KCTF_K_INTEGER:
	case KCTF_K_FLOAT:
		/*
		 * The sign is ignored: in one kernel, some files have a signed char and
		 * some not.
		 */
		return kctf_record_size(a) == kctf_record_size(b) &&
		       KCTF_ENCODING_OFFSET(*data_a) == KCTF_ENCODING_OFFSET(*data_b) &&
		       KCTF_ENCODING_BITS(*data_a) == KCTF_ENCODING_BITS(*data_b) ?
		       SAME : DIFFERENT;
	case KCTF_K_UNKNOWN:
		return SAME;
	default:
		return compare_tagged(sides, pair);
	}
}

static u32 count_parts(struct kctf_comparison *sides, const struct pair *whole)
{
	const struct kctf_record *record = kctf_id_record(sides->a, whole->a);

	/* A function's return type comes after its parameters. */
	return kctf_record_count(record) + (kctf_record_kind(record) == KCTF_K_FUNCTION);
}

/* Return: false if the next parts differ in name or place. */
static bool take_parts(struct kctf_comparison *sides, struct pair *whole, struct pair *parts)
{
	const struct kctf_record *a = kctf_id_record(sides->a, whole->a);
	const struct kctf_record *b = kctf_id_record(sides->b, whole->b);
	u32 type_a = a->type, type_b = b->type;
	u32 at = whole->next_part++;

	if (kctf_record_kind(a) != KCTF_K_FUNCTION) {
		const struct kctf_stored_member *member_a = kctf_record_member(a, at);
		const struct kctf_stored_member *member_b = kctf_record_member(b, at);

		if (kctf_member_bit_offset(a, member_a) != kctf_member_bit_offset(b, member_b) ||
		    !strings_equal(sides, whole, member_a->name, member_b->name))
			return false;
		type_a = member_a->type;
		type_b = member_b->type;
	} else if (at < kctf_record_count(a)) {
		type_a = ((const u32 *)kctf_record_data(a))[at];
		type_b = ((const u32 *)kctf_record_data(b))[at];
	}
	*parts = (struct pair) {
		.a = kctf_id_from_stored(whole->a, type_a),
		.b = kctf_id_from_stored(whole->b, type_b),
		.by_tag = whole->by_tag,
	};
	return true;
}

/*
 * Types too tangled to compare within the limits count as different, which makes
 * their name ambiguous rather than a guess.
 */
bool kctf_ids_identical(struct kctf_comparison *sides, u32 a, u32 b)
{
	struct pair stack[KCTF_MAX_NESTING];
	struct pair pair = { .a = a, .b = b };
	unsigned int depth = 0;

	while (take_step(sides)) {
		if (sides->ignores_typedefs &&
		    skip_aliases(sides->a, &pair.a) != skip_aliases(sides->b, &pair.b))
			return false;
		switch (compare_records(sides, &pair)) {
		case DIFFERENT:
			return false;
		case SAME_IF_TARGETS_ARE:
			pair.a = kctf_id_target(sides->a, pair.a);
			pair.b = kctf_id_target(sides->b, pair.b);
			continue;
		case SAME_IF_PARTS_ARE:
			if (depth == KCTF_MAX_NESTING)
				return false;
			stack[depth++] = pair;
			break;
		case SAME:
			break;
		}

		while (depth && stack[depth - 1].next_part == count_parts(sides, &stack[depth - 1]))
			depth--;
		if (!depth)
			return true;
		if (!take_parts(sides, &stack[depth - 1], &pair))
			return false;
	}
	return false;
}

static noinline_for_stack bool resolve_to_same(struct kctf_comparison *sides, struct kctf_type a,
					       struct kctf_type b)
{
	enum kctf_kind kind;

	for (;;) {
		a = __kctf_type_resolve(sides->a, a);
		b = __kctf_type_resolve(sides->b, b);
		kind = __kctf_type_kind(sides->a, a);
		if (kind != KCTF_POINTER && kind != KCTF_ARRAY)
			break;
		if (__kctf_type_kind(sides->b, b) != kind ||
		    __kctf_array_length(sides->a, a) != __kctf_array_length(sides->b, b))
			return false;
		__kctf_type_target(sides->a, a, &a);
		__kctf_type_target(sides->b, b, &b);
	}
	return kind != KCTF_UNKNOWN && !kctf_type_is_synthetic(&b) &&
	       kctf_ids_identical(sides, a.id, b.id);
}

bool kctf_types_same(struct kctf_type a, struct kctf_type b)
{
	const struct kctf_context *ctx_a = KCTF_CONTEXT(a.dict);
	const struct kctf_context ctx_b = { b.dict, ctx_a->meter };
	struct kctf_comparison sides = { ctx_a, &ctx_b, KCTF_MAX_COMPARE_STEPS };

	if (!a.dict || !b.dict)
		return false;
	return resolve_to_same(&sides, a, b) && !kctf_out_of_work(ctx_a);
}
EXPORT_SYMBOL_GPL(kctf_types_same);
