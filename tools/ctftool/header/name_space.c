// SPDX-License-Identifier: GPL-2.0-or-later
/* Turns any name from a dict into an identifier that is valid, and not yet in use. */

#include "name_space.h"
#include "core/types/types.h"

#define IDENTIFIER_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

/* A dict with too many names that collide in this hash is refused. Not so for g_str_hash(). */
guint hash_name(const void *name)
{
	return kctf_key_of_string(name).hash;
}

void name_space_init(struct name_space *space, GStringChunk *made_names)
{
	*space = (struct name_space) {
		.identifiers = g_hash_table_new(hash_name, g_str_equal),
		.made_names = made_names,
	};
}

void name_space_free(struct name_space *space)
{
	g_hash_table_unref(space->identifiers);
	g_clear_pointer(&space->last_numbers, g_hash_table_unref);
}

bool name_space_has(const struct name_space *space, const char *name)
{
	return g_hash_table_contains(space->identifiers, name);
}

/* Takes @name as it is. Return: false if it was in use. */
bool name_space_add(struct name_space *space, const char *name)
{
	return !name_space_has(space, name) && g_hash_table_add(space->identifiers, (char *)name);
}

/* Whether the name is a keyword of C, or something that compilers or the header define. */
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
		"__uint128_t", "__typeof__", "__builtin_va_list", "__va_list_tag",
		"_BitInt", "_Countof", "_Decimal32", "_Decimal64", "_Decimal128", "_Float16",
		"_Float32", "_Float32x", "_Float64", "_Float64x", "_Float128", "_Imaginary",
		"__typeof_unqual__", "__bpf_fastcall", "__ksym", "__weak",
		IS_KEYWORD_MACRO, RELOCATED_MACRO, PACK_MACRO, PACKED_MACRO, UNPACK_MACRO,
		ARENA_MACRO,
	};
	static GHashTable *set;
	unsigned int i;

	if (!set) {
		set = g_hash_table_new(g_str_hash, g_str_equal);
		for (i = 0; i < ARRAY_SIZE(reserved); i++)
			g_hash_table_add(set, (char *)reserved[i]);
	}
	return g_hash_table_contains(set, name);
}

bool is_identifier(const char *name)
{
	return *name && !g_ascii_isdigit(*name) && !name[strspn(name, IDENTIFIER_CHARACTERS)] &&
	       !is_reserved(name);
}

static const char *make_identifier(struct name_space *space, const char *name)
{
	g_autoptr(GString) made = g_string_new(!*name || g_ascii_isdigit(*name) ? "_" : "");

	g_string_append(made, name);
	g_strcanon(made->str, IDENTIFIER_CHARACTERS, '_');
	if (is_reserved(made->str))
		g_string_append_c(made, '_');
	return g_string_chunk_insert(space->made_names, made->str);
}

/* @name must be an identifier, and outlive @space. Return: the first free NAME___N, from 2. */
const char *name_space_claim_numbered(struct name_space *space, const char *name)
{
	char *identifier;
	unsigned int number;

	if (!space->last_numbers)
		space->last_numbers = g_hash_table_new(hash_name, g_str_equal);
	number = GPOINTER_TO_UINT(g_hash_table_lookup(space->last_numbers, name)) ?: 1;
	do {
		g_autofree char *numbered = g_strdup_printf("%s" KCTF_NUMBER_MARK "%u", name,
							    ++number);

		identifier = g_string_chunk_insert(space->made_names, numbered);
	} while (!name_space_add(space, identifier));
	g_hash_table_insert(space->last_numbers, (char *)name, GUINT_TO_POINTER(number));
	return identifier;
}

/* @name must outlive @space. Return: it, or an identifier like it that is new to @space. */
const char *name_space_claim(struct name_space *space, const char *name)
{
	if (!is_identifier(name))
		name = make_identifier(space, name);
	return name_space_add(space, name) ? name : name_space_claim_numbered(space, name);
}
