// SPDX-License-Identifier: GPL-2.0-or-later
/* Declares kfuncs, and other functions and variables, as a BPF program must for libbpf. */

#include "writer.h"

#define KFUNC_TAG	"bpf_kfunc"
#define FASTCALL_TAG	"bpf_fastcall"
#define ARENA_ATTRIBUTE	"address_space(1)"

/* libbpf defines the first two again, which is allowed only in the very same words. */
static const char attribute_macros[] =
	"#ifndef __ksym\n"
	"#define __ksym" ATTRIBUTE_TEXT("section(\".ksyms\")") "\n"
	"#endif\n"
	"#ifndef __weak\n"
	"#define __weak" ATTRIBUTE_TEXT("weak") "\n"
	"#endif\n"
	"#if !defined(__bpf_fastcall) && __has_attribute(bpf_fastcall)\n"
	"#define __bpf_fastcall" ATTRIBUTE_TEXT("bpf_fastcall") "\n"
	"#elif !defined(__bpf_fastcall)\n"
	"#define __bpf_fastcall\n"
	"#endif\n"
	"#if __has_attribute(address_space)\n"
	"#define " ARENA_MACRO ATTRIBUTE_TEXT(ARENA_ATTRIBUTE) "\n"
	"#else\n"
	"#define " ARENA_MACRO "\n"
	"#endif\n\n";

/* The attribute of an arena pointer is kept as a tag. @position is 0 for the result. */
static const char *prefix_at(const struct kctf_match *function, u32 position)
{
	g_autofree char *tag = g_strdup_printf("%u:" ARENA_ATTRIBUTE, position);

	return kctf_match_has_tag(function, tag) ? ARENA_MACRO " " : "";
}

/* Whether the verifier passes a parameter of this type itself, as it does since Linux 7.0. */
static bool is_implicit(struct header *h, struct kctf_type parameter)
{
	u32 id = kctf_id_resolve(h->ctx, parameter.id);
	const char *name;

	if (kctf_id_kind(h->ctx, id) != KCTF_K_POINTER)
		return false;
	name = kctf_id_name(h->ctx, kctf_id_resolve(h->ctx, kctf_id_target(h->ctx, id)));
	return !strcmp(name, "bpf_prog_aux") || !strcmp(name, "btf_struct_meta");
}

/*
 * A kfunc's BTF has only the parameters that a program passes, and libbpf insists on those. Its
 * DWARF has the implicit ones too, at the end.
 */
static void append_parameters(struct header *h, GString *out, const struct kctf_match *match)
{
	bool may_have_implicit = h->is_from_dwarf && kctf_match_has_tag(match, KFUNC_TAG);
	struct kctf_type function = definition_type(match), type;
	struct name_space names;
	bool is_variadic = false;
	const char *name;
	u32 i;

	__kctf_function_arity(h->ctx, function, &is_variadic);
	name_space_init(&names, h->made_names);
	for (i = 0; !__kctf_function_param(h->ctx, function, i, &type, &name); i++) {
		if (may_have_implicit && is_implicit(h, type))
			break;
		g_string_append_printf(out, "%s%s", i ? ", " : "", prefix_at(match, i + 1));
		append_parameter(h, out, type.id,
				 name && *name ? claim_identifier(h, &names, name) : "");
	}
	name_space_free(&names);
	/* Only an old-style declaration has nothing before the dots. */
	if (is_variadic && i)
		append_text(out, ", ...");
	else if (!is_variadic && !i)
		append_text(out, "void");
}

/* C declares a function as it would a variable of the result's type, called "NAME(PARAMETERS)". */
static void declare_function(struct header *h, const struct kctf_match *match, const char *name)
{
	u32 result = kctf_id_target(h->ctx, kctf_id_resolve(h->ctx, definition_type(match).id));
	g_autoptr(GString) call = g_string_new(name);

	append_text(call, "(");
	append_parameters(h, call, match);
	append_text(call, ")");
	g_string_append_printf(h->prototypes, "extern %s%s",
			       kctf_match_has_tag(match, FASTCALL_TAG) ? "__bpf_fastcall " : "",
			       prefix_at(match, 0));
	append_declaration(h, h->prototypes, result, call->str, NO_INLINE_BODY);
	append_text(h->prototypes, " __weak __ksym;\n");
}

/* The declaration waits for emit_kernel_symbols(); the types that it needs do not. */
void add_kernel_symbol(struct header *h, const struct kctf_match *match)
{
	g_autofree char *label = escaped(kctf_match_name(match));
	const char *name = claim_identifier(h, &h->ordinary,
					    g_string_chunk_insert(h->made_names, label));

	if (__kctf_function_arity(h->ctx, definition_type(match), NULL) >= 0) {
		declare_function(h, match, name);
		return;
	}
	append_text(h->variables, "extern ");
	append_declaration(h, h->variables, definition_type(match).id, name, 0);
	append_text(h->variables, " __weak __ksym");
	end_declaration(h, h->variables);
	append_text(h->variables, "\n");
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(kctf_match_name(a), kctf_match_name(b));
}

/* Return: a struct kctf_match for the name of each, in order. */
static GArray *find_kfuncs(const struct kctf_dict *view)
{
	GArray *found = g_array_new(FALSE, FALSE, sizeof(struct kctf_match));
	const char *name;
	u32 at;

	for (at = 0; (name = kctf_next_name(view, KCTF_CLASS_FUNCTION, &at)); at++) {
		struct kctf_key key = kctf_key_of_string(name);
		struct kctf_match match;

		if (!kctf_look_up(KCTF_CONTEXT(view), &key, BIT(KCTF_CLASS_FUNCTION), &match) &&
		    kctf_match_has_tag(&match, KFUNC_TAG))
			g_array_append_val(found, match);
	}
	g_array_sort(found, compare_names);
	return found;
}

/* Tags go by name, so they do not say which of several namesakes is the kfunc. */
static void add_kfunc(struct header *h, const struct kctf_match *match)
{
	g_autofree char *name = escaped(kctf_match_name(match));

	if (kctf_match_is_ambiguous(match))
		complain("warning: kfunc %s is left out: it has namesakes of other types", name);
	else
		add_kernel_symbol(h, match);
}

void add_every_kfunc(struct header *h)
{
	g_autoptr(GArray) kfuncs = find_kfuncs(h->ctx->view);
	struct kctf_match *match;

	for_each_definition(match, kfuncs)
		add_kfunc(h, match);
	if (!kfuncs->len)
		append_text(h->text,
			    "/* No function is marked as a kfunc; that takes BTF from pahole 1.27 or later. */\n\n");
}

void emit_kernel_symbols(struct header *h)
{
	append_text(h->text, attribute_macros);
	if (h->variables->len)
		g_string_append_printf(h->text, "%s\n", h->variables->str);
	if (h->prototypes->len)
		g_string_append_printf(h->text, "#ifndef BPF_NO_KFUNC_PROTOTYPES\n%s#endif\n\n",
				       h->prototypes->str);
}
