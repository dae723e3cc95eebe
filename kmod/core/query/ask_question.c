// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Answers the questions that ctffs and ctftool share: sizeof, offsetof and the rest. The
 * answers are values here; the print stage makes text of them.
 */

#include "query.h"

static int ask_size(const struct kctf_context *ctx, struct kctf_scan *scan, u64 *bytes)
{
	const char *query = scan->next;
	struct kctf_member member;
	int err = kctf_query_path(ctx, scan, false, &member);
	s64 size;

	if (err)
		return err;
	/* The size of a variable "int a[]" is not 0, but unknown. */
	if (member.type.symbol && !__kctf_array_length(ctx, member.type))
		return kctf_blame_query(scan, query, -ENODATA, NULL);
	size = member.is_bitfield ? -EDOM : __kctf_type_size(ctx, member.type);
	if (size < 0)
		return kctf_blame_query(scan, query, size, "the size is too large");
	*bytes = size;
	return 0;
}

static int ask_offset(const struct kctf_context *ctx, struct kctf_scan *scan, u64 *bytes)
{
	const char *query = scan->next;
	struct kctf_member member;
	int err = kctf_query_path(ctx, scan, true, &member);

	if (err)
		return err;
	/* Only a bit-field can start within a byte, whatever its type says. */
	if (member.is_bitfield || member.bit_offset % 8)
		return kctf_blame_query(scan, query, -EDOM, NULL);
	*bytes = member.bit_offset / 8;
	return 0;
}

static int ask_bits(const struct kctf_context *ctx, struct kctf_scan *scan,
		    struct kctf_numbers *numbers)
{
	const char *query = scan->next;
	struct kctf_member member;
	int err = kctf_query_path(ctx, scan, true, &member);
	s64 size;

	if (err)
		return err;
	size = member.is_bitfield ? 0 : __kctf_type_size(ctx, member.type);
	if (size < 0)
		return kctf_blame_query(scan, query, size, "the size is too large");
	*numbers = (struct kctf_numbers) { { member.bit_offset, member.bit_size }, .count = 2 };
	return 0;
}

static int ask_value(const struct kctf_context *ctx, struct kctf_scan *scan,
		     struct kctf_numbers *numbers)
{
	struct kctf_constant constant;
	int err = kctf_query_constant(ctx, scan, &constant);

	if (err)
		return err;
	numbers->values[0] = constant.value;
	numbers->is_signed = constant.is_signed;
	return 0;
}

static noinline_for_stack int ask_alignment(const struct kctf_context *ctx, struct kctf_scan *scan,
					    struct kctf_numbers *numbers)
{
	const char *query = scan->next;
	struct kctf_alignment alignment;
	struct kctf_cursor last = {};
	struct kctf_member member;
	int err = kctf_query_path_to(ctx, scan, false, &member, &last);

	if (err)
		return err;
	if (member.is_bitfield)
		err = -EDOM;
	else if (last.id)
		err = kctf_member_alignment(ctx, last, &alignment);
	else if (member.type.symbol)
		err = kctf_variable_alignment(ctx, member.type, &alignment);
	else
		err = kctf_type_alignment(ctx, member.type, &alignment);
	if (err)
		return kctf_blame_query(scan, query, err, NULL);
	numbers->values[0] = alignment.bytes;
	numbers->is_inferred = alignment.is_inferred;
	return 0;
}

int kctf_ask_numbers(const struct kctf_context *ctx, enum kctf_quantity quantity,
		     const char *query, struct kctf_scan *scan, struct kctf_numbers *numbers)
{
	int err = kctf_scan_start(scan, query);

	if (err)
		return err;
	*numbers = (struct kctf_numbers) { .count = 1 };
	switch (quantity) {
	case KCTF_SIZE:
		err = ask_size(ctx, scan, numbers->values);
		break;
	case KCTF_OFFSET:
		err = ask_offset(ctx, scan, numbers->values);
		break;
	case KCTF_BITS:
		err = ask_bits(ctx, scan, numbers);
		break;
	case KCTF_VALUE:
		err = ask_value(ctx, scan, numbers);
		break;
	case KCTF_ALIGNMENT:
		err = ask_alignment(ctx, scan, numbers);
		break;
	}
	return kctf_finish_question(ctx, query, scan, err);
}

static int parse_byte(const struct kctf_context *ctx, struct kctf_scan *scan,
		      struct kctf_byte_search *search)
{
	/* A name that is missing or ambiguous is reported only if the rest is well formed. */
	int lookup_err = kctf_query_root(ctx, scan, &search->root);
	int err;

	if (lookup_err && lookup_err != -ENOENT && lookup_err != -ENOTUNIQ)
		return lookup_err;
	if (!kctf_scan_char(scan, '+'))
		return kctf_scan_malformed(scan, "expected +OFFSET after the type");
	err = kctf_scan_number(scan, &search->offset);
	if (err)
		return err;
	err = kctf_scan_end(scan);
	if (err)
		return err;
	return lookup_err;
}

/* Starts a search for the members that cover TYPE+OFFSET. */
int kctf_ask_byte(const struct kctf_context *ctx, const char *query, struct kctf_scan *scan,
		  struct kctf_byte_search *search)
{
	int err = kctf_scan_start(scan, query);

	if (err)
		return err;
	memset(search, 0, sizeof(*search));
	return kctf_finish_question(ctx, query, scan, parse_byte(ctx, scan, search));
}

/* Finds the definitions in @class of a name, which is taken as it is, without parsing. */
int kctf_ask_definitions(const struct kctf_context *ctx, enum kctf_class class, const char *query,
			 struct kctf_scan *scan, struct kctf_match *match)
{
	int err = kctf_scan_start(scan, query);
	struct kctf_span name;
	struct kctf_key key;

	if (err)
		return err;
	key = kctf_key_of_string(query);
	name = (struct kctf_span) { key.text, key.len };
	err = kctf_look_up(ctx, &key, BIT(class), match);
	if (err)
		kctf_blame_name(scan, err, name, BIT(class));
	else if (kctf_match_is_forward(match))
		err = kctf_blame_incomplete(scan, name);
	return kctf_finish_question(ctx, query, scan, err);
}

/* Return: @err; but -E2BIG if the work ran out, and -EINTR if that was because of a kill. */
int kctf_finish_question(const struct kctf_context *ctx, const char *query, struct kctf_scan *scan,
			 int err)
{
	if (err != -E2BIG && kctf_out_of_work(ctx))
		err = kctf_blame_query(scan, query, -E2BIG, NULL);
	return err == -E2BIG && kctf_yield() ? -EINTR : err;
}
