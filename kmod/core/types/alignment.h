/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * CTF records no alignment and no attributes. These are the rules by which kctf works them
 * out, for kctf_type_align() and for ctftool header alike, unless the details have them.
 */
#ifndef KCTF_ALIGNMENT_H
#define KCTF_ALIGNMENT_H

#include "members.h"

/* How a compiler must have laid out a struct or union. Start with an @align of 1. */
struct kctf_shape {
	u16 align;
	bool is_packed;
	/* A bit-field that crosses a boundary of its type shows packing, unless this is set. */
	bool ignores_crossings;
};

int kctf_infer_align(const struct kctf_context *ctx, struct kctf_type type);
int kctf_scalar_align(const struct kctf_context *ctx, u32 id);
u64 kctf_natural_offset(const struct kctf_context *ctx, const struct kctf_placement *member,
			u16 align, u64 end);
void kctf_shape_add_member(const struct kctf_context *ctx, struct kctf_shape *shape,
			   struct kctf_cursor at, const struct kctf_placement *member, u16 align);
void kctf_shape_finish(const struct kctf_context *ctx, struct kctf_shape *shape, u32 id);

/*
 * What a calling convention needs to know of a type and all that it holds. Bit-fields are
 * passed alike wherever they lie, so here one that crosses a boundary does not count as packed.
 */
struct kctf_type_traits {
	u8 align;
	bool has_float;
	bool has_empty_array;
	bool is_packed;		/* or something in it is */
};

int kctf_find_traits(const struct kctf_context *ctx, struct kctf_type type,
		     struct kctf_type_traits *traits);

/* alignof.c */
struct kctf_alignment {
	u32 bytes;
	bool is_inferred;	/* an attribute that left no trace could make it wrong */
};

int kctf_type_alignment(const struct kctf_context *ctx, struct kctf_type type,
			struct kctf_alignment *alignment);
int kctf_member_alignment(const struct kctf_context *ctx, struct kctf_cursor at,
			  struct kctf_alignment *alignment);
int kctf_variable_alignment(const struct kctf_context *ctx, struct kctf_type variable,
			    struct kctf_alignment *alignment);

#endif /* KCTF_ALIGNMENT_H */
