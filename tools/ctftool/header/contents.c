// SPDX-License-Identifier: GPL-2.0-or-later
/* ctftool header: chooses what goes in, and writes it out. */

#include "report/warnings.h"
#include "report/explain.h"
#include "writer.h"
#include "input/symbol_counts.h"
#include "input/paste.h"
#include "core/types/type.h"

#define FLUSH_SIZE (64U << 10)

static void declare_symbol(struct header *h, const struct kctf_match *match, u32 type)
{
	g_autofree char *label = definition_label(match);
	const char *name = name_space_claim(&h->ordinary, g_string_chunk_insert(h->made_names, label));
	g_autoptr(GString) out = g_string_new("extern ");

	append_declaration(h, out, type, name, 0);
	g_string_append_printf(h->text, "%s;\n\n", out->str);
}

static void add_definition(struct header *h, const struct kctf_match *match)
{
	u32 id = definition_type(match).id;

	if (match->slot->class == KCTF_CLASS_BASE)
		return;
	complete(h, id);
	if (BIT(match->slot->class) & KCTF_ANY_SYMBOL)
		declare_symbol(h, match, id);
	else
		define(h, id);
}

/* Whether a lookup of one of the enum's constants leads to it, and not to a copy. */
static bool is_found_by_constant(struct header *h, u32 id)
{
	u32 i;

	for (i = 0; i < kctf_field_count(h->dict, id); i++) {
		g_autoptr(GArray) found = definitions_named(h->dict, kctf_enum_name(h->dict, id, i),
							    BIT(KCTF_CLASS_ENUMERATOR));
		struct kctf_match *match;

		for_each_definition(match, found) {
			if (definition_type(match).id == id)
				return true;
		}
	}
	return false;
}

/* Writes the text so far, but for its last newline. */
static void flush(struct header *h)
{
	fwrite(h->text->str, 1, h->text->len - 1, stdout);
	g_string_assign(h->text, "\n");
	h->has_flushed = true;
}

static void add_if_visible(struct header *h, u32 id)
{
	if (facts_of(h, id)->is_visible) {
		complete(h, id);
		define(h, id);
	} else if (kctf_id_kind(h->dict, id) == KCTF_K_ENUM && !facts_of(h, id)->is_started &&
		   is_found_by_constant(h, id)) {
		define(h, id);
	}
	if (h->may_flush && h->text->len > FLUSH_SIZE)
		flush(h);
}

/* In the order of the records, which keeps related types together, in memory too. */
static void visit_types(struct header *h, void (*visit)(struct header *h, u32 id))
{
	unsigned int rank;
	u32 index;

	for (rank = 0; rank < h->dict->nr_layers; rank++) {
		enum kctf_place place = h->dict->nearest[rank];

		for (index = 1; index <= h->dict->layers[place]->nr_types; index++)
			visit(h, kctf_id_in(place, index));
	}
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
		for_each_definition(match, found) {
			add_definition(h, match);
			warn_if_shared(source, match);
		}
	}
	return EXIT_ANSWERED;
}

static void free_draft(void *draft)
{
	g_string_free(draft, TRUE);
}

static void header_init(struct header *h, const struct kctf_dict *dict)
{
	u32 place, nr_names = 0, nr_enumerators = 0;

	*h = (struct header) {
		.dict = dict,
		.made_names = g_string_chunk_new(KCTF_MAX_NAME),
		.namesakes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
						   (GDestroyNotify)g_slist_free),
		.drafts = g_ptr_array_new_with_free_func(free_draft),
		.text = g_string_new("/* Made by ctftool header. */\n#pragma once\n\n"
				     "/* Compilers define these, and the types may use them as names. */\n"
				     "#undef linux\n#undef unix\n#undef i386\n\n"),
	};
	for (place = 0; place < KCTF_NR_PLACES; place++) {
		if (!dict->layers[place])
			continue;
		h->facts[place] = kctf_zalloc(dict->layers[place]->nr_types + 1, sizeof(struct facts));
		if (!h->facts[place])
			die_of_no_memory();
		nr_enumerators += dict->layers[place]->census.enumerators;
		nr_names += dict->layers[place]->census.named_types;
	}
	name_space_init(&h->tags, nr_names, h->made_names);
	name_space_init(&h->ordinary, nr_enumerators, h->made_names);
}

static void header_free(struct header *h)
{
	unsigned int place;

	for (place = 0; place < KCTF_NR_PLACES; place++)
		kctf_free(h->facts[place]);
	name_space_free(&h->tags);
	name_space_free(&h->ordinary);
	g_hash_table_unref(h->namesakes);
	g_ptr_array_unref(h->drafts);
	g_string_chunk_free(h->made_names);
	g_string_free(h->text, TRUE);
}

static enum exit_status write_header(const struct options *options, char **names)
{
	struct source source;
	enum exit_status status = source_open(&source, options);
	struct header h;

	if (status)
		return status;
	if (*names && !names[1])
		source_follow_declaration(&source, *names);
	header_init(&h, &source.dict);
	h.may_flush = !options->json;
	visit_types(&h, name_if_visible);
	if (*names) {
		status = add_named(&h, &source, names);
	} else {
		visit_types(&h, alias_numbered_names);
		visit_types(&h, add_if_visible);
	}

	if (!status && options->json) {
		json_object *object = json_new_object();

		json_set_string(object, "header", h.text->str);
		json_print(object);
	} else if (!status) {
		flush(&h);
	}
	if (!status && h.has_nested_arrays)
		warn_of_array_order(h.dict);
	header_free(&h);
	source_close(&source);
	return status;
}

/* Each operand is a name of its own, which may have been pasted. */
enum exit_status command_header(const struct invocation *invocation)
{
	g_auto(GStrv) names = g_strdupv(invocation->args);
	struct invocation so_far = *invocation;
	g_autofree char *module = NULL;
	char **name;

	for (name = names; *name; name++) {
		struct pasted pasted;

		paste_read(&pasted, &so_far, (char *[]) { *name, NULL });
		g_free(*name);
		*name = g_steal_pointer(&pasted.query);
		if (pasted.module && !module) {
			module = g_steal_pointer(&pasted.module);
			so_far.options.module = module;
		}
		paste_free(&pasted);
	}
	return write_header(&so_far.options, names);
}
