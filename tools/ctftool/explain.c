// SPDX-License-Identifier: GPL-2.0-or-later
/* Tells the user why a question has no answer, and what to ask instead. */

#include "explain.h"
#include "core/fields.h"
#include "core/print.h"
#include "core/query.h"
#include "core/type.h"

#define MEMBERS_SHOWN 3

static void describe_enumerator(struct kctf_text *text, const struct kctf_match *match)
{
	struct kctf_enumerator enumerator;

	kctf_match_enumerator(match, &enumerator);
	kctf_text_value(text, enumerator.value, enumerator.is_signed);
	kctf_text_add(text, ", in");
	kctf_print_specifier(text, match->dict, enumerator.type.id);
	if (!*kctf_id_name(match->dict, enumerator.type.id)) {
		kctf_text_add(text, " that starts with ");
		kctf_text_name(text, kctf_enum_name(match->dict, enumerator.type.id, 0));
	}
}

static void describe_members(struct kctf_text *text, const struct kctf_dict *dict, u32 id)
{
	struct kctf_cursor at = { .id = id };
	u32 count = kctf_field_count(dict, id);

	for (; at.position < min(count, MEMBERS_SHOWN); at.position++) {
		const char *name = kctf_id_kind(dict, id) == KCTF_K_ENUM ?
				   kctf_enum_name(dict, id, at.position) :
				   kctf_field_name(dict, at);

		kctf_text_add(text, at.position ? ", " : ": ");
		kctf_text_name(text, *name ? name : "anonymous");
	}
	if (count > MEMBERS_SHOWN)
		kctf_text_format(text, " and %u more", count - MEMBERS_SHOWN);
}

static void describe_type(struct kctf_text *text, const struct kctf_match *match)
{
	const struct kctf_dict *dict = match->dict;
	u32 id = kctf_match_type(match);
	s64 size = kctf_id_size(dict, id);

	if (match->slot->class == KCTF_CLASS_TYPEDEF)
		id = kctf_id_target(dict, id);
	kctf_print_specifier(text, dict, id);
	kctf_print_declarator(text, dict, id, (struct kctf_label) { .name = "" });
	if (size >= 0)
		kctf_text_format(text, ", %lld bytes", size);
	if (kctf_tag_of(kctf_id_record(dict, id)) && kctf_id_kind(dict, id) != KCTF_K_FORWARD)
		describe_members(text, dict, id);
}

static void list_candidates(const struct kctf_dict *dict, const struct kctf_scan *scan)
{
	struct kctf_key key = kctf_key_of(scan->culprit.text, scan->culprit.len);
	g_autofree char *name = g_strndup(key.text, key.len);
	struct kctf_match match;

	if (kctf_names_match(dict, &key, scan->classes, &match))
		return;
	do {
		char line[200];
		struct kctf_text text = { .buffer = line, .size = sizeof(line) };

		kctf_text_add(&text, "  ");
		kctf_print_label(&text, (struct kctf_label) { name, match.number });
		kctf_text_add(&text, "  ");
		if (match.slot->class == KCTF_CLASS_ENUMERATOR)
			describe_enumerator(&text, &match);
		else
			describe_type(&text, &match);
		fprintf(stderr, "%.*s\n", (int)min(text.len, text.size), line);
	} while (kctf_match_next(&match));
}

enum exit_status explain_failure(const struct source *source, const char *query, int err,
				 const struct kctf_scan *scan)
{
	const char *advice = err == -ENOTUNIQ ? "; it could be:" : "";
	int len = scan->culprit.len;

	if (!*query)
		complain("%s", scan->problem);
	else if (!len || (size_t)len == strlen(query))
		complain("%.200s: %s%s", query, scan->problem, advice);
	else
		complain("%s: at \"%.*s\": %s%s", query, len, scan->culprit.text,
			 scan->problem, advice);
	if (err == -ENOENT && scan->classes & BIT(KCTF_CLASS_VARIABLE) &&
	    source->file->archive.has_only_percpu_variables)
		complain("these types come from BTF, which has per-CPU variables but no ordinary globals");
	if (err == -ENOTUNIQ)
		list_candidates(&source->dict, scan);
	return err == -EINVAL ? EXIT_TROUBLE : EXIT_NO_ANSWER;
}
