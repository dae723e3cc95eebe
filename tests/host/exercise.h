/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Puts the core through everything that it can do with a file. The sanitisers judge
 * memory, and assertions check that different ways of asking agree.
 */
#ifndef TESTS_EXERCISE_H
#define TESTS_EXERCISE_H

#include "core/types/view.h"

/* Keeps one huge struct, enum or prototype from using up the whole run. */
#define PARTS_ASKED 40

typedef void exercise_fn(const struct kctf_dict *dict);

int exercise_file(struct kctf_bytes file, exercise_fn *exercise);
void exercise_core(const struct kctf_dict *dict);
void exercise_api(const struct kctf_dict *dict);
int exercise_query(const struct kctf_dict *dict, const char *question, const char *query,
		   char *answer, size_t size);

/* Leaves a metered view only @work before its limit, which is then soon met. */
static inline void allow_work(const struct kctf_dict *dict, u32 work)
{
	dict->meter->work = KCTF_MAX_WORK - work;
}

#define USUAL_WORK (1 << 15)

#endif /* TESTS_EXERCISE_H */
