// SPDX-License-Identifier: GPL-2.0-or-later
/* Defines the integer macros in a header, each with its size and sign, where that does no harm. */

#include "writer.h"

/* Clang goes by where the second definition is, so this must last beyond the header. */
static const char allow_redefinition[] =
	"/* A program may go on to define any of these itself, in its own spelling. */\n"
	"#ifdef __clang__\n"
	"#pragma clang diagnostic ignored \"-Wmacro-redefined\"\n"
	"#endif\n\n";

static const char *suffix_of(struct header *h, const struct kctf_macro *macro)
{
	if (macro->size < sizeof(u64))
		return "";
	return h->ctx->view->pointer_size == sizeof(u64) ? "L" : "LL";
}

/* There is a cast only if no literal has the type, since #if cannot read one. */
static void append_constant(struct header *h, const struct kctf_macro *macro)
{
	s64 value = macro->value, least = macro->size < sizeof(u64) ? INT_MIN : LLONG_MIN;
	const char *suffix = suffix_of(h, macro);

	if (macro->size < sizeof(int))
		g_string_append_printf(h->text, "((%s %s)%lld)",
				       macro->is_signed ? "signed" : "unsigned",
				       macro->size == 1 ? "char" : "short", value);
	else if (!macro->is_signed)
		g_string_append_printf(h->text, "%#llxU%s", macro->value, suffix);
	else if (value == least)	/* Without its minus, it would not fit the type. */
		g_string_append_printf(h->text, "(%lld%s - 1)", value + 1, suffix);
	else
		g_string_append_printf(h->text, value < 0 ? "(%lld%s)" : "%lld%s", value, suffix);
}

static bool is_taken(struct header *h, const char *name)
{
	return name_space_has(&h->ordinary, name) ||
	       name_space_has(&h->tags, name) ||
	       g_hash_table_contains(h->member_names, name);
}

/* Return: false if the name cannot be a macro's here. */
static bool define_macro(struct header *h, const struct kctf_macro *macro)
{
	bool is_free = !is_taken(h, macro->name);

	if (!is_identifier(macro->name) || is_c23_keyword(macro->name) ||
	    !strcmp(macro->name, "defined"))
		return false;
	if (is_free)
		g_string_append_printf(h->text, "#ifndef %s\n#define %s ", macro->name,
				       macro->name);
	else
		g_string_append_printf(h->text, "/* %s is a name above; the macro would be ",
				       macro->name);
	append_constant(h, macro);
	g_string_append(h->text, is_free ? "\n#endif\n" : ". */\n");
	header_flush_if_full(h);
	return is_free;
}

/*
 * Programs have variables of their own in lower case. BPF programs also declare the kernel's
 * options, as in "extern int CONFIG_HZ __kconfig", for libbpf to fill in.
 */
static bool could_be_a_variable(struct header *h, const char *name)
{
	return !strpbrk(name, G_CSET_A_2_Z) || (h->for_bpf && g_str_has_prefix(name, "CONFIG_"));
}

/* @named has the macros that the user asked for by name. */
void define_macros(struct header *h, const GArray *named, bool wants_all)
{
	struct kctf_macro macro;
	u32 i;

	if (h->for_bpf)
		g_string_append(h->text, allow_redefinition);
	for (i = 0; i < named->len; i++) {
		macro = g_array_index(named, struct kctf_macro, i);
		if (!define_macro(h, &macro))
			complain("warning: macro %s is left out: the header needs that name for something else",
				 macro.name);
	}
	for (i = 0; wants_all && kctf_macro_at(h->ctx->view, i, &macro); i++) {
		if (!could_be_a_variable(h, macro.name))
			define_macro(h, &macro);
	}
	g_string_append_c(h->text, '\n');
}
