// SPDX-License-Identifier: GPL-2.0-or-later
/* Chooses what goes into a header, and prints it. */

#include "writer.h"

#define FLUSH_SIZE	(64U << 10)
#define MAX_DEPTH	(8 * KCTF_MAX_CHAIN)
#define MAX_WORK	(512U << 20)
/* The work of a level of recursion, so that one that writes nothing still counts. */
#define LEVEL_WORK	16
#define TOO_LARGE	"the types are too large or too deeply nested for a header"

void header_give_up(struct header *h)
{
	/* What has gone out could pass for a whole header. */
	if (h->has_flushed)
		puts("\n#error " TOO_LARGE);
	die(TOO_LARGE);
}

/* Once the work has run out, lookups give wrong answers. So call this before printing any text. */
void header_check_work(struct header *h)
{
	if (kctf_out_of_work(h->ctx))
		header_give_up(h);
}

void header_enter(struct header *h)
{
	kctf_charge(h->ctx, LEVEL_WORK);
	header_check_work(h);
	if (++h->depth > MAX_DEPTH)
		header_give_up(h);
}

static void declare_symbol(struct header *h, const struct kctf_match *match, u32 type)
{
	g_autofree char *label = definition_label(match);
	const char *name = claim_identifier(h, &h->ordinary,
					    g_string_chunk_insert(h->made_names, label));
	g_autoptr(GString) out = g_string_new("extern ");

	append_declaration(h, out, type, name, 0);
	g_string_append_printf(h->text, "%s;\n\n", out->str);
}

void add_definition(struct header *h, const struct kctf_match *match)
{
	u32 id = definition_type(match).id;

	if (kctf_match_class(match) == KCTF_CLASS_BASE)
		return;
	emit_dependencies(h, id);
	if (kctf_match_is_symbol(match) && h->for_bpf)
		add_kernel_symbol(h, match);
	else if (kctf_match_is_symbol(match))
		declare_symbol(h, match, id);
	else if (kctf_match_class(match) == KCTF_CLASS_ENUMERATOR)
		emit_enumerators(h, id);
	else
		emit_definition(h, id);
}

/* Whether a lookup of one of the enum's enumerators leads to it, and not to a copy. */
static bool is_found_by_enumerator(struct header *h, u32 id)
{
	u32 i;

	for (i = 0; i < kctf_id_count(h->ctx, id); i++) {
		g_autoptr(GArray) found = definitions_named(h->ctx->view,
							    kctf_enumerator_name(h->ctx, id, i),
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
	header_check_work(h);
	fwrite(h->text->str, 1, h->text->len - 1, stdout);
	g_string_assign(h->text, "\n");
	h->has_flushed = true;
}

void header_flush_if_full(struct header *h)
{
	if (h->may_flush && h->text->len > FLUSH_SIZE)
		flush(h);
}

static void add_if_visible(struct header *h, u32 id)
{
	if (facts_of(h, id)->is_visible) {
		emit_dependencies(h, id);
		emit_definition(h, id);
	} else if (kctf_id_kind(h->ctx, id) == KCTF_K_ENUM && !facts_of(h, id)->is_started &&
		   is_found_by_enumerator(h, id)) {
		emit_definition(h, id);
	}
	header_flush_if_full(h);
}

static bool is_lost(struct header *h, const struct kctf_match *match)
{
	u32 id = kctf_id_resolve(h->ctx, definition_type(match).id);

	if (kctf_match_is_symbol(match))
		return false;
	if (kctf_id_kind(h->ctx, id) == KCTF_K_ENUM)
		return kctf_enum_is_cut(h->ctx, id);
	return kctf_id_size(h->ctx, id) == -EOVERFLOW || has_lost_members(h, id);
}

/* Macros must wait until the types are written, so they are only added to @macros. */
static enum exit_status add_named(struct header *h, const struct selection *selection, char **names,
				  GArray *macros)
{
	while (*names) {
		unsigned int classes;
		g_autofree char *name = take_tagged_name(&names, ANY_CLASS, &classes);
		g_autoptr(GArray) found = definitions_named(h->ctx->view, name, classes);
		struct kctf_match *match;
		struct kctf_macro macro;

		if (!found->len && classes == ANY_CLASS && find_macro(h->ctx->view, name, &macro))
			g_array_append_val(macros, macro);
		else if (!found->len)
			return explain_missing(selection, name, classes);
		for_each_definition(match, found) {
			if (is_lost(h, match))
				return explain_loss(name, definition_type(match));
			add_definition(h, match);
			warn_if_shared(selection, match);
		}
	}
	return EXIT_ANSWERED;
}

static void header_init(struct header *h, const struct kctf_context *ctx)
{
	*h = (struct header) {
		.ctx = ctx,
		.facts = g_new0(struct facts, kctf_nr_ordinals(ctx->view)),
		.made_names = g_string_chunk_new(KCTF_MAX_NAME),
		.hidden = g_hash_table_new_full(hash_name, g_str_equal, NULL,
						(GDestroyNotify)g_slist_free),
		.text = g_string_new("/* Made by ctftool header. */\n"),
		.unfinished = g_string_new(NULL),
		.prototypes = g_string_new(NULL),
		.variables = g_string_new(NULL),
	};
	name_space_init(&h->tags, h->made_names);
	name_space_init(&h->ordinary, h->made_names);
}

static void header_free(struct header *h)
{
	name_space_free(&h->tags);
	name_space_free(&h->ordinary);
	g_hash_table_unref(h->hidden);
	g_clear_pointer(&h->member_names, g_hash_table_unref);
	g_string_chunk_free(h->made_names);
	g_string_free(h->text, TRUE);
	g_string_free(h->unfinished, TRUE);
	g_string_free(h->prototypes, TRUE);
	g_string_free(h->variables, TRUE);
	g_free(h->facts);
}

/* Types go in the order of their records, which keeps related ones together. */
static void add_every_type(struct header *h)
{
	u32 id;

	kctf_for_each_id(id, h->ctx->view)
		add_if_visible(h, id);
}

static void open_header(struct header *h)
{
	u32 id;

	if (h->for_bpf) {
		bpf_open(h);
	} else {
		g_string_append(h->text, "#pragma once\n\n");
		kctf_for_each_id(id, h->ctx->view)
			reserve_query_name(h, id);
	}
	g_string_append(h->text,
			"/* Compilers define these, and the types may use them as names. */\n"
			"#undef linux\n#undef unix\n#undef i386\n\n");
}

static enum exit_status add_contents(struct header *h, const struct selection *selection,
				     char **names, bool wants_macros)
{
	g_autoptr(GArray) macros = g_array_new(FALSE, FALSE, sizeof(struct kctf_macro));
	enum exit_status status = EXIT_ANSWERED;

	if (wants_macros || *names)
		h->member_names = g_hash_table_new(hash_name, g_str_equal);
	open_header(h);
	if (*names)
		status = add_named(h, selection, names, macros);
	else if (h->for_bpf)
		bpf_add_every_type(h);
	else
		add_every_type(h);
	if (status)
		return status;
	if (h->for_bpf) {
		if (!*names)
			add_every_kfunc(h);
		add_libbpfs_needs(h);
		emit_kernel_symbols(h);
	}
	if (wants_macros || macros->len)
		define_macros(h, macros, wants_macros);
	if (h->for_bpf)
		bpf_close(h);
	return EXIT_ANSWERED;
}

enum exit_status write_header(const struct selection *selection, char **names,
			      const struct options *options)
{
	const struct kctf_dict *view = &selection->view;
	enum exit_status status;
	struct header h;

	if (options->macros && lacks_macros(selection)) {
		explain_lack_of_all_macros(selection, "--macros:");
		return EXIT_NO_ANSWER;
	}
	header_init(&h, KCTF_CONTEXT_WITH(view, MAX_WORK, false));
	h.for_bpf = options->bpf;
	h.is_from_dwarf = sources_of(selection) & KCTF_DETAILS_FROM_DWARF;
	h.may_flush = !options->json;
	status = add_contents(&h, selection, names, options->macros);

	header_check_work(&h);
	if (!status && options->json) {
		json_object *object = json_new_object();

		json_set_string(object, "header", h.text->str);
		json_print(object);
	} else if (!status) {
		flush(&h);
	}
	if (!status && h.has_nested_arrays)
		warn_of_array_order(view);
	header_free(&h);
	return status;
}
