// SPDX-License-Identifier: GPL-2.0-or-later
/* Follows the .member and [N] steps of a path. */

#include "core/types/members.h"
#include "query.h"
#include "core/types/type.h"

struct step {
	struct kctf_span text;	/* a member's name, or the whole subscript */
	u64 index;
	bool is_subscript;
};

struct walker {
	struct kctf_member at;
	/* The member just reached; no holder at the start or after a subscript. */
	struct kctf_cursor field;
};

static int parse_step(struct kctf_scan *scan, bool needs_dot, struct step *step)
{
	step->is_subscript = kctf_scan_char(scan, '[');
	if (step->is_subscript) {
		const char *start = scan->next - 1;
		int err = kctf_scan_subscript(scan, &step->index);

		step->text = kctf_scan_since(scan, start);
		return err;
	}
	if (!kctf_scan_char(scan, '.') && needs_dot)
		return kctf_scan_end(scan) ?: -EINVAL;
	if (!kctf_scan_word(scan, &step->text))
		return kctf_scan_malformed(scan, "expected a member's name");
	return 0;
}

/*
 * After a lookup failed with @err, checks the steps that are left, so that a
 * malformed query is called so whatever the dict holds.
 */
int kctf_query_prefer_syntax_error(struct kctf_scan *scan, int err)
{
	struct kctf_scan rest = *scan;
	struct step step;

	if (err != -ENOENT && err != -ENOTUNIQ && err != -ENODATA)
		return err;
	while (kctf_scan_peek(&rest)) {
		int syntax = parse_step(&rest, true, &step);

		if (syntax == -EINVAL) {
			*scan = rest;
			return syntax;
		}
		if (syntax)
			break;
	}
	return err;
}

static int refuse_step(const struct kctf_type *type, struct kctf_scan *scan,
		       const struct step *step)
{
	u32 id = kctf_id_resolve(type->dict, type->id);
	enum kctf_record_kind kind = kctf_id_kind(type->dict, id);

	if (kctf_type_is_derived(type))
		kind = type->rank ? KCTF_K_ARRAY : KCTF_K_POINTER;
	if (kind == KCTF_K_POINTER)
		return kctf_scan_fail(scan, -EINVAL, step->text,
				      "a path cannot pass through a pointer");
	if (kind == KCTF_K_UNKNOWN || (kind == KCTF_K_FORWARD && !step->is_subscript))
		return kctf_scan_fail(scan, -ENODATA, step->text,
				      "what comes before it has an incomplete type");
	return kctf_scan_fail(scan, -EINVAL, step->text, step->is_subscript ?
			      "what comes before it is not an array" :
			      "what comes before it is not a struct or union");
}

static bool move_by(struct walker *walker, u64 bits)
{
	u64 *offset = &walker->at.bit_offset;

	return !check_add_overflow(*offset, bits, offset) && *offset <= S64_MAX;
}

static int enter_member(struct walker *walker, struct kctf_scan *scan,
			const struct step *step)
{
	struct kctf_key key = kctf_key_of(step->text.text, step->text.len);
	const struct kctf_dict *dict = walker->at.type.dict;
	u32 id = kctf_id_resolve(dict, walker->at.type.id);
	struct kctf_placement placement;
	u64 holder_offset;
	int err;

	if (kctf_type_is_derived(&walker->at.type) ||
	    !kctf_kind_is_aggregate(kctf_id_kind(dict, id)))
		return refuse_step(&walker->at.type, scan, step);
	err = kctf_field_find(dict, id, &key, &walker->field, &holder_offset);
	if (err)
		return kctf_scan_fail(scan, err, step->text, err == -ENOENT ?
				      "no such member" : KCTF_TOO_COMPLEX);

	placement = kctf_field_place(dict, walker->field);
	if (!move_by(walker, holder_offset) || !move_by(walker, placement.bit_offset))
		return kctf_scan_fail(scan, -ERANGE, step->text, "the offset is too large");
	walker->at.type = kctf_type_of(dict, placement.type);
	walker->at.name = kctf_field_name(dict, walker->field);
	walker->at.is_bitfield = placement.is_bitfield;
	walker->at.bit_size = placement.bits;
	return 0;
}

static int enter_element(struct walker *walker, struct kctf_scan *scan,
			 const struct step *step)
{
	struct kctf_type *type = &walker->at.type;
	u64 length, bits;
	s64 size;

	if (walker->at.is_bitfield || !kctf_type_enter_array(type, &length))
		return refuse_step(type, scan, step);
	if (step->index >= length &&
	    (length || !walker->field.id || !kctf_field_is_trailing(type->dict, walker->field)))
		return kctf_scan_fail(scan, -ERANGE, step->text, "index outside the array");

	size = kctf_type_size(*type);
	if (size == -ENODATA)
		return kctf_scan_fail(scan, -ENODATA, step->text,
				      "the array's elements have an incomplete type");
	if (size < 0 || check_mul_overflow(step->index, (u64)size * 8, &bits) ||
	    !move_by(walker, bits))
		return kctf_scan_fail(scan, -ERANGE, step->text, "the offset is too large");
	walker->field.id = 0;
	return 0;
}

/* Takes the whole rest of the query: one step or more. The first dot is optional. */
int kctf_query_path(struct kctf_type type, struct kctf_scan *scan,
		    struct kctf_member *member)
{
	struct walker walker = { .at = { .type = type, .name = "" } };
	const char *start = scan->next;
	struct kctf_meter meter;
	bool needs_dot = false;

	walker.at.type.dict = kctf_meter_start(&meter, type.dict);
	do {
		struct step step;
		int err = parse_step(scan, needs_dot, &step);

		if (err)
			return err;
		err = step.is_subscript ? enter_element(&walker, scan, &step) :
					  enter_member(&walker, scan, &step);
		if (kctf_dict_is_spent(walker.at.type.dict))
			return kctf_scan_fail(scan, -E2BIG, step.text, KCTF_TOO_COMPLEX);
		if (err)
			return kctf_query_prefer_syntax_error(scan, err);
		needs_dot = true;
	} while (kctf_scan_peek(scan));

	if (!walker.at.is_bitfield) {
		s64 size = kctf_type_size(walker.at.type);

		walker.at.bit_size = size < 0 ? 0 : size * 8;
	}
	if (kctf_work_left(walker.at.type.dict) < 0)
		return kctf_scan_fail(scan, -E2BIG, kctf_scan_since(scan, start), KCTF_TOO_COMPLEX);
	*member = walker.at;
	member->type.dict = type.dict;
	return 0;
}

/* Most paths are one name that the struct declares itself, which needs no walk. */
static bool find_own_member(struct kctf_type type, const char *path, struct kctf_member *member)
{
	struct kctf_cursor at = { kctf_id_unalias(type.dict, kctf_type_record_id(type)) };
	struct kctf_scan scan = { .next = path };
	struct kctf_placement placement;
	struct kctf_span name;
	struct kctf_key key;

	if (!kctf_kind_is_aggregate(kctf_id_kind(type.dict, at.id)) ||
	    !kctf_scan_word(&scan, &name) || *scan.next)
		return false;
	key = kctf_key_of(name.text, name.len);
	if (!kctf_field_find_own(type.dict, &at, &key))
		return false;
	placement = kctf_field_place(type.dict, at);
	if (placement.bit_offset > S64_MAX)
		return false;
	kctf_field_describe(type.dict, at, &placement, member);
	return true;
}

int kctf_find_member(struct kctf_type type, const char *path,
		     struct kctf_member *member)
{
	const struct kctf_dict *dict = type.dict;
	struct kctf_member found;
	struct kctf_meter meter;
	struct kctf_scan scan;
	int err = dict ? kctf_scan_start(&scan, path) : -EINVAL;

	if (err)
		return err;
	type.dict = kctf_meter_start(&meter, dict);
	if (find_own_member(type, scan.next, &found))
		err = kctf_unless_spent(type.dict, 0);
	else
		err = kctf_query_path(type, &scan, &found);
	if (err)
		return err;
	*member = found;
	member->type.dict = dict;
	return 0;
}
EXPORT_SYMBOL_GPL(kctf_find_member);
