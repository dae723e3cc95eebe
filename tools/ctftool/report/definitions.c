// SPDX-License-Identifier: GPL-2.0-or-later
/* Collects the definitions of names, and describes each in a line or as JSON. */

#include "definitions.h"
#include "explain.h"

#define PARTS_SHOWN 3

static void add_definitions(GArray *found, const struct kctf_dict *view, const char *name,
			    enum kctf_class class)
{
	const struct kctf_context *ctx = KCTF_UNLIMITED_CONTEXT(view);
	struct kctf_key key = kctf_key_of_string(name);
	struct kctf_match match;

	if (kctf_look_up(ctx, &key, BIT(class), &match))
		return;
	do {
		if (kctf_match_class(&match) == class && !kctf_match_is_forward(&match))
			g_array_append_val(found, match);
	} while (kctf_match_next(ctx, &match));
}

/* @name must outlive the result. */
GArray *definitions_named(const struct kctf_dict *view, const char *name, unsigned int classes)
{
	GArray *found = g_array_new(FALSE, FALSE, sizeof(struct kctf_match));
	unsigned int class;

	for (class = 0; class < KCTF_NR_CLASSES; class++) {
		if (classes & BIT(class))
			add_definitions(found, view, name, class);
	}
	return found;
}

static int compare_definitions(const void *a, const void *b)
{
	return strcmp(kctf_match_name(a), kctf_match_name(b));
}

/* Sorted by name; the sort is stable, so then by class and number. */
GArray *definitions_in(const struct kctf_dict *view, unsigned int classes)
{
	GArray *found = g_array_new(FALSE, FALSE, sizeof(struct kctf_match));
	unsigned int class;
	const char *name;
	u32 at;

	for (class = 0; class < KCTF_NR_CLASSES; class++) {
		for (at = 0; classes & BIT(class) && (name = kctf_next_name(view, class, &at)); at++)
			add_definitions(found, view, name, class);
	}
	g_array_sort(found, compare_definitions);
	return found;
}

/* The name that picks this definition, escaped. */
char *definition_label(const struct kctf_match *match)
{
	g_autofree char *name = escaped(kctf_match_name(match));

	if (match->count == 1)
		return g_steal_pointer(&name);
	return g_strdup_printf("%s" KCTF_NUMBER_MARK "%u", name, match->number);
}

/* Whether it is an enumerator whose value the types have lost. */
bool definition_is_cut(const struct kctf_match *match)
{
	return kctf_match_class(match) == KCTF_CLASS_ENUMERATOR &&
	       kctf_enum_is_cut(KCTF_UNLIMITED_CONTEXT(match->view), definition_type(match).id);
}

/* @match must be at an enumerator. */
struct kctf_enumerator definition_enumerator(const struct kctf_match *match)
{
	struct kctf_enumerator enumerator;

	kctf_match_enumerator(KCTF_UNLIMITED_CONTEXT(match->view), match, &enumerator);
	return enumerator;
}

/* Return: the type that is defined, a symbol's type, or an enumerator's enum. */
struct kctf_type definition_type(const struct kctf_match *match)
{
	if (kctf_match_is_symbol(match))
		return kctf_match_symbol_type(match);
	if (kctf_match_class(match) == KCTF_CLASS_ENUMERATOR)
		return definition_enumerator(match).type;
	return kctf_type_of(KCTF_UNLIMITED_CONTEXT(match->view), kctf_match_id(match));
}

static void append_first_parts(GString *summary, struct kctf_type type)
{
	struct kctf_iter iter = { .flatten = true };
	struct kctf_enumerator enumerator;
	struct kctf_member member;
	unsigned int count;

	for (count = 0; count <= PARTS_SHOWN; count++) {
		g_autofree char *name = NULL;

		if (kctf_next_member(type, &iter, &member) > 0)
			name = escaped(member.name);
		else if (kctf_next_enumerator(type, &iter, &enumerator) > 0)
			name = escaped(enumerator.name);
		else
			return;
		g_string_append_printf(summary, "%s %s", count ? "," : ":",
				       count < PARTS_SHOWN ? name : "...");
	}
}

/* One line, with enough to tell the definition from its namesakes. */
char *definition_summary(const struct kctf_match *match)
{
	struct kctf_type type = definition_type(match), shown = type;
	enum kctf_class class = kctf_match_class(match);
	GString *summary = g_string_new(NULL);
	g_autofree char *declaration = NULL;
	struct kctf_enumerator enumerator;
	s64 size = kctf_type_size(type);

	if (class == KCTF_CLASS_TYPEDEF)
		kctf_type_target(type, &shown);
	declaration = declaration_of(shown,
				     class == KCTF_CLASS_FUNCTION ? kctf_match_name(match) : "");
	if (definition_is_cut(match)) {
		g_string_append(summary, "of a value that is lost, in ");
	} else if (class == KCTF_CLASS_ENUMERATOR) {
		enumerator = definition_enumerator(match);
		g_string_append_printf(summary, enumerator.is_signed ? "%lld, in " : "%llu, in ",
				       enumerator.value);
	}
	g_string_append(summary, declaration);
	if (size >= 0 && class != KCTF_CLASS_ENUMERATOR)
		g_string_append_printf(summary, ", %lld bytes", size);
	if (class != KCTF_CLASS_VARIABLE)
		append_first_parts(summary, type);
	return g_string_free(summary, FALSE);
}

static void json_set_type(json_object *object, const char *key, struct kctf_type type)
{
	g_autofree char *declaration = declaration_of(type, NULL);

	json_set_string(object, key, declaration);
}

void member_to_json(json_object *object, const struct kctf_member *member)
{
	json_set_name(object, "name", member->name);
	json_set_type(object, "type", member->type);
	json_set_number(object, "bit_offset", member->bit_offset);
	json_set_number(object, "bit_size", member->bit_size);
	json_set(object, "is_bitfield", json_object_new_boolean(member->is_bitfield));
}

static void members_to_json(json_object *members, struct kctf_type type)
{
	struct kctf_iter iter = { .flatten = true };
	struct kctf_member member;
	int status;

	while ((status = kctf_next_member(type, &iter, &member)) > 0)
		member_to_json(json_append_object(members), &member);
	if (status == -EOVERFLOW)
		exit(explain_loss(kctf_type_name(type), type));
	if (status)
		die("%s is too deeply nested", kctf_type_name(type));
}

static void enumerators_to_json(json_object *enumerators, struct kctf_type type)
{
	struct kctf_enumerator found;
	struct kctf_iter iter = {};
	int status;

	while ((status = kctf_next_enumerator(type, &iter, &found)) > 0) {
		json_object *object = json_append_object(enumerators);

		json_set_name(object, "name", found.name);
		json_set_value(object, "value", found.value, found.is_signed);
	}
	if (status == -EOVERFLOW)
		exit(explain_loss(kctf_type_name(type), type));
}

static void function_to_json(json_object *object, struct kctf_type function)
{
	json_object *parameters = json_add_array(object, "parameters");
	struct kctf_type type;
	const char *name;
	bool is_variadic;
	unsigned int i;

	for (i = 0; !kctf_function_param(function, i, &type, &name); i++) {
		json_object *parameter = json_append_object(parameters);

		json_set_name(parameter, "name", name);
		json_set_type(parameter, "type", type);
	}
	kctf_function_arity(function, &is_variadic);
	json_set(object, "is_variadic", json_object_new_boolean(is_variadic));
	kctf_type_target(kctf_type_resolve(function), &type);
	json_set_type(object, "returns", type);
}

void definition_to_json(json_object *object, const struct kctf_match *match, bool in_full)
{
	g_autofree char *label = definition_label(match);
	struct kctf_type type = definition_type(match), target;
	enum kctf_kind kind = kctf_type_kind(kctf_type_resolve(type));
	enum kctf_class class = kctf_match_class(match);
	struct kctf_enumerator enumerator;

	json_set_string(object, "kind", class_names[class]);
	json_set_string(object, "name", label);
	if (class == KCTF_CLASS_ENUMERATOR) {
		enumerator = definition_enumerator(match);
		if (!definition_is_cut(match))
			json_set_value(object, "value", enumerator.value, enumerator.is_signed);
	} else if (kctf_type_size(type) >= 0) {
		json_set_number(object, "size", kctf_type_size(type));
	}
	if (!in_full)
		return;

	if (class == KCTF_CLASS_TYPEDEF && !kctf_type_target(type, &target))
		json_set_type(object, "type", target);
	else if (class >= KCTF_CLASS_FUNCTION)
		json_set_type(object, "type", type);
	if (class == KCTF_CLASS_VARIABLE && *kctf_variable_source(type))
		json_set_name(object, "source", kctf_variable_source(type));
	if (class == KCTF_CLASS_VARIABLE)
		json_set(object, "is_percpu", json_object_new_boolean(kctf_type_is_percpu(type)));
	else if (kind == KCTF_STRUCT || kind == KCTF_UNION)
		members_to_json(json_add_array(object, "members"), type);
	else if (kind == KCTF_ENUM)
		enumerators_to_json(json_add_array(object, "enumerators"), type);
	else if (kind == KCTF_FUNCTION)
		function_to_json(object, type);
}
