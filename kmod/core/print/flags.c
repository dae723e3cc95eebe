// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Prints a number by the names of a family of flags. ctftool has worked the families out, and
 * they are in the parent's details.
 */

#include "print.h"

#define FLAG_WORK	2
/* A field that is larger than this is no index, and reads better in hex. */
#define MAX_INDEX	1023

static bool has_name(const struct kctf_context *ctx, const u8 *word, const char *name, size_t len)
{
	const char *stored = kctf_details_name(ctx->view->dicts[KCTF_ROLE_PARENT], word);

	kctf_charge(ctx, kctf_name_work(len));
	return !strncmp(stored, name, len) && !stored[len];
}

/* Return: NULL if there is none. */
static const struct kctf_family_details *find_family(const struct kctf_context *ctx,
						     struct kctf_span scope, const char *name)
{
	const struct kctf_ctf_dict *parent = ctx->view->dicts[KCTF_ROLE_PARENT];
	const struct kctf_family_details *all = kctf_table_entries(parent, KCTF_TABLE_FAMILIES);
	u32 count = kctf_table_length(parent, KCTF_TABLE_FAMILIES, sizeof(*all));
	size_t len = strlen(name);
	u32 i = kctf_seek_name(parent, ctx->meter, KCTF_TABLE_FAMILIES, sizeof(*all), name, len);

	kctf_charge(ctx, kctf_name_work(len + scope.len));
	for (; i < count && has_name(ctx, all[i].name, name, len) && !kctf_must_stop(ctx); i++) {
		if (has_name(ctx, all[i].scope, scope.text, scope.len))
			return &all[i];
	}
	return NULL;
}

/* @what is STRUCT.MEMBER, a typedef, a variable or a word. Return: NULL if there is none. */
const struct kctf_family_details *kctf_family_named(const struct kctf_context *ctx, const char *what)
{
	const char *dot = strchr(what, '.');

	if (dot)
		return find_family(ctx, (struct kctf_span) { what, dot - what }, dot + 1);
	return find_family(ctx, kctf_span_of(KCTF_WORD_SCOPE), what) ?:
	       find_family(ctx, kctf_span_of(""), what);
}

/*
 * @name is of a member of struct @holder or, if that is 0, of a variable. It may be NULL.
 *
 * Return: the family of that member or variable, or else of a typedef of its type; or NULL.
 */
const struct kctf_family_details *kctf_family_of(const struct kctf_context *ctx, u32 holder,
						 const char *name, struct kctf_type type)
{
	const char *tag = holder ? kctf_id_name(ctx, holder) : "";
	const struct kctf_family_details *family = NULL;
	u32 id = kctf_type_record_id(type);

	if (!kctf_table_entries(ctx->view->dicts[KCTF_ROLE_PARENT], KCTF_TABLE_FAMILIES))
		return NULL;
	if (name && (*tag || !holder))
		family = find_family(ctx, kctf_span_of(tag), name);
	for (; !family && kctf_kind_is_alias(kctf_id_kind(ctx, id)) && !kctf_must_stop(ctx);
	     id = kctf_id_target(ctx, id))
		family = find_family(ctx, kctf_span_of(""), kctf_id_name(ctx, id));
	return family;
}

static const struct kctf_flag_details *flags_of(const struct kctf_dict *view,
						const struct kctf_family_details *family)
{
	const struct kctf_flag_details *all = kctf_table_entries(view->dicts[KCTF_ROLE_PARENT],
								 KCTF_TABLE_FLAGS);

	return all + get_unaligned_le32(family->first_flag);
}

const char *kctf_flag_name(const struct kctf_dict *view, const struct kctf_family_details *family,
			   u32 position)
{
	return kctf_details_name(view->dicts[KCTF_ROLE_PARENT], flags_of(view, family)[position].name);
}

/* Return: the bits of @number that have no name. */
static u64 print_names(const struct kctf_context *ctx, struct kctf_text *text,
		       const struct kctf_family_details *family, u64 number, const char *sign)
{
	u32 i, count = get_unaligned_le32(family->nr_flags);
	u64 taken = 0;

	for (i = 0; i < count && !kctf_print_must_stop(ctx, text); i++) {
		const struct kctf_flag_details *flag = flags_of(ctx->view, family) + i;
		u64 mask = get_unaligned_le64(flag->mask), bits = number & mask;

		kctf_charge(ctx, FLAG_WORK);
		if (taken & mask ||
		    (flag->is_number ? !bits : bits != get_unaligned_le64(flag->value)))
			continue;
		kctf_text_add(text, taken ? "|" : sign);
		kctf_text_name(text, kctf_flag_name(ctx->view, family, i));
		taken |= mask;
		if (flag->is_number) {
			bits >>= __ffs64(mask);
			kctf_text_format(text, bits > MAX_INDEX ? "=%#llx" : "=%llu", bits);
		}
	}
	return number & ~taken;
}

/* If the work runs out, the text means nothing. Return: whether all of @number has a name. */
bool kctf_print_family(const struct kctf_context *ctx, struct kctf_text *text,
		       const struct kctf_family_details *family, u64 number)
{
	/* A function that returns an int leaves the upper half of the register 0. */
	bool is_error = family->kind == KCTF_FAMILY_ERRORS && (s32)number < 0 &&
			(number == (u32)number || number == (u64)(s32)number);
	size_t start = text->len;
	u64 rest = print_names(ctx, text, family, is_error ? -(u32)number : number,
			       is_error ? "-" : "");

	if (text->len > start && rest)
		kctf_text_format(text, "|%#llx", rest);
	if (text->len > start)
		return !rest;
	if (!number || family->kind == KCTF_FAMILY_COUNT || family->kind == KCTF_FAMILY_ERRORS)
		kctf_text_value(text, number, true);
	else
		kctf_text_format(text, "%#llx", number);
	return false;
}

int kctf_print_flags(const struct kctf_dict *view, const char *what, u64 number, char *buffer,
		     size_t size)
{
	const struct kctf_context *ctx = KCTF_CONTEXT(view);
	struct kctf_text text = kctf_text_for(buffer, size);
	const struct kctf_family_details *family;

	if (!view || !what || strnlen(what, KCTF_MAX_QUERY) == KCTF_MAX_QUERY)
		return kctf_text_finish(&text, -EINVAL);
	family = kctf_family_named(ctx, what);
	if (family)
		kctf_print_family(ctx, &text, family, number);
	if (kctf_print_must_stop(ctx, &text))
		return kctf_text_finish(&text, -E2BIG);
	return kctf_text_finish(&text, family ? 0 : -ENOENT);
}
EXPORT_SYMBOL_GPL(kctf_print_flags);
