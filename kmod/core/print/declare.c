// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Prints C declarations.
 *
 * A type is a chain of pointers, arrays and functions that ends in a named type,
 * the specifier. C writes the stars of that chain before the name, innermost
 * first, and its brackets and parameter lists after it, outermost first.
 */

#include "print.h"
#include "core/types/type.h"

/* To step to a parameter, besides its records and its text. */
#define PARAMETER_WORK 6

/* One link of the chain, with the qualifiers that apply to it. */
struct link {
	u32 id;
	u8 kind;
	u8 qualifiers;	/* a bit for each, from KCTF_K_VOLATILE up */
};

/* A function whose parameter list is still open. */
struct open_list {
	u32 function;
	u32 next;
};

static struct link link_at(const struct kctf_dict *dict, u32 id, u8 qualifiers)
{
	for (;; id = kctf_id_target(dict, id)) {
		enum kctf_record_kind kind = kctf_id_kind(dict, id);

		if (kctf_kind_is_qualifier(kind))
			qualifiers |= BIT(kind - KCTF_K_VOLATILE);
		else if (kind != KCTF_K_SLICE)
			return (struct link) { id, kind, qualifiers };
	}
}

static struct link next_link(const struct kctf_dict *dict, struct link link)
{
	/* To qualify an array is to qualify its elements. */
	return link_at(dict, kctf_id_target(dict, link.id),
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

static void print_qualifiers(struct kctf_text *text, u8 qualifiers)
{
	if (qualifiers & BIT(KCTF_K_CONST - KCTF_K_VOLATILE))
		print_word(text, "const");
	if (qualifiers & BIT(0))
		print_word(text, "volatile");
	if (qualifiers & BIT(KCTF_K_RESTRICT - KCTF_K_VOLATILE))
		print_word(text, "restrict");
}

/* Return: "struct", "union" or "enum"; NULL for a type that has no tag. */
const char *kctf_tag_of(const struct kctf_record *record)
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

void kctf_print_specifier(struct kctf_text *text, const struct kctf_dict *dict, u32 id)
{
	struct link link = link_at(dict, id, 0);
	const char *tag, *name;

	while (is_derived(link))
		link = next_link(dict, link);
	tag = kctf_tag_of(kctf_id_record(dict, link.id));
	name = kctf_id_name(dict, link.id);

	print_qualifiers(text, link.qualifiers);
	if (tag)
		print_word(text, tag);
	separate(text);
	if (!link.id)
		kctf_text_add(text, "void");
	else if (kctf_bitint_width(name))
		kctf_text_add(text, name);
	else if (*name)
		kctf_text_name(text, name);
	else
		kctf_text_add(text, tag ? "{...}" : "unknown");
}

/*
 * If a value of type @id is an anonymous struct, union or enum, or an array of
 * them, prints the specifier up to its opening brace.
 *
 * Return: the anonymous type, or 0 if nothing was printed.
 */
u32 kctf_print_open_body(struct kctf_text *text, const struct kctf_dict *dict, u32 id)
{
	struct link link = link_at(dict, id, 0);

	while (link.kind == KCTF_K_ARRAY)
		link = next_link(dict, link);
	if ((!kctf_kind_is_aggregate(link.kind) && link.kind != KCTF_K_ENUM) ||
	    *kctf_id_name(dict, link.id))
		return 0;
	print_qualifiers(text, link.qualifiers);
	print_word(text, kctf_tag_of(kctf_id_record(dict, link.id)));
	kctf_text_add(text, " {");
	return link.id;
}

/* Chains are short, so walk again for each star rather than keep a stack. */
static void print_stars(struct kctf_text *text, const struct kctf_dict *dict, u32 id)
{
	struct link first = link_at(dict, id, 0), link;
	unsigned int stars = 0, skip;

	for (link = first; is_derived(link); link = next_link(dict, link))
		stars += link.kind == KCTF_K_POINTER;
	while (stars-- && !kctf_print_must_stop(text, dict)) {
		kctf_dict_charge(dict, stars);
		link = first;
		for (skip = stars; link.kind != KCTF_K_POINTER || skip--;)
			link = next_link(dict, link);
		print_word(text, has_suffix(next_link(dict, link)) ? "(*" : "*");
		print_qualifiers(text, link.qualifiers);
	}
}

/* Prints up to the next parameter list. Return: its function, or 0 at the end. */
static u32 print_suffixes(struct kctf_text *text, const struct kctf_dict *dict, u32 id)
{
	struct link link;

	for (link = link_at(dict, id, 0); is_derived(link); link = next_link(dict, link)) {
		const struct kctf_array *array = kctf_record_data(kctf_id_record(dict, link.id));

		if (link.kind == KCTF_K_FUNCTION) {
			kctf_text_char(text, '(');
			return link.id;
		}
		if (link.kind == KCTF_K_POINTER) {
			if (has_suffix(next_link(dict, link)))
				kctf_text_char(text, ')');
		} else if (array->length) {
			kctf_text_format(text, "[%u]", array->length);
		} else {
			kctf_text_add(text, "[]");
		}
	}
	return 0;
}

/*
 * Prints the next parameter up to its suffixes, and gives its type in @id.
 * Return: false if the list was closed instead.
 */
static bool print_parameter(struct kctf_text *text, const struct kctf_dict *dict,
			    struct open_list *list, struct kctf_bytes *names, u32 *id)
{
	const struct kctf_record *record = kctf_id_record(dict, list->function);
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
	kctf_dict_charge(dict, PARAMETER_WORK);
	if (list->next)
		kctf_text_add(text, ", ");
	*id = kctf_id_follow(list->function, parameters[list->next++]);
	kctf_print_specifier(text, dict, *id);
	print_stars(text, dict, *id);
	if (names)
		kctf_print_label(text, (struct kctf_label) { kctf_next_parameter(names) });
	return true;
}

void kctf_print_label(struct kctf_text *text, struct kctf_label label)
{
	if (!*label.name)
		return;
	separate(text);
	kctf_text_name(text, label.name);
	if (label.number)
		kctf_text_format(text, KCTF_NUMBER_MARK "%u", label.number);
}

/* Prints the label, within the stars and brackets that a query put on @type. */
static noinline_for_stack void print_derived(struct kctf_text *text, struct kctf_type type,
					     struct kctf_label label)
{
	bool needs_parentheses = type.pointers && has_suffix(link_at(type.dict, type.id, 0));
	unsigned int i;
	u64 length;

	if (needs_parentheses)
		print_word(text, "(");
	for (i = 0; i < type.pointers; i++)
		print_word(text, "*");
	kctf_print_label(text, label);
	while (type.rank && kctf_type_enter_array(&type, &length))
		kctf_text_format(text, "[%llu]", length);
	if (needs_parentheses)
		kctf_text_char(text, ')');
}

static int print_suffix_lists(struct kctf_text *text, const struct kctf_dict *dict, u32 id,
			      struct kctf_bytes parameters)
{
	struct open_list lists[KCTF_MAX_NESTING];
	unsigned int depth = 0;
	u32 named = id;

	while (!kctf_print_must_stop(text, dict)) {
		u32 function = print_suffixes(text, dict, id);
		struct kctf_bytes *names;

		if (function) {
			if (depth == KCTF_MAX_NESTING)
				break;
			lists[depth++] = (struct open_list) { .function = function };
		} else if (!depth) {
			return 0;
		}
		/* A chain has no cycle, so no other list is of the same type. */
		names = lists[depth - 1].function == named ? &parameters : NULL;
		if (!print_parameter(text, dict, &lists[depth - 1], names, &id))
			id = kctf_id_target(dict, lists[--depth].function);
	}
	return -E2BIG;
}

int kctf_print_declarator(struct kctf_text *text, const struct kctf_dict *dict, u32 id,
			  struct kctf_label label)
{
	print_stars(text, dict, id);
	kctf_print_label(text, label);
	return print_suffix_lists(text, dict, id, label.parameters);
}

int kctf_type_declare(struct kctf_type type, const char *name, char *buffer, size_t size)
{
	struct kctf_text text = kctf_text_for(buffer, size);
	struct kctf_meter meter;

	if (!type.dict)
		return kctf_text_finish(&text, -EINVAL);
	if (name && strnlen(name, KCTF_MAX_NAME) == KCTF_MAX_NAME)
		return kctf_text_finish(&text, -E2BIG);
	type.dict = kctf_meter_start(&meter, type.dict);
	kctf_print_specifier(&text, type.dict, type.id);
	print_stars(&text, type.dict, type.id);
	print_derived(&text, type, (struct kctf_label) { name ?: "" });
	return kctf_text_finish(&text, print_suffix_lists(&text, type.dict, type.id,
							  kctf_parameter_names(type)));
}
EXPORT_SYMBOL_GPL(kctf_type_declare);
