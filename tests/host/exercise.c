// SPDX-License-Identifier: GPL-2.0-or-later
/* Opens a file and asks every question of ctffs about every name in it. */

#include <assert.h>

#include "exercise.h"
#include "wrapped.h"

static u32 work_allowed = USUAL_WORK;

u32 __wrap_kctf_work_limit(void)
{
	return work_allowed;
}

bool heeds_checksums;

/* A checksum guards only against accidents, so what lies behind it must be safe without it. */
int __wrap_kctf_check_frame(struct kctf_bytes file, struct kctf_bytes ctf,
			    struct kctf_bytes details, struct kctf_error *error)
{
	int err = __real_kctf_check_frame(file, ctf, details, error);

	return heeds_checksums ? err : 0;
}

int __wrap_kctf_check_entry(const struct kctf_entry *entry, struct kctf_error *error)
{
	int err = __real_kctf_check_entry(entry, error);

	return heeds_checksums ? err : 0;
}

u32 __wrap_kctf_sum_symbol_table(struct kctf_bytes table)
{
	u32 sum = __real_kctf_sum_symbol_table(table);

	return heeds_checksums ? sum : get_unaligned_le32(kctf_trailer_of(table)->checksum);
}

void allow_work(u32 work)
{
	work_allowed = work;
}

static int answer_within(const struct kctf_dict *view, const char *question, const char *query,
			 struct kctf_text *text, u32 work)
{
	struct kctf_scan scan;
	int err;

	err = kctf_answer(KCTF_CONTEXT_WITH(view, work, true), text, kctf_question_find(question),
			  query, &scan);
	assert(!err || (scan.reason && scan.culprit.text >= query &&
			scan.culprit.text + scan.culprit.len <= query + strlen(query)));
	return err;
}

/*
 * Asks twice, the second time for the latter half of the text and with little work
 * allowed. Running out may give an error, but never another answer.
 */
int exercise_query(const struct kctf_dict *view, const char *question, const char *query,
		   char *answer, size_t size)
{
	struct kctf_text whole = kctf_text_for(answer, size), half;
	int err = answer_within(view, question, query, &whole, USUAL_WORK), again;
	size_t kept = min(whole.len, size - 1);
	char window[16];

	half = (struct kctf_text) { window, sizeof(window), .skip = kept / 2 };
	again = answer_within(view, question, query, &half, kctf_key_of_string(query).hash % 512);
	assert(again == err || again == -E2BIG || again == -EINTR);
	assert(again || (half.len == whole.len &&
			 !memcmp(window, answer + half.skip,
				 min(sizeof(window), kept - half.skip))));
	kctf_text_finish(&whole, err);
	return err;
}

static __printf(3, 4) int ask(const struct kctf_dict *view, const char *question,
			      const char *fmt, ...)
{
	char query[KCTF_MAX_QUERY + 1], answer[512];
	va_list args;

	va_start(args, fmt);
	vsnprintf(query, sizeof(query), fmt, args);
	va_end(args);
	return exercise_query(view, question, query, answer, sizeof(answer));
}

static void ask_about_type(const struct kctf_dict *view, const char *name)
{
	const struct kctf_context *ctx = KCTF_CONTEXT(view);
	struct kctf_cursor at = {};
	struct kctf_type type;

	ask(view, "sizeof", "%s[3]", name);
	ask(view, "alignof", "%s", name);
	ask(view, "at", "%s+70", name);
	if (kctf_find_type(view, name, &type))
		return;
	at.id = kctf_id_resolve(ctx, type.id);
	if (!kctf_kind_is_aggregate(kctf_id_kind(ctx, at.id)))
		return;
	for (; at.position < min(kctf_id_count(ctx, at.id), PARTS_ASKED); at.position++) {
		ask(view, "bits", "%s.%s", name, kctf_member_name(ctx, at));
		ask(view, "alignof", "%s.%s", name, kctf_member_name(ctx, at));
		ask(view, "offsetof", "%s.%s[1].x", name, kctf_member_name(ctx, at));
		ask(view, "at", "%s+%llu", name, kctf_member_placement(ctx, at).bit_offset / 8);
	}
}

void exercise_core(const struct kctf_dict *view)
{
	const struct kctf_question *question;
	struct kctf_macro macro;
	const char *name;
	u32 at;

	allow_work(USUAL_WORK);
	for (question = kctf_questions; question->form == KCTF_DEFINITIONS; question++) {
		for (at = 0; (name = kctf_next_name(view, question->class, &at)); at++) {
			assert(ask(view, question->name, "%s", name) != -ENOENT);
			if (BIT(question->class) & KCTF_ANY_TYPE)
				ask_about_type(view, name);
			else
				ask(view, "alignof", "%s", name);
		}
	}
	for (at = 0; (name = kctf_next_name(view, KCTF_CLASS_ENUMERATOR, &at)); at++)
		ask(view, "value", "%s", name);
	for (at = 0; kctf_macro_at(view, at, &macro); at++)
		ask(view, "value", "%s", macro.name);
	exercise_api(view);
}

static int open_dict(const struct kctf_archive *archive, const struct kctf_entry *entry,
		     const struct kctf_ctf_dict *parent, struct kctf_ctf_dict **dict)
{
	struct kctf_error error = {};
	int err = entry ? kctf_open_dict(archive, entry, parent, dict, &error) : 0;

	assert(!err || *error.text);
	return err;
}

static void exercise_symbols(struct kctf_bytes stored)
{
	struct kctf_symbol_table table;
	struct kctf_error error = {};
	u32 i, first, count;
	u64 start;

	assert(!kctf_symbol_table_open(&table, stored, &error) || (*error.text && !table.count));
	for (i = 0; i < table.count && i < PARTS_ASKED; i++) {
		struct kctf_ksym symbol = kctf_ksym_at(&table, i);

		count = kctf_ksyms_named(&table, symbol.name, &first);
		assert((u64)first + count <= table.count);
		kctf_locate_image(&table, &(struct kctf_witness) { symbol.name }, 1, &start);
		kctf_find_data_ksym(&table, symbol.name, &symbol);
	}
	free(table.inflated);
}

/* Return: the first error met in opening the file or a dict, or 0. */
int exercise_file(struct kctf_bytes file, exercise_fn *exercise)
{
	struct kctf_ctf_dict *parent = NULL, *vmlinux = NULL;
	struct kctf_archive archive;
	struct kctf_error error = {};
	int first_err;
	u32 i;

	first_err = kctf_archive_open(&archive, file, &error);
	assert(!first_err || *error.text);
	if (first_err)
		return first_err;

	exercise_symbols(archive.symbol_table);
	first_err = open_dict(&archive, archive.parent, NULL, &parent);
	if (!first_err)
		first_err = open_dict(&archive, archive.vmlinux, parent, &vmlinux);
	for (i = 0; i < archive.nr_entries && i < PARTS_ASKED; i++) {
		struct kctf_ctf_dict *own = NULL;
		struct kctf_dict view;
		int err = open_dict(&archive, &archive.entries[i], parent, &own);

		first_err = first_err ?: err;
		if (err)
			continue;
		if (archive.vmlinux && !vmlinux)
			kctf_view_init_without_vmlinux(&view, own, parent);
		else
			kctf_view_init(&view, own, parent, vmlinux);
		exercise(&view);
		kctf_close_dict(own);
	}
	kctf_close_dict(vmlinux);
	kctf_close_dict(parent);
	kctf_archive_close(&archive);
	return first_err;
}
