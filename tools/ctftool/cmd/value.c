// SPDX-License-Identifier: GPL-2.0-or-later
/* ctftool value: from a constant to its value, or from a value to its constants. */

#include "ask.h"
#include "cmd.h"
#include "value_glob.h"

static void add_names_of(GPtrArray *names, struct kctf_type type, u64 number)
{
	struct kctf_enumerator found;
	struct kctf_iter iter = {};

	while (kctf_next_enumerator(type, &iter, &found) > 0) {
		if (found.value == number)
			g_ptr_array_add(names, escaped(found.name));
	}
}

/* The enumerators of @type are the numbers of @family's bits, so a number may be one, or a mask. */
static enum exit_status name_bit_or_bits(const struct selection *selection, const char *query,
					 const struct family *family, struct kctf_type type,
					 const char *written, GPtrArray *names)
{
	g_autofree char *holder = first_holder(family), *as_mask = NULL;
	const struct kctf_family_details *stored = family_held_by(&selection->view, holder);
	u64 number = number_of(written);
	bool is_whole;

	add_names_of(names, type, number);
	if (!stored || (names->len && is_decimal(written)))
		return EXIT_ANSWERED;
	as_mask = flags_text(&selection->view, stored, number, &is_whole);
	if (!names->len) {
		g_ptr_array_add(names, g_steal_pointer(&as_mask));
		return EXIT_ANSWERED;
	}
	complain("%s numbers bits, so %s could be a mask or a bit's number:", query, written);
	fprintf(stderr, "  ctftool flags %s %s  %s\n  ctftool value %s %llu  %s\n", holder, written,
		as_mask, query, number, (char *)names->pdata[0]);
	g_ptr_array_set_size(names, 0);
	return EXIT_NO_ANSWER;
}

static enum exit_status name_in_enum(const struct selection *selection, const char *query,
				     const char *written, GPtrArray *names)
{
	u64 number = number_of(written);
	const struct family *family;
	struct kctf_type type;
	char *flags;
	enum exit_status status = find_whole_type(selection, query, BIT(KCTF_CLASS_TYPEDEF) |
						  BIT(KCTF_CLASS_ENUM), &type);

	if (status)
		return status;
	type = kctf_type_resolve(type);
	if (kctf_type_kind(type) != KCTF_ENUM) {
		complain("%s: not a complete enum", query);
		return EXIT_NO_ANSWER;
	}
	if (kctf_enum_is_cut(KCTF_CONTEXT(type.dict), type.id))
		return explain_loss(query, type);
	family = family_numbered_by(type);
	if (family)
		return name_bit_or_bits(selection, query, family, type, written, names);
	add_names_of(names, type, number);
	flags = names->len ? NULL : enum_value_text(type, number);
	if (flags)
		g_ptr_array_add(names, flags);
	return EXIT_ANSWERED;
}

static void name_in_view(const struct kctf_dict *view, u64 number, GPtrArray *names)
{
	g_autoptr(GArray) all = definitions_in(view, BIT(KCTF_CLASS_ENUMERATOR));
	struct kctf_match *match;

	for_each_definition(match, all) {
		if (definition_enumerator(match).value == number && !definition_is_cut(match))
			g_ptr_array_add(names, definition_label(match));
	}
}

static void print_names(const GPtrArray *names, bool as_json)
{
	json_object *object = json_new_object();
	json_object *array = json_add_array(object, "names");
	unsigned int i;

	for (i = 0; i < names->len; i++) {
		if (as_json)
			json_append_string(array, names->pdata[i]);
		else
			puts(names->pdata[i]);
	}
	if (as_json)
		json_print(object);
	else
		json_object_put(object);
}

/* @query names an enum, is a glob, or is empty for all enums. */
static enum exit_status name_number(const struct options *options, const char *query,
				    const char *written)
{
	u64 number = number_of(written);
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	struct selection selection;
	enum exit_status status = selection_open(&selection, options);

	if (status)
		return status;
	if (is_glob(query))
		status = name_by_glob(&selection, query, written, names);
	else if (*query)
		status = name_in_enum(&selection, query, written, names);
	else
		name_in_view(&selection.view, number, names);

	if (names->len) {
		print_names(names, options->json);
	} else if (!status) {
		complain("no enumerator%s%s has the value %lld", *query ? " of " : "", query,
			 number);
		status = EXIT_NO_ANSWER;
	}
	selection_close(&selection);
	return status;
}

static enum exit_status list_matching(const struct pasted *pasted)
{
	struct selection selection;
	enum exit_status status = selection_open(&selection, &pasted->options);

	if (status)
		return status;
	status = list_constants(&selection, &pasted->options, pasted->query);
	selection_close(&selection);
	return status;
}

enum exit_status command_value(const struct invocation *invocation)
{
	enum exit_status status;
	struct pasted pasted;

	paste_read(&pasted, invocation, invocation->args);
	if (pasted.number)
		status = name_number(&pasted.options, pasted.query, pasted.number);
	else if (is_glob(pasted.query))
		status = list_matching(&pasted);
	else
		status = ask(invocation->command, &pasted);
	paste_free(&pasted);
	return status;
}
