/* SPDX-License-Identifier: GPL-2.0-or-later */
/* For the commands that go through a whole file. */
#ifndef CTFTOOL_INSPECT_H
#define CTFTOOL_INSPECT_H

#include "source.h"

typedef enum exit_status inspect_fn(const char *name, const struct kctf_dict *dict);

enum exit_status inspect_dicts(const struct options *options, inspect_fn *inspect);
void put_name(const char *name);

#endif /* CTFTOOL_INSPECT_H */
