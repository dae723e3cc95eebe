// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the families of flags in an archive, and names numbers by them. */

#include "flags.h"
#include "output.h"

/* @holder is one of a struct family's, with or without its star. Return: NULL if there is none. */
const struct kctf_family_details *family_held_by(const struct kctf_dict *view, const char *holder)
{
	return kctf_family_named(KCTF_UNLIMITED_CONTEXT(view), holder + (*holder == *KCTF_WORD_SCOPE));
}

/* Return: the name by which users ask for the family. */
char *first_holder(const struct family *family)
{
	const char *start = family->holders + (*family->holders == *KCTF_WORD_SCOPE);

	return g_strndup(start, strcspn(start, " "));
}

GPtrArray *flag_names(const struct kctf_dict *view, const struct kctf_family_details *family)
{
	GPtrArray *names = g_ptr_array_new();
	u32 i;

	for (i = 0; i < get_unaligned_le32(family->nr_flags); i++)
		g_ptr_array_add(names, (char *)kctf_flag_name(view, family, i));
	return names;
}

/* @is_whole receives whether all of @number has a name. */
char *flags_text(const struct kctf_dict *view, const struct kctf_family_details *family, u64 number,
		 bool *is_whole)
{
	char buffer[KCTF_MAX_QUERY];
	struct kctf_text text = kctf_text_for(buffer, sizeof(buffer));

	*is_whole = kctf_print_family(KCTF_UNLIMITED_CONTEXT(view), &text, family, number);
	if (kctf_text_finish(&text, 0) >= sizeof(buffer))
		die("the archive's names for those flags are too long");
	return g_strdup(buffer);
}

/* Return: the family whose bits the enumerators of @type number, as pageflags does; or NULL. */
const struct family *family_numbered_by(struct kctf_type type)
{
	const struct flag_group *group;
	struct kctf_enumerator anchor;
	const struct family *family;

	for (family = families; family < families + nr_families; family++) {
		for (group = family->groups; group < family->groups + ARRAY_SIZE(family->groups); group++) {
			if (group->form == FLAG_BIT && group->anchor &&
			    !kctf_find_enumerator(type.dict, group->anchor, &anchor) &&
			    anchor.type.id == kctf_type_resolve(type).id)
				return family;
		}
	}
	return NULL;
}

/* @type is a resolved enum. Return: an enumerator, or some that are flags; or NULL. */
char *enum_value_text(struct kctf_type type, u64 number)
{
	char buffer[KCTF_MAX_QUERY * 4];
	struct kctf_text text = kctf_text_for(buffer, sizeof(buffer));

	if (!kctf_print_enum_value(KCTF_UNLIMITED_CONTEXT(type.dict), &text, type, number))
		return NULL;
	kctf_text_finish(&text, 0);
	return g_strdup(buffer);
}
