/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The search for the innermost members that cover one byte of a type. */
#ifndef KCTF_MEMBER_AT_H
#define KCTF_MEMBER_AT_H

#include "members.h"

/* One byte of a value. */
struct kctf_byte {
	struct kctf_type type;
	u64 offset;
	/* Nothing follows the value, so a flexible array at its end may run on. */
	bool is_last;
};

/* Start with @root and @offset set, and all else zero. */
struct kctf_byte_search {
	struct kctf_type root;
	u64 offset;
	/* The structs and unions on the way to the byte, each at the member that is taken. */
	struct kctf_cursor path[KCTF_MAX_NESTING];
	unsigned int depth;
	bool has_found;
};

int kctf_byte_search_next(const struct kctf_context *ctx, struct kctf_byte_search *search);
int kctf_byte_enter_element(const struct kctf_context *ctx, struct kctf_byte *byte, u64 *index);
void kctf_byte_enter_member(const struct kctf_context *ctx, struct kctf_byte *byte,
			    struct kctf_cursor at);
int __kctf_member_at(const struct kctf_context *ctx, struct kctf_type type, u64 offset,
		     struct kctf_member *member);

#endif /* KCTF_MEMBER_AT_H */
