// SPDX-License-Identifier: GPL-2.0-or-later
/* Lists the enumerators and macros whose names match a glob, or decodes a number by them. */

#include <fnmatch.h>

#include "value_glob.h"

/*
 * An enumerator is kept in the same form as a macro.
 *
 * Return: NULL, after a complaint, if none matches, or the value of one is lost.
 */
static GArray *matching_constants(const struct selection *selection, const char *glob)
{
	const struct kctf_dict *view = &selection->view;
	g_autoptr(GArray) enumerators = definitions_in(view, BIT(KCTF_CLASS_ENUMERATOR));
	g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(struct kctf_macro));
	struct kctf_enumerator enumerator;
	struct kctf_macro constant;
	struct kctf_match *match;
	u32 i;

	for_each_definition(match, enumerators) {
		enumerator = definition_enumerator(match);
		constant = (struct kctf_macro) {
			enumerator.name, enumerator.value, .is_signed = enumerator.is_signed
		};
		if (fnmatch(glob, constant.name, 0))
			continue;
		if (definition_is_cut(match)) {
			explain_loss(constant.name, enumerator.type);
			return NULL;
		}
		g_array_append_val(found, constant);
	}
	for_each_macro(i, &constant, view) {
		if (!fnmatch(glob, constant.name, 0) &&
		    kctf_find_enumerator(view, constant.name, &enumerator) == -ENOENT)
			g_array_append_val(found, constant);
	}
	if (found->len)
		return g_steal_pointer(&found);
	complain("no enumerator or macro matches %s", glob);
	explain_lack_of_macro(selection, "note that");
	return NULL;
}

static int compare_values(const void *a, const void *b)
{
	const struct kctf_macro *left = a, *right = b;
	bool left_is_negative = left->is_signed && (s64)left->value < 0;
	bool right_is_negative = right->is_signed && (s64)right->value < 0;

	return right_is_negative - left_is_negative ?:
	       (left->value > right->value) - (left->value < right->value) ?:
	       left->is_alias - right->is_alias ?: strcmp(left->name, right->name);
}

enum exit_status list_constants(const struct selection *selection, const struct options *options,
				const char *glob)
{
	g_autoptr(GArray) found = matching_constants(selection, glob);
	json_object *array;
	u32 i;

	if (!found)
		return EXIT_NO_ANSWER;
	array = json_new_array();
	g_array_sort(found, compare_values);
	for (i = 0; i < found->len; i++) {
		const struct kctf_macro *constant = &g_array_index(found, struct kctf_macro, i);
		g_autofree char *value =
			number_text(constant->value, constant->is_signed, options->hex);
		json_object *object = json_append_object(array);

		json_set_name(object, "name", constant->name);
		json_set_value(object, "value", constant->value, constant->is_signed);
		if (!options->json)
			printf("%s\t%s\n", json_text(object, "name"), value);
	}
	if (options->json)
		json_print(array);
	else
		json_object_put(array);
	return EXIT_ANSWERED;
}

/* Whether the constants count, as AF_* do, so that one of several bits is no set of flags. */
static bool is_count(const GArray *constants)
{
	const u32 wanted = BIT(3) | BIT(5) | BIT(6) | BIT(7);
	u32 i, seen = 0;

	for (i = 0; i < constants->len; i++) {
		u64 value = g_array_index(constants, struct kctf_macro, i).value;

		seen |= value < 8 ? BIT(value) : 0;
	}
	return (seen & wanted) == wanted;
}

/* Return: the constant with the most bits, all of which are in @rest; or NULL. */
static const struct kctf_macro *widest_within(const GArray *constants, u64 rest, int most_bits)
{
	const struct kctf_macro *widest = NULL;
	int nr_bits = 0;
	u32 i;

	for (i = 0; i < constants->len; i++) {
		const struct kctf_macro *constant = &g_array_index(constants, struct kctf_macro, i);
		int count = __builtin_popcountll(constant->value);

		if (!(constant->value & ~rest) && count > nr_bits && count <= most_bits) {
			widest = constant;
			nr_bits = count;
		}
	}
	return widest;
}

/*
 * The widest come first, so that S_IFLNK is not taken for S_IFREG|S_IFCHR.
 *
 * Return: NULL if none fits.
 */
static char *as_flags(const GArray *constants, u64 number)
{
	g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(struct kctf_macro));
	int most_bits = is_count(constants) ? 1 : 64;
	const struct kctf_macro *part;
	GString *text;
	u32 i;

	for (; (part = widest_within(constants, number, most_bits)); number &= ~part->value)
		g_array_append_val(parts, *part);
	if (!parts->len || (number && most_bits == 1))
		return NULL;
	g_array_sort(parts, compare_values);
	text = g_string_new(NULL);
	for (i = 0; i < parts->len; i++) {
		g_autofree char *name = escaped(g_array_index(parts, struct kctf_macro, i).name);

		g_string_append_printf(text, "%s%s", i ? "|" : "", name);
	}
	if (number)
		g_string_append_printf(text, "|%#llx", number);
	return g_string_free(text, FALSE);
}

/* Adds to @names each constant that has the value or, if none has, the flags that make it up. */
enum exit_status name_by_glob(const struct selection *selection, const char *glob, u64 number,
			      GPtrArray *names)
{
	g_autoptr(GArray) found = matching_constants(selection, glob);
	char *flags;
	u32 i;

	if (!found)
		return EXIT_NO_ANSWER;
	g_array_sort(found, compare_values);
	for (i = 0; i < found->len; i++) {
		if (g_array_index(found, struct kctf_macro, i).value == number)
			g_ptr_array_add(names,
					escaped(g_array_index(found, struct kctf_macro, i).name));
	}
	flags = names->len ? NULL : as_flags(found, number);
	if (flags)
		g_ptr_array_add(names, flags);
	if (!names->len)
		complain("no constant that matches %s has the value %lld", glob, number);
	return names->len ? EXIT_ANSWERED : EXIT_NO_ANSWER;
}
