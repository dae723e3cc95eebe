/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether types describe the code that is running. */
#ifndef KCTF_CHECK_BUILD_H
#define KCTF_CHECK_BUILD_H

#include "module_types.h"

int kctf_check_kernel(const struct kctf_archive *archive, struct kctf_module_types *vmlinux,
		      struct kctf_error *error);
struct kctf_candidate kctf_describe_candidate(const struct kctf_module_types *types,
					      struct kctf_bytes rodata);

#endif /* KCTF_CHECK_BUILD_H */
