// SPDX-License-Identifier: GPL-2.0-or-later

#include "answer.h"
#include "print.h"
#include "core/query/query.h"
#include "core/types/type.h"

/* Explains an error that concerns the query as a whole. */
static int blame_query(struct kctf_scan *scan, const char *query, int err,
		       const char *out_of_range)
{
	struct kctf_span whole = { query, strlen(query) };

	if (err == -ENODATA)
		return kctf_query_incomplete(scan, whole);
	if (err == -EDOM)
		return kctf_scan_fail(scan, err, whole, "a bit-field; ask for its bits");
	return kctf_scan_fail(scan, err, whole, err == -ERANGE ? out_of_range :
			      "the answer is too long or too deeply nested");
}

static int answer_sizeof(const struct kctf_question *question, const struct kctf_dict *dict,
			 struct kctf_scan *scan, struct kctf_text *text)
{
	const char *query = scan->next;
	struct kctf_member member;
	int err = kctf_query_place(dict, scan, false, &member);
	s64 size;

	if (err)
		return err;
	if (member.type.symbol && !kctf_array_length(member.type))
		return blame_query(scan, query, -ENODATA, NULL);
	size = member.is_bitfield ? -EDOM : kctf_type_size(member.type);
	if (size < 0)
		return blame_query(scan, query, size, "the size is too large");
	kctf_text_format(text, "%lld\n", size);
	return 0;
}

static int answer_offsetof(const struct kctf_question *question, const struct kctf_dict *dict,
			   struct kctf_scan *scan, struct kctf_text *text)
{
	const char *query = scan->next;
	struct kctf_member member;
	int err = kctf_query_place(dict, scan, true, &member);

	if (err)
		return err;
	/* Only a bit-field can start within a byte, whatever its type says. */
	if (member.is_bitfield || member.bit_offset % 8)
		return blame_query(scan, query, -EDOM, NULL);
	kctf_text_format(text, "%llu\n", member.bit_offset / 8);
	return 0;
}

static int answer_bits(const struct kctf_question *question, const struct kctf_dict *dict,
		       struct kctf_scan *scan, struct kctf_text *text)
{
	const char *query = scan->next;
	struct kctf_member member;
	int err = kctf_query_place(dict, scan, true, &member);
	s64 size;

	if (err)
		return err;
	size = member.is_bitfield ? 0 : kctf_type_size(member.type);
	if (size < 0)
		return blame_query(scan, query, size, "the size is too large");
	kctf_text_format(text, "%llu %llu\n", member.bit_offset, member.bit_size);
	return 0;
}

static int answer_value(const struct kctf_question *question, const struct kctf_dict *dict,
			struct kctf_scan *scan, struct kctf_text *text)
{
	struct kctf_enumerator enumerator;
	int err = kctf_query_enumerator(dict, scan, &enumerator);

	if (err)
		return err;
	kctf_text_value(text, enumerator.value, enumerator.is_signed);
	kctf_text_char(text, '\n');
	return 0;
}

static int answer_at(const struct kctf_question *question, const struct kctf_dict *dict,
		     struct kctf_scan *scan, struct kctf_text *text)
{
	const char *query = scan->next;
	struct kctf_type type;
	u64 offset;
	int err;

	err = kctf_query_root(dict, scan, &type);
	if (err && err != -ENOENT && err != -ENOTUNIQ)
		return err;
	if (!kctf_scan_char(scan, '+'))
		return kctf_scan_malformed(scan, "expected +OFFSET after the type");
	err = kctf_scan_number(scan, &offset) ?: kctf_scan_end(scan) ?: err;
	if (err)
		return err;
	err = kctf_print_cover(text, type, offset);
	return err ? blame_query(scan, query, err, "offset outside the type") : 0;
}

static int answer_definitions(const struct kctf_question *question,
			      const struct kctf_dict *dict, struct kctf_scan *scan,
			      struct kctf_text *text)
{
	struct kctf_key key = kctf_key_of_string(scan->next);
	struct kctf_span name = { key.text, key.len };
	struct kctf_match match;
	int err;

	err = kctf_names_match(dict, &key, BIT(question->class), &match);
	if (err)
		return kctf_query_name_failed(scan, err, name, BIT(question->class));
	if (match.slot->is_forward)
		return kctf_query_incomplete(scan, name);
	err = kctf_print_definitions(text, &match, BIT(question->class), 0);
	return err ? blame_query(scan, key.text, err, NULL) : 0;
}

const struct kctf_question kctf_questions[KCTF_NR_QUESTIONS] = {
	{ "struct", answer_definitions, true, KCTF_CLASS_STRUCT },
	{ "union", answer_definitions, true, KCTF_CLASS_UNION },
	{ "enum", answer_definitions, true, KCTF_CLASS_ENUM },
	{ "typedef", answer_definitions, true, KCTF_CLASS_TYPEDEF },
	{ "func", answer_definitions, true, KCTF_CLASS_FUNCTION },
	{ "var", answer_definitions, true, KCTF_CLASS_VARIABLE },
	{ "sizeof", answer_sizeof },
	{ "offsetof", answer_offsetof },
	{ "bits", answer_bits },
	{ "value", answer_value },
	{ "at", answer_at },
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

/*
 * Adds the answer to @text. On failure, @scan says why, and what was added
 * means nothing. May sleep, and gives -EINTR if the task is killed.
 */
int kctf_answer(const struct kctf_question *question, const struct kctf_dict *dict,
		const char *query, struct kctf_scan *scan, struct kctf_text *text)
{
	struct kctf_meter meter;
	int err;

	dict = kctf_meter_start(&meter, dict);
	meter.may_sleep = true;
	meter.limit = KCTF_MAX_WORK;
	err = kctf_scan_start(scan, query) ?: question->answer(question, dict, scan, text);
	if (err != -E2BIG && (kctf_work_left(dict) < 0 || (!err && kctf_text_is_too_long(text))))
		err = blame_query(scan, query, -E2BIG, NULL);
	return err == -E2BIG && kctf_pause() ? -EINTR : err;
}
