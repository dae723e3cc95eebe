// SPDX-License-Identifier: GPL-2.0-or-later
/* Prints a definition as C, with each member's offset and size beside it. */

#include "fields.h"
#include "print.h"
#include "query.h"
#include "type.h"

#define COMMENT_COLUMN	56
#define CACHE_LINE_SIZE	64

struct printer {
	struct kctf_text *text;
	const struct kctf_dict *dict;
	/* The bodies that are open, each at the member being printed. */
	struct kctf_cursor open[KCTF_MAX_NESTING];
	unsigned int depth;
	unsigned int style;
	u64 cache_line;		/* the last one marked */
};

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

static int print_constants(struct printer *printer, u32 id)
{
	bool is_signed = kctf_enum_is_signed(printer->dict, id);
	u32 count = kctf_record_count(kctf_id_record(printer->dict, id));
	struct kctf_text *text = printer->text;
	u32 i;

	for (i = 0; i < count; i++) {
		if (kctf_print_must_stop(text, printer->dict))
			return -E2BIG;
		new_line(text, printer->depth + 1);
		kctf_text_name(text, kctf_enum_name(printer->dict, id, i));
		kctf_text_add(text, " = ");
		if (is_signed && (s64)kctf_enum_value(printer->dict, id, i) < 0)
			kctf_text_value(text, kctf_enum_value(printer->dict, id, i), true);
		else
			print_number(printer, 0, kctf_enum_value(printer->dict, id, i));
		kctf_text_char(text, ',');
	}
	new_line(text, printer->depth);
	kctf_text_char(text, '}');
	return 0;
}

/* Notes the room that is unused between the previous member and bit @next. */
static void print_gap(struct printer *printer, u64 next, const char *what)
{
	struct kctf_cursor at = printer->open[printer->depth - 1];
	struct kctf_placement previous;
	u64 end, gap;
	s64 bits;

	if (!at.position-- || kctf_id_kind(printer->dict, at.id) == KCTF_K_UNION)
		return;
	previous = kctf_field_place(printer->dict, at);
	bits = kctf_placement_bits(printer->dict, &previous);
	end = previous.bit_offset + bits;
	if (bits < 0 || end >= next)
		return;

	gap = next - end;
	new_line(printer->text, printer->depth);
	kctf_text_format(printer->text, "/* %llu-%s %s */", gap % 8 ? gap : gap / 8,
			 gap % 8 ? "bit" : "byte", what);
}

/* Of the current member, from the start of the outermost type. */
static u64 current_bit_offset(const struct printer *printer)
{
	u64 bit_offset = 0;
	unsigned int i;

	for (i = 0; i < printer->depth; i++)
		bit_offset += kctf_field_place(printer->dict, printer->open[i]).bit_offset;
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

static void print_offset_and_size(struct printer *printer,
				  const struct kctf_placement *placement)
{
	s64 size = kctf_id_size(printer->dict, placement->type);
	u64 bit_offset = current_bit_offset(printer);
	struct kctf_text *text = printer->text;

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
	while (kctf_id_kind(printer->dict, id) == KCTF_K_ARRAY)
		id = kctf_id_target(printer->dict, id);
	id = kctf_id_resolve(printer->dict, id);
	if (!kctf_kind_is_aggregate(kctf_id_kind(printer->dict, id)))
		return 0;
	kctf_text_add(printer->text, " {");
	return id;
}

/* Prints what follows the current member's specifier, and moves past it. */
static int finish_member(struct printer *printer)
{
	struct kctf_cursor *at = &printer->open[printer->depth - 1];
	struct kctf_placement placement = kctf_field_place(printer->dict, *at);
	struct kctf_label label = { .name = kctf_field_name(printer->dict, *at) };
	int err;

	err = kctf_print_declarator(printer->text, printer->dict, placement.type, label);
	if (placement.is_bitfield)
		kctf_text_format(printer->text, ":%u", placement.bits);
	kctf_text_char(printer->text, ';');
	print_offset_and_size(printer, &placement);
	at->position++;
	return err;
}

/* Prints the current member, or only opens it if it has members of its own. */
static int start_member(struct printer *printer)
{
	const struct kctf_dict *dict = printer->dict;
	struct kctf_placement placement = kctf_field_place(dict, printer->open[printer->depth - 1]);
	u32 body;

	print_gap(printer, placement.bit_offset, "hole");
	print_cache_line(printer);
	new_line(printer->text, printer->depth);
	body = kctf_print_open_body(printer->text, dict, placement.type);
	if (!body) {
		kctf_print_specifier(printer->text, dict, placement.type);
		body = expand(printer, placement.type);
	}
	if (!body)
		return finish_member(printer);
	if (kctf_id_kind(dict, body) == KCTF_K_ENUM)
		return print_constants(printer, body) ?: finish_member(printer);
	if (printer->depth == KCTF_MAX_NESTING)
		return -E2BIG;
	printer->open[printer->depth++] = (struct kctf_cursor) { .id = body };
	return 0;
}

/* Prints from after the opening brace of @id through its closing one. */
static int print_body(struct printer *printer, u32 id)
{
	int err = 0;

	if (kctf_id_kind(printer->dict, id) == KCTF_K_ENUM)
		return print_constants(printer, id);

	start_comment(printer->text);
	kctf_text_add(printer->text, "offset   size */");
	printer->open[printer->depth++] = (struct kctf_cursor) { .id = id };
	while (!err && printer->depth) {
		const struct kctf_cursor *at = &printer->open[printer->depth - 1];
		const struct kctf_record *record = kctf_id_record(printer->dict, at->id);

		if (kctf_print_must_stop(printer->text, printer->dict))
			return -E2BIG;
		if (at->position < kctf_record_count(record)) {
			err = start_member(printer);
			continue;
		}
		print_gap(printer, kctf_record_size(record) * 8, "padding");
		new_line(printer->text, --printer->depth);
		kctf_text_char(printer->text, '}');
		if (printer->depth)
			err = finish_member(printer);
	}
	return err;
}

static int print_declaration(struct printer *printer, u32 id, struct kctf_label label)
{
	u32 body = kctf_print_open_body(printer->text, printer->dict, id);
	int err;

	if (!body) {
		kctf_print_specifier(printer->text, printer->dict, id);
		body = expand(printer, id);
	}
	err = body ? print_body(printer, body) : 0;
	return err ?: kctf_print_declarator(printer->text, printer->dict, id, label);
}

static int print_tagged(struct printer *printer, u32 id, struct kctf_label label)
{
	kctf_text_add(printer->text, kctf_tag_of(kctf_id_record(printer->dict, id)));
	kctf_print_label(printer->text, label);
	kctf_text_add(printer->text, " {");
	return print_body(printer, id);
}

static u32 enum_of_match(const struct kctf_match *match)
{
	u32 position;

	return kctf_enum_holding(match->dict, match->place, match->slot->item, &position);
}

static noinline_for_stack int print_definition(struct kctf_text *text, const struct kctf_dict *dict,
					       const struct kctf_match *match, unsigned int style)
{
	const struct kctf_layer *layer = dict->layers[match->place];
	struct printer printer = { .text = text, .dict = dict, .style = style };
	struct kctf_label label = {
		.name = layer->strings + match->slot->name,
		.number = match->count > 1 ? match->number : 0,
	};
	enum kctf_class class = match->slot->class;
	u32 id = class == KCTF_CLASS_ENUMERATOR ? enum_of_match(match) : kctf_match_type(match);
	s64 size = kctf_id_size(dict, id);
	int err = 0;

	switch (class) {
	case KCTF_CLASS_BASE:
		kctf_print_label(text, label);
		break;
	case KCTF_CLASS_TYPEDEF:
		kctf_text_add(text, "typedef");
		err = print_declaration(&printer, kctf_id_target(dict, id), label);
		break;
	case KCTF_CLASS_FUNCTION:
		label.parameters = kctf_symbol_parameters(layer, match->slot->item);
		/* One declared through a typedef still shows its parameters. */
		err = print_declaration(&printer, kctf_id_unalias(dict, id), label);
		break;
	case KCTF_CLASS_VARIABLE:
		err = print_declaration(&printer, id, label);
		break;
	case KCTF_CLASS_ENUMERATOR:
		label = (struct kctf_label) { .name = kctf_id_name(dict, id) };
		fallthrough;
	default:
		err = print_tagged(&printer, id, label);
	}

	kctf_text_char(text, ';');
	if (size >= 0) {
		start_comment(text);
		if (class == KCTF_CLASS_VARIABLE && kctf_symbol_is_percpu(layer, match->slot->item))
			kctf_text_add(text, "per-CPU, ");
		kctf_text_add(text, "size: ");
		print_number(&printer, 0, size);
		kctf_text_add(text, " */");
	}
	kctf_text_char(text, '\n');
	return err;
}

/*
 * Prints each definition of @match that is of one of @classes, after a blank line
 * unless it starts the text. An enumerator is shown in its enum.
 */
int kctf_print_definitions(struct kctf_text *text, struct kctf_match *match,
			   unsigned int classes, unsigned int style)
{
	struct kctf_meter meter;
	const struct kctf_dict *dict = kctf_meter_start(&meter, match->dict);
	int err = 0;

	do {
		if (match->slot->is_forward || !(BIT(match->slot->class) & classes))
			continue;
		if (text->len)
			kctf_text_char(text, '\n');
		err = print_definition(text, dict, match, style);
	} while (!err && kctf_match_next(match));
	return err;
}
