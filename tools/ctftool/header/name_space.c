// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Every struct has a name space of its own, so this is an array on the core's hash,
 * which takes one allocation and copies no name, rather than a GHashTable.
 */

#include "name_space.h"
#include "core/types/lookup.h"

/* A slot is empty, or has a claim's number, from 1, under a few bits of its hash. */
#define SLOT_NUMBER	((u32)BIT(26) - 1)

struct claim {
	const char *name;
	u32 hash;
	u32 uses;
};

static u32 slot_tag(u32 hash)
{
	return hash * (SLOT_NUMBER + 1);
}

static u32 nr_slots(const struct name_space *space)
{
	return 4 * space->room;
}

void name_space_init(struct name_space *space, u32 expected, GStringChunk *made_names)
{
	*space = (struct name_space) { .room = expected + 8, .made_names = made_names };
	if (space->room > SLOT_NUMBER)
		die("there are too many names for a header");
	space->claims = g_malloc(space->room * sizeof(struct claim) + nr_slots(space) * sizeof(u32));
	space->slots = memset(space->claims + space->room, 0, nr_slots(space) * sizeof(u32));
}

void name_space_free(struct name_space *space)
{
	g_free(space->claims);
}

static struct claim *claim_in(const struct name_space *space, u32 slot)
{
	return &space->claims[(slot & SLOT_NUMBER) - 1];
}

/* Return: the name's slot, or the empty one where it would go. */
static inline u32 *find_slot(const struct name_space *space, const char *name, u32 hash)
{
	u32 *slot = &space->slots[reciprocal_scale(hash, nr_slots(space))];

	while (*slot && ((*slot & ~SLOT_NUMBER) != slot_tag(hash) ||
			 strcmp(claim_in(space, *slot)->name, name)))
		slot = slot + 1 < space->slots + nr_slots(space) ? slot + 1 : space->slots;
	return slot;
}

static void fill_slot(struct name_space *space, u32 *slot, struct claim claim)
{
	space->claims[space->nr_claims++] = claim;
	*slot = slot_tag(claim.hash) | space->nr_claims;
}

static void grow(struct name_space *space)
{
	struct name_space old = *space;
	const struct claim *claim;

	name_space_init(space, 2 * old.room, old.made_names);
	for (claim = old.claims; claim < old.claims + old.nr_claims; claim++)
		fill_slot(space, find_slot(space, claim->name, claim->hash), *claim);
	name_space_free(&old);
}

/* A name from a file must not turn into C, or into a macro that compilers define. */
static bool is_reserved(const struct kctf_key *key)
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
	};
	static struct name_space words;

	/* So roomy that nearly every other name finds its slot empty. */
	if (!words.room)
		name_space_init(&words, 4 * ARRAY_SIZE(reserved), NULL);
	while (words.nr_claims < ARRAY_SIZE(reserved)) {
		struct kctf_key word = kctf_key_of_string(reserved[words.nr_claims]);

		fill_slot(&words, find_slot(&words, word.text, word.hash),
			  (struct claim) { word.text, word.hash });
	}
	return *find_slot(&words, key->text, key->hash);
}

static struct kctf_key make_identifier(struct name_space *space, const char *name)
{
	static const char letters[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_";
	static bool is_letter[256];
	g_autoptr(GString) made = NULL;
	struct kctf_key key;
	const char *end;

	for (end = letters; !is_letter['_']; end++)
		is_letter[(u8)*end] = true;
	for (end = name; is_letter[(u8)*end];)
		end++;
	key = kctf_key_of(name, end - name);
	if (!*end && *name && !g_ascii_isdigit(*name) && !is_reserved(&key))
		return key;

	made = g_string_new(!*name || g_ascii_isdigit(*name) ? "_" : "");
	key = kctf_key_of_string(g_strcanon(g_string_append(made, name)->str, letters, '_'));
	if (is_reserved(&key))
		g_string_append_c(made, '_');
	return kctf_key_of_string(g_string_chunk_insert(space->made_names, made->str));
}

/* Starts to fetch a name's slot, which in a large space is seldom in the cache. */
void name_space_expect(const struct name_space *space, u32 hash)
{
	prefetch(&space->slots[reciprocal_scale(hash, nr_slots(space))]);
}

/* @name must outlive the result. Return: it, or an identifier like it that is new to @space. */
const char *name_space_claim(struct name_space *space, const char *name)
{
	struct kctf_key key = make_identifier(space, name);
	struct claim *first;
	u32 *slot;

	if (space->nr_claims == space->room)
		grow(space);
	slot = find_slot(space, key.text, key.hash);
	for (first = *slot ? claim_in(space, *slot) : NULL; *slot;
	     slot = find_slot(space, key.text, key.hash)) {
		g_autofree char *numbered = g_strdup_printf("%s" KCTF_NUMBER_MARK "%u", first->name,
							    ++first->uses);

		key = kctf_key_of_string(g_string_chunk_insert(space->made_names, numbered));
	}
	fill_slot(space, slot, (struct claim) { key.text, key.hash, 1 });
	return key.text;
}
