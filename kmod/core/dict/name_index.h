/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A hash table from names to the things in a layer that bear them. */
#ifndef KCTF_INDEX_H
#define KCTF_INDEX_H

#include "core/format/ctf_v3.h"

/* Among types, a bare name prefers the classes in this order. */
enum kctf_class {
	KCTF_CLASS_TYPEDEF,
	KCTF_CLASS_BASE,
	KCTF_CLASS_STRUCT,
	KCTF_CLASS_UNION,
	KCTF_CLASS_ENUM,
	KCTF_CLASS_FUNCTION,
	KCTF_CLASS_VARIABLE,
	KCTF_CLASS_ENUMERATOR,
};

#define KCTF_ANY_TYPE	(BIT(KCTF_CLASS_FUNCTION) - 1)
#define KCTF_ANY_SYMBOL	(BIT(KCTF_CLASS_FUNCTION) | BIT(KCTF_CLASS_VARIABLE))

/* Return: the class under which the record is found by name, or -1. */
static inline int kctf_class_of_record(const struct kctf_record *record)
{
	static const u8 one_more[KCTF_NR_KINDS] = {
		[KCTF_K_INTEGER] = 1 + KCTF_CLASS_BASE, [KCTF_K_FLOAT] = 1 + KCTF_CLASS_BASE,
		[KCTF_K_TYPEDEF] = 1 + KCTF_CLASS_TYPEDEF, [KCTF_K_STRUCT] = 1 + KCTF_CLASS_STRUCT,
		[KCTF_K_UNION] = 1 + KCTF_CLASS_UNION, [KCTF_K_ENUM] = 1 + KCTF_CLASS_ENUM,
	};
	enum kctf_record_kind kind = kctf_record_kind(record);

	return one_more[kind == KCTF_K_FORWARD ? kctf_forward_kind(record) : kind] - 1;
}

#define KCTF_SLOT_TAG_BITS 6

/*
 * A slot says enough to settle most lookups without reading the type record.
 * Namesakes take a slot each, in the order in which they were added.
 */
struct kctf_slot {
	u64 name : 27;		/* offset of the string; 0 in an empty slot */
	u64 item : 25;		/* type index, symbol index or word of an enumerator */
	u64 tag : KCTF_SLOT_TAG_BITS;	/* of the hash, to skip most other names */
	u64 class : 3;
	u64 is_forward : 1;
	u64 is_plain : 1;	/* of a type: a query with just this name means it */
	u64 has_namesake : 1;	/* a later slot bears the same name */
};

/* Iteration skips blocks of this many slots that hold no definition. */
#define KCTF_SLOTS_PER_BLOCK 4096

struct kctf_index {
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
 * Takes the name a word at a time, and never reads outside it. Words overlap so that
 * the usual lengths all take one path: a branch on the length is seldom predicted.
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

static inline u32 kctf_key_tag(const struct kctf_key *key)
{
	return key->hash & (BIT(KCTF_SLOT_TAG_BITS) - 1);
}

static inline struct kctf_slot *kctf_index_home(const struct kctf_index *index,
						const struct kctf_key *key)
{
	return &index->slots[reciprocal_scale(key->hash, index->nr_slots)];
}

static inline struct kctf_slot *kctf_index_step(const struct kctf_index *index,
						const struct kctf_slot *slot)
{
	size_t next = slot - index->slots + 1;

	return &index->slots[next == index->nr_slots ? 0 : next];
}

static inline bool kctf_slot_bears(const struct kctf_slot *slot,
				   const char *strings, const struct kctf_key *key)
{
	return slot->tag == kctf_key_tag(key) && kctf_key_is(key, strings + slot->name);
}

/*
 * A crafted table can be one long run, so each slot takes @cost from *@work_left.
 *
 * Return: the first slot from @slot on that bears @key, or else is empty; NULL if the
 * work ran out first.
 */
static inline const struct kctf_slot *kctf_index_probe(const struct kctf_index *index,
						       const struct kctf_slot *slot,
						       const char *strings,
						       const struct kctf_key *key, u32 cost,
						       s64 *work_left)
{
	for (; (*work_left -= cost) >= 0; slot = kctf_index_step(index, slot)) {
		if (!slot->name || kctf_slot_bears(slot, strings, key))
			return slot;
	}
	return NULL;
}

#endif /* KCTF_INDEX_H */
