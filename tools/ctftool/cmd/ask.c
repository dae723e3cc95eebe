// SPDX-License-Identifier: GPL-2.0-or-later
/* sizeof, offsetof, bits, value and at: the questions that ctffs also answers. */

#include "report/definitions.h"
#include "report/warnings.h"
#include "report/explain.h"
#include "input/paste.h"
#include "report/paths.h"
#include "core/print/answer.h"
#include "core/print/print.h"
#include "core/query/query.h"

static void print_as_json(const char *command, const char *query, const char *answer)
{
	g_auto(GStrv) lines = g_strsplit(answer, "\n", -1);
	json_object *object = json_new_object(), *paths;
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

/* The answer is one or two decimal numbers. */
static void print_as_hex(const char *answer)
{
	g_auto(GStrv) numbers = g_strsplit(answer, " ", -1);
	char **number;

	for (number = numbers; *number; number++)
		printf("%s0x%llx%c", **number == '-' ? "-" : "",
		       strtoull(*number + (**number == '-'), NULL, 10), number[1] ? ' ' : '\n');
}

/* After @query has been answered. */
static void warn_of_doubts(const struct source *source, const char *command, const char *query)
{
	struct kctf_enumerator enumerator;
	struct kctf_member member;
	struct kctf_type root;

	if (!strcmp(command, "value")) {
		if (!kctf_find_enumerator(&source->dict, query, &enumerator))
			warn_of_enum_values(enumerator.type);
		return;
	}
	if (!find_root(&source->dict, query, &root)) {
		warn_of_faults(root);
		warn_if_root_is_shared(source, query, root);
	}
	if (strcmp(command, "offsetof") && !find_place(&source->dict, query, &member) && !member.is_bitfield)
		warn_of_enum_size(member.type);
}

static enum exit_status ask(const char *command, const struct pasted *pasted)
{
	g_autofree char *answer = g_malloc(2 * KCTF_MAX_TEXT);
	struct kctf_text text = kctf_text_for(answer, 2 * KCTF_MAX_TEXT);
	const char *query = pasted->query;
	struct kctf_scan scan;
	struct source source;
	enum exit_status status = source_open(&source, &pasted->options);
	int err;

	if (status)
		return status;
	follow_root(&source, query);
	err = kctf_answer(kctf_question_find(command), &source.dict, query, &scan, &text);
	kctf_text_finish(&text, err);
	if (err)
		status = explain_failure(&source, query, err, &scan);
	else if (pasted->options.json)
		print_as_json(command, query, answer);
	else if (pasted->options.hex)
		print_as_hex(answer);
	else
		fputs(answer, stdout);
	if (!err)
		warn_of_doubts(&source, command, query);
	if (!err && (strchr(query, '[') || strstr(answer, "][")))
		warn_of_array_order(&source.dict);
	source_close(&source);
	return status;
}

enum exit_status command_ask(const struct invocation *invocation)
{
	struct pasted pasted;
	enum exit_status status;

	paste_read(&pasted, invocation, invocation->args);
	status = ask(invocation->command, &pasted);
	paste_free(&pasted);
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
	warn_of_enum_values(type);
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

/* @query names an enum, or is empty for all of them. */
static enum exit_status name_number(const struct options *options, const char *query, u64 number)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	struct source source;
	enum exit_status status = source_open(&source, options);

	if (status)
		return status;
	if (*query)
		status = name_in_enum(&source, query, number, names);
	else
		name_in_view(&source.dict, number, names);

	if (names->len) {
		print_names(names, options->json);
	} else if (!status) {
		complain("no enumerator%s%s has the value %lld", *query ? " of " : "", query, number);
		status = EXIT_NO_ANSWER;
	}
	source_close(&source);
	return status;
}

/* From a name to its number, as in ctffs, or from a number to its names. */
enum exit_status command_value(const struct invocation *invocation)
{
	enum exit_status status;
	struct pasted pasted;
	u64 number;

	paste_read(&pasted, invocation, invocation->args);
	if (take_number(pasted.query, &number))
		status = name_number(&pasted.options, pasted.query, number);
	else
		status = ask(invocation->command, &pasted);
	paste_free(&pasted);
	return status;
}
