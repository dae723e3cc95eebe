/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether types describe the code that is running. */
#ifndef KCTF_IDENTITY_H
#define KCTF_IDENTITY_H

#include "source.h"

struct module;

int kctf_check_kernel(const struct kctf_archive *archive, struct kctf_source *vmlinux,
		      struct kctf_error *error);
enum kctf_fit kctf_source_fit(const struct kctf_source *source, const struct module *loaded,
			      bool is_in_tree);

#endif /* KCTF_IDENTITY_H */
