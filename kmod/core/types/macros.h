/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The integer macros of a view, which an archive has if it was made with the kernel's headers. */
#ifndef KCTF_MACROS_H
#define KCTF_MACROS_H

#include "context.h"

struct kctf_macro {
	const char *name;
	u64 value;
	u8 size;
	bool is_signed;
	bool is_alias;	/* it is defined as just another name */
};

bool kctf_macro_at(const struct kctf_dict *view, u32 position, struct kctf_macro *macro);
bool kctf_find_macro(const struct kctf_context *ctx, const char *name, size_t len,
		     struct kctf_macro *macro);

#endif /* KCTF_MACROS_H */
