// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * One hash table for the members of all of a dict's large structs and unions.
 *
 * The key is a member's name together with its struct's type index. The low bits of a slot
 * are the word of the type section at which the member lies. The high bits are some of
 * the hash, which saves comparing most other names. An empty slot is 0.
 */

#include "internal.h"

#define WORD_BITS	25
#define WORD_MASK	((u32)BIT(WORD_BITS) - 1)

static_assert(KCTF_MAX_DICT_SIZE / sizeof(u32) <= BIT(WORD_BITS), "a slot must reach every word");

static u32 member_hash(const struct kctf_key *key, u32 index)
{
	return kctf_hash_mix(key->hash, (u64)index << 32);
}

static u32 hash_bits_of(u32 hash)
{
	return hash << WORD_BITS;
}

static u32 next_slot(const struct kctf_ctf_dict *dict, u32 slot)
{
	return slot + 1 == dict->nr_member_slots ? 0 : slot + 1;
}

/* Return: the work that it took. */
static u32 add_member(struct kctf_ctf_dict *dict, u32 index,
		      const struct kctf_stored_member *member)
{
	struct kctf_key key = kctf_key_of_string(dict->records.strings + member->name);
	u32 hash = member_hash(&key, index);
	u32 slot = reciprocal_scale(hash, dict->nr_member_slots);
	u32 work = kctf_name_work(key.len);

	if (!key.len)
		return work;
	for (; dict->member_slots[slot]; slot = next_slot(dict, slot))
		work++;
	dict->member_slots[slot] = hash_bits_of(hash) | ((const u32 *)member - dict->records.types);
	return work;
}

static u32 count_members(const struct kctf_records *records, const struct kctf_census *census)
{
	u32 count = 0;

	kctf_for_each_of_kinds(at, census, KCTF_K_STRUCT, KCTF_K_UNION) {
		const struct kctf_record *record = kctf_record_at(records, census->by_kind[at]);

		count += kctf_record_is_large_struct(record) ? kctf_record_count(record) : 0;
		kctf_yield_periodically(at);
	}
	return count;
}

int kctf_index_members(struct kctf_ctf_dict *dict, const struct kctf_census *census,
		       struct kctf_error *error)
{
	const struct kctf_records *records = &dict->records;
	s64 budget = kctf_indexing_budget(records);
	u32 i;

	dict->nr_member_slots = 2 * count_members(records, census);
	if (!dict->nr_member_slots)
		return 0;
	dict->member_slots = kctf_zalloc(dict->nr_member_slots, sizeof(*dict->member_slots));
	if (!dict->member_slots)
		return kctf_no_memory(error);

	kctf_for_each_of_kinds(at, census, KCTF_K_STRUCT, KCTF_K_UNION) {
		u32 index = census->by_kind[at];
		const struct kctf_record *record = kctf_record_at(records, index);
		u32 count = kctf_record_is_large_struct(record) ? kctf_record_count(record) : 0;

		for (i = 0; i < count; i++) {
			budget -= add_member(dict, index, kctf_record_member(record, i));
			if (budget < 0)
				return kctf_fail(error, -E2BIG,
						 "too many member names collide or repeat in type %#x",
						 kctf_stored_id(records, index));
			if (kctf_yield_periodically(i))
				return kctf_killed(error);
		}
		kctf_yield_periodically(at);
	}
	return 0;
}

/* Finds a member of large struct number @index. Return: false if none, or the work ran out. */
bool kctf_probe_members(const struct kctf_ctf_dict *dict, struct kctf_meter *meter, u32 index,
			const struct kctf_key *key, u32 *position)
{
	const struct kctf_records *records = &dict->records;
	const struct kctf_record *record = kctf_record_at(records, index);
	u32 first = (const u32 *)kctf_record_data(record) - records->types;
	u32 stride = kctf_member_words(record);
	u32 hash = member_hash(key, index);
	u32 slot = reciprocal_scale(hash, dict->nr_member_slots);

	for (; dict->member_slots[slot]; slot = next_slot(dict, slot)) {
		u32 word = dict->member_slots[slot] & WORD_MASK;
		const struct kctf_stored_member *member = (const void *)(records->types + word);

		if (dict->member_slots[slot] - word == hash_bits_of(hash) &&
		    word - first < kctf_record_count(record) * stride &&
		    kctf_key_is_stored(key, records, records->strings + member->name)) {
			*position = (word - first) / stride;
			return true;
		}
		meter->work_left -= kctf_name_work(key->len);
		if (meter->work_left < 0)
			break;
	}
	return false;
}
