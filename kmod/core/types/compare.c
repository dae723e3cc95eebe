// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Decides whether two definitions are identical, or the same but for typedefs.
 *
 * Whatever a type holds by value is compared in full. Behind a pointer, or in a
 * prototype, a tagged type is compared by its tag alone: one file may know only
 * a forward where another has the definition.
 */

#include "core/limits.h"
#include "type.h"

#define NAME_BYTES_PER_STEP	64
/* Besides the records and names that a step reads. */
#define STEP_WORK		4

/* Two types with parts that are still to be compared. */
struct pair {
	u32 a;
	u32 b;
	u32 next_part : 31;
	u32 by_tag : 1;
};

enum verdict {
	DIFFERENT,
	IDENTICAL,
	SAME_IF_TARGETS_ARE,
	SAME_IF_PARTS_ARE,
};

static bool take_step(struct kctf_comparison *sides)
{
	kctf_dict_charge(sides->a, STEP_WORK);
	if (!sides->steps_left || kctf_work_left(sides->a) < 0)
		return false;
	sides->steps_left--;
	return true;
}

/* Long names use up steps too. */
static bool names_equal(struct kctf_comparison *sides, const char *a, const char *b)
{
	size_t len = strlen(a);

	sides->steps_left -= min(sides->steps_left, (u32)(len / NAME_BYTES_PER_STEP));
	kctf_dict_charge(sides->a, kctf_name_work(len));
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

static bool constants_equal(struct kctf_comparison *sides, u32 a, u32 b)
{
	u32 count = kctf_record_count(kctf_id_record(sides->a, a));
	u32 i;

	for (i = 0; i < count; i++) {
		if (!take_step(sides) ||
		    kctf_enum_value(sides->a, a, i) != kctf_enum_value(sides->b, b, i) ||
		    !names_equal(sides, kctf_enum_name(sides->a, a, i), kctf_enum_name(sides->b, b, i)))
			return false;
	}
	return true;
}

static enum verdict compare_tagged(struct kctf_comparison *sides, struct pair *pair)
{
	const struct kctf_record *a = kctf_id_record(sides->a, pair->a);
	const struct kctf_record *b = kctf_id_record(sides->b, pair->b);

	if (kctf_record_kind(b) == KCTF_K_FORWARD || (pair->by_tag && *kctf_id_name(sides->a, pair->a)))
		return IDENTICAL;
	if (kctf_record_kind(a) == KCTF_K_FORWARD) {
		sides->second_is_fuller = true;
		return IDENTICAL;
	}
	if (kctf_record_size(a) != kctf_record_size(b) ||
	    kctf_record_count(a) != kctf_record_count(b))
		return DIFFERENT;
	if (kctf_record_kind(a) != KCTF_K_ENUM)
		return SAME_IF_PARTS_ARE;
	return constants_equal(sides, pair->a, pair->b) ? IDENTICAL : DIFFERENT;
}

/* Moves @id past typedefs and qualifiers. Return: a bit for each qualifier that it passed. */
static u32 take_aliases(const struct kctf_dict *dict, u32 *id)
{
	enum kctf_record_kind kind;
	u32 passed = 0;

	for (; kind = kctf_id_kind(dict, *id), kctf_kind_is_alias(kind); *id = kctf_id_target(dict, *id))
		passed |= BIT(kind);
	return passed & ~BIT(KCTF_K_TYPEDEF);
}

static enum verdict compare_records(struct kctf_comparison *sides, struct pair *pair)
{
	const struct kctf_record *a = kctf_id_record(sides->a, pair->a);
	const struct kctf_record *b = kctf_id_record(sides->b, pair->b);
	const u32 *data_a = kctf_record_data(a), *data_b = kctf_record_data(b);

	if (a == b)
		return IDENTICAL;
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
	case KCTF_K_VOLATILE:
	case KCTF_K_CONST:
	case KCTF_K_RESTRICT:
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
		/* Not the format: a kernel has files where char is signed, and not. */
		return kctf_record_size(a) == kctf_record_size(b) &&
		       KCTF_ENCODING_OFFSET(*data_a) == KCTF_ENCODING_OFFSET(*data_b) &&
		       KCTF_ENCODING_BITS(*data_a) == KCTF_ENCODING_BITS(*data_b) ?
		       IDENTICAL : DIFFERENT;
	case KCTF_K_UNKNOWN:
		return IDENTICAL;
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
		const struct kctf_field *field_a = kctf_record_field(a, at);
		const struct kctf_field *field_b = kctf_record_field(b, at);

		if (kctf_field_bit_offset(a, field_a) != kctf_field_bit_offset(b, field_b) ||
		    !strings_equal(sides, whole, field_a->name, field_b->name))
			return false;
		type_a = field_a->type;
		type_b = field_b->type;
	} else if (at < kctf_record_count(a)) {
		type_a = ((const u32 *)kctf_record_data(a))[at];
		type_b = ((const u32 *)kctf_record_data(b))[at];
	}
	*parts = (struct pair) {
		.a = kctf_id_follow(whole->a, type_a),
		.b = kctf_id_follow(whole->b, type_b),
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
		    take_aliases(sides->a, &pair.a) != take_aliases(sides->b, &pair.b))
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
		case IDENTICAL:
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

static noinline_for_stack bool resolve_to_same(struct kctf_type a, struct kctf_type b)
{
	struct kctf_comparison sides = { a.dict, b.dict, KCTF_MAX_STEPS };
	enum kctf_kind kind;

	for (;;) {
		a = kctf_type_resolve(a);
		b = kctf_type_resolve(b);
		kind = kctf_type_kind(a);
		if (kind != KCTF_POINTER && kind != KCTF_ARRAY)
			break;
		if (kctf_type_kind(b) != kind || kctf_array_length(a) != kctf_array_length(b))
			return false;
		kctf_type_target(a, &a);
		kctf_type_target(b, &b);
	}
	return kind != KCTF_UNKNOWN && !kctf_type_is_derived(&b) &&
	       kctf_ids_identical(&sides, a.id, b.id);
}

bool kctf_types_same(struct kctf_type a, struct kctf_type b)
{
	struct kctf_meter meter;
	struct kctf_dict view_b;

	if (!a.dict || !b.dict)
		return false;
	/* Both sides count on one meter. */
	a.dict = kctf_meter_start(&meter, a.dict);
	view_b = *b.dict;
	view_b.meter = a.dict->meter;
	b.dict = &view_b;
	return resolve_to_same(a, b) && kctf_work_left(a.dict) >= 0;
}
EXPORT_SYMBOL_GPL(kctf_types_same);
