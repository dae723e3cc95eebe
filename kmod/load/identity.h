/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether types describe the code that is running. */
#ifndef KCTF_IDENTITY_H
#define KCTF_IDENTITY_H

#include "core/container/module_choice.h"
#include "module_types.h"

struct module;

int kctf_check_kernel(const struct kctf_archive *archive, struct kctf_source *vmlinux,
		      struct kctf_error *error);
struct kctf_candidate kctf_source_candidate(const struct kctf_source *source,
					    const struct module *loaded);

#endif /* KCTF_IDENTITY_H */
