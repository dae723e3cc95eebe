// SPDX-License-Identifier: GPL-2.0-or-later
/* Writes the answer to each question, as a file of ctffs has it. */

#include "print.h"

const struct kctf_question kctf_questions[KCTF_NR_QUESTIONS] = {
	{ "struct", KCTF_DEFINITIONS, .class = KCTF_CLASS_STRUCT },
	{ "union", KCTF_DEFINITIONS, .class = KCTF_CLASS_UNION },
	{ "enum", KCTF_DEFINITIONS, .class = KCTF_CLASS_ENUM },
	{ "typedef", KCTF_DEFINITIONS, .class = KCTF_CLASS_TYPEDEF },
	{ "func", KCTF_DEFINITIONS, .class = KCTF_CLASS_FUNCTION },
	{ "var", KCTF_DEFINITIONS, .class = KCTF_CLASS_VARIABLE },
	{ "sizeof", KCTF_NUMBERS, .quantity = KCTF_SIZE },
	{ "offsetof", KCTF_NUMBERS, .quantity = KCTF_OFFSET },
	{ "bits", KCTF_NUMBERS, .quantity = KCTF_BITS },
	{ "value", KCTF_NUMBERS, .quantity = KCTF_VALUE },
	{ "at", KCTF_PATHS },
	{ "alignof", KCTF_NUMBERS, .quantity = KCTF_ALIGNMENT },
};

const struct kctf_question *kctf_question_find(const char *name)
{
	unsigned int i;

	for (i = 0; i < KCTF_NR_QUESTIONS; i++) {
		if (!strcmp(kctf_questions[i].name, name))
			return &kctf_questions[i];
	}
	return NULL;
}

static noinline_for_stack int answer_definitions(const struct kctf_context *ctx,
						 struct kctf_text *text, enum kctf_class class,
						 const char *query, struct kctf_scan *scan)
{
	struct kctf_match match;
	int err;

	err = kctf_ask_definitions(ctx, class, query, scan, &match);
	if (err)
		return err;
	err = kctf_print_definitions(ctx, text, &match, BIT(class), 0);
	if (err == -EOVERFLOW)
		kctf_scan_fail(scan, err, (struct kctf_span) { query, strlen(query) },
			       kctf_explain_loss(ctx, kctf_match_id(&match)));
	else if (err || kctf_text_is_too_long(text))
		err = kctf_blame_query(scan, query, -E2BIG, NULL);
	return kctf_finish_question(ctx, query, scan, err);
}

static int answer_numbers(const struct kctf_context *ctx, struct kctf_text *text,
			  enum kctf_quantity quantity, const char *query, struct kctf_scan *scan)
{
	struct kctf_numbers numbers;
	unsigned int i;
	int err;

	err = kctf_ask_numbers(ctx, quantity, query, scan, &numbers);
	if (err)
		return err;
	for (i = 0; i < numbers.count; i++) {
		kctf_text_value(text, numbers.values[i], numbers.is_signed);
		kctf_text_char(text, i + 1 < numbers.count ? ' ' : '\n');
	}
	return 0;
}

static int print_subscripts(const struct kctf_context *ctx, struct kctf_text *text,
			    struct kctf_byte *byte)
{
	u64 index;
	int status;

	while ((status = kctf_byte_enter_element(ctx, byte, &index)) > 0)
		kctf_text_format(text, "[%llu]", index);
	return status;
}

/* Prints the path that @search has found, such as "pid_links[2].pprev". */
static int print_path(const struct kctf_context *ctx, struct kctf_text *text,
		      const struct kctf_byte_search *search)
{
	struct kctf_byte byte = { search->root, search->offset, .is_last = true };
	int err = print_subscripts(ctx, text, &byte);
	unsigned int i;

	for (i = 0; !err && i < search->depth; i++) {
		const char *name = kctf_member_name(ctx, search->path[i]);

		if (*name && text->column)
			kctf_text_char(text, '.');
		kctf_text_name(text, name);
		kctf_byte_enter_member(ctx, &byte, search->path[i]);
		err = kctf_result_or_e2big(ctx, print_subscripts(ctx, text, &byte));
	}
	if (text->column)
		kctf_text_char(text, '\n');
	return kctf_print_must_stop(ctx, text) ? -E2BIG : err;
}

/*
 * Adds a line for the next member that a search from kctf_ask_byte() finds. A type that has no
 * members is found itself, and adds nothing.
 *
 * Return: 1 if one was found, 0 at the end, or an error.
 */
int kctf_answer_next_path(const struct kctf_context *ctx, struct kctf_text *text,
			  struct kctf_byte_search *search, const char *query,
			  struct kctf_scan *scan)
{
	int status = kctf_byte_search_next(ctx, search);

	if (status > 0) {
		status = print_path(ctx, text, search);
		if (!status)
			return 1;
	}
	if (status)
		kctf_blame_query(scan, query, status, "offset outside the type");
	return kctf_finish_question(ctx, query, scan, status);
}

static noinline_for_stack int answer_paths(const struct kctf_context *ctx, struct kctf_text *text,
					   const char *query, struct kctf_scan *scan)
{
	struct kctf_byte_search search;
	int status = kctf_ask_byte(ctx, query, scan, &search);

	if (status)
		return status;
	do
		status = kctf_answer_next_path(ctx, text, &search, query, scan);
	while (status > 0);
	return status;
}

/* Adds the answer to @text. Return: 0, the query's error, or -EINTR if the task was killed. */
int kctf_answer(const struct kctf_context *ctx, struct kctf_text *text,
		const struct kctf_question *question, const char *query, struct kctf_scan *scan)
{
	switch (question->form) {
	case KCTF_DEFINITIONS:
		return answer_definitions(ctx, text, question->class, query, scan);
	case KCTF_NUMBERS:
		return answer_numbers(ctx, text, question->quantity, query, scan);
	default:
		return answer_paths(ctx, text, query, scan);
	}
}
