// SPDX-License-Identifier: GPL-2.0-or-later

#include "header_names.h"
#include "core/type.h"

/* A name from a file must not turn into C, or into a macro that compilers define. */
static bool is_reserved(const char *name)
{
	static const char *const reserved[] = {
		"asm", "auto", "break", "case", "char", "const", "continue", "default", "do",
		"double", "else", "enum", "extern", "float", "for", "goto", "if", "inline", "int",
		"long", "register", "restrict", "return", "short", "signed", "sizeof", "static",
		"struct", "switch", "typedef", "typeof", "union", "unsigned", "void", "volatile",
		"while", "_Alignas", "_Alignof", "_Atomic", "_Bool", "_Complex", "_Generic",
		"_Noreturn", "_Pragma", "_Static_assert", "_Thread_local", "__asm", "__asm__",
		"__attribute", "__attribute__", "__extension__", "__int128", "__int128_t",
		"__uint128_t", "__typeof__", "__builtin_va_list", "__va_list_tag", NULL
	};

	return g_strv_contains(reserved, name);
}

/* Return: @name as an identifier that is new to @space, which keeps it. */
const char *namer_claim(GHashTable *space, const char *name)
{
	g_autofree char *stem = g_strconcat(!*name || g_ascii_isdigit(*name) ? "_" : "", name,
					    is_reserved(name) ? "_" : "", NULL);
	char *identifier;
	unsigned int uses;

	g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
	identifier = g_strdup(stem);
	uses = GPOINTER_TO_UINT(g_hash_table_lookup(space, stem));
	while (g_hash_table_contains(space, identifier)) {
		g_free(identifier);
		identifier = g_strdup_printf("%s" KCTF_NUMBER_MARK "%u", stem, ++uses);
	}
	g_hash_table_insert(space, identifier, GUINT_TO_POINTER(1));
	if (uses)
		g_hash_table_insert(space, g_steal_pointer(&stem), GUINT_TO_POINTER(uses));
	return identifier;
}

/* Follows a forward, and makes identical definitions one. */
u32 namer_canonical(struct namer *namer, u32 id)
{
	const struct kctf_dict *dict = namer->dict;
	void *known = g_hash_table_lookup(namer->canonical, GUINT_TO_POINTER(id));
	u32 same = kctf_id_kind(dict, id) == KCTF_K_FORWARD ? kctf_id_resolve(dict, id) : id, i;
	g_autofree char *key = NULL;
	GArray *namesakes;

	if (known || kctf_class_of_record(kctf_id_record(dict, same)) < 0 ||
	    !*kctf_id_name(dict, same))
		return known ? GPOINTER_TO_UINT(known) : same;

	key = g_strdup_printf("%d %d %s", kctf_id_kind(dict, same),
			      kctf_class_of_record(kctf_id_record(dict, same)), kctf_id_name(dict, same));
	namesakes = g_hash_table_lookup(namer->namesakes, key);
	if (!namesakes) {
		namesakes = g_array_new(FALSE, FALSE, sizeof(u32));
		g_hash_table_insert(namer->namesakes, g_steal_pointer(&key), namesakes);
	}
	for (i = 0; i < namesakes->len; i++) {
		struct kctf_comparison sides = { dict, dict, KCTF_MAX_STEPS };

		if (kctf_ids_identical(&sides, g_array_index(namesakes, u32, i), same))
			break;
	}
	if (i == namesakes->len)
		g_array_append_val(namesakes, same);
	same = g_array_index(namesakes, u32, i);
	g_hash_table_insert(namer->canonical, GUINT_TO_POINTER(id), GUINT_TO_POINTER(same));
	return same;
}

static const char *name_as(struct namer *namer, u32 id, const char *name)
{
	const char *given = g_hash_table_lookup(namer->names, GUINT_TO_POINTER(id));

	if (!given) {
		given = namer_claim(kctf_id_kind(namer->dict, id) == KCTF_K_TYPEDEF ?
				    namer->ordinary : namer->tags, *name ? name : "__anonymous");
		g_hash_table_insert(namer->names, GUINT_TO_POINTER(id), (void *)given);
	}
	return given;
}

const char *namer_name(struct namer *namer, u32 id)
{
	id = namer_canonical(namer, id);
	return name_as(namer, id, kctf_id_name(namer->dict, id));
}

/* The types that a query can name go first, and get the names that it uses. */
void namer_init(struct namer *namer, const struct kctf_dict *dict)
{
	g_autoptr(GArray) all = definitions_in(dict, KCTF_ANY_TYPE & ~BIT(KCTF_CLASS_BASE));
	struct kctf_match *match;

	*namer = (struct namer) {
		.dict = dict,
		.canonical = g_hash_table_new(NULL, NULL),
		.namesakes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						   (GDestroyNotify)g_array_unref),
		.names = g_hash_table_new(NULL, NULL),
		.tags = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.ordinary = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
	};
	for_each_definition(match, all) {
		g_autofree char *label = definition_label(match);

		name_as(namer, namer_canonical(namer, kctf_match_type(match)), label);
	}
}

void namer_free(struct namer *namer)
{
	g_hash_table_unref(namer->canonical);
	g_hash_table_unref(namer->namesakes);
	g_hash_table_unref(namer->names);
	g_hash_table_unref(namer->tags);
	g_hash_table_unref(namer->ordinary);
}

/* A stored name need not be C, so this goes by size and sign. Return: NULL if C has none. */
const char *base_type_name(struct kctf_type type)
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
