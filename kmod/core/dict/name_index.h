/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The hash tables that lead from a name to a dict's types, symbols or enumerators.
 *
 * They use open addressing: a probe starts at the name's home slot, and steps on until it
 * meets an empty one. "Namesakes" are different definitions that have the same name.
 * A probe reads a byte for each slot, its "mark", and the slot itself only if that matches.
 */
#ifndef KCTF_NAME_INDEX_H
#define KCTF_NAME_INDEX_H

#include "core/decode/decode.h"
#include "core/meter.h"

/* A dict has a table for each of these. */
enum kctf_namespace {
	KCTF_NS_TYPES,
	KCTF_NS_SYMBOLS,
	KCTF_NS_ENUMERATORS,
	KCTF_NR_NAMESPACES
};

/* What a name can stand for. Among types, a name with no tag prefers the earlier class. */
enum kctf_class {
	KCTF_CLASS_TYPEDEF,
	KCTF_CLASS_BASE,
	KCTF_CLASS_STRUCT,
	KCTF_CLASS_UNION,
	KCTF_CLASS_ENUM,
	KCTF_CLASS_FUNCTION,
	KCTF_CLASS_VARIABLE,
	KCTF_CLASS_ENUMERATOR,
	KCTF_NR_CLASSES
};

/* Lookups take a mask of classes. */
#define KCTF_ANY_TYPE	(BIT(KCTF_CLASS_FUNCTION) - 1)
#define KCTF_ANY_SYMBOL	(BIT(KCTF_CLASS_FUNCTION) | BIT(KCTF_CLASS_VARIABLE))

/* Return: the class under which the record is found by name; -1 unless of KCTF_NAMED_KINDS. */
static inline int kctf_class_of_record(const struct kctf_record *record)
{
	/* One is added, so that the kinds that are left out give -1. */
	static const u8 one_more[KCTF_NR_KINDS] = {
		[KCTF_K_INTEGER] = 1 + KCTF_CLASS_BASE, [KCTF_K_FLOAT] = 1 + KCTF_CLASS_BASE,
		[KCTF_K_TYPEDEF] = 1 + KCTF_CLASS_TYPEDEF, [KCTF_K_STRUCT] = 1 + KCTF_CLASS_STRUCT,
		[KCTF_K_UNION] = 1 + KCTF_CLASS_UNION, [KCTF_K_ENUM] = 1 + KCTF_CLASS_ENUM,
	};
	enum kctf_record_kind kind = kctf_record_kind(record);

	return one_more[kind == KCTF_K_FORWARD ? kctf_forward_kind(record) : kind] - 1;
}

#define KCTF_NAMED_KINDS \
	(BIT(KCTF_K_INTEGER) | BIT(KCTF_K_FLOAT) | BIT(KCTF_K_TYPEDEF) | BIT(KCTF_K_STRUCT) | \
	 BIT(KCTF_K_UNION) | BIT(KCTF_K_ENUM) | BIT(KCTF_K_FORWARD))

#define KCTF_SLOT_ITEM_BITS	25
#define KCTF_SLOT_CLASS_BITS	3

/*
 * One definition of a name. A slot says enough to settle most lookups without reading the
 * type's record. Namesakes take a slot each, in the order in which they were added.
 */
struct kctf_slot {
	/* A type's index, a symbol's index, or the word at which an enumerator lies. */
	u32 item : KCTF_SLOT_ITEM_BITS;
	u32 class : KCTF_SLOT_CLASS_BITS;
	u32 is_used : 1;
	u32 is_forward : 1;
	u32 is_plain : 1;	/* a type for which kctf_name_is_plain() holds */
	u32 has_namesake : 1;	/* a later slot has the same name */
};

static_assert(sizeof(struct kctf_slot) == sizeof(u32), "a slot must be one word");
static_assert(BIT(KCTF_SLOT_ITEM_BITS) > KCTF_MAX_TYPES, "item must hold every type index");
static_assert(BIT(KCTF_SLOT_ITEM_BITS) >= KCTF_MAX_DICT_SIZE / sizeof(u32),
	      "item must reach every word, and so every symbol and enumerator");
static_assert(BIT(KCTF_SLOT_CLASS_BITS) >= KCTF_NR_CLASSES, "class must hold every class");

/* Iteration skips blocks of this many slots that hold no definition. */
#define KCTF_SLOTS_PER_BLOCK 4096

/* The arrays are one allocation, which starts with @slots. */
struct kctf_name_index {
	struct kctf_slot *slots;
	/* Only for types, whose names are two reads away from their items; others' are one. */
	u32 *names;
	u8 *marks;			/* some bits of each name's hash; 0 for an empty slot */
	bool *block_has_definition;
	u32 nr_slots;
};

/* A name that need not be terminated, and its hash. */
struct kctf_key {
	const char *text;
	u32 len;
	u32 hash;
};

static inline u64 kctf_hash_mix(u64 hash, u64 word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15ULL;
	return hash ^ hash >> 32;
}

/* Return: a word that holds each of the @len bytes, which are fewer than 8. */
static __always_inline u64 kctf_short_word(const char *text, size_t len)
{
	if (len >= 4)
		return (u64)get_unaligned_le32(text) << 32 | get_unaligned_le32(text + len - 4);
	return len ? (u32)(u8)text[0] << 24 | (u8)text[len / 2] << 16 | (u8)text[len - 1] << 8 : 0;
}

/*
 * Hashes the name 8 bytes at a time, and never reads outside it. The reads overlap, so that
 * all the usual lengths take one path: a branch on the length is seldom predicted.
 */
static __always_inline struct kctf_key kctf_key_of(const char *text, size_t len)
{
	u64 hash = len, last;
	size_t at;

	if (len >= 8) {
		size_t end = len - 8;

		hash = kctf_hash_mix(hash, get_unaligned_le64(text));
		hash = kctf_hash_mix(hash, get_unaligned_le64(text + (end < 8 ? end : 8)));
		hash = kctf_hash_mix(hash, get_unaligned_le64(text + (end < 16 ? end : 16)));
		for (at = 24; unlikely(at < end); at += 8)
			hash = kctf_hash_mix(hash, get_unaligned_le64(text + at));
		last = get_unaligned_le64(text + end);
	} else {
		last = kctf_short_word(text, len);
	}
	return (struct kctf_key) { text, len, kctf_hash_mix(hash, last) };
}

static inline struct kctf_key kctf_key_of_string(const char *string)
{
	return kctf_key_of(string, strlen(string));
}

static inline bool kctf_key_is(const struct kctf_key *key, const char *string)
{
	return !strncmp(string, key->text, key->len) && !string[key->len];
}

/*
 * The same for a string of @records. Knowing where their table ends, this can compare 8 bytes
 * at a time; the kernel's strncmp() takes one.
 */
static __always_inline bool kctf_key_is_stored(const struct kctf_key *key,
					       const struct kctf_records *records,
					       const char *string)
{
	const char *text = key->text;
	size_t at, len = key->len;

	if (len >= records->strings + records->strings_size - string || string[len])
		return false;
	if (len < 8)
		return kctf_short_word(text, len) == kctf_short_word(string, len);
	for (at = 0; at < len - 8; at += 8) {
		if (get_unaligned_le64(text + at) != get_unaligned_le64(string + at))
			return false;
	}
	return get_unaligned_le64(text + len - 8) == get_unaligned_le64(string + len - 8);
}

static inline u8 kctf_key_mark(const struct kctf_key *key)
{
	return key->hash | 0x80;
}

static inline u32 kctf_index_home(const struct kctf_name_index *index, const struct kctf_key *key)
{
	return reciprocal_scale(key->hash, index->nr_slots);
}

static inline u32 kctf_index_next(const struct kctf_name_index *index, u32 at)
{
	return at + 1 == index->nr_slots ? 0 : at + 1;
}

/* Return: the name in slot number @at, which must be in use. */
static inline const char *kctf_index_name(const struct kctf_name_index *index,
					  const struct kctf_records *records, u32 at)
{
	const struct kctf_slot *slot = &index->slots[at];

	if (index->names)
		return records->strings + index->names[at];
	if (slot->class == KCTF_CLASS_ENUMERATOR)
		return records->strings + records->types[slot->item];
	return records->strings + records->symbols[slot->item].name;
}

/*
 * Moves *@at to the first slot from there on that has the name or is empty. A crafted table can
 * be one long run, so this charges *@work_left, and stops anywhere once that is negative.
 *
 * Return: whether it found the name.
 */
static __always_inline bool kctf_index_probe(const struct kctf_name_index *index,
					     const struct kctf_records *records,
					     const struct kctf_key *key, u32 *at, s64 *work_left)
{
	for (; --*work_left >= 0 && index->marks[*at]; *at = kctf_index_next(index, *at)) {
		if (index->marks[*at] != kctf_key_mark(key))
			continue;
		*work_left -= kctf_name_work(key->len);
		if (*work_left >= 0 &&
		    kctf_key_is_stored(key, records, kctf_index_name(index, records, *at)))
			return true;
	}
	return false;
}

#endif /* KCTF_NAME_INDEX_H */
