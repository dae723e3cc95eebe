// SPDX-License-Identifier: GPL-2.0-or-later
/* Opens a file and asks every question of ctffs about every name in it. */

#include <assert.h>

#include "core/print/answer.h"
#include "core/types/members.h"
#include "core/types/lookup.h"
#include "core/types/type.h"
#include "exercise.h"

static int answer_within(const struct kctf_dict *dict, const char *question, const char *query,
			 struct kctf_text *text, u32 work)
{
	struct kctf_scan scan;
	int err;

	allow_work(dict, work);
	err = kctf_answer(kctf_question_find(question), dict, query, &scan, text);
	assert(!err || (scan.problem && scan.culprit.text >= query &&
			scan.culprit.text + scan.culprit.len <= query + strlen(query)));
	return err;
}

/*
 * Asks twice, the second time for the latter half of the text and with little work
 * allowed. Running out may give an error, but never another answer.
 */
int exercise_query(const struct kctf_dict *dict, const char *question, const char *query,
		   char *answer, size_t size)
{
	struct kctf_text whole = kctf_text_for(answer, size), half;
	int err = answer_within(dict, question, query, &whole, USUAL_WORK), again;
	size_t kept = min(whole.len, size - 1);
	char window[16];

	half = (struct kctf_text) { window, sizeof(window), .skip = kept / 2 };
	again = answer_within(dict, question, query, &half, kctf_key_of_string(query).hash % 512);
	assert(again == err || again == -E2BIG || again == -EINTR);
	assert(again || (half.len == whole.len &&
			 !memcmp(window, answer + half.skip, min(sizeof(window), kept - half.skip))));
	kctf_text_finish(&whole, err);
	return err;
}

static __printf(3, 4) int ask(const struct kctf_dict *dict, const char *question,
			      const char *fmt, ...)
{
	char query[KCTF_MAX_QUERY + 1], answer[512];
	va_list args;

	va_start(args, fmt);
	vsnprintf(query, sizeof(query), fmt, args);
	va_end(args);
	return exercise_query(dict, question, query, answer, sizeof(answer));
}

static void ask_about_type(const struct kctf_dict *dict, const char *name)
{
	struct kctf_cursor at = {};
	struct kctf_type type;

	ask(dict, "sizeof", "%s[3]", name);
	ask(dict, "at", "%s+70", name);
	if (kctf_find_type(dict, name, &type))
		return;
	at.id = kctf_id_resolve(dict, type.id);
	if (!kctf_kind_is_aggregate(kctf_id_kind(dict, at.id)))
		return;
	for (; at.position < min(kctf_field_count(dict, at.id), PARTS_ASKED); at.position++) {
		ask(dict, "bits", "%s.%s", name, kctf_field_name(dict, at));
		ask(dict, "offsetof", "%s.%s[1].x", name, kctf_field_name(dict, at));
		ask(dict, "at", "%s+%llu", name, kctf_field_place(dict, at).bit_offset / 8);
	}
}

void exercise_core(const struct kctf_dict *dict)
{
	const struct kctf_question *question;
	const char *name;
	u32 at;

	for (question = kctf_questions; question->is_listable; question++) {
		for (at = 0; (name = kctf_names_list(dict, question->class, &at)); at++) {
			assert(ask(dict, question->name, "%s", name) != -ENOENT);
			if (BIT(question->class) & KCTF_ANY_TYPE)
				ask_about_type(dict, name);
		}
	}
	for (at = 0; (name = kctf_names_list(dict, KCTF_CLASS_ENUMERATOR, &at)); at++)
		ask(dict, "value", "%s", name);
	exercise_api(dict);
}

static int open_layer(const struct kctf_archive *archive, const struct kctf_entry *entry,
		      const struct kctf_layer *parent, struct kctf_layer **layer)
{
	struct kctf_error error = {};
	int err = entry ? kctf_layer_open(archive, entry, parent, layer, &error) : 0;

	assert(!err || *error.text);
	return err;
}

/* Return: the first error met in opening the file or a dict, or 0. */
int exercise_file(struct kctf_bytes file, exercise_fn *exercise)
{
	struct kctf_layer *parent = NULL, *vmlinux = NULL;
	struct kctf_archive archive;
	struct kctf_error error = {};
	int first_err;
	u32 i;

	first_err = kctf_archive_open(&archive, file, &error);
	assert(!first_err || *error.text);
	if (first_err)
		return first_err;

	first_err = open_layer(&archive, archive.parent, NULL, &parent) ?:
		    open_layer(&archive, archive.vmlinux, parent, &vmlinux);
	for (i = 0; i < archive.nr_entries && i < PARTS_ASKED; i++) {
		struct kctf_layer *own = NULL;
		struct kctf_meter meter;
		struct kctf_dict dict;
		int err = open_layer(&archive, &archive.entries[i], parent, &own);

		first_err = first_err ?: err;
		if (err)
			continue;
		kctf_dict_init(&dict, own, parent, vmlinux);
		dict.lacks_vmlinux = archive.vmlinux && !vmlinux;
		exercise(kctf_meter_start(&meter, &dict));
		kctf_layer_close(own);
	}
	kctf_layer_close(vmlinux);
	kctf_layer_close(parent);
	kctf_archive_close(&archive);
	return first_err;
}
