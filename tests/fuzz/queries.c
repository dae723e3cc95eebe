// SPDX-License-Identifier: GPL-2.0-or-later
/* Fuzzes the grammar of queries. The API and the files of ctffs must agree. */

#include <assert.h>

#include "fuzz.h"

#define ANSWER_SIZE 256

/* Spaces around a query mean nothing, though they may take it another way. */
static void compare_spaced(const struct kctf_dict *view, const char *query, const char *spaced)
{
	struct kctf_type type, spaced_type, holder;
	struct kctf_member member, spaced_member;
	int err;

	/* The two ways differ in cost, so neither may come near the limit. */
	allow_work(KCTF_MAX_WORK);
	err = kctf_find_type(view, query, &type);
	assert(kctf_find_type(view, spaced, &spaced_type) == err);
	assert(err || (type.id == spaced_type.id && type.pointers == spaced_type.pointers &&
		       kctf_type_size(type) == kctf_type_size(spaced_type)));

	assert(!kctf_find_type(view, "task", &holder));
	err = kctf_find_member(holder, query, &member);
	assert(kctf_find_member(holder, spaced, &spaced_member) == err);
	assert(err || (member.bit_offset == spaced_member.bit_offset &&
		       member.bit_size == spaced_member.bit_size &&
		       member.is_bitfield == spaced_member.is_bitfield &&
		       member.type.id == spaced_member.type.id &&
		       member.name == spaced_member.name));
}

static void compare_with_files(const struct kctf_dict *view, const char *query)
{
	struct kctf_enumerator enumerator;
	char answer[ANSWER_SIZE];
	struct kctf_type type;
	int err;

	allow_work(USUAL_WORK);
	if (!kctf_find_type(view, query, &type)) {
		err = exercise_query(view, "sizeof", query, answer, sizeof(answer));
		assert(kctf_type_size(type) == (err ?: strtoll(answer, NULL, 10)));
	}
	err = exercise_query(view, "value", query, answer, sizeof(answer));
	allow_work(USUAL_WORK);
	assert(kctf_find_enumerator(view, query, &enumerator) == err);
	assert(err || enumerator.value == strtoull(answer, NULL, 10));
	kctf_find_symbol(view, query, &type);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	char *query = strndup((const char *)data, size), *spaced, answer[ANSWER_SIZE];
	const struct kctf_dict *view = fixture_view();
	bool is_answered = false;
	unsigned int i;

	for (i = 0; i < KCTF_NR_QUESTIONS; i++)
		is_answered |= !exercise_query(view, kctf_questions[i].name, query, answer,
					       sizeof(answer));
	compare_with_files(view, query);
	assert(asprintf(&spaced, " %s ", query) > 0);
	if (strlen(spaced) < KCTF_MAX_QUERY)
		compare_spaced(view, query, spaced);
	count_input(is_answered);
	free(spaced);
	free(query);
	return 0;
}
