/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The questions that ctffs has a directory for, and the text of their answers. */
#ifndef KCTF_ANSWER_H
#define KCTF_ANSWER_H

#include "core/query/query.h"
#include "text.h"

enum kctf_answer_form {
	KCTF_DEFINITIONS,	/* these questions can also list every name that they answer for */
	KCTF_NUMBERS,
	KCTF_PATHS,
};

struct kctf_question {
	const char *name;
	enum kctf_answer_form form;
	enum kctf_class class;		/* of the definitions */
	enum kctf_quantity quantity;	/* that the numbers give */
};

#define KCTF_NR_QUESTIONS 12

extern const struct kctf_question kctf_questions[KCTF_NR_QUESTIONS];

const struct kctf_question *kctf_question_find(const char *name);

/* These may sleep. After a failure, @scan says why. */
int kctf_answer(const struct kctf_context *ctx, struct kctf_text *text,
		const struct kctf_question *question, const char *query, struct kctf_scan *scan);
int kctf_answer_next_path(const struct kctf_context *ctx, struct kctf_text *text,
			  struct kctf_byte_search *search, const char *query,
			  struct kctf_scan *scan);

#endif /* KCTF_ANSWER_H */
