/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Puts the core through everything that it can do with a file. The sanitisers judge
 * memory, and assertions check that different ways of asking agree.
 */
#ifndef TESTS_EXERCISE_H
#define TESTS_EXERCISE_H

#include "core/print/print.h"
#include "core/symbols/symbols.h"

/* Keeps one huge struct, enum or prototype from using up the whole run. */
#define PARTS_ASKED 40

typedef void exercise_fn(const struct kctf_dict *view);

int exercise_file(struct kctf_bytes file, exercise_fn *exercise);
void exercise_core(const struct kctf_dict *view);
void exercise_api(const struct kctf_dict *view);
int exercise_query(const struct kctf_dict *view, const char *question, const char *query,
		   char *answer, size_t size);

extern bool heeds_checksums;

/* Sets the limit on the work of each call of the public API from now on. */
void allow_work(u32 work);

#define USUAL_WORK (1 << 15)

#endif /* TESTS_EXERCISE_H */
