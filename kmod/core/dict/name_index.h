/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The hash tables that lead from a name to a dict's types, symbols or enumerators.
 *
 * They use open addressing: a probe starts at the name's home slot, and steps on until it
 * meets an empty one. "Namesakes" are different definitions that have the same name.
 */
#ifndef KCTF_NAME_INDEX_H
#define KCTF_NAME_INDEX_H

#include "core/format/format.h"
#include "core/limits.h"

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

/* Return: the class under which the record is found by name, or -1. */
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

#define KCTF_SLOT_NAME_BITS	27
#define KCTF_SLOT_ITEM_BITS	25
#define KCTF_SLOT_HASH_BITS	6
#define KCTF_SLOT_CLASS_BITS	3

/*
 * One definition of a name. A slot says enough to settle most lookups without reading the
 * type's record. Namesakes take a slot each, in the order in which they were added.
 */
struct kctf_slot {
	/* The offset of the string; 0 in an empty slot. */
	u64 name : KCTF_SLOT_NAME_BITS;
	/* A type's index, a symbol's index, or the word at which an enumerator lies. */
	u64 item : KCTF_SLOT_ITEM_BITS;
	/* Some bits of the name's hash, which save comparing most other names. */
	u64 hash_bits : KCTF_SLOT_HASH_BITS;
	u64 class : KCTF_SLOT_CLASS_BITS;
	u64 is_forward : 1;
	u64 is_plain : 1;	/* a type for which kctf_name_is_plain() holds */
	u64 has_namesake : 1;	/* a later slot has the same name */
};

static_assert(sizeof(struct kctf_slot) == sizeof(u64), "a slot must be one word");
static_assert(BIT(KCTF_SLOT_NAME_BITS) >= KCTF_MAX_DICT_SIZE, "name must reach every string");
static_assert(BIT(KCTF_SLOT_ITEM_BITS) > KCTF_MAX_TYPES, "item must hold every type index");
static_assert(BIT(KCTF_SLOT_ITEM_BITS) >= KCTF_MAX_DICT_SIZE / sizeof(u32),
	      "item must reach every word, and so every symbol and enumerator");
static_assert(BIT(KCTF_SLOT_CLASS_BITS) >= KCTF_NR_CLASSES, "class must hold every class");

/* Iteration skips blocks of this many slots that hold no definition. */
#define KCTF_SLOTS_PER_BLOCK 4096

struct kctf_name_index {
	struct kctf_slot *slots;
	bool *block_has_definition;	/* in the same allocation */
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

/*
 * Hashes the name 8 bytes at a time, and never reads outside it. The reads overlap, so that
 * all the usual lengths take one path: a branch on the length is seldom predicted.
 */
static __always_inline struct kctf_key kctf_key_of(const char *text, size_t len)
{
	u64 hash = len, last = 0;
	size_t at;

	if (len >= 8) {
		size_t end = len - 8;

		hash = kctf_hash_mix(hash, get_unaligned_le64(text));
		hash = kctf_hash_mix(hash, get_unaligned_le64(text + (end < 8 ? end : 8)));
		hash = kctf_hash_mix(hash, get_unaligned_le64(text + (end < 16 ? end : 16)));
		for (at = 24; unlikely(at < end); at += 8)
			hash = kctf_hash_mix(hash, get_unaligned_le64(text + at));
		last = get_unaligned_le64(text + end);
	} else if (len >= 4) {
		last = (u64)get_unaligned_le32(text) << 32 |
		       get_unaligned_le32(text + len - 4);
	} else if (len) {
		last = (u32)(u8)text[0] << 24 | (u8)text[len / 2] << 16 |
		       (u8)text[len - 1] << 8;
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

static inline u32 kctf_key_hash_bits(const struct kctf_key *key)
{
	return key->hash & (BIT(KCTF_SLOT_HASH_BITS) - 1);
}

static inline struct kctf_slot *kctf_index_home(const struct kctf_name_index *index,
						const struct kctf_key *key)
{
	return &index->slots[reciprocal_scale(key->hash, index->nr_slots)];
}

static inline struct kctf_slot *kctf_index_next_slot(const struct kctf_name_index *index,
						     const struct kctf_slot *slot)
{
	size_t next = slot - index->slots + 1;

	return &index->slots[next == index->nr_slots ? 0 : next];
}

static inline bool kctf_slot_has_name(const struct kctf_slot *slot,
				      const char *strings, const struct kctf_key *key)
{
	return slot->hash_bits == kctf_key_hash_bits(key) && kctf_key_is(key, strings + slot->name);
}

/*
 * A crafted table can be one long run, so each slot takes @cost from *@work_left.
 *
 * Return: the first slot from @slot on that has the name or is empty; NULL if the
 * work ran out first.
 */
static inline const struct kctf_slot *kctf_index_probe(const struct kctf_name_index *index,
						       const struct kctf_slot *slot,
						       const char *strings,
						       const struct kctf_key *key, u32 cost,
						       s64 *work_left)
{
	for (; (*work_left -= cost) >= 0; slot = kctf_index_next_slot(index, slot)) {
		if (!slot->name || kctf_slot_has_name(slot, strings, key))
			return slot;
	}
	return NULL;
}

#endif /* KCTF_NAME_INDEX_H */
