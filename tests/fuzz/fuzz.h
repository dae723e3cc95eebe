/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the fuzz targets share. common.c and kernel.c define it. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "../host/exercise.h"
#include "kernel.h"

#define RING 0x8000

extern const struct kctf_dict *every_module;
extern long views_held;

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

void exercise_all(const struct kctf_dict *view);
int exercise_accessor(struct kctf_type root, const char *expression);
const struct kctf_dict *fixture_view(void);
void count_input(bool is_accepted);

#endif /* TESTS_FUZZ_H */
