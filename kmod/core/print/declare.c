// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Prints C declarations.
 *
 * A type is a chain of pointers, arrays and functions that ends in a named type,
 * the specifier. C writes the stars of that chain before the name, innermost
 * first, and its brackets and parameter lists after it, outermost first.
 */

#include "declare.h"

/* The work of stepping to a parameter, besides that of its records and its text. */
#define PARAMETER_WORK 6

#define QUALIFIER_BIT(kind) BIT((kind) - KCTF_K_VOLATILE)
#define ATOMIC_BIT QUALIFIER_BIT(KCTF_K_RESTRICT + 1)

/* One link of the chain, with the qualifiers that apply to it. */
struct link {
	u32 id;
	u8 kind;
	u8 qualifiers;	/* a mask of QUALIFIER_BIT() */
};

/* Return: the first link from type @id on. It gathers qualifiers, and passes over slices. */
static struct link link_at(const struct kctf_context *ctx, u32 id, u8 qualifiers)
{
	for (;; id = kctf_id_target(ctx, id)) {
		enum kctf_record_kind kind = kctf_id_kind(ctx, id);

		if (kind == KCTF_K_VOLATILE && kctf_id_is_atomic(ctx, id))
			qualifiers |= ATOMIC_BIT;
		else if (kctf_kind_is_qualifier(kind))
			qualifiers |= QUALIFIER_BIT(kind);
		else if (kind != KCTF_K_SLICE)
			return (struct link) { id, kind, qualifiers };
	}
}

static struct link next_link(const struct kctf_context *ctx, struct link link, unsigned int style)
{
	if (style & KCTF_STYLE_COMPILABLE && link.kind == KCTF_K_ARRAY &&
	    kctf_id_size(ctx, link.id) < 0)
		return (struct link) { .qualifiers = link.qualifiers };
	/* To qualify an array is to qualify its elements. */
	return link_at(ctx, kctf_id_target(ctx, link.id),
		       link.kind == KCTF_K_ARRAY ? link.qualifiers : 0);
}

static bool has_suffix(struct link link)
{
	return link.kind == KCTF_K_ARRAY || link.kind == KCTF_K_FUNCTION;
}

static bool is_derived(struct link link)
{
	return link.kind == KCTF_K_POINTER || has_suffix(link);
}

/* Adds a space, unless the text ends where C is written without one. */
static void separate(struct kctf_text *text)
{
	if (text->last && !strchr(" \t\n(*", text->last))
		kctf_text_char(text, ' ');
}

static void print_word(struct kctf_text *text, const char *word)
{
	separate(text);
	kctf_text_add(text, word);
}

static void print_qualifiers(struct kctf_text *text, u8 qualifiers, unsigned int style)
{
	if (qualifiers & QUALIFIER_BIT(KCTF_K_CONST))
		print_word(text, "const");
	if (qualifiers & QUALIFIER_BIT(KCTF_K_VOLATILE))
		print_word(text, "volatile");
	if (qualifiers & QUALIFIER_BIT(KCTF_K_RESTRICT) && !(style & KCTF_STYLE_COMPILABLE))
		print_word(text, "restrict");
	if (qualifiers & ATOMIC_BIT)
		print_word(text, KCTF_ATOMIC_NAME);
}

/* Return: "struct", "union" or "enum"; NULL for a type that has no tag. */
const char *kctf_keyword_of(const struct kctf_record *record)
{
	switch (kctf_class_of_record(record)) {
	case KCTF_CLASS_STRUCT:
		return "struct";
	case KCTF_CLASS_UNION:
		return "union";
	case KCTF_CLASS_ENUM:
		return "enum";
	default:
		return NULL;
	}
}

/*
 * Prints the qualifiers of the named type that ends @id's chain, and a space if one is due.
 *
 * Return: that type, for the caller to name.
 */
u32 kctf_start_specifier(const struct kctf_context *ctx, struct kctf_text *text, u32 id,
			 unsigned int style)
{
	struct link link = link_at(ctx, id, 0);

	while (is_derived(link))
		link = next_link(ctx, link, style);
	print_qualifiers(text, link.qualifiers, style);
	separate(text);
	return link.id;
}

void kctf_print_specifier(const struct kctf_context *ctx, struct kctf_text *text, u32 id)
{
	u32 named = kctf_start_specifier(ctx, text, id, 0);
	const char *keyword = kctf_keyword_of(kctf_id_record(ctx, named));
	const char *name = kctf_id_name(ctx, named);

	if (keyword)
		print_word(text, keyword);
	separate(text);
	if (!named)
		kctf_text_add(text, "void");
	else if (kctf_bitint_width(name))
		kctf_text_add(text, name);
	else if (*name)
		kctf_text_name(text, name);
	else
		kctf_text_add(text, keyword ? "{...}" : "unknown");
}

/*
 * If a value of type @id is an anonymous struct, union or enum, or an array of
 * them, prints the specifier up to its opening brace.
 *
 * Return: the anonymous type, or 0 if nothing was printed.
 */
u32 kctf_print_open_body(const struct kctf_context *ctx, struct kctf_text *text, u32 id)
{
	struct link link = link_at(ctx, id, 0);

	while (link.kind == KCTF_K_ARRAY)
		link = next_link(ctx, link, 0);
	if ((!kctf_kind_is_aggregate(link.kind) && link.kind != KCTF_K_ENUM) ||
	    *kctf_id_name(ctx, link.id))
		return 0;
	print_qualifiers(text, link.qualifiers, 0);
	print_word(text, kctf_keyword_of(kctf_id_record(ctx, link.id)));
	kctf_text_add(text, " {");
	return link.id;
}

/* The stars go innermost first. Rather than keep a stack, this walks the chain again for each. */
static void print_stars(const struct kctf_context *ctx, struct kctf_text *text, u32 id,
			unsigned int style)
{
	struct link first = link_at(ctx, id, 0), link;
	unsigned int stars = 0, skip;

	for (link = first; is_derived(link); link = next_link(ctx, link, style))
		stars += link.kind == KCTF_K_POINTER;
	while (stars-- && !kctf_print_must_stop(ctx, text)) {
		kctf_charge(ctx, stars);
		link = first;
		for (skip = stars; link.kind != KCTF_K_POINTER || skip--;)
			link = next_link(ctx, link, style);
		print_word(text, has_suffix(next_link(ctx, link, style)) ? "(*" : "*");
		print_qualifiers(text, link.qualifiers, style);
	}
}

/* Prints up to the next parameter list. Return: its function, or 0 at the end. */
static u32 print_suffixes(const struct kctf_context *ctx, struct kctf_text *text, u32 id,
			  unsigned int style)
{
	struct link link;

	for (link = link_at(ctx, id, 0); is_derived(link); link = next_link(ctx, link, style)) {
		const struct kctf_array *array = kctf_record_data(kctf_id_record(ctx, link.id));

		if (link.kind == KCTF_K_FUNCTION) {
			kctf_text_char(text, '(');
			return link.id;
		}
		if (link.kind == KCTF_K_POINTER) {
			if (has_suffix(next_link(ctx, link, style)))
				kctf_text_char(text, ')');
		} else if (style & KCTF_STYLE_AS_IN_BTF &&
			   kctf_type_has_mark(ctx, kctf_type_of(ctx, link.id), KCTF_MARK_ROWS_RESTORED)) {
			u32 length = array->length;

			while (next_link(ctx, link, style).kind == KCTF_K_ARRAY) {
				link = next_link(ctx, link, style);
				length *= __kctf_array_length(ctx, kctf_type_of(ctx, link.id));
			}
			kctf_text_format(text, "[%u]", length);
		} else if (array->length || style & KCTF_STYLE_COMPILABLE) {
			kctf_text_format(text, "[%u]", array->length);
		} else {
			kctf_text_add(text, "[]");
		}
	}
	return 0;
}

/*
 * Return: true, with the type of the next parameter in @id; false if the list was closed
 * instead.
 */
static bool start_parameter(const struct kctf_context *ctx, struct kctf_text *text,
			    struct kctf_open_list *list, u32 *id)
{
	const struct kctf_record *record = kctf_id_record(ctx, list->function);
	const u32 *parameters = kctf_record_data(record);
	u32 count = kctf_record_count(record);
	bool is_variadic = count && !parameters[count - 1];

	if (list->next == count - is_variadic) {
		/* Only an old-style declaration has nothing before the dots. */
		if (!count)
			kctf_text_add(text, "void");
		else if (is_variadic && count > 1)
			kctf_text_add(text, ", ...");
		kctf_text_char(text, ')');
		return false;
	}
	kctf_charge(ctx, PARAMETER_WORK);
	if (list->next)
		kctf_text_add(text, ", ");
	*id = kctf_id_from_stored(list->function, parameters[list->next++]);
	return true;
}

void kctf_print_declared_name(struct kctf_text *text, struct kctf_declared_name name)
{
	if (!*name.name)
		return;
	separate(text);
	kctf_text_name(text, name.name);
	if (name.number)
		kctf_text_format(text, KCTF_NUMBER_MARK "%u", name.number);
}

/* Prints the name, within the stars and brackets that a query put on @type. */
static noinline_for_stack void print_name_and_synthetic_parts(const struct kctf_context *ctx,
							      struct kctf_text *text,
							      struct kctf_type type,
							      struct kctf_declared_name name)
{
	bool needs_parentheses = type.pointers && has_suffix(link_at(ctx, type.id, 0));
	unsigned int i;
	u64 length;

	if (needs_parentheses)
		print_word(text, "(");
	for (i = 0; i < type.pointers; i++)
		print_word(text, "*");
	kctf_print_declared_name(text, name);
	while (type.rank && kctf_type_enter_array(ctx, &type, &length))
		kctf_text_format(text, "[%llu]", length);
	if (needs_parentheses)
		kctf_text_char(text, ')');
}

/* Prints up to and including the name. */
void kctf_declarator_start(const struct kctf_context *ctx, struct kctf_text *text,
			   struct kctf_declarator *declarator, struct kctf_type type,
			   struct kctf_declared_name name, unsigned int style)
{
	declarator->depth = 0;
	declarator->style = style;
	declarator->id = type.id;
	declarator->declared = type.id;
	declarator->parameters = name.parameters;
	print_stars(ctx, text, type.id, style);
	print_name_and_synthetic_parts(ctx, text, type, name);
}

/* Prints what follows a parameter's specifier, up to and including its name. */
static void name_parameter(const struct kctf_context *ctx, struct kctf_text *text,
			   struct kctf_declarator *declarator)
{
	struct kctf_declared_name name = {};

	print_stars(ctx, text, declarator->id, declarator->style);
	/* Only the outermost function has names. Its ID marks it, as it cannot hold itself. */
	if (declarator->lists[declarator->depth - 1].function != declarator->declared)
		return;
	name.name = kctf_next_parameter(&declarator->parameters);
	kctf_print_declared_name(text, name);
}

/* Return: 1 if the caller must now print the specifier of type @parameter; 0 at the end; -E2BIG. */
int kctf_declarator_continue(const struct kctf_context *ctx, struct kctf_text *text,
			     struct kctf_declarator *declarator, u32 *parameter)
{
	struct kctf_open_list *lists = declarator->lists;

	if (declarator->depth)
		name_parameter(ctx, text, declarator);
	while (!kctf_print_must_stop(ctx, text)) {
		u32 function = print_suffixes(ctx, text, declarator->id, declarator->style);

		if (function) {
			if (declarator->depth == KCTF_MAX_NESTING)
				break;
			lists[declarator->depth++] = (struct kctf_open_list) { function };
		} else if (!declarator->depth) {
			return 0;
		}
		if (start_parameter(ctx, text, &lists[declarator->depth - 1], parameter)) {
			declarator->id = *parameter;
			return 1;
		}
		declarator->id = kctf_id_target(ctx, lists[--declarator->depth].function);
	}
	return -E2BIG;
}

noinline_for_stack int kctf_print_declarator(const struct kctf_context *ctx, struct kctf_text *text,
					     struct kctf_type type, struct kctf_declared_name name)
{
	struct kctf_declarator declarator;
	u32 parameter;
	int status;

	kctf_declarator_start(ctx, text, &declarator, type, name, 0);
	while ((status = kctf_declarator_continue(ctx, text, &declarator, &parameter)) > 0)
		kctf_print_specifier(ctx, text, parameter);
	return status;
}

int kctf_type_declare(struct kctf_type type, const char *name, char *buffer, size_t size)
{
	struct kctf_declared_name declared = {
		.name = name ?: "",
		.parameters = kctf_parameter_names(type),
	};
	const struct kctf_context *ctx = KCTF_CONTEXT(type.dict);
	struct kctf_text text = kctf_text_for(buffer, size);

	if (!type.dict)
		return kctf_text_finish(&text, -EINVAL);
	if (strnlen(declared.name, KCTF_MAX_NAME) == KCTF_MAX_NAME)
		return kctf_text_finish(&text, -E2BIG);
	kctf_print_specifier(ctx, &text, type.id);
	return kctf_text_finish(&text, kctf_print_declarator(ctx, &text, type, declared));
}
EXPORT_SYMBOL_GPL(kctf_type_declare);
