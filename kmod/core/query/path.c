// SPDX-License-Identifier: GPL-2.0-or-later
/* Follows the .member and [N] steps of a path, such as "task_struct.pid_links[2].pprev". */

#include "query.h"

struct step {
	struct kctf_span text;	/* a member's name, or the whole subscript */
	u64 index;
	bool is_subscript;
	struct kctf_cursor member;	/* once it is taken; zeroed for a subscript */
};

static int parse_step(struct kctf_scan *scan, bool needs_dot, struct step *step)
{
	*step = (struct step) { .is_subscript = kctf_scan_char(scan, '[') };
	if (step->is_subscript) {
		const char *start = scan->next - 1;
		int err = kctf_scan_subscript(scan, &step->index);

		step->text = kctf_scan_since(scan, start);
		return err;
	}
	if (!kctf_scan_char(scan, '.') && needs_dot)
		return kctf_scan_unexpected(scan);
	if (!kctf_scan_word(scan, &step->text))
		return kctf_scan_malformed(scan, "expected a member's name");
	return 0;
}

/*
 * Call this when a lookup has failed with @err. If the steps that are left are malformed, it
 * reports that instead, so that a malformed query gets the same error from every view.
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

/* Explains why @step cannot be taken from a value of @type. */
static int refuse_step(const struct kctf_context *ctx, const struct kctf_type *type,
		       struct kctf_scan *scan, const struct step *step)
{
	u32 id = kctf_id_resolve(ctx, type->id);
	enum kctf_record_kind kind = kctf_id_kind(ctx, id);

	if (kctf_type_is_synthetic(type))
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

static bool move_by(struct kctf_member *at, u64 bits)
{
	return !check_add_overflow(at->bit_offset, bits, &at->bit_offset) &&
	       at->bit_offset <= S64_MAX;
}

static int enter_member(const struct kctf_context *ctx, struct kctf_member *at,
			struct kctf_scan *scan, struct step *step)
{
	struct kctf_key key = kctf_key_of(step->text.text, step->text.len);
	u32 id = kctf_id_resolve(ctx, at->type.id);
	struct kctf_placement placement;
	u64 holder_offset;
	int err;

	if (kctf_type_is_synthetic(&at->type) || !kctf_kind_is_aggregate(kctf_id_kind(ctx, id)))
		return refuse_step(ctx, &at->type, scan, step);
	err = kctf_search_members(ctx, id, &key, &step->member, &holder_offset);
	if (err)
		return kctf_scan_fail(scan, err, step->text, err == -ENOENT ? "no such member" :
				      err == -EOVERFLOW ? KCTF_LOST_LAYOUT : KCTF_TOO_COMPLEX);

	placement = kctf_member_placement(ctx, step->member);
	if (!move_by(at, holder_offset) || !move_by(at, placement.bit_offset))
		return kctf_scan_fail(scan, -ERANGE, step->text, "the offset is too large");
	at->type = kctf_type_of(ctx, placement.type);
	at->name = kctf_member_name(ctx, step->member);
	at->is_bitfield = placement.is_bitfield;
	at->bit_size = placement.bits;
	return 0;
}

static int enter_element(const struct kctf_context *ctx, struct kctf_member *at,
			 struct kctf_scan *scan, const struct step *step)
{
	u64 length, bits;
	s64 size;

	if (kctf_type_has_mark(ctx, at->type, KCTF_MARK_ROWS_LOST))
		return kctf_scan_fail(scan, -EOVERFLOW, step->text, KCTF_LOST_ROWS);
	if (at->is_bitfield || !kctf_type_enter_array(ctx, &at->type, &length))
		return refuse_step(ctx, &at->type, scan, step);
	if (!kctf_array_takes_index(length, step->index))
		return kctf_scan_fail(scan, -ERANGE, step->text, "index outside the array");

	size = __kctf_type_size(ctx, at->type);
	if (size == -ENODATA)
		return kctf_scan_fail(scan, -ENODATA, step->text,
				      "the array's elements have an incomplete type");
	if (size == -EOVERFLOW)
		return kctf_scan_fail(scan, size, step->text, KCTF_LOST_LAYOUT);
	if (size < 0 || check_mul_overflow(step->index, (u64)size * 8, &bits) || !move_by(at, bits))
		return kctf_scan_fail(scan, -ERANGE, step->text, "the offset is too large");
	return 0;
}

/*
 * Takes the whole rest of the query: one step or more from @type. The first dot is optional.
 * @last, unless it is NULL, receives the member that the last step took.
 */
static int follow_steps(const struct kctf_context *ctx, struct kctf_type type,
			struct kctf_scan *scan, struct kctf_member *member,
			struct kctf_cursor *last)
{
	struct kctf_member at = { .type = type, .name = "" };
	const char *start = scan->next;
	bool needs_dot = false;

	do {
		struct step step;
		int err = parse_step(scan, needs_dot, &step);

		if (err)
			return err;
		err = step.is_subscript ? enter_element(ctx, &at, scan, &step) :
					  enter_member(ctx, &at, scan, &step);
		if (kctf_must_stop(ctx))
			return kctf_scan_fail(scan, -E2BIG, step.text, KCTF_TOO_COMPLEX);
		if (err)
			return kctf_query_prefer_syntax_error(scan, err);
		needs_dot = true;
		if (last)
			*last = step.member;
	} while (kctf_scan_peek(scan));

	if (!at.is_bitfield) {
		s64 size = __kctf_type_size(ctx, at.type);

		at.bit_size = size < 0 ? 0 : size * 8;
	}
	if (kctf_out_of_work(ctx))
		return kctf_scan_fail(scan, -E2BIG, kctf_scan_since(scan, start), KCTF_TOO_COMPLEX);
	*member = at;
	return 0;
}

/* As kctf_query_path(). @last is left alone if there is only a root; see follow_steps(). */
int kctf_query_path_to(const struct kctf_context *ctx, struct kctf_scan *scan, bool needs_member,
		       struct kctf_member *member, struct kctf_cursor *last)
{
	char next;
	int err;

	*member = (struct kctf_member) {};
	err = kctf_query_root(ctx, scan, &member->type);
	next = kctf_scan_peek(scan);
	if (needs_member && (!err || err == -ENOENT || err == -ENOTUNIQ) && !next)
		return kctf_scan_malformed(scan, "expected .member after the type");
	if (err)
		return kctf_query_prefer_syntax_error(scan, err);
	if (next != '.' && next != '[')
		return kctf_scan_end(scan);
	return follow_steps(ctx, member->type, scan, member, last);
}

static noinline_for_stack int parse_and_find_member(const struct kctf_context *ctx,
						    struct kctf_type type, const char *path,
						    struct kctf_member *member)
{
	struct kctf_scan scan;

	return kctf_scan_start(&scan, path) ?: follow_steps(ctx, type, &scan, member, NULL);
}

/* Most paths are one name, which needs no parsing. */
int kctf_find_member(struct kctf_type type, const char *path, struct kctf_member *member)
{
	const struct kctf_context *ctx = KCTF_CONTEXT(type.dict);
	size_t len = 0;
	u32 id;

	if (!type.dict)
		return -EINVAL;
	id = kctf_id_unalias(ctx, kctf_type_record_id(type));
	while (path && len < KCTF_MAX_QUERY && kctf_is_word_char(path[len]))
		len++;
	if (!len || len == KCTF_MAX_QUERY || path[len] || kctf_is_digit(*path) ||
	    !kctf_kind_is_aggregate(kctf_id_kind(ctx, id)))
		return parse_and_find_member(ctx, type, path, member);
	return kctf_member_named(ctx, id, kctf_key_of(path, len), member);
}
EXPORT_SYMBOL_GPL(kctf_find_member);
