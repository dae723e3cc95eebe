// SPDX-License-Identifier: GPL-2.0-or-later
/* Spells integers and floats in the header, in C's own keywords. */

#include "writer.h"

/* A stored name need not be C, so this goes by size and sign. Return: NULL if C has none. */
static const char *spell_base_type(struct kctf_type type, u8 pointer_size)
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
	if (size == pointer_size && strstr(stored, "long") && !strstr(stored, "long long"))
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
	struct kctf_type type = kctf_type_of(h->ctx, id);
	struct facts *facts = facts_of(h, id);

	if (!facts->name && kctf_type_size(type) > 0)
		facts->name = spell_base_type(type, h->ctx->view->pointer_size);
	/* BPF's long double is only a double. */
	if (h->for_bpf && facts->name && strstr(facts->name, "long double"))
		return NULL;
	return facts->name;
}
