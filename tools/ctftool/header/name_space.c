// SPDX-License-Identifier: GPL-2.0-or-later
/* Turns any name from a dict into an identifier that is valid, and not yet in use. */

#include "name_space.h"
#include "core/types/types.h"

/* Enough for the members of most structs. */
#define FIRST_SIZE 32

struct identifier {
	const char *name;	/* NULL in an empty place */
	guint hash;
};

/* A dict with too many names that collide in this hash is refused. Not so for g_str_hash(). */
guint hash_name(const void *name)
{
	return kctf_key_of_string(name).hash;
}

void name_space_init(struct name_space *space, GStringChunk *made_names)
{
	*space = (struct name_space) {
		.identifiers = g_new0(struct identifier, FIRST_SIZE),
		.size = FIRST_SIZE,
		.made_names = made_names,
	};
}

void name_space_free(struct name_space *space)
{
	g_free(space->identifiers);
	g_clear_pointer(&space->last_numbers, g_hash_table_unref);
}

/* Return: the place that has the name, or else the empty one where it belongs. */
static struct identifier *place_of(const struct name_space *space, struct identifier sought)
{
	size_t at = reciprocal_scale(sought.hash, space->size);

	for (;; at++) {
		struct identifier *place = &space->identifiers[at & (space->size - 1)];

		if (!place->name ||
		    (place->hash == sought.hash && !strcmp(place->name, sought.name)))
			return place;
	}
}

static void grow(struct name_space *space)
{
	g_autofree struct identifier *old = space->identifiers;
	size_t i, old_size = space->size;

	space->size *= 2;
	space->identifiers = g_new(struct identifier, space->size);
	/* A page from calloc() would fault twice: when it is probed, and when it is written. */
	memset(space->identifiers, 0, space->size * sizeof(*old));
	for (i = 0; i < old_size; i++) {
		if (old[i].name)
			*place_of(space, old[i]) = old[i];
	}
}

bool name_space_has(const struct name_space *space, const char *name)
{
	return place_of(space, (struct identifier) { name, hash_name(name) })->name;
}

static bool add_key(struct name_space *space, struct kctf_key key)
{
	struct identifier added = { key.text, key.hash }, *place = place_of(space, added);

	if (place->name)
		return false;
	*place = added;
	if (++space->count > space->size / 4 * 3)
		grow(space);
	return true;
}

/* Takes @name as it is. Return: false if it was in use. */
bool name_space_add(struct name_space *space, const char *name)
{
	return add_key(space, kctf_key_of_string(name));
}

/* Whether the name is a keyword of C, or something that compilers or the header define. */
static bool is_reserved(const char *name, size_t len)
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
	/* For each first character and length, a bit for each last one. Few names pass that. */
	static u32 endings[128][32];
	static bool is_ready;
	unsigned int i;

	for (i = 0; !is_ready && i < ARRAY_SIZE(reserved); i++) {
		size_t size = strlen(reserved[i]);

		endings[(u8)*reserved[i]][size] |= BIT(reserved[i][size - 1] % 32);
	}
	is_ready = true;
	if (len >= 32 || !(endings[(u8)*name][len] & BIT(name[len - 1] % 32)))
		return false;
	for (i = 0; i < ARRAY_SIZE(reserved); i++) {
		if (*name == *reserved[i] && !strcmp(name, reserved[i]))
			return true;
	}
	return false;
}

/* Return: 0 unless the whole of @name is a valid identifier. */
static size_t identifier_length(const char *name)
{
	/* Testing for a letter and then for '_' would mispredict at every underscore. */
	static const bool is_word_character[256] = {
		['0' ... '9'] = true, ['A' ... 'Z'] = true, ['_'] = true, ['a' ... 'z'] = true,
	};
	const char *end = name;

	while (is_word_character[(u8)*end])
		end++;
	if (!*name || *end || g_ascii_isdigit(*name) || is_reserved(name, end - name))
		return 0;
	return end - name;
}

bool is_identifier(const char *name)
{
	return identifier_length(name);
}

static const char *make_identifier(struct name_space *space, const char *name)
{
	g_autoptr(GString) made = g_string_new(!*name || g_ascii_isdigit(*name) ? "_" : "");

	g_string_append(made, name);
	g_strcanon(made->str, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", '_');
	if (is_reserved(made->str, made->len))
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
	size_t len = identifier_length(name);

	if (!len) {
		name = make_identifier(space, name);
		len = strlen(name);
	}
	if (add_key(space, kctf_key_of(name, len)))
		return name;
	return name_space_claim_numbered(space, name);
}
