// SPDX-License-Identifier: GPL-2.0-or-later
/* The commands that answer one question. */

#include "explain.h"
#include "core/answer.h"
#include "core/print.h"
#include "core/query.h"

typedef int answer_fn(const struct invocation *invocation, const struct kctf_dict *dict,
		      const char *query, struct kctf_scan *scan, struct kctf_text *text);

static void warn_of_array_order(const struct kctf_dict *dict, const char *query,
				const struct kctf_text *answer)
{
	if ((strchr(query, '[') || memmem(answer->buffer, answer->len, "][", 2)) &&
	    (has_doubtful_arrays(dict->layers[own_place(dict)]) ||
	     has_doubtful_arrays(dict->layers[KCTF_PLACE_PARENT])))
		complain("warning: " DOUBTFUL_ARRAYS);
}

static enum exit_status run_query(const struct invocation *invocation, answer_fn *answer)
{
	/* "ctftool sizeof struct page" needs no quotes. */
	g_autofree char *query = g_strjoinv(" ", invocation->args);
	struct kctf_text text = {};
	enum exit_status status;
	struct kctf_scan scan;
	struct source source;
	int err;

	status = source_open(&source, &invocation->options);
	if (status)
		return status;

	/* The first pass only measures. */
	err = answer(invocation, &source.dict, query, &scan, &text);
	if (err) {
		status = explain_failure(&source, query, err, &scan);
	} else if (text.len) {
		text = (struct kctf_text) { .buffer = g_malloc(text.len), .size = text.len };
		answer(invocation, &source.dict, query, &scan, &text);
		fwrite(text.buffer, 1, text.len, stdout);
		warn_of_array_order(&source.dict, query, &text);
		g_free(text.buffer);
	}
	source_close(&source);
	return status;
}

static int answer_as_ctffs(const struct invocation *invocation, const struct kctf_dict *dict,
			   const char *query, struct kctf_scan *scan, struct kctf_text *text)
{
	return kctf_answer(kctf_question_find(invocation->command), dict, query, scan, text);
}

enum exit_status command_ask(const struct invocation *invocation)
{
	return run_query(invocation, answer_as_ctffs);
}

/* Prints the type, the symbols and the enumerators that bear the name. */
static int answer_show(const struct invocation *invocation, const struct kctf_dict *dict,
		       const char *query, struct kctf_scan *scan, struct kctf_text *text)
{
	static const unsigned int others[] = { KCTF_ANY_SYMBOL, BIT(KCTF_CLASS_ENUMERATOR) };
	struct kctf_specifier specifier;
	struct kctf_match match;
	struct kctf_key key;
	unsigned int i, sought;
	int err;

	err = kctf_scan_start(scan, query) ?: kctf_parse_specifier(scan, &specifier) ?:
	      kctf_scan_end(scan);
	if (err)
		return err;
	if (!kctf_match_specifier(dict, &specifier, &match))
		err = kctf_print_definitions(text, &match, KCTF_ANY_TYPE);

	sought = specifier.classes;
	key = kctf_key_of(specifier.name.text, specifier.name.len);
	for (i = 0; specifier.classes == KCTF_ANY_TYPE && i < ARRAY_SIZE(others); i++) {
		sought |= others[i];
		if (!err && !kctf_names_match(dict, &key, others[i], &match))
			err = kctf_print_definitions(text, &match, others[i]);
	}
	if (err == -E2BIG)
		return kctf_scan_fail(scan, err, specifier.name,
				      "the definition is too long or too deeply nested");
	if (text->len)
		return 0;
	if (!kctf_match_specifier(dict, &specifier, &match))
		return kctf_query_incomplete(scan, specifier.name);
	return kctf_query_name_failed(scan, -ENOENT, specifier.name, sought);
}

enum exit_status command_show(const struct invocation *invocation)
{
	return run_query(invocation, answer_show);
}
