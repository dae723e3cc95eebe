// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Deals with the names that are keywords in C23, and before it are macros after headers such as
 * <stdbool.h>. Only the compiler can tell whether such a name is free. So the header has
 * "true___c23", which libbpf takes for a flavour of "true", and makes that a macro for the plain
 * name where it can.
 */

#include "writer.h"

#define FLAVOUR KCTF_NUMBER_MARK "c23"

static const char *const keywords[] = {
	"alignas", "alignof", "bool", "constexpr", "false", "nullptr", "static_assert",
	"thread_local", "true", "typeof_unqual",
};

/* Compilers gained these one by one, while __STDC_VERSION__ stayed at 202000. */
static const char keyword_test[] =
	"#undef " IS_KEYWORD_MACRO "\n"
	"#ifdef __is_identifier\n"
	"#define " IS_KEYWORD_MACRO "(word) (!__is_identifier(word))\n"
	"#else\n"
	"#define " IS_KEYWORD_MACRO "(word) (__STDC_VERSION__ > 201710L && __GNUC__ >= 13)\n"
	"#endif\n\n";

/* Return: its index in keywords[], or -1. */
static int find_keyword(const char *name)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(keywords); i++) {
		if (name[0] == keywords[i][0] && name[1] == keywords[i][1] &&
		    !strcmp(name, keywords[i]))
			return i;
	}
	return -1;
}

bool is_c23_keyword(const char *name)
{
	return find_keyword(name) >= 0;
}

/* Opens a conditional in the header's text, which is true if a program may declare @keyword. */
static void open_if_free(struct header *h, const char *keyword)
{
	if (!h->has_keyword_test)
		append_text(h->text, keyword_test);
	h->has_keyword_test = true;
	g_string_append_printf(h->text, "#if !defined(%s) && !" IS_KEYWORD_MACRO "(%s)\n", keyword,
			       keyword);
}

/* As name_space_claim(). The header's text must be between definitions, for this may add to it. */
const char *claim_identifier(struct header *h, struct name_space *space, const char *name)
{
	int index = find_keyword(name);
	g_autofree char *text = NULL;
	const char *flavour;

	if (index < 0)
		return name_space_claim(space, name);
	text = g_strconcat(name, FLAVOUR, NULL);
	flavour = g_string_chunk_insert_const(h->made_names, text);
	if (!name_space_add(space, flavour))
		return name_space_claim_numbered(space, name);
	if (!(h->aliased_keywords & BIT(index))) {
		h->aliased_keywords |= BIT(index);
		open_if_free(h, name);
		g_string_append_printf(h->text, "#define %s %s\n#endif\n\n", flavour, name);
	}
	return flavour;
}

/* A bool that is C's own needs no flavour. Return: whether @id is such, and now has that name. */
bool claim_standard_bool(struct header *h, u32 id, const char *name)
{
	u32 target;

	if (kctf_id_kind(h->ctx, id) != KCTF_K_TYPEDEF || strcmp(name, "bool"))
		return false;
	target = kctf_id_target(h->ctx, id);
	if (kctf_id_kind(h->ctx, target) != KCTF_K_INTEGER ||
	    g_strcmp0(base_type_name(h, target), "_Bool") ||
	    !name_space_add(&h->ordinary, "bool" FLAVOUR))
		return false;
	h->standard_bool = id;
	return true;
}

void emit_standard_bool(struct header *h)
{
	open_if_free(h, "bool");
	append_text(h->text,
		    "typedef _Bool bool;\n"
		    "#endif\n"
		    "_Static_assert(sizeof(bool) == 1, \"these types need bool to be _Bool\");\n\n");
}
