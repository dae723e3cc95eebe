// SPDX-License-Identifier: GPL-2.0-or-later
/* ctftool diff: what changed from one file to another. This file works out what to compare. */

#include "cmd.h"
#include "diff/diff.h"
#include "name_request.h"

struct operand {
	char *name;		/* as it was typed, but for a tag */
	unsigned int classes;	/* of the types that it could be */
	struct request request;	/* the same, taken as pasted text */
};

static void clear_operand(void *data)
{
	struct operand *operand = data;

	g_free(operand->name);
	request_free(&operand->request);
}

/* A pasted name may choose the module, which then goes in @so_far. */
static GArray *read_operands(struct invocation *so_far, char **words)
{
	GArray *operands = g_array_new(FALSE, FALSE, sizeof(struct operand));

	g_array_set_clear_func(operands, clear_operand);
	while (*words) {
		struct pasted *pasted;
		struct operand operand = {};
		char **first = words;

		operand.name = take_tagged_name(&words, KCTF_ANY_TYPE, &operand.classes);
		pasted = &operand.request.pasted;
		paste_read(pasted, so_far,
			   (char *[]) { first[0], words - first > 1 ? first[1] : NULL, NULL });
		if (pasted->module && !so_far->options.module) {
			so_far->options.module = pasted->module;
			so_far->options.pasted_module = pasted->module;
		}
		g_array_append_val(operands, operand);
	}
	return operands;
}

/* A name means a type if there is one; with @wants_all, it means the rest too. */
static bool compare_request(struct differ *differ, const struct request *request, bool wants_all)
{
	unsigned int classes = request->specifier.classes;
	bool is_defined = compare_types_named(differ, request->name, classes);

	if (!is_defined || wants_all)
		is_defined |= compare_items_named(differ, request->name, classes);
	if (!is_defined)
		explain_missing(&differ->selections[1], request->name, classes);
	else if (request->clone)
		complain("warning: %s " CLONE_REMARK, request->clone);
	return is_defined && !explain_skipped(differ, request->name);
}

/* Return: whether it could be compared. If not, the user has been told why. */
static bool compare_operand(struct differ *differ, struct operand *operand, bool wants_all)
{
	const struct selection *new = &differ->selections[1];
	struct request *request = &operand->request;

	/* A type's name may look like pasted text, as "_BitInt(7)" does, so that comes second. */
	if ((!wants_all || !kctf_name_is_plain(operand->name)) &&
	    compare_types_named(differ, operand->name, operand->classes))
		return true;
	if (is_path(new, &request->pasted)) {
		complain("%s: diff compares whole definitions; name the type or variable alone",
			 request->pasted.query);
		return false;
	}
	return !request_parse(new, request) && compare_request(differ, request, wants_all);
}

static void compare_everything(struct differ *differ, bool wants_all)
{
	compare_all_types(differ);
	if (!wants_all)
		return;
	compare_all_items(differ);
	/* After the answer, where they will be seen. */
	fflush(stdout);
	explain_skipped(differ, NULL);
	warn_if_both_are_bare(differ);
}

enum exit_status command_diff(const struct invocation *invocation)
{
	struct invocation so_far = *invocation;
	g_autoptr(GArray) operands = read_operands(&so_far, invocation->args + 2);
	struct differ differ = { .is_deep = operands->len, .as_json = invocation->options.json };
	struct options options = so_far.options;
	bool ok = true, differs;
	unsigned int side, i;

	/* Unlike -m, a pasted module is ignored if a file does not name its dicts. */
	options.module = invocation->options.module;
	for (side = 0; side < 2; side++) {
		options.file = invocation->args[side];
		ok = ok && !selection_open(&differ.selections[side], &options);
	}
	differ.changes = json_new_array();
	if (ok && !operands->len)
		compare_everything(&differ, options.all);
	for (i = 0; ok && i < operands->len; i++)
		ok = compare_operand(&differ, &g_array_index(operands, struct operand, i),
				     options.all);
	ok = ok && !(differ.has_met_loss && operands->len);
	if (differ.symbols_differ)
		warn_of_unequal_sources(&differ);

	differs = json_object_array_length(differ.changes);
	if (ok && differ.as_json)
		json_print(differ.changes);
	else
		json_object_put(differ.changes);
	for (side = 0; side < 2; side++)
		selection_close(&differ.selections[side]);
	return !ok ? EXIT_TROUBLE : differs ? EXIT_FOUND_SOMETHING : EXIT_ANSWERED;
}
