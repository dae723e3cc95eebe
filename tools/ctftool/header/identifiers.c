// SPDX-License-Identifier: GPL-2.0-or-later

#include "writer.h"
#include "core/query/query.h"

static bool is_identical(struct header *h, u32 a, u32 b)
{
	struct kctf_comparison sides = { h->dict, h->dict, KCTF_MAX_STEPS };

	/* A forward would be identical to every definition of its tag. */
	return kctf_id_kind(h->dict, a) == kctf_id_kind(h->dict, b) &&
	       kctf_ids_identical(&sides, a, b);
}

static GArray *definitions_like(struct header *h, u32 id)
{
	return definitions_named(h->dict, kctf_id_name(h->dict, id),
				 BIT(kctf_class_of_record(kctf_id_record(h->dict, id))));
}

/* Of the types that no query can name. Return: the first one identical to @id, maybe that. */
static u32 first_identical_hidden(struct header *h, u32 id)
{
	char *name = (char *)kctf_id_name(h->dict, id);
	GSList *namesakes = g_hash_table_lookup(h->namesakes, name), *other;

	for (other = namesakes; other; other = other->next) {
		if (is_identical(h, GPOINTER_TO_UINT(other->data), id))
			return GPOINTER_TO_UINT(other->data);
	}
	other = g_slist_append(namesakes, GUINT_TO_POINTER(id));
	if (!namesakes)
		g_hash_table_insert(h->namesakes, name, other);
	return id;
}

static u32 first_identical(struct header *h, u32 id)
{
	g_autoptr(GArray) visible = definitions_like(h, id);
	struct kctf_match *match;

	for_each_definition(match, visible) {
		if (is_identical(h, kctf_match_type(match), id))
			return kctf_match_type(match);
	}
	return first_identical_hidden(h, id);
}

/* Follows a forward, and makes identical definitions one. */
u32 canonical_id(struct header *h, u32 id)
{
	struct facts *facts = facts_of(h, id);

	if (facts->canonical || !id)
		return facts->canonical;
	if (kctf_id_kind(h->dict, id) == KCTF_K_FORWARD)
		id = kctf_id_resolve(h->dict, id);
	if (kctf_class_of_record(kctf_id_record(h->dict, id)) >= 0 && *kctf_id_name(h->dict, id))
		id = first_identical(h, id);
	facts->canonical = id;
	return id;
}

static const char *name_as(struct header *h, u32 canonical, const char *name)
{
	struct facts *facts = facts_of(h, canonical);

	if (!facts->name)
		facts->name = name_space_claim(kctf_id_kind(h->dict, canonical) == KCTF_K_TYPEDEF ?
					       &h->ordinary : &h->tags, *name ? name : "__anonymous");
	return facts->name;
}

const char *name_of(struct header *h, u32 id)
{
	id = canonical_id(h, id);
	return facts_of(h, id)->name ?: name_as(h, id, kctf_id_name(h->dict, id));
}

/* Return: what a query calls the type, or NULL if no query gives it. */
static const char *name_in_queries(struct header *h, u32 id, int class)
{
	struct kctf_key key = kctf_key_of_string(kctf_id_name(h->dict, id));
	g_autofree char *label = NULL;
	struct kctf_match match;

	if (kctf_names_match(h->dict, &key, BIT(class), &match) || match.slot->is_forward)
		return NULL;
	while (kctf_match_type(&match) != id) {
		if (!kctf_match_next(&match))
			return NULL;
	}
	if (match.count == 1)
		return key.text;
	label = definition_label(&match);
	return g_string_chunk_insert(h->made_names, label);
}

static void name_as_queries_do(struct header *h, u32 id, int class)
{
	const char *name = name_in_queries(h, id, class);

	if (!name)
		return;
	facts_of(h, id)->canonical = id;
	facts_of(h, id)->is_visible = true;
	name_as(h, id, name);
}

/* C has one name space for tags, and a bare name means a struct, then a union. */
static void name_preferred_namesakes(struct header *h, u32 id, int class)
{
	g_autoptr(GArray) found = definitions_named(h->dict, kctf_id_name(h->dict, id),
						    BIT(class) - BIT(KCTF_CLASS_STRUCT));
	struct kctf_match *match;

	for_each_definition(match, found)
		name_as_queries_do(h, kctf_match_type(match), match->slot->class);
}

/* The types that a query can name are named before all others. */
void name_if_visible(struct header *h, u32 id)
{
	const struct kctf_record *record = kctf_id_record(h->dict, id);
	int class = kctf_class_of_record(record);

	if (!record->name || class < 0 || class == KCTF_CLASS_BASE)
		return;
	if (class > KCTF_CLASS_STRUCT)
		name_preferred_namesakes(h, id, class);
	name_as_queries_do(h, id, class);
}

/*
 * Namesakes that count as one still answer to their numbers, so these become macros for
 * the plain name. Only one of them is visible, and meeting another shows the need.
 */
void alias_numbered_names(struct header *h, u32 id)
{
	const struct kctf_record *record = kctf_id_record(h->dict, id);
	int class = kctf_class_of_record(record);
	struct kctf_match plain, numbered;
	struct kctf_key key;
	u32 number;

	if (!record->name || class < 0 || class == KCTF_CLASS_BASE || facts_of(h, id)->is_visible)
		return;
	key = kctf_key_of_string(kctf_id_name(h->dict, id));
	if (kctf_names_match(h->dict, &key, BIT(class), &plain) || plain.count > 1 ||
	    facts_of(h, kctf_match_type(&plain))->has_aliases)
		return;
	facts_of(h, kctf_match_type(&plain))->has_aliases = true;
	for (number = 1;; number++) {
		g_autofree char *text = g_strdup_printf("%s" KCTF_NUMBER_MARK "%u", plain.key.text, number);
		const char *label;

		key = kctf_key_of_string(text);
		if (kctf_names_match(h->dict, &key, BIT(class), &numbered) || !numbered.is_picked)
			return;
		label = g_string_chunk_insert(h->made_names, text);
		/* A macro would rename a tag and an ordinary name alike. */
		if (name_space_claim(&h->tags, label) == label && name_space_claim(&h->ordinary, label) == label)
			g_string_append_printf(h->text, "#define %s %s\n\n", label,
					       name_of(h, kctf_match_type(&plain)));
	}
}

/* Return: a name that a query either does not know, or gives this very value for. */
static const char *label_of_constant(struct header *h, const char *name, u64 value)
{
	g_autoptr(GArray) found = definitions_named(h->dict, name, BIT(KCTF_CLASS_ENUMERATOR));
	g_autofree char *label = NULL;
	struct kctf_match *match;

	for_each_definition(match, found) {
		struct kctf_enumerator enumerator;

		kctf_match_enumerator(match, &enumerator);
		if (!label && enumerator.value == value)
			label = definition_label(match);
	}
	label = label ?: g_strconcat(name, KCTF_NUMBER_MARK "hidden", NULL);
	return g_string_chunk_insert(h->made_names, label);
}

const char *name_constant(struct header *h, u32 id, u32 position)
{
	const struct kctf_constant *constants = kctf_record_data(kctf_id_record(h->dict, id));
	struct kctf_key key = kctf_key_of_string(kctf_enum_name(h->dict, id, position));
	const struct kctf_slot *slot;
	enum kctf_place place;

	name_space_expect(&h->ordinary, key.hash);
	slot = kctf_names_find_sole(h->dict, &key, BIT(KCTF_CLASS_ENUMERATOR), &place);
	if (slot && h->dict->layers[place]->types + slot->item == (const u32 *)&constants[position])
		return name_space_claim(&h->ordinary, key.text);
	return name_space_claim(&h->ordinary,
				label_of_constant(h, key.text, kctf_enum_value(h->dict, id, position)));
}

/* A stored name need not be C, so this goes by size and sign. Return: NULL if C has none. */
static const char *spell_base_type(struct kctf_type type)
{
	const char *stored = kctf_type_name(type);
	int encoding = kctf_type_encoding(type);
	bool is_signed = encoding & KCTF_SIGNED;
	s64 size = kctf_type_size(type);

	if (kctf_type_kind(type) == KCTF_FLOAT && strstr(stored, "omplex"))
		return size == 8 ? "_Complex float" : size == 16 ? "_Complex double" :
		       "_Complex long double";
	if (kctf_type_kind(type) == KCTF_FLOAT)
		return size == 4 ? "float" : size == 8 ? "double" : size > 8 ? "long double" : NULL;
	if (size == type.dict->pointer_size && strstr(stored, "long") && !strstr(stored, "long long"))
		return is_signed ? "long" : "unsigned long";

	switch (size) {
	case 1:
		return encoding == KCTF_BOOL ? "_Bool" : !strcmp(stored, "char") ? "char" :
		       is_signed ? "signed char" : "unsigned char";
	case 2:
		return is_signed ? "short" : "unsigned short";
	case 4:
		return is_signed ? "int" : "unsigned int";
	case 8:
		return is_signed ? "long long" : "unsigned long long";
	case 16:
		return is_signed ? "__int128" : "unsigned __int128";
	default:
		return NULL;
	}
}

/* @id has no tag and is no typedef. Return: NULL unless it is a number that C has. */
const char *base_type_name(struct header *h, u32 id)
{
	struct kctf_type type = kctf_type_of(h->dict, id);
	struct facts *facts = facts_of(h, id);

	if (!facts->name && kctf_type_size(type) > 0)
		facts->name = spell_base_type(type);
	return facts->name;
}
