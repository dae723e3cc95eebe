// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The alignment of a type, a member or a variable: as the details record it, if they came from
 * DWARF, and else as alignment.c works it out from the layout.
 */

#include "alignment.h"
#include "sites.h"
#include "type.h"

static u8 byte_of_type(const struct kctf_context *ctx, u32 id)
{
	if (!id)
		return 0;
	return kctf_table_byte(kctf_id_dict(ctx->view, id), KCTF_TABLE_TYPE_ALIGNMENTS,
			       id & KCTF_ID_INDEX);
}

/* Return: false if the alignment byte gives no alignment. */
static bool take_recorded(u8 byte, struct kctf_alignment *alignment)
{
	alignment->is_inferred |= !!(byte & KCTF_ALIGN_INFERRED);
	if (!(byte & KCTF_ALIGN_ORDER))
		return false;
	alignment->bytes = BIT((byte & KCTF_ALIGN_ORDER) - 1);
	return true;
}

/* Whether the dict would say so if a typedef, a member or a variable had an aligned attribute. */
static bool records_attributes(const struct kctf_context *ctx, u32 id)
{
	return kctf_table_byte(kctf_id_dict(ctx->view, id), KCTF_TABLE_TYPE_ALIGNMENTS, 0);
}

/*
 * Moves @id in through all that is as aligned as what it holds or names.
 *
 * Return: as take_recorded().
 */
static bool find_recorded(const struct kctf_context *ctx, u32 *id, struct kctf_alignment *alignment)
{
	while (!take_recorded(byte_of_type(ctx, *id), alignment)) {
		enum kctf_record_kind kind = kctf_id_kind(ctx, *id);
		u32 next = *id;

		if (kind == KCTF_K_FORWARD)
			next = kctf_complete_forward(ctx, *id);
		else if (kctf_kind_is_alias(kind) || kind == KCTF_K_ARRAY || kind == KCTF_K_SLICE)
			next = kctf_id_target(ctx, *id);
		if (next == *id)
			return false;
		alignment->is_inferred |= kind == KCTF_K_TYPEDEF && !records_attributes(ctx, *id);
		*id = next;
	}
	return true;
}

/* Return: 0, -ENODATA, -EOVERFLOW or -E2BIG. */
int kctf_type_alignment(const struct kctf_context *ctx, struct kctf_type type,
			struct kctf_alignment *alignment)
{
	int align;

	*alignment = (struct kctf_alignment) {};
	if (type.dict && !type.pointers && find_recorded(ctx, &type.id, alignment))
		return kctf_result_or_e2big(ctx, 0);
	align = kctf_infer_align(ctx, type);
	if (align < 0)
		return align;
	alignment->bytes = align;
	alignment->is_inferred |= !type.pointers &&
				  kctf_kind_is_aggregate(kctf_id_kind(ctx, type.id));
	return 0;
}

/* The member must not be a bit-field. Return: as kctf_type_alignment(). */
int kctf_member_alignment(const struct kctf_context *ctx, struct kctf_cursor at,
			  struct kctf_alignment *alignment)
{
	struct kctf_placement member = kctf_member_placement(ctx, at);
	u8 holder_byte = byte_of_type(ctx, at.id);
	u64 offset = member.bit_offset / 8;
	struct kctf_alignment holder;
	int err;

	*alignment = (struct kctf_alignment) {};
	kctf_charge(ctx, 2 * KCTF_SEARCH_WORK);
	if (take_recorded(kctf_member_alignment_byte(kctf_id_dict(ctx->view, at.id),
						     at.id & KCTF_ID_INDEX, at.position),
			  alignment))
		return 0;
	err = kctf_type_alignment(ctx, kctf_type_of(ctx, at.id), &holder);
	if (!err)
		err = kctf_type_alignment(ctx, kctf_type_of(ctx, member.type), alignment);
	if (err)
		return err;

	if (!holder_byte ||
	    (alignment->bytes > 1 && holder_byte & (KCTF_ALIGN_PACKED | KCTF_ALIGN_MAY_BE_PACKED)))
		alignment->is_inferred = true;
	if (holder_byte & KCTF_ALIGN_PACKED)
		alignment->bytes = 1;
	while (alignment->bytes > holder.bytes || offset & (alignment->bytes - 1)) {
		alignment->bytes /= 2;
		alignment->is_inferred = true;
	}
	return 0;
}

/* @variable came from a symbol. Return: as kctf_type_alignment(). */
int kctf_variable_alignment(const struct kctf_context *ctx, struct kctf_type variable,
			    struct kctf_alignment *alignment)
{
	int err;

	*alignment = (struct kctf_alignment) {};
	if (take_recorded(kctf_table_byte(kctf_id_dict(ctx->view, variable.symbol),
					  KCTF_TABLE_SYMBOL_ALIGNMENTS,
					  kctf_symbol_index(variable)),
			  alignment))
		return 0;
	err = kctf_type_alignment(ctx, variable, alignment);
	alignment->is_inferred |= !records_attributes(ctx, variable.symbol);
	return err;
}

int kctf_type_align(struct kctf_type type)
{
	struct kctf_alignment alignment;
	int err = kctf_type_alignment(KCTF_CONTEXT(type.dict), type, &alignment);

	return err ? err : (int)alignment.bytes;
}
EXPORT_SYMBOL_GPL(kctf_type_align);
