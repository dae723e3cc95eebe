/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a dict shows that its producer has lost. A question whose answer is lost fails with
 * -EOVERFLOW, since the usual cause is a number that did not fit its field.
 */
#ifndef KCTF_LOSSES_H
#define KCTF_LOSSES_H

#include "members.h"

/* The bits of a type's byte in its dict's losses: */
#define KCTF_TRUE_SIZE		0x07	/* of a packed enum, to which ld gave 4 bytes */
#define KCTF_LOST_SIZE		0x08
#define KCTF_DOUBTFUL_MEMBERS	0x10	/* so each must be checked against the others */
#define KCTF_WRAPPED		0x20	/* so no member's place is known */

#define KCTF_LOST_LAYOUT \
	"the types have lost this layout: members overlap or lie outside their struct, as when offsets wrap at 2^32 bits, or are too wide for BTF"
#define KCTF_LOST_VALUES \
	"the types have lost the values of this 64-bit enum: GCC's CTF, and BTF without ENUM64, keep only 32 bits"

#define KCTF_LOST_ROWS \
	"it is an array of arrays, which BTF has flattened; make the archive with the headers or from DWARF"

int kctf_find_losses(struct kctf_ctf_dict *dict, struct kctf_error *error);
bool kctf_doubtful_member_is_lost(const struct kctf_context *ctx, struct kctf_cursor at);
bool kctf_enum_is_cut(const struct kctf_context *ctx, u32 id);
bool kctf_type_has_mark(const struct kctf_context *ctx, struct kctf_type type, enum kctf_mark mark);

/* @id must not be 0. */
static inline u8 kctf_losses_of(const struct kctf_context *ctx, u32 id)
{
	const u8 *losses = kctf_id_dict(ctx->view, id)->losses;

	return unlikely(losses) ? losses[id & KCTF_ID_INDEX] : 0;
}

/* Whether the member's offset or width cannot be trusted. */
static inline bool kctf_member_is_lost(const struct kctf_context *ctx, struct kctf_cursor at)
{
	u8 losses = kctf_losses_of(ctx, at.id);

	return losses && (losses & KCTF_WRAPPED || kctf_doubtful_member_is_lost(ctx, at));
}

/* Return: why a question about type @id gave -EOVERFLOW. */
static inline const char *kctf_explain_loss(const struct kctf_context *ctx, u32 id)
{
	return kctf_id_kind(ctx, kctf_id_unalias(ctx, id)) == KCTF_K_ENUM ? KCTF_LOST_VALUES :
									    KCTF_LOST_LAYOUT;
}

#endif /* KCTF_LOSSES_H */
