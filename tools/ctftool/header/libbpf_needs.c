// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Adds what libbpf's headers take for granted to a header for BPF that does not have it yet. That
 * is nothing which <linux/bpf.h> may not define again, so a program may include both.
 */

#include "writer.h"

/* For bpf_tracing.h, which reads registers through a different one on each machine. */
static const char *const register_types[] = { "pt_regs", "user_pt_regs", "user_regs_struct" };

/* For bpf_helpers.h and bpf_endian.h. These are the same in every kernel. */
static const struct {
	const char *type;
	const char *names[5];
} integers[] = {
	{ "signed char",	{ "__s8" } },
	{ "unsigned char",	{ "__u8" } },
	{ "short",		{ "__s16" } },
	{ "unsigned short",	{ "__u16", "__be16", "__le16", "__sum16" } },
	{ "int",		{ "__s32" } },
	{ "unsigned int",	{ "__u32", "__be32", "__le32", "__wsum" } },
	{ "long long",		{ "__s64" } },
	{ "unsigned long long",	{ "__u64", "__be64", "__le64" } },
};

static void add_if_defined(struct header *h, const char *name, unsigned int classes)
{
	g_autoptr(GArray) found = definitions_named(h->ctx->view, name, classes);

	if (found->len)
		add_definition(h, (struct kctf_match *)found->data);
}

void add_libbpfs_needs(struct header *h)
{
	const char *const *name;
	size_t i, len;

	for (i = 0; i < ARRAY_SIZE(register_types); i++)
		add_if_defined(h, register_types[i], BIT(KCTF_CLASS_STRUCT) | BIT(KCTF_CLASS_TYPEDEF));
	add_if_defined(h, "bool", BIT(KCTF_CLASS_TYPEDEF));
	add_if_defined(h, "true", BIT(KCTF_CLASS_ENUMERATOR));

	len = h->text->len;
	for (i = 0; i < ARRAY_SIZE(integers); i++) {
		for (name = integers[i].names; *name; name++) {
			if (name_space_add(&h->ordinary, *name))
				g_string_append_printf(h->text, "typedef %s %s;\n", integers[i].type,
						       *name);
		}
	}
	if (h->text->len != len)
		append_text(h->text, "\n");
}
