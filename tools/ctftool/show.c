// SPDX-License-Identifier: GPL-2.0-or-later
/* show and find: every definition of a name, in one view or in every module. */

#include "definitions.h"
#include "explain.h"
#include "core/print.h"
#include "core/query.h"

#define CLONE_NOTE "is a compiler's clone, so its arguments may differ from the source's"

/* What the user typed, and what it names. */
struct request {
	char *query;
	char *clone;	/* the symbol, if it is a clone of the name */
	char *name;
	struct kctf_specifier specifier;
};

struct finder {
	struct request *request;
	json_object *found;
	bool as_json;
};

static void request_free(struct request *request)
{
	g_free(request->query);
	g_free(request->clone);
	g_free(request->name);
}

static enum exit_status parse_request(const struct source *source, char **args,
				      struct request *request)
{
	char *query = g_strstrip(g_strjoinv(" ", args));
	/* Of "foo" in "foo.isra.0+0x1c/0x80", as a backtrace has it. */
	size_t len = strcspn(query, ".+");
	struct kctf_scan scan;
	int err;

	*request = (struct request) { .query = query };
	if (query[len] == '.')
		request->clone = g_strndup(query, strcspn(query, "+"));
	request->name = g_strndup(query, len);
	err = kctf_scan_start(&scan, request->name) ?:
	      kctf_parse_specifier(&scan, &request->specifier) ?: kctf_scan_end(&scan);
	if (err)
		return explain_failure(source, request->name, err, &scan);

	if (request->specifier.classes == KCTF_ANY_TYPE)
		request->specifier.classes = query[len] ? BIT(KCTF_CLASS_FUNCTION) : ANY_CLASS;
	/* The specifier's name is all that is needed from here on. */
	memmove(request->name, request->specifier.name.text, request->specifier.name.len);
	request->name[request->specifier.name.len] = '\0';
	return EXIT_ANSWERED;
}

static GArray *look_up(const struct kctf_dict *dict, const struct request *request)
{
	struct kctf_match match;

	if (request->specifier.spelling >= 0 &&
	    !kctf_names_match_spelling(dict, request->specifier.spelling, &match))
		return definitions_named(dict, definition_name(&match), BIT(KCTF_CLASS_BASE));
	return definitions_named(dict, request->name, request->specifier.classes);
}

static enum exit_status explain_miss(const struct source *source, const struct request *request)
{
	struct kctf_key key = kctf_key_of_string(request->name);
	unsigned int types = request->specifier.classes & KCTF_ANY_TYPE;
	struct kctf_match match;
	struct kctf_scan scan;

	if (types && !kctf_names_match(&source->dict, &key, types, &match)) {
		kctf_query_incomplete(&scan, (struct kctf_span) { key.text, key.len });
		return explain_failure(source, request->name, -ENODATA, &scan);
	}
	if (request->clone && !kctf_names_match(&source->dict, &key, KCTF_ANY_TYPE, &match)) {
		complain("%s: show and find take a name; for a member, use offsetof or sizeof",
			 request->query);
		return EXIT_TROUBLE;
	}
	return explain_missing(source, request->name, request->specifier.classes);
}

static enum exit_status show_as_text(const struct source *source, GArray *found,
				     const struct request *request, const struct options *options)
{
	g_autofree char *buffer = g_malloc(2 * KCTF_MAX_TEXT);
	struct kctf_text text = kctf_text_for(buffer, 2 * KCTF_MAX_TEXT);
	unsigned int style = (options->expand ? KCTF_STYLE_EXPAND : 0) |
			     (options->hex ? KCTF_STYLE_HEX : 0);
	struct kctf_match *match;

	for_each_definition(match, found) {
		match->is_picked = true;
		if (kctf_print_definitions(&text, match, ANY_CLASS, style) ||
		    kctf_text_is_too_long(&text)) {
			complain("%s: the definition is too long or too deeply nested", request->name);
			return EXIT_NO_ANSWER;
		}
	}
	if (request->clone) {
		g_autofree char *clone = escaped(request->clone);

		printf("/* %s " CLONE_NOTE ": */\n", clone);
	}
	put_c_text(buffer, text.len);
	if (memmem(buffer, text.len, "][", 2))
		warn_of_array_order(&source->dict);
	return EXIT_ANSWERED;
}

static json_object *add_json(json_object *array, const struct kctf_match *match,
			     const struct request *request, bool in_full)
{
	json_object *object = json_append_object(array);

	definition_to_json(object, match, in_full);
	if (request->clone)
		json_set_name(object, "clone", request->clone);
	return object;
}

enum exit_status command_show(const struct invocation *invocation)
{
	g_autoptr(GArray) found = NULL;
	struct kctf_match *match;
	struct request request;
	struct source source;
	enum exit_status status = source_open(&source, &invocation->options);

	if (status)
		return status;
	status = parse_request(&source, invocation->args, &request);
	found = status ? NULL : look_up(&source.dict, &request);
	if (found && !found->len) {
		status = explain_miss(&source, &request);
	} else if (found && invocation->options.json) {
		json_object *array = json_object_new_array();

		for_each_definition(match, found)
			add_json(array, match, &request, true);
		json_print(array);
	} else if (found) {
		status = show_as_text(&source, found, &request, &invocation->options);
	}
	request_free(&request);
	source_close(&source);
	return status;
}

static void find_in_module(const char *module, const struct kctf_dict *dict, void *data)
{
	struct finder *finder = data;
	g_autoptr(GArray) found = look_up(dict, finder->request);
	g_autofree char *place = escaped_path(module);
	struct kctf_match *match;

	for_each_definition(match, found) {
		g_autofree char *label = definition_label(match);
		g_autofree char *summary = definition_summary(match);

		json_set_string(add_json(finder->found, match, finder->request, finder->as_json),
				"module", place);
		if (!finder->as_json)
			printf("%s: %s %s  %s\n", place, class_names[match->slot->class], label, summary);
	}
}

enum exit_status command_find(const struct invocation *invocation)
{
	struct request request;
	struct finder finder = { &request, NULL, invocation->options.json };
	struct source source;
	enum exit_status status = source_open(&source, &invocation->options);

	if (status)
		return status;
	finder.found = json_object_new_array();
	status = parse_request(&source, invocation->args, &request);
	if (!status) {
		source_visit_modules(&source, find_in_module, &finder);
		if (!json_object_array_length(finder.found))
			status = explain_miss(&source, &request);
		else if (finder.as_json)
			json_print(json_object_get(finder.found));
		else if (request.clone)
			complain("%s " CLONE_NOTE, request.clone);
	}
	json_object_put(finder.found);
	request_free(&request);
	source_close(&source);
	return status;
}
