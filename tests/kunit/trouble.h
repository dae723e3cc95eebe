/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef KCTF_TEST_TROUBLE_H
#define KCTF_TEST_TROUBLE_H

#include "with_dict.h"

#define TYPES "/sys/kernel/ctf/types/"

void need_ctffs(struct kunit *test);
void reclaim_dicts(struct kunit *test);
ssize_t read_text(const char *path, char *text, size_t size);
void expect_state(struct kunit *test, const char *module, const char *expected);

#endif /* KCTF_TEST_TROUBLE_H */
