/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the parts of ctftool header share. */
#ifndef CTFTOOL_HEADER_H
#define CTFTOOL_HEADER_H

#include "report/definitions.h"
#include "name_space.h"
#include "core/types/members.h"
#include "core/types/type.h"

/* How the header lays out a struct or union. */
struct shape {
	u8 align;		/* 0 until it is known */
	bool is_packed;
};

/* What has been worked out about one type. Each part is filled in when first needed. */
struct facts {
	/* In C, of a canonical or a base type; or of a pointer, all that comes before a name. */
	const char *name;
	s64 size;		/* with the alignment */
	u32 canonical;
	struct shape shape;
	u8 align;		/* of a value; 0 until it is known */
	u8 is_expressible : 1;
	u8 is_narrowed : 1;
	u8 is_complete : 1;
	u8 is_visible : 1;	/* to a query by its name */
	u8 has_aliases : 1;	/* its numbered names have been defined */
	u8 is_declared : 1;
	u8 is_started : 1;
};

struct header {
	const struct kctf_dict *dict;
	struct facts *facts[KCTF_NR_PLACES];	/* by type index */
	GStringChunk *made_names;
	struct name_space tags;
	struct name_space ordinary;
	GHashTable *namesakes;	/* each name to the canonical IDs that have it, unless visible */

	GString *text;
	/* Definitions and declarators in the making, which are used again and again. */
	GPtrArray *drafts;
	unsigned int depth;
	size_t work;
	bool may_flush;
	bool has_flushed;
	bool has_nested_arrays;
};

static inline struct facts *facts_of(struct header *h, u32 id)
{
	return &h->facts[id >> KCTF_ID_PLACE_SHIFT][id & KCTF_ID_INDEX];
}

void header_enter(struct header *h);

static inline void header_leave(struct header *h)
{
	h->depth--;
}

/* names.c: each type gets one identifier that nothing else has. */
void name_if_visible(struct header *h, u32 id);
void alias_numbered_names(struct header *h, u32 id);
u32 canonical_id(struct header *h, u32 id);
const char *name_of(struct header *h, u32 id);
const char *name_constant(struct header *h, u32 id, u32 position);
const char *base_type_name(struct header *h, u32 id);

/* layout.c: where a compiler would put things. */
u32 element_of(struct header *h, u32 id);
void measure(struct header *h, u32 id);
struct shape shape_of(struct header *h, u32 id);
u64 natural_offset(struct header *h, const struct kctf_placement *field, u64 end, bool is_packed);

static inline const struct facts *measured(struct header *h, u32 id)
{
	if (!facts_of(h, id)->align)
		measure(h, id);
	return facts_of(h, id);
}

/* As kctf_field_place(), without looking into each member's type again. */
static inline struct kctf_placement place_of(struct header *h, struct kctf_cursor at)
{
	const struct kctf_record *holder = kctf_id_record(h->dict, at.id);
	const struct kctf_field *field = kctf_record_field(holder, at.position);
	u32 type = kctf_id_follow(at.id, field->type);

	if (measured(h, type)->is_narrowed)
		return kctf_field_place(h->dict, at);
	return (struct kctf_placement) { kctf_field_bit_offset(holder, field), type };
}

/* write.c: each adds to the text whatever its type depends on. */
void complete(struct header *h, u32 id);
void define(struct header *h, u32 id);
void append_declaration(struct header *h, GString *out, u32 id, const char *name, int indent);

#endif /* CTFTOOL_HEADER_H */
