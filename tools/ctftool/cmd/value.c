// SPDX-License-Identifier: GPL-2.0-or-later
/* ctftool value: from a constant to its value, or from a value to its constants. */

#include "ask.h"
#include "cmd.h"
#include "value_glob.h"

/* Cuts a number off the end of "ENUM 5", "ENUM=-5", "ENUM.0x5" or "5". */
static bool take_number(char *query, u64 *number)
{
	char *start = query + strlen(query);
	struct kctf_scan scan;
	bool is_negative;

	while (start > query && !strchr(" =.", start[-1]))
		start--;
	is_negative = *start == '-';
	if (kctf_scan_start(&scan, start + is_negative) || kctf_scan_number(&scan, number) ||
	    kctf_scan_end(&scan))
		return false;
	if (is_negative)
		*number = -*number;
	while (start > query && strchr(" =.", start[-1]))
		start--;
	*start = '\0';
	return true;
}

static void add_names_of(GPtrArray *names, struct kctf_type type, u64 number)
{
	struct kctf_enumerator found;
	struct kctf_iter iter = {};

	while (kctf_next_enumerator(type, &iter, &found) > 0) {
		if (found.value == number)
			g_ptr_array_add(names, escaped(found.name));
	}
}

static enum exit_status name_in_enum(const struct selection *selection, const char *query,
				     u64 number, GPtrArray *names)
{
	char flags[KCTF_MAX_QUERY * 4];
	struct kctf_text text = kctf_text_for(flags, sizeof(flags));
	struct kctf_type type;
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
	add_names_of(names, type, number);
	if (!names->len &&
	    kctf_print_enum_value(KCTF_UNLIMITED_CONTEXT(type.dict), &text, type, number)) {
		kctf_text_finish(&text, 0);
		g_ptr_array_add(names, g_strdup(flags));
	}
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
static enum exit_status name_number(const struct options *options, const char *query, u64 number)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	struct selection selection;
	enum exit_status status = selection_open(&selection, options);

	if (status)
		return status;
	if (is_glob(query))
		status = name_by_glob(&selection, query, number, names);
	else if (*query)
		status = name_in_enum(&selection, query, number, names);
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
	u64 number;

	paste_read(&pasted, invocation, invocation->args);
	if (take_number(pasted.query, &number))
		status = name_number(&pasted.options, pasted.query, number);
	else if (is_glob(pasted.query))
		status = list_matching(&pasted);
	else
		status = ask(invocation->command, &pasted);
	paste_free(&pasted);
	return status;
}
