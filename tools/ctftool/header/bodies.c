// SPDX-License-Identifier: GPL-2.0-or-later
/* Writes definitions as C. A struct that a compiler would make too tight gets explicit padding. */

#include "report/warnings.h"
#include "writer.h"
#include "text.h"
#include "core/print/print.h"
#include "core/types/type.h"

#define MAX_HEADER_SIZE	(512U << 20)
#define BYTES_PER_STEP	16
#define TOO_LARGE	"the types are too large or too deeply nested for a header"
#define MAX_DEPTH	(8 * KCTF_MAX_CHAIN)

/* A member, in the order in which the header has it. */
struct member {
	struct kctf_placement place;
	const char *name;
	u64 end;	/* in bits, if its type has a size */
};

static void append_body(struct header *h, GString *out, u32 id, struct name_space *members,
			unsigned int indent);

void header_enter(struct header *h)
{
	h->work += BYTES_PER_STEP;
	if (++h->depth <= MAX_DEPTH && h->work <= MAX_HEADER_SIZE)
		return;
	/* What has gone out could pass for a whole header. */
	if (h->has_flushed)
		puts("\n#error " TOO_LARGE);
	die(TOO_LARGE);
}

/* Enters a level. Return: a string that is empty, and its own until it leaves. */
static GString *enter_with_draft(struct header *h)
{
	GString *draft;

	header_enter(h);
	while (h->drafts->len <= h->depth)
		g_ptr_array_add(h->drafts, g_string_new(NULL));
	draft = h->drafts->pdata[h->depth];
	draft->len = 0;
	*draft->str = '\0';
	return draft;
}

/* Makes sure that the header so far lets a value of type @id be declared. */
void complete(struct header *h, u32 id)
{
	u32 element;

	if (facts_of(h, id)->is_complete)
		return;
	facts_of(h, id)->is_complete = true;
	element = element_of(h, id);
	/* One without a tag is written out where it is used, or with its typedef. */
	if (kctf_kind_is_aggregate(kctf_id_kind(h->dict, element)) && *kctf_id_name(h->dict, element))
		define(h, element);
}

static void append_tag_and_name(struct header *h, GString *out, u32 id)
{
	put(out, kctf_tag_of(kctf_id_record(h->dict, id)));
	put(out, " ");
	put(out, name_of(h, id));
}

static void append_tagged(struct header *h, GString *out, u32 id)
{
	id = canonical_id(h, id);
	if (kctf_id_kind(h->dict, id) == KCTF_K_ENUM || !*kctf_id_name(h->dict, id))
		define(h, id);
	if (!facts_of(h, id)->is_declared) {
		facts_of(h, id)->is_declared = true;
		append_tag_and_name(h, h->text, id);
		put(h->text, ";\n\n");
	}
	append_tag_and_name(h, out, id);
}

/* With an @indent that is not negative, a struct without a tag is written out in place. */
static void append_specifier(struct header *h, GString *out, u32 id, int indent)
{
	const struct kctf_record *record = kctf_id_record(h->dict, id);
	enum kctf_record_kind kind = kctf_record_kind(record);

	if (kind == KCTF_K_TYPEDEF) {
		define(h, id);
		put(out, name_of(h, id));
	} else if (indent >= 0 && kctf_kind_is_aggregate(kind) && !*kctf_id_name(h->dict, id)) {
		put(out, kctf_tag_of(record));
		append_body(h, out, id, NULL, indent);
	} else if (kctf_class_of_record(record) > KCTF_CLASS_BASE) {
		append_tagged(h, out, id);
	} else {
		put(out, base_type_name(h, id) ?: "void");
	}
}

static void append_parameters(struct header *h, GString *declarator, u32 id)
{
	const u32 *parameters = kctf_record_data(kctf_id_record(h->dict, id));
	bool is_variadic;
	int i, arity = kctf_function_arity(kctf_type_of(h->dict, id), &is_variadic);

	put(declarator, arity || is_variadic ? "(" : "(void");
	for (i = 0; i < arity; i++) {
		struct kctf_type parameter = kctf_type_of(h->dict, kctf_id_follow(id, parameters[i]));

		if (i)
			put(declarator, ", ");
		if (kctf_id_kind(h->dict, parameter.id) != KCTF_K_POINTER &&
		    kctf_type_kind(kctf_type_resolve(parameter)) <= KCTF_VOID)
			put(declarator, "void *");
		else
			append_declaration(h, declarator, parameter.id, "", -1);
	}
	put(declarator, arity && is_variadic ? ", ...)" : ")");
}

/* Builds the declarator from the name outwards; the header gets what it depends on. */
static void spell_declaration(struct header *h, GString *out, u32 id, const char *name, int indent)
{
	GString *declarator = enter_with_draft(h);
	bool is_const = false, is_volatile = false;

	put(declarator, name);
	for (;; id = kctf_id_target(h->dict, id)) {
		enum kctf_record_kind kind = kctf_id_kind(h->dict, id);

		is_const |= kind == KCTF_K_CONST;
		is_volatile |= kind == KCTF_K_VOLATILE;
		if (kctf_kind_is_qualifier(kind) || kind == KCTF_K_SLICE)
			continue;
		if (kind != KCTF_K_POINTER && kind != KCTF_K_ARRAY && kind != KCTF_K_FUNCTION)
			break;
		if (kind != KCTF_K_POINTER && *declarator->str == '*')
			g_string_append_c(g_string_prepend_c(declarator, '('), ')');
		if (kind == KCTF_K_ARRAY) {
			h->has_nested_arrays |= g_str_has_suffix(declarator->str, "]");
			put(declarator, "[");
			put_number(declarator, kctf_array_length(kctf_type_of(h->dict, id)));
			put(declarator, "]");
			if (!measured(h, id)->is_expressible) {
				id = 0;
				break;
			}
			complete(h, id);
			continue;
		}
		if (kind == KCTF_K_FUNCTION) {
			append_parameters(h, declarator, id);
		} else {
			if (is_volatile)
				g_string_prepend(declarator, "volatile ");
			g_string_prepend(declarator, is_const ? "*const " : "*");
		}
		is_const = false;
		is_volatile = false;
		indent = -1;
	}
	if (is_const)
		put(out, "const ");
	if (is_volatile)
		put(out, "volatile ");
	if (!id && g_str_has_suffix(declarator->str, "]"))
		put(out, "char");
	else
		append_specifier(h, out, id, indent);
	if (declarator->len)
		put(out, " ");
	put_bytes(out, declarator->str, declarator->len);
	h->work += declarator->len;
	header_leave(h);
}

/* Most members and parameters are of a few thousand plain pointer types, spelled once each. */
void append_declaration(struct header *h, GString *out, u32 id, const char *name, int indent)
{
	struct facts *facts = facts_of(h, id);
	size_t start = out->len, len;

	if (kctf_id_kind(h->dict, id) != KCTF_K_POINTER) {
		spell_declaration(h, out, id, name, indent);
	} else if (facts->name) {
		put(out, facts->name);
		put(out, name);
		h->work += out->len - start;
	} else {
		spell_declaration(h, out, id, name, indent);
		len = out->len - start - strlen(name);
		/* The name is last unless the pointer leads to an array or a function. */
		if (!strchr("])", out->str[out->len - 1]))
			facts->name = g_string_chunk_insert_len(h->made_names, out->str + start, len);
	}
}

static void append_attribute(GString *out, const char *attribute)
{
	g_string_append_printf(out, " __attribute__((%s))", attribute);
}

static void append_padding(GString *out, struct name_space *members, u64 from, u64 to,
			   unsigned int indent)
{
	while (from < to) {
		u64 bits = from % 8 || to - from < 8 ? min(8 - from % 8, to - from) : (to - from) / 8 * 8;

		put_new_line(out, indent);
		if (bits < 8)
			g_string_append_printf(out, "unsigned char :%llu;", bits);
		else
			g_string_append_printf(out, "unsigned char %s[%llu];",
					       name_space_claim(members, "__padding"), bits / 8);
		from += bits;
	}
}

/* A member that C cannot declare, or whose width was lost, is left as padding. */
static bool can_declare(struct header *h, const struct member *member, u64 room)
{
	const struct kctf_placement *place = &member->place;

	return measured(h, place->type)->is_expressible &&
	       (place->is_bitfield ? place->bits && place->bits <= kctf_id_size(h->dict, place->type) * 8 :
				     !(place->bit_offset % 8)) &&
	       member->end <= room &&
	       (*member->name ||
		kctf_kind_is_aggregate(kctf_id_kind(h->dict, kctf_id_resolve(h->dict, place->type))));
}

static void append_member(struct header *h, GString *out, const struct member *member,
			  struct name_space *members, unsigned int indent)
{
	u32 type = member->place.type;

	put_new_line(out, indent);
	if (*member->name) {
		complete(h, type);
		append_declaration(h, out, type, name_space_claim(members, member->name), indent);
	} else {
		type = kctf_id_resolve(h->dict, type);
		put(out, kctf_tag_of(kctf_id_record(h->dict, type)));
		append_body(h, out, type, members, indent);
	}
	if (member->place.is_bitfield) {
		put(out, ":");
		put_number(out, member->place.bits);
	}
	put(out, ";");
}

static int compare_places(const void *a, const void *b, void *unused)
{
	u64 left = ((const struct member *)a)->place.bit_offset;
	u64 right = ((const struct member *)b)->place.bit_offset;

	return (left > right) - (left < right);
}

static struct member *members_in_order(struct header *h, u32 id, u32 count)
{
	struct member *members = g_new(struct member, count);
	bool is_sorted = true;
	u32 i;

	for (i = 0; i < count; i++) {
		struct kctf_cursor at = { id, i };

		members[i].place = place_of(h, at);
		members[i].name = kctf_field_name(h->dict, at);
		prefetch(members[i].name);
		members[i].end = members[i].place.bit_offset +
				 (members[i].place.is_bitfield ? members[i].place.bits :
				  (u64)measured(h, members[i].place.type)->size * 8);
		is_sorted &= !i || compare_places(&members[i - 1], &members[i], NULL) <= 0;
	}
	if (!is_sorted)
		g_qsort_with_data(members, count, sizeof(*members), compare_places, NULL);
	return members;
}

static void append_members(struct header *h, GString *out, u32 id, struct name_space *names,
			   unsigned int indent)
{
	u32 i, count = kctf_field_count(h->dict, id);
	g_autofree struct member *members = members_in_order(h, id, count);
	bool is_union = kctf_id_kind(h->dict, id) == KCTF_K_UNION;
	u64 end = 0, size = kctf_id_size(h->dict, id) * 8;
	struct shape shape = shape_of(h, id);

	h->work += count;
	for (i = 0; i < count; i++) {
		const struct kctf_placement *place = &members[i].place;

		if ((is_union ? place->bit_offset : place->bit_offset < end) ||
		    !can_declare(h, &members[i], size)) {
			warn_of_faults(kctf_type_of(h->dict, id));
			continue;
		}
		if (!is_union && (h->dict->pointer_size == 4 ||
				  natural_offset(h, place, end, shape.is_packed) != place->bit_offset))
			append_padding(out, names, end, place->bit_offset, indent);
		append_member(h, out, &members[i], names, indent);
		end = max(end, members[i].end);
	}
	if (DIV_ROUND_UP(end, 8 * shape.align) * 8 * shape.align != size || h->dict->pointer_size == 4)
		append_padding(out, names, is_union && end != size ? 0 : end, size, indent);
}

/* An anonymous member shares the @members of its holder; otherwise that is NULL. */
static void append_body(struct header *h, GString *out, u32 id, struct name_space *members,
			unsigned int indent)
{
	struct name_space own = {};

	header_enter(h);
	if (!members)
		name_space_init(&own, kctf_field_count(h->dict, id), h->made_names);
	put(out, " {");
	append_members(h, out, id, members ?: &own, indent + 1);
	put_new_line(out, indent);
	put(out, "}");
	if (shape_of(h, id).is_packed)
		append_attribute(out, "packed");
	name_space_free(&own);
	header_leave(h);
}

static void append_value(GString *out, u64 value, bool is_signed)
{
	if (is_signed && value == 1ULL << 63) {
		put(out, "-9223372036854775807LL - 1");
	} else if (is_signed && (s64)value < 0) {
		put(out, "-");
		put_number(out, -value);
	} else {
		put_number(out, value);
		if (value > S64_MAX)
			put(out, "ULL");
	}
}

static void append_enum(struct header *h, GString *out, u32 id)
{
	static const char *const modes[] = {
		[1] = "packed, mode(QI)", [2] = "packed, mode(HI)", [8] = "mode(DI)"
	};
	bool is_signed = kctf_enum_is_signed(h->dict, id), is_wide = false;
	u32 i, count = kctf_field_count(h->dict, id);
	s64 size = kctf_id_size(h->dict, id);

	put(out, " {");
	for (i = 0; i < count; i++) {
		u64 value = kctf_enum_value(h->dict, id, i);

		put_new_line(out, 1);
		put(out, name_constant(h, id, i));
		put(out, " = ");
		append_value(out, value, is_signed);
		put(out, ",");
		is_wide |= is_signed ? (s32)value != (s64)value : value > U32_MAX;
	}
	if (!count)
		g_string_append_printf(out, "\n\t%s,", name_space_claim(&h->ordinary, "__no_enumerator"));
	put(out, "\n}");
	if ((u64)size < ARRAY_SIZE(modes) && modes[size] && !is_wide)
		append_attribute(out, modes[size]);
}

/* Adds the definition of a typedef or a tagged type, after all that it needs. */
void define(struct header *h, u32 id)
{
	enum kctf_record_kind kind;
	GString *out;

	id = canonical_id(h, id);
	kind = kctf_id_kind(h->dict, id);
	if (facts_of(h, id)->is_started || kind == KCTF_K_FORWARD)
		return;
	facts_of(h, id)->is_started = true;
	out = enter_with_draft(h);
	if (kind == KCTF_K_TYPEDEF) {
		put(out, "typedef ");
		append_declaration(h, out, kctf_id_target(h->dict, id), name_of(h, id), 0);
	} else {
		append_tag_and_name(h, out, id);
		if (kind == KCTF_K_ENUM)
			append_enum(h, out, id);
		else
			append_body(h, out, id, NULL, 0);
		facts_of(h, id)->is_declared = true;
	}
	put_bytes(h->text, out->str, out->len);
	put(h->text, ";\n\n");
	header_leave(h);
}
