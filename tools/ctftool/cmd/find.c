// SPDX-License-Identifier: GPL-2.0-or-later
/* ctftool find: every definition of a name, in every module. */

#include "cmd.h"
#include "name_request.h"

struct finder {
	const struct selection *selection;
	struct request *request;
	json_object *found;
	bool as_json;
};

static void find_in_module(const char *module, const struct kctf_dict *view, void *data)
{
	struct finder *finder = data;
	g_autoptr(GArray) found = request_look_up(view, finder->request);
	g_autofree char *module_name = escaped_path(module);
	struct selection in_module = *finder->selection;
	struct kctf_match *match;

	in_module.module = module;
	for_each_definition(match, found) {
		struct kctf_symbol_counts counts = count_symbols_named(&in_module, match);
		json_object *object = request_add_json(finder->found, match, finder->request,
						       counts, finder->as_json);
		g_autofree char *label = definition_label(match);
		g_autofree char *summary = definition_summary(match);
		const char *nr_sharing = json_text(object, "shared_by");

		json_set_string(object, "module", module_name);
		if (!finder->as_json)
			printf("%s: %s %s  %s\n", module_name, class_names[kctf_match_class(match)],
			       label, summary);
		if (nr_sharing && !finder->as_json)
			complain("warning: in %s, the name is shared by %s symbols, which may have other types",
				 module_name, nr_sharing);
	}
}

static enum exit_status find_everywhere(const struct selection *selection, struct request *request)
{
	struct finder finder = { selection, request, NULL, request->pasted.options.json };
	enum exit_status status;

	if (is_path(selection, &request->pasted)) {
		complain("%s: find takes a name; for a member, use show", request->pasted.query);
		return EXIT_TROUBLE;
	}
	status = request_parse(selection, request);
	if (status)
		return status;
	finder.found = json_new_array();
	selection_visit_modules(selection, find_in_module, &finder);
	if (!json_object_array_length(finder.found))
		status = request_explain_miss(selection, request);
	else if (finder.as_json)
		json_print(json_object_get(finder.found));
	else if (request->clone)
		complain("%s " CLONE_REMARK, request->clone);
	json_object_put(finder.found);
	return status;
}

/* It looks in every module, so one that the query names makes no difference. */
enum exit_status command_find(const struct invocation *invocation)
{
	struct request request = {};
	enum exit_status status;
	struct selection selection;

	paste_read(&request.pasted, invocation, invocation->args);
	status = selection_open(&selection, &invocation->options);
	if (!status) {
		status = find_everywhere(&selection, &request);
		selection_close(&selection);
	}
	request_free(&request);
	return status;
}
