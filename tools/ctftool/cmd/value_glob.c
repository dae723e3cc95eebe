// SPDX-License-Identifier: GPL-2.0-or-later
/* Lists the enumerators and macros whose names match a glob. */

#include <fnmatch.h>

#include "value_glob.h"

static int compare_values(const void *a, const void *b)
{
	const struct kctf_macro *left = a, *right = b;
	bool left_is_negative = left->is_signed && (s64)left->value < 0;
	bool right_is_negative = right->is_signed && (s64)right->value < 0;

	return right_is_negative - left_is_negative ?:
	       (left->value > right->value) - (left->value < right->value) ?:
	       left->is_alias - right->is_alias ?: strcmp(left->name, right->name);
}

/* Return: them in order of value; or NULL, after a complaint, if none matches or one is lost. */
GArray *matching_constants(const struct selection *selection, const char *glob)
{
	const struct kctf_dict *view = &selection->view;
	g_autoptr(GArray) enumerators = definitions_in(view, BIT(KCTF_CLASS_ENUMERATOR));
	g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(struct constant));
	struct kctf_enumerator enumerator;
	struct constant constant;
	struct kctf_match *match;
	u32 i;

	for_each_definition(match, enumerators) {
		enumerator = definition_enumerator(match);
		constant = (struct constant) {
			{ enumerator.name, enumerator.value, .is_signed = enumerator.is_signed },
			enumerator.type,
		};
		if (fnmatch(glob, enumerator.name, 0))
			continue;
		if (definition_is_cut(match)) {
			explain_loss(enumerator.name, enumerator.type);
			return NULL;
		}
		g_array_append_val(found, constant);
	}
	constant = (struct constant) {};
	for_each_macro(i, &constant.macro, view) {
		if (!fnmatch(glob, constant.macro.name, 0) &&
		    kctf_find_enumerator(view, constant.macro.name, &enumerator) == -ENOENT)
			g_array_append_val(found, constant);
	}
	g_array_sort(found, compare_values);
	if (found->len)
		return g_steal_pointer(&found);
	complain("no enumerator or macro matches %s", glob);
	explain_lack_of_macro(selection, "note that");
	return NULL;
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
	for (i = 0; i < found->len; i++) {
		const struct kctf_macro *constant = &g_array_index(found, struct constant, i).macro;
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
