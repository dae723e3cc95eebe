// SPDX-License-Identifier: GPL-2.0-or-later
/* Parses the operand of show or find, and looks it up. */

#include "name_request.h"

void request_free(struct request *request)
{
	paste_free(&request->pasted);
	g_free(request->clone);
	g_free(request->name);
}

enum exit_status request_parse(const struct selection *selection, struct request *request)
{
	const char *query = request->pasted.query;
	/* The length of "foo" in "foo.isra.0". */
	size_t len = strcspn(query, ".+");
	g_autofree char *symbol = g_strndup(query, strcspn(query, "+"));
	bool is_clone = kctf_source_name_length(symbol) > len;
	struct kctf_scan scan;
	int err;

	request->symbol_table = ctf_file_symbol_table(selection->file);
	if (is_clone)
		request->clone = g_steal_pointer(&symbol);
	request->name = g_strndup(query, len);
	err = kctf_scan_start(&scan, request->name);
	if (!err)
		err = kctf_parse_specifier(&scan, &request->specifier);
	if (!err)
		err = kctf_scan_end(&scan);
	if (err)
		return explain_failure(selection, request->name, err, &scan);

	if (request->specifier.classes == KCTF_ANY_TYPE) {
		if (is_clone || strchr(query, '+') || request->pasted.is_function)
			request->specifier.classes = BIT(KCTF_CLASS_FUNCTION);
		else /* ThinLTO renames variables too. */
			request->specifier.classes = query[len] ? KCTF_ANY_SYMBOL : ANY_CLASS;
	}
	/* The specifier's name is all that is needed from here on. */
	memmove(request->name, request->specifier.name.text, request->specifier.name.len);
	request->name[request->specifier.name.len] = '\0';
	return EXIT_ANSWERED;
}

/* "a.b" is a member of a type or variable, unless it can only be a clone or a rename of a. */
bool is_path(const struct selection *selection, const struct pasted *pasted)
{
	const char *step = strpbrk(pasted->query, ".[");
	struct kctf_member member;
	struct kctf_type root;
	int err;

	if (!step || pasted->is_function || strchr(pasted->query, '+'))
		return false;
	if (!find_path(&selection->view, pasted->query, &member))
		return member.name;
	if (g_regex_match_simple("^\\.(cold|localalias|\\w+\\.\\d|\\d)", step, G_REGEX_RAW, 0))
		return false;
	err = find_root(&selection->view, pasted->query, &root);
	if (err == -ENOENT) {
		g_autofree char *name = g_strndup(pasted->query, step - pasted->query);

		return kctf_find_symbol(&selection->view, name, &root) == -ENOENT;
	}
	return true;
}

GArray *request_look_up(const struct kctf_dict *view, const struct request *request)
{
	struct kctf_match match;

	if (request->specifier.spelling >= 0 &&
	    !kctf_look_up_spelling(KCTF_CONTEXT(view), request->specifier.spelling, &match))
		return definitions_named(view, kctf_match_name(&match), BIT(KCTF_CLASS_BASE));
	return definitions_named(view, request->name, request->specifier.classes);
}

/* Return: whether the request could be for a macro, and one has the name. */
bool request_find_macro(const struct selection *selection, const struct request *request,
			struct kctf_macro *macro)
{
	return request->specifier.classes == ANY_CLASS &&
	       find_macro(&selection->view, request->name, macro);
}

enum exit_status request_explain_miss(const struct selection *selection,
				      const struct request *request)
{
	struct kctf_key key = kctf_key_of_string(request->name);
	unsigned int types = request->specifier.classes & KCTF_ANY_TYPE;
	struct kctf_match match;
	struct kctf_scan scan;

	if (types && !kctf_look_up(KCTF_CONTEXT(&selection->view), &key, types, &match)) {
		kctf_blame_incomplete(&scan, (struct kctf_span) { key.text, key.len });
		return explain_failure(selection, request->name, -ENODATA, &scan);
	}
	return explain_missing(selection, request->name, request->specifier.classes);
}

/* Says nothing if the symbol table is not for this user, or does not settle it. */
static void set_link_address(json_object *object, const struct kctf_site *site,
			     struct kctf_bytes stored)
{
	bool is_shared = site->details->flags & KCTF_SITE_SHARED;
	const char *name = kctf_site_text(site, is_shared ? site->details->anchor :
							    site->details->name);
	s64 distance = is_shared ? (s32)get_unaligned_le32(site->details->distance) : 0;
	struct kctf_symbol_table table;
	struct kctf_error error;
	u32 index;

	die_if_no_memory(kctf_symbol_table_open(&table, stored, &error));
	if (table.link_address && kctf_ksyms_named(&table, name, &index) == 1)
		json_set_number(object, "address", distance +
				kctf_ksym_address(kctf_ksym_at(&table, index), table.link_address));
	free(table.inflated);
}

static void add_sites(json_object *object, const struct kctf_match *match,
		      struct kctf_bytes symbol_table)
{
	json_object *sites = NULL;
	struct kctf_site site = {};

	while (kctf_next_site_of_match(KCTF_UNLIMITED_CONTEXT(match->view), match, &site)) {
		g_autofree char *source = escaped_path(kctf_site_text(&site, site.details->source));
		const char *section = kctf_site_text(&site, site.details->section);
		json_object *added;

		sites = sites ?: json_add_array(object, "sites");
		added = json_append_object(sites);
		json_set_name(added, "symbol", kctf_site_text(&site, site.details->name));
		json_set_string(added, "source", source);
		if (*section)
			json_set_name(added, "section", section);
		if (symbol_table.size && site.role == KCTF_ROLE_PARENT)
			set_link_address(added, &site, symbol_table);
		else
			json_set_number(added, "address", get_unaligned_le64(site.details->address));
	}
}

json_object *request_add_json(json_object *array, const struct kctf_match *match,
			      const struct request *request, struct kctf_symbol_counts counts,
			      bool in_full)
{
	json_object *object = json_append_object(array);
	u32 nr_sharing = kctf_nr_symbols_sharing(match, counts);

	definition_to_json(object, match, in_full);
	if (request->clone)
		json_set_name(object, "clone", request->clone);
	if (nr_sharing > kctf_nr_symbols_described(match))
		json_set_number(object, "shared_by", nr_sharing);
	if (kctf_match_is_symbol(match))
		add_sites(object, match, request->symbol_table);
	return object;
}
