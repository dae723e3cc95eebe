/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The members of structs and unions. */
#ifndef KCTF_MEMBERS_H
#define KCTF_MEMBERS_H

#include "context.h"

/* Where a member lies. CTF keeps a bit-field's width, and part of its offset, in its type. */
struct kctf_placement {
	u64 bit_offset;
	u32 type;
	u16 bits;	/* of a bit-field */
	bool is_bitfield;
};

/* A struct or union, and the position of one of its members. */
struct kctf_cursor {
	u32 id;
	u32 position;
};

/* The bits that a member takes. One of unknown size takes none, and is marked. */
struct kctf_extent {
	u64 start;
	u64 end;
	bool is_unknown;
};

struct kctf_extent kctf_member_extent(const struct kctf_context *ctx, struct kctf_cursor at);
struct kctf_placement kctf_member_placement(const struct kctf_context *ctx, struct kctf_cursor at);
s64 kctf_placement_bits(const struct kctf_context *ctx, const struct kctf_placement *placement);
void kctf_describe_member(const struct kctf_context *ctx, struct kctf_cursor at,
			  const struct kctf_placement *placement, struct kctf_member *member);
int kctf_member_named(const struct kctf_context *ctx, u32 id, struct kctf_key key,
		      struct kctf_member *member);
bool kctf_member_is_trailing(const struct kctf_context *ctx, struct kctf_cursor at);
int kctf_search_members(const struct kctf_context *ctx, u32 id, const struct kctf_key *key,
			struct kctf_cursor *found, u64 *holder_bit_offset);

static inline const char *kctf_member_name(const struct kctf_context *ctx, struct kctf_cursor at)
{
	const struct kctf_record *record = kctf_id_record(ctx, at.id);

	return kctf_id_string(ctx, at.id, kctf_record_member(record, at.position)->name);
}

#endif /* KCTF_MEMBERS_H */
