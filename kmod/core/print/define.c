// SPDX-License-Identifier: GPL-2.0-or-later
/* Prints a definition as C, with each member's offset and size beside it. */

#include "print.h"

#define COMMENT_COLUMN	56
#define CACHE_LINE_SIZE	64
/*
 * If a struct's members are out of order, finding each hole takes a pass over them all. With
 * more members than this, its holes are not shown.
 */
#define MAX_UNORDERED	512

struct printer {
	struct kctf_text *text;
	const struct kctf_context *ctx;
	/* The bodies that are open, each at the member being printed. */
	struct kctf_cursor open[KCTF_MAX_NESTING];
	unsigned int depth;
	unsigned int style;
	u32 unordered;		/* a bit for each open body whose members are out of order */
	u64 base;		/* where the outermost body lies, in bits */
	u64 cache_line;		/* the last one marked */
};

static_assert(KCTF_MAX_NESTING <= 32, "unordered must have a bit for each open body");

static void new_line(struct kctf_text *text, unsigned int indent)
{
	kctf_text_char(text, '\n');
	while (indent--)
		kctf_text_char(text, '\t');
}

static void start_comment(struct kctf_text *text)
{
	do
		kctf_text_char(text, ' ');
	while (text->column < COMMENT_COLUMN);
	kctf_text_add(text, "/* ");
}

static void print_number(const struct printer *printer, int width, u64 number)
{
	kctf_text_format(printer->text, printer->style & KCTF_STYLE_HEX ? "%#*llx" : "%*llu",
			 width, number);
}

static int print_enumerators(struct printer *printer, u32 id)
{
	bool is_signed = kctf_enum_is_signed(printer->ctx, id);
	u32 count = kctf_record_count(kctf_id_record(printer->ctx, id));
	struct kctf_text *text = printer->text;
	u32 i;

	/* Within a struct, the layout is still worth showing. */
	if (kctf_enum_is_cut(printer->ctx, id)) {
		kctf_text_add(text, "...}");
		return printer->depth ? 0 : -EOVERFLOW;
	}
	for (i = 0; i < count; i++) {
		if (kctf_print_must_stop(printer->ctx, text))
			return -E2BIG;
		new_line(text, printer->depth + 1);
		kctf_text_name(text, kctf_enumerator_name(printer->ctx, id, i));
		kctf_text_add(text, " = ");
		if (is_signed && (s64)kctf_enumerator_value(printer->ctx, id, i) < 0)
			kctf_text_value(text, kctf_enumerator_value(printer->ctx, id, i), true);
		else
			print_number(printer, 0, kctf_enumerator_value(printer->ctx, id, i));
		kctf_text_char(text, ',');
	}
	new_line(text, printer->depth);
	kctf_text_char(text, '}');
	return 0;
}

/* Some producers list bit-fields out of order. */
static void open_body(struct printer *printer, u32 id)
{
	struct kctf_cursor at = { .id = id };
	bool is_unordered = false;
	u64 end = 0;

	for (; !is_unordered && at.position < kctf_id_count(printer->ctx, id) &&
	     !kctf_must_stop(printer->ctx); at.position++) {
		struct kctf_extent member = kctf_member_extent(printer->ctx, at);

		is_unordered = member.start < end;
		end = member.end;
	}
	printer->unordered &= ~BIT(printer->depth);
	printer->unordered |= (u32)is_unordered << printer->depth;
	printer->open[printer->depth++] = (struct kctf_cursor) { .id = id };
}

/*
 * Looks at the members of the innermost body that come before bit @next: those that start
 * before it, and those that start at it and have been printed.
 *
 * Return: the start of the last of them, and how far any reaches.
 */
static struct kctf_extent reach_before(const struct printer *printer, u64 next)
{
	struct kctf_cursor now = printer->open[printer->depth - 1], at = { .id = now.id };
	u32 count = kctf_id_count(printer->ctx, at.id);
	struct kctf_extent reach = { .is_unknown = true };

	if (!(printer->unordered & BIT(printer->depth - 1))) {
		at.position = now.position - 1;
		return now.position ? kctf_member_extent(printer->ctx, at) : reach;
	}
	if (count > MAX_UNORDERED)
		return reach;
	for (; at.position < count && !kctf_must_stop(printer->ctx); at.position++) {
		struct kctf_extent member = kctf_member_extent(printer->ctx, at);

		if (member.start > next || (member.start == next && at.position >= now.position))
			continue;
		if (member.start >= reach.start) {
			reach.start = member.start;
			reach.is_unknown = member.is_unknown;
		}
		reach.end = max(reach.end, member.end);
	}
	return reach;
}

static void print_gap(struct printer *printer, struct kctf_extent reach, u64 next, const char *what)
{
	u64 gap = next - reach.end;

	if (reach.is_unknown || reach.end >= next)
		return;
	new_line(printer->text, printer->depth);
	kctf_text_format(printer->text, "/* %llu-%s %s */", gap % 8 ? gap : gap / 8,
			 gap % 8 ? "bit" : "byte", what);
}

/* Remarks on the room that is unused before the current member. */
static noinline_for_stack void print_hole(struct printer *printer)
{
	struct kctf_cursor at = printer->open[printer->depth - 1];
	u64 start = kctf_member_placement(printer->ctx, at).bit_offset;

	if (kctf_id_kind(printer->ctx, at.id) == KCTF_K_STRUCT)
		print_gap(printer, reach_before(printer, start), start, "hole");
}

/* The same at the end of the innermost body. */
static noinline_for_stack void print_padding(struct printer *printer)
{
	u32 id = printer->open[printer->depth - 1].id;
	u64 size = kctf_record_size(kctf_id_record(printer->ctx, id));

	if (kctf_id_kind(printer->ctx, id) == KCTF_K_STRUCT) {
		print_gap(printer, reach_before(printer, U64_MAX), size * 8, "padding");
	} else if (kctf_type_is_opaque_union(printer->ctx, kctf_type_of(printer->ctx, id))) {
		new_line(printer->text, printer->depth);
		kctf_text_add(printer->text,
			      "/* no members are recorded, as for a transparent union */");
	}
}

/* Of the current member, from the start of the outermost type. */
static u64 current_bit_offset(const struct printer *printer)
{
	u64 bit_offset = printer->base;
	unsigned int i;

	for (i = 0; i < printer->depth; i++)
		bit_offset += kctf_member_placement(printer->ctx, printer->open[i]).bit_offset;
	return bit_offset;
}

/* Marks the first member to start in each cache line. */
static void print_cache_line(struct printer *printer)
{
	u64 line = current_bit_offset(printer) / 8 / CACHE_LINE_SIZE;

	if (line <= printer->cache_line)
		return;
	printer->cache_line = line;
	new_line(printer->text, printer->depth);
	kctf_text_format(printer->text, "/* --- cache line %llu, from byte ", line);
	print_number(printer, 0, line * CACHE_LINE_SIZE);
	kctf_text_add(printer->text, " --- */");
}

/* Prints what follows a member's declarator: its width, and its offset and size. */
static void end_member(struct printer *printer, const struct kctf_placement *placement)
{
	s64 size = kctf_id_size(printer->ctx, placement->type);
	u64 bit_offset = current_bit_offset(printer);
	struct kctf_text *text = printer->text;

	if (placement->is_bitfield)
		kctf_text_format(text, ":%u", placement->bits);
	kctf_text_char(text, ';');
	start_comment(text);
	print_number(printer, 6, bit_offset / 8);
	if (placement->is_bitfield) {
		kctf_text_format(text, ":%llu %3u bit%s", bit_offset % 8, placement->bits,
				 placement->bits == 1 ? "" : "s");
	} else if (size < 0) {
		kctf_text_add(text, "      ?");
	} else {
		kctf_text_char(text, ' ');
		print_number(printer, 6, size);
	}
	kctf_text_add(text, " */");
}

/* After a named type's specifier. Return: the struct or union that was opened, or 0. */
static u32 expand(const struct printer *printer, u32 id)
{
	if (!(printer->style & KCTF_STYLE_EXPAND) || printer->depth == KCTF_MAX_NESTING)
		return 0;
	while (kctf_id_kind(printer->ctx, id) == KCTF_K_ARRAY)
		id = kctf_id_target(printer->ctx, id);
	id = kctf_id_resolve(printer->ctx, id);
	if (!kctf_kind_is_aggregate(kctf_id_kind(printer->ctx, id)))
		return 0;
	kctf_text_add(printer->text, " {");
	return id;
}

/* Prints what follows the current member's specifier, and moves past it. */
static int finish_member(struct printer *printer)
{
	struct kctf_cursor *at = &printer->open[printer->depth - 1];
	struct kctf_placement placement = kctf_member_placement(printer->ctx, *at);
	struct kctf_declared_name name = { .name = kctf_member_name(printer->ctx, *at) };
	int err;

	err = kctf_print_declarator(printer->ctx, printer->text,
				    kctf_type_of(printer->ctx, placement.type), name);
	end_member(printer, &placement);
	at->position++;
	return err;
}

/* Prints the current member, or only opens it if it has members of its own. */
static int start_member(struct printer *printer)
{
	const struct kctf_context *ctx = printer->ctx;
	struct kctf_cursor at = printer->open[printer->depth - 1];
	struct kctf_placement placement = kctf_member_placement(ctx, at);
	u32 body;

	if (kctf_member_is_lost(ctx, at))
		return -EOVERFLOW;
	print_hole(printer);
	print_cache_line(printer);
	new_line(printer->text, printer->depth);
	body = kctf_print_open_body(ctx, printer->text, placement.type);
	if (!body) {
		kctf_print_specifier(ctx, printer->text, placement.type);
		body = expand(printer, placement.type);
	}
	if (!body)
		return finish_member(printer);
	if (kctf_id_kind(ctx, body) == KCTF_K_ENUM)
		return print_enumerators(printer, body) ? -E2BIG : finish_member(printer);
	if (printer->depth == KCTF_MAX_NESTING)
		return -E2BIG;
	open_body(printer, body);
	return 0;
}

/* Prints from after the opening brace of @id through its closing one. */
static int print_body(struct printer *printer, u32 id)
{
	int err = 0;

	if (kctf_id_kind(printer->ctx, id) == KCTF_K_ENUM)
		return print_enumerators(printer, id);

	start_comment(printer->text);
	kctf_text_add(printer->text, "offset   size */");
	open_body(printer, id);
	while (!err && printer->depth) {
		const struct kctf_cursor *at = &printer->open[printer->depth - 1];
		const struct kctf_record *record = kctf_id_record(printer->ctx, at->id);

		if (kctf_print_must_stop(printer->ctx, printer->text))
			return -E2BIG;
		if (at->position < kctf_record_count(record)) {
			err = start_member(printer);
			continue;
		}
		print_padding(printer);
		new_line(printer->text, --printer->depth);
		kctf_text_char(printer->text, '}');
		if (printer->depth)
			err = finish_member(printer);
	}
	return err;
}

static int print_declaration(struct printer *printer, u32 id, struct kctf_declared_name name)
{
	u32 body = kctf_print_open_body(printer->ctx, printer->text, id);
	int err;

	if (!body) {
		kctf_print_specifier(printer->ctx, printer->text, id);
		body = expand(printer, id);
	}
	if (body) {
		err = print_body(printer, body);
		if (err)
			return err;
	}
	return kctf_print_declarator(printer->ctx, printer->text, kctf_type_of(printer->ctx, id),
				     name);
}

static int print_tagged(struct printer *printer, u32 id, struct kctf_declared_name name)
{
	kctf_text_add(printer->text, kctf_keyword_of(kctf_id_record(printer->ctx, id)));
	kctf_print_declared_name(printer->text, name);
	kctf_text_add(printer->text, " {");
	return print_body(printer, id);
}

static noinline_for_stack u32 enum_of_match(const struct kctf_context *ctx,
					    const struct kctf_match *match)
{
	struct kctf_enumerator enumerator;

	kctf_match_enumerator(ctx, match, &enumerator);
	return enumerator.type.id;
}

/* Prints the comment that ends the definition of @match, whose type is @id. */
static noinline_for_stack void print_size(const struct printer *printer,
					  const struct kctf_match *match, u32 id)
{
	bool is_variable = kctf_match_class(match) == KCTF_CLASS_VARIABLE;
	const struct kctf_context *ctx = printer->ctx;
	const char *source = is_variable ? kctf_variable_source(kctf_match_symbol_type(match)) : "";
	/* The size of "int a[];" is not 0, but unknown. */
	s64 size = is_variable && !__kctf_array_length(ctx, kctf_type_of(ctx, id)) ? -ENODATA :
										     kctf_id_size(ctx, id);

	if (size < 0 && !*source)
		return;
	start_comment(printer->text);
	if (is_variable && kctf_type_is_percpu(kctf_match_symbol_type(match)))
		kctf_text_add(printer->text, "per-CPU, ");
	if (size >= 0) {
		kctf_text_add(printer->text, "size: ");
		print_number(printer, 0, size);
	}
	if (*source)
		kctf_text_add(printer->text, size < 0 ? "source: " : ", source: ");
	kctf_text_name(printer->text, source);
	kctf_text_add(printer->text, " */");
}

static noinline_for_stack int print_definition(const struct kctf_context *ctx,
					       struct kctf_text *text,
					       const struct kctf_match *match, unsigned int style)
{
	struct printer printer = { .text = text, .ctx = ctx, .style = style };
	struct kctf_declared_name name = {
		.name = kctf_match_name(match),
		.number = match->count > 1 ? match->number : 0,
	};
	enum kctf_class class = kctf_match_class(match);
	u32 id = class == KCTF_CLASS_ENUMERATOR ? enum_of_match(ctx, match) : kctf_match_id(match);
	int err = 0;

	switch (class) {
	case KCTF_CLASS_BASE:
		kctf_print_declared_name(text, name);
		break;
	case KCTF_CLASS_TYPEDEF:
		kctf_text_add(text, "typedef");
		err = print_declaration(&printer, kctf_id_target(ctx, id), name);
		break;
	case KCTF_CLASS_FUNCTION:
		name.parameters = kctf_parameter_names(kctf_match_symbol_type(match));
		/* One declared through a typedef still shows its parameters. */
		err = print_declaration(&printer, kctf_id_unalias(ctx, id), name);
		break;
	case KCTF_CLASS_VARIABLE:
		err = print_declaration(&printer, id, name);
		break;
	case KCTF_CLASS_ENUMERATOR:
		name = (struct kctf_declared_name) { .name = kctf_id_name(ctx, id) };
		fallthrough;
	default:
		err = print_tagged(&printer, id, name);
	}

	kctf_text_char(text, ';');
	print_size(&printer, match, id);
	kctf_text_char(text, '\n');
	return err;
}

/*
 * Prints each definition of @match that is of one of @classes, after a blank line
 * unless it starts the text. An enumerator is shown in its enum.
 */
int kctf_print_definitions(const struct kctf_context *ctx, struct kctf_text *text,
			   struct kctf_match *match,
			   unsigned int classes, unsigned int style)
{
	int err = 0;

	do {
		if (kctf_match_is_forward(match) || !(BIT(kctf_match_class(match)) & classes))
			continue;
		if (text->len)
			kctf_text_char(text, '\n');
		err = print_definition(ctx, text, match, style);
		if (!err && kctf_match_is_symbol(match))
			err = kctf_print_sites(ctx, text, match, style);
	} while (!err && kctf_match_next(ctx, match));
	return err;
}

/* Prints what a path leads to as a declaration of @name, with its offset and size. */
int kctf_print_member(const struct kctf_context *ctx, struct kctf_text *text,
		      const struct kctf_member *member, const char *name,
		      unsigned int style)
{
	struct kctf_placement placement = {
		.type = member->type.id,
		.bits = member->bit_size,
		.is_bitfield = member->is_bitfield,
	};
	struct printer printer = { text, ctx, .style = style, .base = member->bit_offset };
	int err;

	printer.cache_line = member->bit_offset / 8 / CACHE_LINE_SIZE;
	err = print_declaration(&printer, placement.type, (struct kctf_declared_name) { name });
	end_member(&printer, &placement);
	kctf_text_char(text, '\n');
	return err;
}
