// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Chooses the identifier of each type and enumerator in a header.
 *
 * A type that a query can name is "visible", and gets that very name, such as "inode" or
 * "node___2". The rest, such as a type of vmlinux that a module's namesake hides, take what
 * is left. Identical types share one identifier, that of the "canonical" one among them.
 *
 * A header for BPF reserves nothing. As in bpftool's, the first to be written gets the plain
 * name, and the next gets "node___2", which libbpf takes for a flavour of "node".
 */

#include "writer.h"

static bool is_identical(struct header *h, u32 a, u32 b)
{
	struct kctf_comparison sides = { h->ctx, h->ctx, KCTF_MAX_COMPARE_STEPS };

	/* A forward would be identical to every definition of its tag. */
	return kctf_id_kind(h->ctx, a) == kctf_id_kind(h->ctx, b) &&
	       kctf_ids_identical(&sides, a, b);
}

static GArray *definitions_like(struct header *h, u32 id)
{
	return definitions_named(h->ctx->view, kctf_id_name(h->ctx, id),
				 BIT(kctf_class_of_record(kctf_id_record(h->ctx, id))));
}

/* Return: the first type met that is identical to @id and not visible, which may be @id itself. */
static u32 first_identical_hidden(struct header *h, u32 id)
{
	char *name = (char *)kctf_id_name(h->ctx, id);
	GSList *namesakes = g_hash_table_lookup(h->hidden, name), *other;

	for (other = namesakes; other; other = other->next) {
		if (is_identical(h, GPOINTER_TO_UINT(other->data), id))
			return GPOINTER_TO_UINT(other->data);
	}
	other = g_slist_append(namesakes, GUINT_TO_POINTER(id));
	if (!namesakes)
		g_hash_table_insert(h->hidden, name, other);
	return id;
}

static u32 first_identical(struct header *h, u32 id)
{
	g_autoptr(GArray) visible = definitions_like(h, id);
	struct kctf_match *match;

	for_each_definition(match, visible) {
		if (is_identical(h, kctf_match_id(match), id))
			return kctf_match_id(match);
	}
	return first_identical_hidden(h, id);
}

/* Follows a forward, and makes identical definitions one. */
u32 canonical_id(struct header *h, u32 id)
{
	struct facts *facts = facts_of(h, id);

	if (facts->canonical || !id)
		return facts->canonical;
	if (kctf_id_kind(h->ctx, id) == KCTF_K_FORWARD)
		id = kctf_id_resolve(h->ctx, id);
	if (kctf_class_of_record(kctf_id_record(h->ctx, id)) >= 0 && *kctf_id_name(h->ctx, id))
		id = first_identical(h, id);
	facts->canonical = id;
	return id;
}

static const char *assign_identifier(struct header *h, u32 canonical, const char *name)
{
	struct facts *facts = facts_of(h, canonical);

	if (!facts->name && h->for_bpf)
		facts->name = bpf_special_identifier(h, canonical);
	if (!facts->name && claim_standard_bool(h, canonical, name))
		facts->name = name;
	if (!facts->name)
		facts->name = claim_identifier(h, kctf_id_kind(h->ctx, canonical) == KCTF_K_TYPEDEF ?
					       &h->ordinary : &h->tags,
					       *name ? name : "__anonymous");
	return facts->name;
}

const char *identifier_of(struct header *h, u32 id)
{
	id = canonical_id(h, id);
	return facts_of(h, id)->name ?: assign_identifier(h, id, kctf_id_name(h->ctx, id));
}

/* Return: what a query calls the type, or NULL if no query gives it. */
static const char *name_in_queries(struct header *h, u32 id, int class)
{
	struct kctf_key key = kctf_key_of_string(kctf_id_name(h->ctx, id));
	g_autofree char *label = NULL;
	struct kctf_match match;

	if (kctf_look_up(h->ctx, &key, BIT(class), &match) || kctf_match_is_forward(&match))
		return NULL;
	while (kctf_match_id(&match) != id) {
		if (!kctf_match_next(h->ctx, &match))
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
	assign_identifier(h, id, name);
}

/* C has one name space for tags, and a bare name means a struct, then a union. */
static void name_preferred_namesakes(struct header *h, u32 id, int class)
{
	g_autoptr(GArray) found = definitions_named(h->ctx->view, kctf_id_name(h->ctx, id),
						    BIT(class) - BIT(KCTF_CLASS_STRUCT));
	struct kctf_match *match;

	for_each_definition(match, found)
		name_as_queries_do(h, kctf_match_id(match), kctf_match_class(match));
}

/* The types that a query can name are named before all others. */
void reserve_query_name(struct header *h, u32 id)
{
	const struct kctf_record *record = kctf_id_record(h->ctx, id);
	int class = kctf_class_of_record(record);

	if (!record->name || class < 0 || class == KCTF_CLASS_BASE)
		return;
	if (class > KCTF_CLASS_STRUCT)
		name_preferred_namesakes(h, id, class);
	name_as_queries_do(h, id, class);
}

/* Return: a name that a query either does not know, or gives this very value for. */
static const char *label_of_enumerator(struct header *h, const char *name, u64 value)
{
	struct kctf_key key = kctf_key_of_string(name);
	g_autofree char *label = NULL;
	struct kctf_match match;
	bool is_match = !kctf_look_up(h->ctx, &key, BIT(KCTF_CLASS_ENUMERATOR), &match);

	/* The lookup ended in this enumerator's own dict, where the name has one value. */
	if (is_match && match.count == 1 && kctf_match_name(&match) == name)
		return name;
	while (is_match && definition_enumerator(&match).value != value)
		is_match = kctf_match_next(h->ctx, &match);
	if (is_match && match.count == 1)
		return name;
	if (is_match)
		label = definition_label(&match);
	else
		label = g_strconcat(name, KCTF_NUMBER_MARK "hidden", NULL);
	return g_string_chunk_insert(h->made_names, label);
}

const char *claim_enumerator_identifier(struct header *h, const char *name, u64 value)
{
	if (!h->for_bpf)
		name = label_of_enumerator(h, name, value);
	return claim_identifier(h, &h->ordinary, name);
}
