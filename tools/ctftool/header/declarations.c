// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Writes declarations and definitions, each after all that it depends on. The core prints the
 * declarators; this file names the types in them, by the header's own identifiers.
 */

#include "writer.h"

/* Room for the stars and brackets of the longest chain in a view. */
#define MAX_PIECE (2 * KCTF_MAX_CHAIN * sizeof("(*const volatile )"))
#define MAX_KEPT_SPELLING 256

/* Makes sure that the header so far lets a value of type @id be declared. */
void emit_dependencies(struct header *h, u32 id)
{
	u32 element;

	if (facts_of(h, id)->is_complete)
		return;
	facts_of(h, id)->is_complete = true;
	element = element_of(h, id);
	/* One without a tag is written out where it is used, or with its typedef. */
	if (kctf_kind_is_aggregate(kctf_id_kind(h->ctx, element)) && *kctf_id_name(h->ctx, element))
		emit_definition(h, element);
}

static void append_tag_and_name(struct header *h, GString *out, u32 id)
{
	/* This comes first, since it may add to the header's text, which @out may be. */
	const char *name = identifier_of(h, id);

	append_text(out, kctf_keyword_of(kctf_id_record(h->ctx, id)));
	g_string_append_c(out, ' ');
	append_text(out, name);
}

/* Moves the definition that begins at @start of the unfinished ones to the header's text. */
static void finish_definition(struct header *h, size_t start)
{
	append_bytes(h->text, h->unfinished->str + start, h->unfinished->len - start);
	end_declaration(h, h->text);
	append_text(h->text, "\n\n");
	g_string_truncate(h->unfinished, start);
}

/* Declares the tag of canonical type @id, unless that has been done. */
void emit_tag(struct header *h, u32 id)
{
	if (facts_of(h, id)->is_declared)
		return;
	facts_of(h, id)->is_declared = true;
	append_tag_and_name(h, h->text, id);
	append_text(h->text, ";\n\n");
}

/* Defines an enum for the sake of its enumerators alone, so it needs no made-up tag. */
void emit_enumerators(struct header *h, u32 id)
{
	if (!h->for_bpf || *kctf_id_name(h->ctx, id)) {
		emit_definition(h, id);
	} else if (!facts_of(h, id)->has_body) {
		size_t start = h->unfinished->len;

		append_text(h->unfinished, "enum");
		append_enum_body(h, h->unfinished, id, 0);
		finish_definition(h, start);
	}
}

static void append_tagged(struct header *h, GString *out, u32 id)
{
	id = canonical_id(h, id);
	if (kctf_id_kind(h->ctx, id) == KCTF_K_ENUM || !*kctf_id_name(h->ctx, id))
		emit_definition(h, id);
	/* A tag that is first met in a list of parameters would be local to that list. */
	emit_tag(h, id);
	append_tag_and_name(h, out, id);
}

static void append_type_name(struct header *h, GString *out, u32 id, int indent)
{
	const struct kctf_record *record = kctf_id_record(h->ctx, id);
	enum kctf_record_kind kind = kctf_record_kind(record);
	bool is_inline = indent != NO_INLINE_BODY && !*kctf_id_name(h->ctx, id) &&
			 !has_lost_size(h, id);

	if (kind == KCTF_K_TYPEDEF) {
		id = bpf_builtin_behind(h, id) ?: id;
		emit_definition(h, id);
		append_text(out, identifier_of(h, id));
	} else if (is_inline && kctf_kind_is_aggregate(kind)) {
		append_text(out, kctf_keyword_of(record));
		append_body(h, out, id, NULL, indent);
	} else if (is_inline && kind == KCTF_K_ENUM && h->for_bpf) {
		/* A made-up tag would match nothing in the kernel. */
		append_text(out, "enum");
		append_enum_body(h, out, id, indent);
	} else if (kctf_keyword_of(record)) {
		append_tagged(h, out, id);
	} else {
		append_text(out, base_type_name(h, id) ?: "void");
	}
}

/* The core writes to a buffer of fixed size. This makes @piece go on from the end of @out. */
static void start_piece(struct kctf_text *piece, const GString *out)
{
	static char buffer[MAX_PIECE];

	*piece = (struct kctf_text) {
		.buffer = buffer,
		.size = sizeof(buffer),
		.last = out->len ? out->str[out->len - 1] : 0,
	};
}

static void append_piece(struct header *h, GString *out, const struct kctf_text *piece)
{
	if (piece->len > piece->size)
		header_give_up(h);
	if (!piece->len)
		return;
	append_bytes(out, piece->buffer, piece->len);
	kctf_charge(h->ctx, piece->work);
}

/*
 * C needs the element of every array to be complete, even behind a pointer. This sees to that
 * for each array on the way from @id to type @named.
 *
 * Return: false if some element cannot be, so that char must stand in for it.
 */
static bool complete_arrays(struct header *h, u32 id, u32 named)
{
	for (; id != named; id = kctf_id_target(h->ctx, id)) {
		if (kctf_id_kind(h->ctx, id) != KCTF_K_ARRAY)
			continue;
		if (!layout_of(h, id)->is_expressible)
			return false;
		emit_dependencies(h, id);
	}
	return true;
}

/*
 * Whether type @named, if it has no tag, is written out within a declaration of type @id: if
 * that holds it by value or, for BPF, points to it.
 */
static bool may_inline(struct header *h, u32 id, u32 named)
{
	for (; id != named; id = kctf_id_target(h->ctx, id)) {
		enum kctf_record_kind kind = kctf_id_kind(h->ctx, id);

		if ((kind == KCTF_K_POINTER && !h->for_bpf) || kind == KCTF_K_FUNCTION)
			return false;
	}
	return true;
}

static void append_specifier(struct header *h, GString *out, u32 id, int indent)
{
	struct kctf_text piece;
	u32 named;

	start_piece(&piece, out);
	named = kctf_start_specifier(h->ctx, &piece, id, KCTF_STYLE_COMPILABLE);
	append_piece(h, out, &piece);
	if (complete_arrays(h, id, named))
		append_type_name(h, out, named, may_inline(h, id, named) ? indent : NO_INLINE_BODY);
	else
		append_text(out, "char");
}

void append_parameter(struct header *h, GString *out, u32 id, const char *name)
{
	struct kctf_type resolved = __kctf_type_resolve(h->ctx, kctf_type_of(h->ctx, id));
	enum kctf_kind kind = __kctf_type_kind(h->ctx, resolved);

	/* No parameter can be void, and that is all that the header could call an unknown type. */
	if (kind == KCTF_UNKNOWN || kind == KCTF_VOID)
		g_string_append_printf(out, "void *%s", name);
	else
		append_declaration(h, out, id, name, NO_INLINE_BODY);
}

/* An identifier needs none of the escaping that the core would give it. */
static void append_declared_name(GString *out, const char *name)
{
	if (!*name)
		return;
	if (out->str[out->len - 1] != '*')
		g_string_append_c(out, ' ');
	append_text(out, name);
}

/* Members and parameters have the same types again and again. */
static void keep_spelling(struct header *h, u32 id, const char *before, size_t before_len,
			  const char *after, size_t after_len)
{
	struct facts *facts = facts_of(h, id);
	char text[MAX_KEPT_SPELLING];

	/* A body has to be indented afresh. */
	if (before_len + after_len > sizeof(text) || memchr(before, '{', before_len))
		return;
	memcpy(mempcpy(text, before, before_len), after, after_len);
	facts->name_at = before_len;
	facts->spelling_len = before_len + after_len;
	facts->spelling = g_string_chunk_insert_len(h->made_names, text, facts->spelling_len);
}

static void spell_declaration(struct header *h, GString *out, u32 id, const char *name, int indent)
{
	size_t start = out->len, name_start, name_end;
	struct kctf_declarator declarator;
	struct kctf_text piece;
	u32 parameter;
	int status;

	header_enter(h);
	append_specifier(h, out, id, indent);
	start_piece(&piece, out);
	kctf_declarator_start(h->ctx, &piece, &declarator, kctf_type_of(h->ctx, id),
			      (struct kctf_declared_name) { "" },
			      KCTF_STYLE_COMPILABLE | (h->for_bpf ? KCTF_STYLE_AS_IN_BTF : 0));
	append_piece(h, out, &piece);
	name_start = out->len;
	append_declared_name(out, name);
	name_end = out->len;
	do {
		start_piece(&piece, out);
		status = kctf_declarator_continue(h->ctx, &piece, &declarator, &parameter);
		if (status < 0)
			header_give_up(h);
		append_piece(h, out, &piece);
		h->has_nested_arrays |= piece.len && shows_nested_arrays(piece.buffer, piece.len);
		if (status) {
			append_parameter(h, out, parameter, "");
			kctf_declarator_skip_parameter(&declarator);
		}
	} while (status);
	keep_spelling(h, id, out->str + start, name_start - start, out->str + name_end,
		      out->len - name_end);
	header_leave(h);
}

/* Unless @indent is NO_INLINE_BODY, a struct that has no tag is written out here, so indented. */
void append_declaration(struct header *h, GString *out, u32 id, const char *name, int indent)
{
	struct facts *facts = facts_of(h, id);
	size_t start = out->len;

	if (facts->spelling) {
		append_bytes(out, facts->spelling, facts->name_at);
		append_declared_name(out, name);
		if (facts->name_at < facts->spelling_len)
			append_bytes(out, facts->spelling + facts->name_at,
				     facts->spelling_len - facts->name_at);
	} else {
		spell_declaration(h, out, id, name, indent);
	}
	kctf_charge(h->ctx, out->len - start);
}

/* Adds the definition of a typedef or a tagged type to the header, after all that it needs. */
void emit_definition(struct header *h, u32 id)
{
	GString *out = h->unfinished;
	size_t start = out->len;
	enum kctf_record_kind kind;
	const char *name;

	id = canonical_id(h, id);
	kind = kctf_id_kind(h->ctx, id);
	if (facts_of(h, id)->is_started || kind == KCTF_K_FORWARD)
		return;
	facts_of(h, id)->is_started = true;
	name = identifier_of(h, id);
	if (id == h->standard_bool) {
		emit_standard_bool(h);
		return;
	}
	if (has_lost_size(h, id)) {
		warn_of_omission(kctf_type_of(h->ctx, id), "the body");
		emit_tag(h, id);
		return;
	}
	header_enter(h);
	if (bpf_builtin_behind(h, id)) {
		g_string_append_printf(out, "typedef __builtin_va_list %s", name);
	} else if (kind == KCTF_K_TYPEDEF) {
		append_text(out, "typedef ");
		append_declaration(h, out, kctf_id_target(h->ctx, id), name, 0);
	} else {
		append_tag_and_name(h, out, id);
		if (kind == KCTF_K_ENUM)
			append_enum_body(h, out, id, 0);
		else
			append_body(h, out, id, NULL, 0);
		facts_of(h, id)->is_declared = true;
	}
	finish_definition(h, start);
	header_leave(h);
}
