// SPDX-License-Identifier: GPL-2.0-or-later
/* show and find: every definition of a name, in one view or in every module. */

#include "report/definitions.h"
#include "report/warnings.h"
#include "report/explain.h"
#include "input/symbol_counts.h"
#include "input/paste.h"
#include "report/paths.h"
#include "core/print/print.h"
#include "core/query/query.h"

#define CLONE_NOTE "is a compiler's clone, so its arguments may differ from the source's"

/* What the user typed, and what it names. */
struct request {
	struct pasted pasted;
	char *clone;	/* the symbol, if it is a clone of the name */
	char *name;
	struct kctf_specifier specifier;
};

struct finder {
	const struct source *source;
	struct request *request;
	json_object *found;
	bool as_json;
};

static void request_free(struct request *request)
{
	paste_free(&request->pasted);
	g_free(request->clone);
	g_free(request->name);
}

static enum exit_status parse_request(const struct source *source, struct request *request)
{
	const char *query = request->pasted.query;
	/* Of "foo" in "foo.isra.0". */
	size_t len = strcspn(query, ".+");
	struct kctf_scan scan;
	int err;

	if (query[len] == '.')
		request->clone = g_strndup(query, strcspn(query, "+"));
	request->name = g_strndup(query, len);
	err = kctf_scan_start(&scan, request->name) ?:
	      kctf_parse_specifier(&scan, &request->specifier) ?: kctf_scan_end(&scan);
	if (err)
		return explain_failure(source, request->name, err, &scan);

	if (request->specifier.classes == KCTF_ANY_TYPE)
		request->specifier.classes = query[len] || request->pasted.is_function ?
					     BIT(KCTF_CLASS_FUNCTION) : ANY_CLASS;
	/* The specifier's name is all that is needed from here on. */
	memmove(request->name, request->specifier.name.text, request->specifier.name.len);
	request->name[request->specifier.name.len] = '\0';
	return EXIT_ANSWERED;
}

/* "a.b" is a member of a type or variable, unless it can only be a clone of function a. */
static bool is_path(const struct source *source, const struct pasted *pasted)
{
	const char *step = strpbrk(pasted->query, ".[");
	struct kctf_member place;
	struct kctf_type root;
	int err;

	if (!step || pasted->is_function || strchr(pasted->query, '+'))
		return false;
	if (!find_place(&source->dict, pasted->query, &place))
		return place.name;
	if (g_regex_match_simple("^\\.(cold|localalias|\\w+\\.\\d|\\d)", step, G_REGEX_RAW, 0))
		return false;
	err = find_root(&source->dict, pasted->query, &root);
	if (err == -ENOENT) {
		g_autofree char *name = g_strndup(pasted->query, step - pasted->query);

		return kctf_find_symbol(&source->dict, name, &root) == -ENOENT;
	}
	return true;
}

static unsigned int style_of(const struct options *options)
{
	return (options->expand ? KCTF_STYLE_EXPAND : 0) | (options->hex ? KCTF_STYLE_HEX : 0);
}

/* Return: false, after a complaint, if @err or the text's length shows that it is not whole. */
static bool put_answer(const struct source *source, const struct kctf_text *text, int err,
		       const char *name)
{
	if (err || kctf_text_is_too_long(text)) {
		complain("%s: the definition is too long or too deeply nested", name);
		return false;
	}
	put_c_text(text->buffer, text->len);
	if (memmem(text->buffer, text->len, "][", 2))
		warn_of_array_order(&source->dict);
	return true;
}

static enum exit_status show_member(struct source *source, const struct pasted *pasted)
{
	g_autofree char *buffer = g_malloc(2 * KCTF_MAX_TEXT);
	struct kctf_text text = kctf_text_for(buffer, 2 * KCTF_MAX_TEXT);
	const char *query = pasted->query;
	struct kctf_member member;
	struct kctf_scan scan;
	struct kctf_type root;
	int err;

	follow_root(source, query);
	err = kctf_scan_start(&scan, query) ?: kctf_query_place(&source->dict, &scan, true, &member);
	if (err)
		return explain_failure(source, query, err, &scan);
	if (pasted->options.json) {
		json_object *array = json_new_array(), *object = json_append_object(array);

		json_set_string(object, "kind", "member");
		member_to_json(object, &member);
		json_print(array);
	} else {
		/* An element has no name of its own. */
		err = kctf_print_member(&text, &member, g_str_has_suffix(query, "]") ? "" : member.name,
					style_of(&pasted->options));
		if (!put_answer(source, &text, err, query))
			return EXIT_NO_ANSWER;
	}
	find_root(&source->dict, query, &root);
	warn_of_faults(root);
	warn_if_root_is_shared(source, query, root);
	if (strchr(query, '['))
		warn_of_array_order(&source->dict);
	return EXIT_ANSWERED;
}

static GArray *look_up(const struct kctf_dict *dict, const struct request *request)
{
	struct kctf_match match;

	if (request->specifier.spelling >= 0 &&
	    !kctf_names_match_spelling(dict, request->specifier.spelling, &match))
		return definitions_named(dict, kctf_match_name(&match), BIT(KCTF_CLASS_BASE));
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
	return explain_missing(source, request->name, request->specifier.classes);
}

/* A frame that names a module proves that the module has the symbol, loaded or not. */
static struct kctf_symbol_counts counts_for(const struct source *source,
					    const struct request *request,
					    const struct kctf_match *match)
{
	struct kctf_symbol_counts counts = count_namesakes(source, match);

	if (request->pasted.is_frame && request->pasted.module && source->module &&
	    strcmp(source->module, KCTF_VMLINUX_NAME)) {
		counts.in_module = max(counts.in_module, 1U);
		counts.in_vmlinux = max(counts.in_vmlinux, 1U);
	}
	return counts;
}

static void warn_of_doubts(const struct kctf_match *match)
{
	struct kctf_type type = definition_type(match);

	warn_of_faults(type);
	warn_of_enum_size(type);
	warn_of_enum_values(type);
}

static enum exit_status show_as_text(const struct source *source, GArray *found,
				     const struct request *request)
{
	g_autofree char *buffer = g_malloc(2 * KCTF_MAX_TEXT);
	struct kctf_text text = kctf_text_for(buffer, 2 * KCTF_MAX_TEXT);
	const struct kctf_match *last_symbol = NULL;
	struct kctf_match *match;
	int err = 0;

	for_each_definition(match, found) {
		if (BIT(match->slot->class) & KCTF_ANY_SYMBOL)
			last_symbol = match;
	}
	for_each_definition(match, found) {
		match->is_picked = true;
		err = kctf_print_definitions(&text, match, ANY_CLASS, style_of(&request->pasted.options));
		if (err || kctf_text_is_too_long(&text))
			break;
		if (match == last_symbol)
			kctf_print_sharers(&text, match, counts_for(source, request, match));
	}
	if (request->clone && !err) {
		g_autofree char *clone = escaped(request->clone);

		printf("/* %s " CLONE_NOTE ": */\n", clone);
	}
	return put_answer(source, &text, err, request->name) ? EXIT_ANSWERED : EXIT_NO_ANSWER;
}

static json_object *add_json(json_object *array, const struct kctf_match *match,
			     const struct request *request, struct kctf_symbol_counts counts,
			     bool in_full)
{
	json_object *object = json_append_object(array);
	u32 sharers = kctf_count_sharers(match, counts);

	definition_to_json(object, match, in_full);
	if (request->clone)
		json_set_name(object, "clone", request->clone);
	if (sharers > match->count)
		json_set_number(object, "shared_by", sharers);
	return object;
}

static void show_as_json(const struct source *source, GArray *found, const struct request *request)
{
	json_object *array = json_new_array();
	struct kctf_match *match;

	for_each_definition(match, found)
		add_json(array, match, request, counts_for(source, request, match), true);
	if (strstr(json_object_to_json_string(array) ?: "", "]["))
		warn_of_array_order(&source->dict);
	json_print(array);
}

static enum exit_status show_name(struct source *source, struct request *request)
{
	enum exit_status status = parse_request(source, request);
	g_autoptr(GArray) found = NULL;
	struct kctf_match *match;

	if (status)
		return status;
	source_follow_declaration(source, request->name);
	found = look_up(&source->dict, request);
	if (!found->len)
		return explain_miss(source, request);
	if (request->pasted.options.json)
		show_as_json(source, found, request);
	else
		status = show_as_text(source, found, request);
	for_each_definition(match, found)
		warn_of_doubts(match);
	return status;
}

enum exit_status command_show(const struct invocation *invocation)
{
	struct request request = {};
	enum exit_status status;
	struct source source;

	paste_read(&request.pasted, invocation, invocation->args);
	status = source_open(&source, &request.pasted.options);
	if (!status) {
		status = is_path(&source, &request.pasted) ? show_member(&source, &request.pasted) :
							     show_name(&source, &request);
		source_close(&source);
	}
	request_free(&request);
	return status;
}

static void find_in_module(const char *module, const struct kctf_dict *dict, void *data)
{
	struct finder *finder = data;
	g_autoptr(GArray) found = look_up(dict, finder->request);
	g_autofree char *place = escaped_path(module);
	struct source in_module = *finder->source;
	struct kctf_match *match;

	in_module.module = module;
	for_each_definition(match, found) {
		struct kctf_symbol_counts counts = count_namesakes(&in_module, match);
		json_object *object = add_json(finder->found, match, finder->request, counts, finder->as_json);
		g_autofree char *label = definition_label(match);
		g_autofree char *summary = definition_summary(match);
		const char *sharers = json_text(object, "shared_by");

		json_set_string(object, "module", place);
		if (!finder->as_json)
			printf("%s: %s %s  %s\n", place, class_names[match->slot->class], label, summary);
		if (sharers && !finder->as_json)
			complain("warning: in %s, the name is shared by %s symbols, which may have other types",
				 place, sharers);
		warn_of_faults(definition_type(match));
	}
}

static enum exit_status find_everywhere(const struct source *source, struct request *request)
{
	struct finder finder = { source, request, NULL, request->pasted.options.json };
	enum exit_status status;

	if (is_path(source, &request->pasted)) {
		complain("%s: find takes a name; for a member, use show", request->pasted.query);
		return EXIT_TROUBLE;
	}
	status = parse_request(source, request);
	if (status)
		return status;
	finder.found = json_new_array();
	source_visit_modules(source, find_in_module, &finder);
	if (!json_object_array_length(finder.found))
		status = explain_miss(source, request);
	else if (finder.as_json)
		json_print(json_object_get(finder.found));
	else if (request->clone)
		complain("%s " CLONE_NOTE, request->clone);
	json_object_put(finder.found);
	return status;
}

/* It looks in every module, so one that the query names makes no difference. */
enum exit_status command_find(const struct invocation *invocation)
{
	struct request request = {};
	enum exit_status status;
	struct source source;

	paste_read(&request.pasted, invocation, invocation->args);
	status = source_open(&source, &invocation->options);
	if (!status) {
		status = find_everywhere(&source, &request);
		source_close(&source);
	}
	request_free(&request);
	return status;
}
