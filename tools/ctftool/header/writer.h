/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the files of the header stage share. This is private to that stage. */
#ifndef CTFTOOL_WRITER_H
#define CTFTOOL_WRITER_H

#include "header.h"
#include "name_space.h"

#define ATTRIBUTE_TEXT(text) " __attribute__((" text "))"

/* What has been worked out about one type. Each part is filled in when it is first needed. */
struct facts {
	const char *name;	/* in the header; only for a canonical type or a base type */
	const char *spelling;	/* a declaration without a name, if it is worth keeping */
	u16 spelling_len;
	u16 name_at;		/* where in that a name goes */
	u32 canonical;		/* the one type that is written for this and all identical to it */

	/* Of a value of the type, from layout_of(): */
	s64 size;
	u16 align;		/* 0 until they are known */
	u8 is_expressible : 1;	/* C can declare one that has this size */

	struct kctf_shape shape;	/* of a struct or union; its align is 0 until it is known */
	u8 needs_aligned : 1;	/* a struct or union whose members do not give it its alignment */
	u8 is_visible : 1;	/* a query for its name gives this type */
	u8 is_declared : 1;	/* its tag has been written */
	u8 is_started : 1;	/* its definition has been written, or is being */
	u8 is_complete : 1;	/* all that a value of it needs has been, or is being */
	/* Of an enum: */
	u8 has_user : 1;	/* another type refers to it; known only for BPF */
	u8 has_body : 1;	/* its enumerators have been written */
};

struct header {
	const struct kctf_context *ctx;	/* its meter also counts the bytes that are made */
	struct facts *facts;		/* by kctf_id_ordinal() */
	GStringChunk *made_names;	/* the identifiers that are not in a dict */
	struct name_space tags;
	struct name_space ordinary;	/* typedefs, enumerators and symbols */
	GHashTable *hidden;		/* by name, lists of canonical types that are not visible */
	GHashTable *member_names;	/* a set; NULL unless macros must keep clear of them */

	GString *text;			/* finished definitions that have not been printed yet */
	GString *unfinished;		/* begun definitions, each waiting for the next */
	GString *prototypes;		/* for BPF, these two go after all the types */
	GString *variables;
	u32 standard_bool;		/* the typedef that is called bool, if it is of _Bool */
	u32 aliased_keywords;		/* a bit for each of C23's that has its macro */
	unsigned int depth;		/* of recursion */
	bool for_bpf;
	bool is_from_dwarf;
	bool has_keyword_test;
	bool must_unpack;		/* at the end of this declaration */
	bool may_flush;
	bool has_flushed;
	bool has_nested_arrays;
};

static inline struct facts *facts_of(struct header *h, u32 id)
{
	return &h->facts[kctf_id_ordinal(h->ctx->view, id)];
}

/* Such a struct or union is left incomplete. */
static inline bool has_lost_size(struct header *h, u32 id)
{
	return id && kctf_losses_of(h->ctx, id) & KCTF_LOST_SIZE;
}

/* A header is made of a million small pieces, and GLib before 2.76 has no inline way to add one. */
static inline void append_bytes(GString *out, const char *bytes, size_t len)
{
	if (out->len + len >= out->allocated_len) {
		g_string_append_len(out, bytes, len);
		return;
	}
	*(char *)mempcpy(out->str + out->len, bytes, len) = '\0';
	out->len += len;
}

static inline void append_text(GString *out, const char *text)
{
	append_bytes(out, text, strlen(text));
}

/* contents.c: every recursive call is between these two, which exit if a limit is passed. */
void header_enter(struct header *h);

static inline void header_leave(struct header *h)
{
	h->depth--;
}

void header_check_work(struct header *h);
void header_flush_if_full(struct header *h);
G_GNUC_NORETURN void header_give_up(struct header *h);
void add_definition(struct header *h, const struct kctf_match *match);

/* identifiers.c: each type gets one identifier that nothing else has. */
void reserve_query_name(struct header *h, u32 id);
u32 canonical_id(struct header *h, u32 id);
const char *identifier_of(struct header *h, u32 id);
const char *claim_enumerator_identifier(struct header *h, const char *name, u64 value);

/* c23_keywords.c */
bool is_c23_keyword(const char *name);
const char *claim_identifier(struct header *h, struct name_space *space, const char *name);
bool claim_standard_bool(struct header *h, u32 id, const char *name);
void emit_standard_bool(struct header *h);

/* bpf.c: what a header for BPF programs has that another does not. */
void bpf_open(struct header *h);
void bpf_close(struct header *h);
void bpf_add_every_type(struct header *h);
const char *bpf_special_identifier(struct header *h, u32 id);
u32 bpf_builtin_behind(struct header *h, u32 id);

/* libbpf_needs.c */
void add_libbpfs_needs(struct header *h);

/* kernel_symbols.c: only for BPF. */
void add_kernel_symbol(struct header *h, const struct kctf_match *match);
void add_every_kfunc(struct header *h);
void emit_kernel_symbols(struct header *h);

/* macro_definitions.c: these go after all the types. */
void define_macros(struct header *h, const GArray *named, bool wants_all);

/* base_types.c */
const char *base_type_name(struct header *h, u32 id);

/* layout.c: the size and alignment that each type has in the header. */
struct member {
	struct kctf_placement placement;
	const char *name;
	u64 end;	/* in bits, if its type has a size */
	u16 align;
	bool is_expressible;
};

u32 element_of(struct header *h, u32 id);
const struct facts *layout_of(struct header *h, u32 id);
bool has_lost_members(struct header *h, u32 id);
struct member *lay_out_members(struct header *h, u32 id);
struct kctf_shape shape_of(struct header *h, u32 id);

/*
 * declarations.c and bodies.c: each of these first adds to the header's text whatever its type
 * depends on. What it is asked for goes to @out.
 */
#define NO_INLINE_BODY (-1)

void append_declaration(struct header *h, GString *out, u32 id, const char *name, int indent);
void append_parameter(struct header *h, GString *out, u32 id, const char *name);
void append_body(struct header *h, GString *out, u32 id, struct name_space *members,
		 unsigned int indent);
void end_declaration(struct header *h, GString *out);
void append_enum_body(struct header *h, GString *out, u32 id, unsigned int indent);
void emit_tag(struct header *h, u32 id);
void emit_enumerators(struct header *h, u32 id);
void emit_definition(struct header *h, u32 id);
void emit_dependencies(struct header *h, u32 id);

#endif /* CTFTOOL_WRITER_H */
