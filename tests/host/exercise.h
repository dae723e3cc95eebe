/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef TESTS_EXERCISE_H
#define TESTS_EXERCISE_H

#include "core/bytes.h"

int exercise_file(struct kctf_bytes file);

#endif /* TESTS_EXERCISE_H */
