// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * ctftool header. CTF records no attributes, so each struct is laid out here as a
 * compiler would. One that comes out too tight gets explicit padding, and one whose
 * members could not lie where they do is packed.
 */

#include "explain.h"
#include "header_names.h"
#include "core/fields.h"
#include "core/print.h"
#include "core/type.h"

#define MAX_HEADER_SIZE	(512U << 20)
#define BYTES_PER_STEP	16
#define MAX_DEPTH	(4 * KCTF_MAX_CHAIN)

enum progress {
	DECLARED = 1,
	STARTED = 2,
};

/* How the header lays out a struct or union. */
struct shape {
	u8 align;
	bool is_packed;
};

struct header {
	const struct kctf_dict *dict;
	struct namer namer;
	GString *text;
	GHashTable *progress;
	GHashTable *shapes;
	unsigned int depth;
	size_t work;
};

static void define(struct header *h, u32 id);
static void append_body(struct header *h, GString *out, u32 id, GHashTable *members,
			unsigned int indent);
static struct shape shape_of(struct header *h, u32 id);

static void enter(struct header *h)
{
	h->work += BYTES_PER_STEP;
	if (++h->depth > MAX_DEPTH || h->work > MAX_HEADER_SIZE)
		die("the types are too large or too deeply nested for a header");
}

/* Return: whether @id had already come this far. */
static bool advance(struct header *h, u32 id, enum progress step)
{
	unsigned int before = GPOINTER_TO_UINT(g_hash_table_lookup(h->progress, GUINT_TO_POINTER(id)));

	g_hash_table_insert(h->progress, GUINT_TO_POINTER(id), GUINT_TO_POINTER(before | step));
	return before & step;
}

static u32 element_of(struct header *h, u32 id)
{
	while (id = kctf_id_resolve(h->dict, id), kctf_id_kind(h->dict, id) == KCTF_K_ARRAY)
		id = kctf_id_target(h->dict, id);
	return id;
}

/* Whether C can declare a value of the type with the size that it has. */
static bool is_expressible(struct header *h, u32 id)
{
	struct kctf_type element = kctf_type_of(h->dict, element_of(h, id));
	enum kctf_kind kind = kctf_type_kind(element);

	return kctf_id_size(h->dict, id) >= 0 &&
	       ((kind != KCTF_INTEGER && kind != KCTF_FLOAT) || base_type_name(element));
}

static u8 align_of(struct header *h, u32 id)
{
	u32 element = element_of(h, id);

	if (!is_expressible(h, id))
		return 1;
	if (kctf_kind_is_aggregate(kctf_id_kind(h->dict, element)))
		return shape_of(h, element).align;
	/* i386 aligns less, which the padding of such a header makes harmless. */
	return kctf_type_align(kctf_type_of(h->dict, element));
}

/* Where a compiler puts a member if the one before it ends at bit @end. */
static u64 natural_offset(struct header *h, const struct kctf_placement *field, u64 end,
			  bool is_packed)
{
	u64 unit = 8 * (is_packed ? 1 : align_of(h, field->type));

	if (field->is_bitfield && (is_packed || end % unit + field->bits <= unit))
		return end;
	return DIV_ROUND_UP(end, unit) * unit;
}

static struct shape shape_of(struct header *h, u32 id)
{
	struct shape *known = g_hash_table_lookup(h->shapes, GUINT_TO_POINTER(id));
	struct shape shape = { .align = 1 };
	struct kctf_cursor at = { .id = id };

	if (known)
		return *known;
	enter(h);
	for (; at.position < kctf_field_count(h->dict, id); at.position++) {
		struct kctf_placement field = kctf_field_place(h->dict, at);
		u8 align = align_of(h, field.type);

		if (field.is_bitfield && !*kctf_field_name(h->dict, at))
			continue;
		shape.align = max(shape.align, align);
		shape.is_packed |= natural_offset(h, &field, field.bit_offset, false) != field.bit_offset;
	}
	if (shape.is_packed || kctf_id_size(h->dict, id) % shape.align)
		shape = (struct shape) { .align = 1, .is_packed = true };
	g_hash_table_insert(h->shapes, GUINT_TO_POINTER(id), g_memdup2(&shape, sizeof(shape)));
	h->depth--;
	return shape;
}

/* Makes sure that the header so far lets a value of type @id be declared. */
static void complete(struct header *h, u32 id)
{
	u32 element = element_of(h, id);

	/* One without a tag is written out where it is used, or with its typedef. */
	if (kctf_kind_is_aggregate(kctf_id_kind(h->dict, element)) && *kctf_id_name(h->dict, element))
		define(h, element);
}

static void append_tagged(struct header *h, GString *out, u32 id)
{
	const struct kctf_record *record;

	id = namer_canonical(&h->namer, id);
	record = kctf_id_record(h->dict, id);
	if (kctf_record_kind(record) == KCTF_K_ENUM || !*kctf_id_name(h->dict, id))
		define(h, id);
	if (!advance(h, id, DECLARED))
		g_string_append_printf(h->text, "%s %s;\n\n", kctf_tag_of(record),
				       namer_name(&h->namer, id));
	g_string_append_printf(out, "%s %s", kctf_tag_of(record), namer_name(&h->namer, id));
}

/* With an @indent that is not negative, a struct without a tag is written out in place. */
static void append_specifier(struct header *h, GString *out, u32 id, int indent)
{
	struct kctf_type type = kctf_type_of(h->dict, id);

	if (kctf_id_kind(h->dict, id) == KCTF_K_TYPEDEF) {
		define(h, id);
		g_string_append(out, namer_name(&h->namer, id));
	} else if (indent >= 0 && kctf_kind_is_aggregate(kctf_id_kind(h->dict, id)) &&
		   !*kctf_id_name(h->dict, id)) {
		g_string_append(out, kctf_tag_of(kctf_id_record(h->dict, id)));
		append_body(h, out, id, NULL, indent);
	} else if (kctf_tag_of(kctf_id_record(h->dict, id))) {
		append_tagged(h, out, id);
	} else {
		g_string_append(out, (kctf_type_size(type) > 0 ? base_type_name(type) : NULL) ?: "void");
	}
}

static void append_declaration(struct header *h, GString *out, u32 id, const char *name, int indent);

static void append_parameters(struct header *h, GString *declarator, u32 id)
{
	struct kctf_type function = kctf_type_of(h->dict, id), parameter;
	bool is_variadic;
	int i, arity = kctf_function_arity(function, &is_variadic);

	g_string_append(declarator, arity || is_variadic ? "(" : "(void");
	for (i = 0; !kctf_function_param(function, i, &parameter, NULL); i++) {
		g_string_append(declarator, i ? ", " : "");
		if (kctf_type_kind(kctf_type_resolve(parameter)) <= KCTF_VOID)
			g_string_append(declarator, "void *");
		else
			append_declaration(h, declarator, parameter.id, "", -1);
	}
	g_string_append(declarator, arity && is_variadic ? ", ...)" : ")");
}

/* Builds the declarator from the name outwards; the header gets what it depends on. */
static void append_declaration(struct header *h, GString *out, u32 id, const char *name, int indent)
{
	g_autoptr(GString) declarator = g_string_new(name);
	bool is_const = false, is_volatile = false;

	enter(h);
	for (;; id = kctf_id_target(h->dict, id)) {
		enum kctf_record_kind kind = kctf_id_kind(h->dict, id);
		s64 length = kctf_array_length(kctf_type_of(h->dict, id));

		is_const |= kind == KCTF_K_CONST;
		is_volatile |= kind == KCTF_K_VOLATILE;
		if (kctf_kind_is_qualifier(kind) || kind == KCTF_K_SLICE)
			continue;
		if (kind != KCTF_K_POINTER && kind != KCTF_K_ARRAY && kind != KCTF_K_FUNCTION)
			break;
		if (kind != KCTF_K_POINTER && *declarator->str == '*')
			g_string_append_c(g_string_prepend_c(declarator, '('), ')');
		if (kind == KCTF_K_ARRAY) {
			g_string_append_printf(declarator, "[%lld]", length);
			if (!is_expressible(h, id)) {
				id = 0;
				break;
			}
			complete(h, id);
			continue;
		}
		if (kind == KCTF_K_FUNCTION) {
			append_parameters(h, declarator, id);
		} else {
			g_string_prepend(declarator, is_volatile ? "volatile " : "");
			g_string_prepend(declarator, is_const ? "*const " : "*");
		}
		is_const = false;
		is_volatile = false;
		indent = -1;
	}
	g_string_append_printf(out, "%s%s", is_const ? "const " : "", is_volatile ? "volatile " : "");
	if (!id && g_str_has_suffix(declarator->str, "]"))
		g_string_append(out, "char");
	else
		append_specifier(h, out, id, indent);
	g_string_append_printf(out, "%s%s", declarator->len ? " " : "", declarator->str);
	h->work += declarator->len;
	h->depth--;
}

static void start_line(GString *out, unsigned int indent)
{
	g_string_append_c(out, '\n');
	while (indent--)
		g_string_append_c(out, '\t');
}

static void append_attribute(GString *out, const char *attribute)
{
	g_string_append_printf(out, " __attribute__((%s))", attribute);
}

static void append_padding(GString *out, GHashTable *members, u64 from, u64 to, unsigned int indent)
{
	while (from < to) {
		u64 bits = from % 8 || to - from < 8 ? min(8 - from % 8, to - from) : (to - from) / 8 * 8;

		start_line(out, indent);
		if (bits < 8)
			g_string_append_printf(out, "unsigned char :%llu;", bits);
		else
			g_string_append_printf(out, "unsigned char %s[%llu];",
					       namer_claim(members, "__padding"), bits / 8);
		from += bits;
	}
}

/* A member that C cannot declare, or whose width was lost, is left as padding. */
static bool can_declare(struct header *h, struct kctf_cursor at, const struct kctf_placement *field,
			u64 end)
{
	return is_expressible(h, field->type) && field->bit_offset >= end &&
	       (kctf_id_kind(h->dict, at.id) == KCTF_K_STRUCT || !field->bit_offset) &&
	       (field->is_bitfield ? field->bits && field->bits <= kctf_id_size(h->dict, field->type) * 8 :
				     !(field->bit_offset % 8)) &&
	       DIV_ROUND_UP(field->bit_offset + kctf_placement_bits(h->dict, field), 8) <=
	       (u64)kctf_id_size(h->dict, at.id) &&
	       (*kctf_field_name(h->dict, at) ||
		kctf_kind_is_aggregate(kctf_id_kind(h->dict, kctf_id_resolve(h->dict, field->type))));
}

static void append_member(struct header *h, GString *out, struct kctf_cursor at, GHashTable *members,
			  unsigned int indent)
{
	struct kctf_placement field = kctf_field_place(h->dict, at);
	const char *name = kctf_field_name(h->dict, at);
	u32 resolved = kctf_id_resolve(h->dict, field.type);

	start_line(out, indent);
	if (*name) {
		complete(h, field.type);
		append_declaration(h, out, field.type, namer_claim(members, name), indent);
	} else {
		g_string_append(out, kctf_tag_of(kctf_id_record(h->dict, resolved)));
		append_body(h, out, resolved, members, indent);
	}
	if (field.is_bitfield)
		g_string_append_printf(out, ":%u", field.bits);
	g_string_append_c(out, ';');
}

static int compare_places(const void *a, const void *b, void *dict)
{
	u64 left = kctf_field_place(dict, *(const struct kctf_cursor *)a).bit_offset;
	u64 right = kctf_field_place(dict, *(const struct kctf_cursor *)b).bit_offset;

	return (left > right) - (left < right);
}

/* An anonymous member shares the @members of its holder; otherwise that is NULL. */
static void append_body(struct header *h, GString *out, u32 id, GHashTable *members,
			unsigned int indent)
{
	g_autoptr(GHashTable) names = members ? g_hash_table_ref(members) :
				      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(struct kctf_cursor));
	bool is_union = kctf_id_kind(h->dict, id) == KCTF_K_UNION;
	u64 end = 0, size = kctf_id_size(h->dict, id) * 8;
	struct shape shape = shape_of(h, id);
	struct kctf_cursor at = { .id = id };
	u32 i;

	enter(h);
	for (; at.position < kctf_field_count(h->dict, id); at.position++)
		g_array_append_val(order, at);
	g_array_sort_with_data(order, compare_places, (void *)h->dict);

	g_string_append(out, " {");
	for (i = 0; i < order->len; i++) {
		struct kctf_placement field;
		u64 field_end;

		at = g_array_index(order, struct kctf_cursor, i);
		field = kctf_field_place(h->dict, at);
		if (!can_declare(h, at, &field, is_union ? 0 : end))
			continue;
		if (!is_union && (h->dict->pointer_size == 4 ||
				  natural_offset(h, &field, end, shape.is_packed) != field.bit_offset))
			append_padding(out, names, end, field.bit_offset, indent + 1);
		append_member(h, out, at, names, indent + 1);
		field_end = field.bit_offset + kctf_placement_bits(h->dict, &field);
		end = max(end, field_end);
	}
	if (DIV_ROUND_UP(end, 8 * shape.align) * 8 * shape.align != size || h->dict->pointer_size == 4)
		append_padding(out, names, is_union && end != size ? 0 : end, size, indent + 1);
	start_line(out, indent);
	g_string_append_c(out, '}');
	if (shape.is_packed)
		append_attribute(out, "packed");
	h->depth--;
}

static void append_enum(struct header *h, GString *out, u32 id)
{
	static const char *const modes[] = {
		[1] = "packed, mode(QI)", [2] = "packed, mode(HI)", [8] = "mode(DI)"
	};
	struct kctf_type type = kctf_type_of(h->dict, id);
	s64 size = kctf_type_size(type);
	struct kctf_enumerator found;
	struct kctf_iter iter = {};
	bool is_wide = false;

	g_string_append(out, " {");
	while (kctf_next_enumerator(type, &iter, &found) > 0) {
		g_string_append_printf(out, "\n\t%s = ", namer_claim(h->namer.ordinary, found.name));
		if (found.is_signed && found.value == 1ULL << 63)
			g_string_append(out, "-9223372036854775807LL - 1,");
		else
			g_string_append_printf(out, found.is_signed ? "%lld," :
					       found.value > S64_MAX ? "%lluULL," : "%llu,", found.value);
		is_wide |= found.is_signed ? (s32)found.value != (s64)found.value : found.value > U32_MAX;
	}
	if (!kctf_field_count(h->dict, id))
		g_string_append_printf(out, "\n\t%s,", namer_claim(h->namer.ordinary, "__no_enumerator"));
	g_string_append(out, "\n}");
	if (size < (s64)ARRAY_SIZE(modes) && modes[size] && !is_wide)
		append_attribute(out, modes[size]);
}

/* Adds the definition of a typedef or a tagged type, after all that it needs. */
static void define(struct header *h, u32 id)
{
	g_autoptr(GString) out = NULL;
	enum kctf_record_kind kind;

	id = namer_canonical(&h->namer, id);
	kind = kctf_id_kind(h->dict, id);
	if (kind == KCTF_K_FORWARD || advance(h, id, STARTED))
		return;
	if (kind == KCTF_K_TYPEDEF) {
		out = g_string_new("typedef ");
		append_declaration(h, out, kctf_id_target(h->dict, id), namer_name(&h->namer, id), 0);
	} else {
		out = g_string_new(NULL);
		g_string_printf(out, "%s %s", kctf_tag_of(kctf_id_record(h->dict, id)),
				namer_name(&h->namer, id));
		if (kind == KCTF_K_ENUM)
			append_enum(h, out, id);
		else
			append_body(h, out, id, NULL, 0);
		advance(h, id, DECLARED);
	}
	g_string_append_printf(h->text, "%s;\n\n", out->str);
}

static void add_definition(struct header *h, const struct kctf_match *match)
{
	g_autofree char *label = definition_label(match);
	g_autoptr(GString) out = g_string_new("extern ");
	u32 id = definition_type(match).id;

	if (match->slot->class == KCTF_CLASS_BASE)
		return;
	complete(h, id);
	if (!(BIT(match->slot->class) & KCTF_ANY_SYMBOL)) {
		define(h, id);
		return;
	}
	append_declaration(h, out, id, namer_claim(h->namer.ordinary, label), 0);
	g_string_append_printf(h->text, "%s;\n\n", out->str);
}

static void add_whole_view(struct header *h)
{
	g_autoptr(GArray) all = definitions_in(h->dict, KCTF_ANY_TYPE);
	g_autoptr(GArray) constants = definitions_in(h->dict, BIT(KCTF_CLASS_ENUMERATOR));
	struct kctf_match *match;

	for_each_definition(match, all)
		add_definition(h, match);
	for_each_definition(match, constants)
		define(h, definition_type(match).id);
}

static enum exit_status add_named(struct header *h, const struct source *source, char **names)
{
	while (*names) {
		unsigned int classes;
		g_autofree char *name = take_tagged_name(&names, ANY_CLASS, &classes);
		g_autoptr(GArray) found = definitions_named(h->dict, name, classes);
		struct kctf_match *match;

		if (!found->len)
			return explain_missing(source, name, classes);
		for_each_definition(match, found)
			add_definition(h, match);
	}
	return EXIT_ANSWERED;
}

enum exit_status command_header(const struct invocation *invocation)
{
	struct source source;
	struct header h = { .dict = &source.dict };
	enum exit_status status = source_open(&source, &invocation->options);
	json_object *object;

	if (status)
		return status;
	namer_init(&h.namer, h.dict);
	h.progress = g_hash_table_new(NULL, NULL);
	h.shapes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	h.text = g_string_new("/* Made by ctftool header. */\n#pragma once\n\n"
			      "/* Compilers define these, and the types may use them as names. */\n"
			      "#undef linux\n#undef unix\n#undef i386\n\n");
	if (*invocation->args)
		status = add_named(&h, &source, invocation->args);
	else
		add_whole_view(&h);

	if (!status && invocation->options.json) {
		object = json_object_new_object();
		json_set_string(object, "header", h.text->str);
		json_print(object);
	} else if (!status) {
		fwrite(h.text->str, 1, h.text->len - 1, stdout);
	}
	if (!status && strstr(h.text->str, "]["))
		warn_of_array_order(h.dict);
	g_string_free(h.text, TRUE);
	g_hash_table_unref(h.shapes);
	g_hash_table_unref(h.progress);
	namer_free(&h.namer);
	source_close(&source);
	return status;
}
