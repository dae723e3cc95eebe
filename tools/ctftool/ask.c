// SPDX-License-Identifier: GPL-2.0-or-later
/* sizeof, offsetof, bits, value and at: the questions that ctffs also answers. */

#include "definitions.h"
#include "explain.h"
#include "core/answer.h"
#include "core/print.h"
#include "core/query.h"

static void print_as_json(const char *command, const char *query, const char *answer)
{
	g_auto(GStrv) lines = g_strsplit(answer, "\n", -1);
	json_object *object = json_object_new_object(), *paths;
	char *rest, **line;
	u64 first = strtoull(answer, &rest, 10);

	json_set_string(object, "query", query);
	if (!strcmp(command, "at")) {
		paths = json_add_array(object, "paths");
		for (line = lines; *line && **line; line++)
			json_append_string(paths, *line);
	} else if (!strcmp(command, "bits")) {
		json_set_number(object, "bit_offset", first);
		json_set_number(object, "bit_size", strtoull(rest, NULL, 10));
	} else {
		json_set_value(object, !strcmp(command, "sizeof") ? "size" :
			       !strcmp(command, "offsetof") ? "offset" : "value", first, *answer == '-');
	}
	json_print(object);
}

enum exit_status command_ask(const struct invocation *invocation)
{
	/* "ctftool sizeof struct page" needs no quotes. */
	g_autofree char *query = g_strjoinv(" ", invocation->args);
	g_autofree char *answer = g_malloc(2 * KCTF_MAX_TEXT);
	struct kctf_text text = kctf_text_for(answer, 2 * KCTF_MAX_TEXT);
	struct kctf_scan scan;
	struct source source;
	enum exit_status status = source_open(&source, &invocation->options);
	int err;

	if (status)
		return status;
	err = kctf_answer(kctf_question_find(invocation->command), &source.dict, query, &scan, &text);
	kctf_text_finish(&text, err);
	if (err)
		status = explain_failure(&source, query, err, &scan);
	else if (invocation->options.json)
		print_as_json(invocation->command, query, answer);
	else
		fputs(answer, stdout);
	if (!err && (strchr(query, '[') || strstr(answer, "][")))
		warn_of_array_order(&source.dict);
	source_close(&source);
	return status;
}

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

static enum exit_status name_in_enum(const struct source *source, const char *query, u64 number,
				     GPtrArray *names)
{
	char flags[KCTF_MAX_QUERY * 4];
	struct kctf_text text = kctf_text_for(flags, sizeof(flags));
	struct kctf_type type;
	enum exit_status status = find_whole_type(source, query, BIT(KCTF_CLASS_TYPEDEF) |
						  BIT(KCTF_CLASS_ENUM), &type);

	if (status)
		return status;
	type = kctf_type_resolve(type);
	if (kctf_type_kind(type) != KCTF_ENUM) {
		complain("%s: not a complete enum", query);
		return EXIT_NO_ANSWER;
	}
	add_names_of(names, type, number);
	if (!names->len && kctf_print_enum_value(&text, type, number)) {
		kctf_text_finish(&text, 0);
		g_ptr_array_add(names, g_strdup(flags));
	}
	return EXIT_ANSWERED;
}

static void name_in_view(const struct kctf_dict *dict, u64 number, GPtrArray *names)
{
	g_autoptr(GArray) all = definitions_in(dict, BIT(KCTF_CLASS_ENUMERATOR));
	struct kctf_enumerator found;
	struct kctf_match *match;

	for_each_definition(match, all) {
		kctf_match_enumerator(match, &found);
		if (found.value == number)
			g_ptr_array_add(names, definition_label(match));
	}
}

static void print_names(const GPtrArray *names, bool as_json)
{
	json_object *object = json_object_new_object();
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

/* From a name to its number, as in ctffs, or from a number to its names. */
enum exit_status command_value(const struct invocation *invocation)
{
	g_autofree char *query = g_strjoinv(" ", invocation->args);
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	enum exit_status status;
	struct source source;
	u64 number;

	if (!take_number(query, &number))
		return command_ask(invocation);
	status = source_open(&source, &invocation->options);
	if (status)
		return status;
	if (*query)
		status = name_in_enum(&source, query, number, names);
	else
		name_in_view(&source.dict, number, names);

	if (names->len) {
		print_names(names, invocation->options.json);
	} else if (!status) {
		complain("no enumerator%s%s has the value %lld", *query ? " of " : "", query, number);
		status = EXIT_NO_ANSWER;
	}
	source_close(&source);
	return status;
}
