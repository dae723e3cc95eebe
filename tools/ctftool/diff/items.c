// SPDX-License-Identifier: GPL-2.0-or-later
/* For diff: describes a function, a variable or a constant, so that two can be compared. */

#include "diff.h"

static void item_free(void *data)
{
	struct item *item = data;

	g_free(item->text);
	g_free(item->key);
	g_free(item->typedefs);
	g_clear_pointer(&item->layout, layout_free);
	g_free(item);
}

/* Adds the type to @out as Clang would spell it. GCC has the same words in another order. */
static void append_type(GString *out, struct kctf_type type)
{
	static const char *const spellings[][2] = {
		{ "long long unsigned int", "unsigned long long" },
		{ "long unsigned int", "unsigned long" },
		{ "short unsigned int", "unsigned short" },
		{ "__int128 unsigned", "unsigned __int128" },
		{ "long int", "long" },
		{ "short int", "short" },
	};
	g_autofree char *declaration = declaration_of(type, NULL);
	g_autoptr(GString) text = g_string_new(declaration);
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(spellings); i++)
		g_string_replace(text, spellings[i][0], spellings[i][1], 0);
	g_string_append(out, text->str);
}

/* Notes what a typedef stands for, if @type is one or leads to one. */
static void note_typedef(GString *notes, struct kctf_type type)
{
	g_autofree char *name = NULL;
	g_autoptr(GString) note = NULL;

	while (kctf_type_kind(type) != KCTF_TYPEDEF) {
		if (kctf_type_kind(type) == KCTF_ENUM || kctf_type_target(type, &type))
			return;
	}
	name = escaped(kctf_type_name(type));
	note = g_string_new(NULL);
	g_string_printf(note, "; %s is ", name);
	append_type(note, kctf_type_resolve(type));
	if (!strstr(notes->str, note->str))
		g_string_append(notes, note->str);
}

/* In C, "const int flag" and "int" are the same parameter. */
static void add_parameter(GString *key, GString *typedefs, struct kctf_type type)
{
	while (kctf_is_qualifier(kctf_type_kind(type)) && !kctf_type_target(type, &type))
		;
	append_type(key, type);
	g_string_append_c(key, ';');
	note_typedef(typedefs, type);
}

static void describe_function(struct item *item, GString *key, GString *typedefs)
{
	struct kctf_type function = definition_type(&item->match), type;
	bool is_variadic = false;
	const char *name;
	unsigned int i;

	/* One declared through a typedef still shows its parameters. */
	function.id = kctf_type_resolve(function).id;
	item->text = declaration_of(function, kctf_match_name(&item->match));
	if (!kctf_type_target(function, &type))
		add_parameter(key, typedefs, type);
	for (i = 0; !kctf_function_param(function, i, &type, &name); i++)
		add_parameter(key, typedefs, type);
	kctf_function_arity(function, &is_variadic);
	g_string_append(key, is_variadic ? "..." : "");
}

static void describe_variable(struct item *item, GString *key, GString *typedefs, bool is_deep)
{
	struct kctf_type type = definition_type(&item->match);
	g_autofree char *declaration = declaration_of(type, kctf_match_name(&item->match));
	const char *mark = kctf_type_is_percpu(type) ? ", per-CPU" : "";
	s64 size = kctf_type_size(type);

	if (size >= 0 && kctf_array_length(type))
		item->text = g_strdup_printf("%s%s, %lld bytes", declaration, mark, size);
	else
		item->text = g_strconcat(declaration, mark, NULL);
	append_type(key, type);
	g_string_append(key, mark);
	note_typedef(typedefs, type);
	/* With no names given, a named type's changes are reported once, under its own name. */
	if (size == -EOVERFLOW || (size >= 0 && (is_deep || strstr(key->str, "{...}"))))
		item->layout = layout_new(type, is_deep);
}

static void describe_enumerator(struct item *item, GString *key)
{
	struct kctf_enumerator enumerator = definition_enumerator(&item->match);
	g_autofree char *value = number_text(enumerator.value, enumerator.is_signed, false);
	g_autofree char *holder = declaration_of(enumerator.type, NULL);

	item->text = g_strdup_printf("%s, in %s", value, holder);
	g_string_append(key, value);
}

static struct item *item_of_match(const struct kctf_match *match, bool is_deep)
{
	GString *key = g_string_new(NULL), *typedefs = g_string_new(NULL);
	struct item *item = g_new0(struct item, 1);

	item->match = *match;
	if (kctf_match_class(match) == KCTF_CLASS_FUNCTION)
		describe_function(item, key, typedefs);
	else if (kctf_match_class(match) == KCTF_CLASS_VARIABLE)
		describe_variable(item, key, typedefs, is_deep);
	else
		describe_enumerator(item, key);
	item->key = g_string_free(key, FALSE);
	item->typedefs = g_string_free(typedefs, FALSE);
	return item;
}

/* "#define NAME NAME" only shows #ifdef that there is an enumerator, and so adds nothing. */
static void add_macro(GPtrArray *enumerators, const struct kctf_macro *macro)
{
	g_autofree char *value = number_text(macro->value, macro->is_signed, false);
	struct item *item;
	unsigned int i;

	for (i = 0; i < enumerators->len; i++) {
		item = enumerators->pdata[i];
		if (!strcmp(item->key, value))
			return;
	}
	item = g_new0(struct item, 1);
	item->macro = *macro;
	item->text = g_strdup_printf("%s, %s macro of %u bytes", value,
				     macro->is_signed ? "a signed" : "an unsigned", macro->size);
	item->key = g_strdup(item->text);
	item->typedefs = g_strdup("");
	g_ptr_array_add(enumerators, item);
}

/* @name must outlive the result. */
GPtrArray *items_named(const struct kctf_dict *view, const char *name, enum sort sort, bool is_deep)
{
	g_autoptr(GArray) found = definitions_named(view, name, BIT(class_of_sort(sort)));
	GPtrArray *items = g_ptr_array_new_with_free_func(item_free);
	struct kctf_match *match;
	struct kctf_macro macro;

	for_each_definition(match, found)
		g_ptr_array_add(items, item_of_match(match, is_deep));
	if (sort == SORT_CONSTANT && find_macro(view, name, &macro))
		add_macro(items, &macro);
	return items;
}

bool items_equal(const void *one, const void *other)
{
	const struct item *a = one, *b = other;

	return !strcmp(a->key, b->key) && !strcmp(a->typedefs, b->typedefs) &&
	       (!a->layout || !b->layout || layouts_equal(a->layout, b->layout));
}
