// SPDX-License-Identifier: GPL-2.0-or-later
/* Prints a number as the enumerator, or the set of flags, that it stands for. */

#include "print.h"

static bool is_one_bit(u64 value)
{
	return value && !(value & (value - 1));
}

/* Whether the values are mostly single bits, and not simply a count that passes 1, 2 and 4. */
static bool is_flag_set(const struct kctf_context *ctx, u32 id)
{
	u32 i, count = kctf_id_count(ctx, id), flags = 0;
	bool is_count = true;

	for (i = 0; i < count && !kctf_must_stop(ctx); i++) {
		u64 value = kctf_enumerator_value(ctx, id, i);

		flags += is_one_bit(value);
		is_count &= value == kctf_enumerator_value(ctx, id, 0) + i;
	}
	return 2 * flags > count && (!is_count || flags == count);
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
