/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The text of each question. ctffs and ctftool both answer through this. */
#ifndef KCTF_ANSWER_H
#define KCTF_ANSWER_H

#include "core/types/view.h"
#include "core/query/scan.h"
#include "text.h"

struct kctf_question {
	const char *name;
	int (*answer)(const struct kctf_question *question, const struct kctf_dict *dict,
		      struct kctf_scan *scan, struct kctf_text *text);
	/* Whether it gives definitions, all of which can be listed, and of what. */
	bool is_listable;
	enum kctf_class class;
};

#define KCTF_NR_QUESTIONS 11

extern const struct kctf_question kctf_questions[KCTF_NR_QUESTIONS];

const struct kctf_question *kctf_question_find(const char *name);
int kctf_answer(const struct kctf_question *question, const struct kctf_dict *dict,
		const char *query, struct kctf_scan *scan, struct kctf_text *text);

#endif /* KCTF_ANSWER_H */
