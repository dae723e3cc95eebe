// SPDX-License-Identifier: GPL-2.0-or-later
/* ctftool sizeof, offsetof, bits, alignof and at: the questions that ctffs also answers. */

#include "ask.h"
#include "cmd.h"

static void print_numbers_as_json(const char *query, enum kctf_quantity quantity,
				  const struct kctf_numbers *numbers)
{
	static const char *const keys[][ARRAY_SIZE(numbers->values)] = {
		[KCTF_SIZE] = { "size" },
		[KCTF_OFFSET] = { "offset" },
		[KCTF_BITS] = { "bit_offset", "bit_size" },
		[KCTF_VALUE] = { "value" },
		[KCTF_ALIGNMENT] = { "alignment" },
	};
	json_object *object = json_new_object();
	unsigned int i;

	json_set_string(object, "query", query);
	for (i = 0; i < numbers->count; i++)
		json_set_value(object, keys[quantity][i], numbers->values[i], numbers->is_signed);
	if (quantity == KCTF_ALIGNMENT)
		json_set(object, "is_inferred", json_object_new_boolean(numbers->is_inferred));
	json_print(object);
}

static void print_numbers(const struct kctf_numbers *numbers, bool in_hex)
{
	unsigned int i;

	for (i = 0; i < numbers->count; i++) {
		g_autofree char *text = number_text(numbers->values[i], numbers->is_signed, in_hex);

		printf("%s%c", text, i + 1 < numbers->count ? ' ' : '\n');
	}
}

static int answer_numbers(const struct kctf_context *ctx, enum kctf_quantity quantity,
			  const struct pasted *pasted, struct kctf_scan *scan)
{
	struct kctf_numbers numbers;
	int err = kctf_ask_numbers(ctx, quantity, pasted->query, scan, &numbers);

	if (err)
		return err;
	if (pasted->options.json)
		print_numbers_as_json(pasted->query, quantity, &numbers);
	else
		print_numbers(&numbers, pasted->options.hex);
	if (numbers.is_inferred)
		complain("the alignment is inferred from the layout, since %s",
			 kctf_own_records(ctx->view)->producer.is_from_dwarf ?
			 "DWARF does not record packing" : "these types record no aligned attribute or packing");
	return 0;
}

/* Writes a line of @text for each path, and adds each to the array @paths too. */
static int collect_paths(const struct kctf_context *ctx, const char *query, struct kctf_scan *scan,
			 struct kctf_text *text, json_object *paths)
{
	struct kctf_byte_search search;
	size_t start = text->len;
	int status;

	status = kctf_ask_byte(ctx, query, scan, &search);
	if (status)
		return status;
	while ((status = kctf_answer_next_path(ctx, text, &search, query, scan)) > 0) {
		g_autofree char *line = g_strndup(text->buffer + start, text->len - start);

		if (*line)
			json_append_string(paths, g_strdelimit(line, "\n", '\0'));
		start = text->len;
	}
	return status;
}

static int answer_paths(const struct kctf_context *ctx, const struct pasted *pasted,
			struct kctf_scan *scan)
{
	g_autofree char *lines = g_malloc(KCTF_MAX_TEXT + 1);
	struct kctf_text text = kctf_text_for(lines, KCTF_MAX_TEXT + 1);
	json_object *object = json_new_object();
	int err;

	json_set_string(object, "query", pasted->query);
	err = collect_paths(ctx, pasted->query, scan, &text, json_add_array(object, "paths"));
	kctf_text_finish(&text, err);
	if (!err && pasted->options.json)
		json_print(json_object_get(object));
	else
		fputs(lines, stdout);
	json_object_put(object);
	if (shows_nested_arrays(lines, strlen(lines)))
		warn_of_array_order(ctx->view);
	return err;
}

static void warn_of_enumerator(const struct kctf_dict *view, const char *query,
			       const struct kctf_enumerator *enumerator)
{
	g_autofree char *value = NULL;
	struct kctf_macro macro;

	if (!find_macro(view, query, &macro) || macro.value == enumerator->value)
		return;
	value = number_text(macro.value, macro.is_signed, false);
	complain("warning: that is an enumerator's value; the macro %s is %s", query, value);
}

/* Call after @query has been answered. */
static void print_warnings(const struct selection *selection, const char *command,
			   const char *query)
{
	struct kctf_enumerator enumerator;
	struct kctf_member member;
	struct kctf_type root;

	if (!strcmp(command, "value")) {
		if (!kctf_find_enumerator(&selection->view, query, &enumerator))
			warn_of_enumerator(&selection->view, query, &enumerator);
		return;
	}
	if (!find_root(&selection->view, query, &root))
		warn_if_root_is_shared(selection, query, root);
	if (strcmp(command, "offsetof") && !find_path(&selection->view, query, &member) &&
	    !member.is_bitfield)
		warn_of_enum_size(member.type);
	if (strchr(query, '['))
		warn_of_array_order(&selection->view);
}

static enum exit_status answer(const struct selection *selection, const char *command,
			       const struct pasted *pasted)
{
	const struct kctf_context *ctx = KCTF_SLEEPING_CONTEXT(&selection->view);
	const struct kctf_question *question = kctf_question_find(command);
	struct kctf_scan scan;
	int err;

	if (question->form == KCTF_PATHS)
		err = answer_paths(ctx, pasted, &scan);
	else
		err = answer_numbers(ctx, question->quantity, pasted, &scan);
	if (err)
		return explain_failure(selection, pasted->query, err, &scan);
	print_warnings(selection, command, pasted->query);
	return EXIT_ANSWERED;
}

/* @command is the name of one of ctffs's questions. */
enum exit_status ask(const char *command, const struct pasted *pasted)
{
	struct selection selection;
	enum exit_status status = selection_open(&selection, &pasted->options);

	if (status)
		return status;
	selection_follow_root(&selection, pasted->query);
	status = answer(&selection, command, pasted);
	selection_close(&selection);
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
