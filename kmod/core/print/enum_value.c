// SPDX-License-Identifier: GPL-2.0-or-later
/* Prints a number as the enumerator, or the set of flags, that it stands for. */

#include "print.h"

static bool is_one_bit(u64 value)
{
	return value && !(value & (value - 1));
}

/* Whether the values are mostly single bits, in a way that no count passes through. */
static bool is_flag_set(const struct kctf_context *ctx, u32 id)
{
	u32 i, nr_bits = 0, nr_others = 0;
	bool has_three = false;
	u64 bits = 0;

	for (i = 0; i < kctf_id_count(ctx, id) && !kctf_must_stop(ctx); i++) {
		u64 value = kctf_enumerator_value(ctx, id, i);

		has_three |= value == 3;
		if (is_one_bit(value)) {
			nr_bits += !(bits & value);
			bits |= value;
		} else {
			nr_others += !!value;
		}
	}
	/* 1 and 2 may start a count, even if one odd value such as 0x80 ends it. */
	if ((bits & 3) == 3 && (bits & 4 ? has_three : nr_bits < 4))
		return false;
	return nr_bits > max(nr_others, 1U);
}

/*
 * Prints an enumerator's name, or flags as A|B|0x40. @type is a resolved enum. If the work
 * runs out, the text means nothing.
 *
 * Return: false if neither fits, so that nothing was printed.
 */
bool kctf_print_enum_value(const struct kctf_context *ctx, struct kctf_text *text,
			   struct kctf_type type, u64 value)
{
	struct kctf_enumerator exact;
	u64 rest = value;
	u32 i;

	if (!__kctf_enumerator_of(ctx, type, value, &exact)) {
		kctf_text_name(text, exact.name);
		return true;
	}
	if (kctf_enum_is_cut(ctx, type.id) || !is_flag_set(ctx, type.id))
		return false;
	for (i = 0; i < kctf_id_count(ctx, type.id); i++) {
		u64 flag = kctf_enumerator_value(ctx, type.id, i);

		if (kctf_print_must_stop(ctx, text))
			return true;
		if (!is_one_bit(flag) || !(rest & flag))
			continue;
		if (rest != value)
			kctf_text_char(text, '|');
		kctf_text_name(text, kctf_enumerator_name(ctx, type.id, i));
		rest &= ~flag;
	}
	if (rest && rest != value)
		kctf_text_format(text, "|%#llx", rest);
	return rest != value;
}
