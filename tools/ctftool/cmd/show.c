// SPDX-License-Identifier: GPL-2.0-or-later
/* ctftool show: every definition of a name in one view, or one member. */

#include "cmd.h"
#include "name_request.h"

static unsigned int style_of(const struct options *options)
{
	return (options->expand ? KCTF_STYLE_EXPAND : 0) | (options->hex ? KCTF_STYLE_HEX : 0) |
	       KCTF_STYLE_ADDRESSES;
}

/* Return: false, after a complaint, if @err or the text's length shows that it is not whole. */
static bool put_answer(const struct selection *selection, const struct kctf_text *text, int err,
		       const char *name, struct kctf_type type)
{
	if (err == -EOVERFLOW)
		return !explain_loss(name, type);
	if (err || kctf_text_is_too_long(text)) {
		complain("%s: the definition is too long or too deeply nested", name);
		return false;
	}
	put_c_text(text->buffer, text->len);
	if (shows_nested_arrays(text->buffer, text->len))
		warn_of_array_order(&selection->view);
	return true;
}

static enum exit_status show_member(struct selection *selection, const struct pasted *pasted)
{
	g_autofree char *buffer = g_malloc(2 * KCTF_MAX_TEXT);
	struct kctf_text text = kctf_text_for(buffer, 2 * KCTF_MAX_TEXT);
	const char *query = pasted->query;
	struct kctf_member member;
	struct kctf_scan scan;
	struct kctf_type root;
	int err;

	selection_follow_root(selection, query);
	err = kctf_scan_start(&scan, query);
	if (!err)
		err = kctf_query_path(KCTF_CONTEXT(&selection->view), &scan, true, &member);
	if (err)
		return explain_failure(selection, query, err, &scan);
	if (pasted->options.json) {
		json_object *array = json_new_array(), *object = json_append_object(array);

		json_set_string(object, "kind", "member");
		member_to_json(object, &member);
		json_print(array);
	} else {
		/* An element has no name of its own. */
		err = kctf_print_member(KCTF_CONTEXT(&selection->view), &text, &member,
					g_str_has_suffix(query, "]") ? "" : member.name,
					style_of(&pasted->options));
		if (!put_answer(selection, &text, err, query, member.type))
			return EXIT_NO_ANSWER;
	}
	find_root(&selection->view, query, &root);
	warn_if_root_is_shared(selection, query, root);
	if (strchr(query, '['))
		warn_of_array_order(&selection->view);
	return EXIT_ANSWERED;
}

/*
 * A frame that names a module proves that the module has the symbol, loaded or not. A type that is
 * not the module's own is then vmlinux's, if the view has vmlinux at all.
 */
static struct kctf_symbol_counts counts_for(const struct selection *selection,
					    const struct request *request,
					    const struct kctf_match *match)
{
	struct kctf_symbol_counts counts = count_symbols_named(selection, match);

	if (request->pasted.is_frame && request->pasted.module && selection->module &&
	    strcmp(selection->module, KCTF_VMLINUX_NAME) &&
	    kctf_own_role(match->view) != KCTF_ROLE_PARENT) {
		counts.in_module = max(counts.in_module, 1U);
		counts.in_vmlinux = max(counts.in_vmlinux, 1U);
	}
	return counts;
}

static enum exit_status show_as_text(const struct selection *selection, GArray *found,
				     const struct request *request)
{
	g_autofree char *buffer = g_malloc(2 * KCTF_MAX_TEXT);
	struct kctf_text text = kctf_text_for(buffer, 2 * KCTF_MAX_TEXT);
	const struct kctf_match *last_symbol = NULL;
	struct kctf_type type = {};
	struct kctf_match *match;
	int err = 0;

	for_each_definition(match, found) {
		if (kctf_match_is_symbol(match))
			last_symbol = match;
	}
	for_each_definition(match, found) {
		match->is_picked = true;
		type = definition_type(match);
		err = kctf_print_definitions(KCTF_CONTEXT(match->view), &text, match, ANY_CLASS,
					     style_of(&request->pasted.options));
		if (err || kctf_text_is_too_long(&text))
			break;
		if (match == last_symbol)
			kctf_print_shared_warning(&text, match,
						  counts_for(selection, request, match));
	}
	if (request->clone && !err) {
		g_autofree char *clone = escaped(request->clone);

		printf("/* %s " CLONE_REMARK ": */\n", clone);
	}
	return put_answer(selection, &text, err, request->name, type) ? EXIT_ANSWERED :
									EXIT_NO_ANSWER;
}

static void show_as_json(const struct selection *selection, GArray *found,
			 const struct request *request)
{
	json_object *array = json_new_array();
	struct kctf_match *match;
	const char *text;

	for_each_definition(match, found)
		request_add_json(array, match, request, counts_for(selection, request, match),
				 true);
	text = json_object_to_json_string(array) ?: "";
	if (shows_nested_arrays(text, strlen(text)))
		warn_of_array_order(&selection->view);
	json_print(array);
}

static enum exit_status show_macro(const struct kctf_macro *macro, const struct options *options)
{
	json_object *array;

	if (!options->json) {
		print_macro(macro, options->hex);
		return EXIT_ANSWERED;
	}
	array = json_new_array();
	macro_to_json(json_append_object(array), macro);
	json_print(array);
	return EXIT_ANSWERED;
}

static enum exit_status show_name(struct selection *selection, struct request *request)
{
	enum exit_status status = request_parse(selection, request);
	g_autoptr(GArray) found = NULL;
	struct kctf_macro macro;
	struct kctf_match *match;

	if (status)
		return status;
	selection_follow_declaration(selection, request->name);
	found = request_look_up(&selection->view, request);
	if (!found->len && request_find_macro(selection, request, &macro))
		return show_macro(&macro, &request->pasted.options);
	if (!found->len)
		return request_explain_miss(selection, request);
	if (request->pasted.options.json)
		show_as_json(selection, found, request);
	else
		status = show_as_text(selection, found, request);
	for_each_definition(match, found)
		warn_of_enum_size(definition_type(match));
	return status;
}

enum exit_status command_show(const struct invocation *invocation)
{
	struct request request = {};
	enum exit_status status;
	struct selection selection;

	paste_read(&request.pasted, invocation, invocation->args);
	status = selection_open(&selection, &request.pasted.options);
	if (!status) {
		if (is_path(&selection, &request.pasted))
			status = show_member(&selection, &request.pasted);
		else
			status = show_name(&selection, &request);
		selection_close(&selection);
	}
	request_free(&request);
	return status;
}
