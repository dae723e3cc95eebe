// SPDX-License-Identifier: GPL-2.0-or-later

#include "core/limits.h"
#include "members.h"
#include "type.h"

/*
 * One table serves all of a layer's large structs. An entry is the word of the
 * type section at which a member lies, under a few bits of its hash.
 */
#define ENTRY_WORD	((u32)BIT(25) - 1)

static u32 field_hash(const struct kctf_key *key, u32 type_index)
{
	return kctf_hash_mix(key->hash, (u64)type_index << 32);
}

static u32 entry_tag(u32 hash)
{
	return hash * (ENTRY_WORD + 1);
}

static u32 next_slot(const struct kctf_layer *layer, u32 slot)
{
	return slot + 1 == layer->nr_field_slots ? 0 : slot + 1;
}

static bool is_large(const struct kctf_record *record)
{
	return kctf_record_count(record) >= KCTF_LARGE_STRUCT &&
	       kctf_kind_is_aggregate(kctf_record_kind(record));
}

/* Return: the work that it took. */
static u32 add_field(struct kctf_layer *layer, u32 type_index, const struct kctf_field *field)
{
	struct kctf_key key = kctf_key_of_string(layer->strings + field->name);
	u32 hash = field_hash(&key, type_index);
	u32 slot = reciprocal_scale(hash, layer->nr_field_slots);
	u32 work = kctf_name_work(key.len);

	if (!key.len)
		return work;
	for (; layer->fields[slot]; slot = next_slot(layer, slot))
		work++;
	layer->fields[slot] = entry_tag(hash) | ((const u32 *)field - layer->types);
	return work;
}

int kctf_layer_index_fields(struct kctf_layer *layer, struct kctf_error *error)
{
	s64 budget = kctf_layer_budget(layer);
	u32 index, i, count = layer->census.fields;

	if (!count)
		return 0;
	layer->nr_field_slots = 2 * count;
	layer->fields = kctf_zalloc(layer->nr_field_slots, sizeof(*layer->fields));
	if (!layer->fields)
		return kctf_no_memory(error);

	for (index = 1; index <= layer->nr_types; index++) {
		const struct kctf_record *record = kctf_layer_record(layer, index);

		for (i = 0; is_large(record) && i < kctf_record_count(record); i++) {
			budget -= add_field(layer, index, kctf_record_field(record, i));
			if (budget < 0)
				return kctf_fail(error, -E2BIG,
						 "too many member names collide or repeat in type %#x",
						 kctf_layer_id(layer, index));
			if (kctf_pace(i))
				return kctf_killed(error);
		}
		kctf_pace(index);
	}
	return 0;
}

static bool probe_fields(const struct kctf_dict *dict, struct kctf_cursor *at,
			 const struct kctf_key *key)
{
	const struct kctf_layer *layer = kctf_id_layer(dict, at->id);
	u32 type_index = at->id & KCTF_ID_INDEX;
	const struct kctf_record *record = kctf_layer_record(layer, type_index);
	u32 first = (const u32 *)kctf_record_data(record) - layer->types;
	u32 stride = kctf_field_words(record);
	u32 hash = field_hash(key, type_index);
	u32 slot = reciprocal_scale(hash, layer->nr_field_slots);

	for (; layer->fields[slot]; slot = next_slot(layer, slot)) {
		u32 word = layer->fields[slot] & ENTRY_WORD;
		const struct kctf_field *field = (const void *)(layer->types + word);

		if (layer->fields[slot] - word == entry_tag(hash) &&
		    word - first < kctf_record_count(record) * stride &&
		    kctf_key_is(key, layer->strings + field->name)) {
			at->position = (word - first) / stride;
			return true;
		}
		kctf_dict_charge(dict, kctf_name_work(key->len));
		if (kctf_work_left(dict) < 0)
			break;
	}
	return false;
}

/* Looks among the members that @at's type declares itself. */
bool kctf_field_find_own(const struct kctf_dict *dict, struct kctf_cursor *at,
			 const struct kctf_key *key)
{
	const struct kctf_layer *layer = kctf_id_layer(dict, at->id);
	const struct kctf_record *record = kctf_id_record(dict, at->id);
	u32 i;

	if (is_large(record))
		return probe_fields(dict, at, key);
	kctf_dict_charge(dict, kctf_record_count(record));
	for (i = 0; i < kctf_record_count(record); i++) {
		const char *name = layer->strings + kctf_record_field(record, i)->name;

		if (*name != *key->text)
			continue;
		if (kctf_key_is(key, name)) {
			at->position = i;
			return true;
		}
		kctf_dict_charge(dict, kctf_name_work(key->len));
		if (kctf_work_left(dict) < 0)
			break;
	}
	return false;
}

/* Moves @at to the next anonymous struct or union. Return: its type, or 0. */
static u32 next_anonymous(const struct kctf_dict *dict, struct kctf_cursor *at)
{
	const struct kctf_record *record = kctf_id_record(dict, at->id);

	for (; at->position < kctf_record_count(record); at->position++) {
		const struct kctf_field *field = kctf_record_field(record, at->position);
		u32 id;

		kctf_dict_charge(dict, 1);
		if (kctf_dict_is_spent(dict))
			break;
		if (*kctf_id_string(dict, at->id, field->name))
			continue;
		id = kctf_id_resolve(dict, kctf_id_follow(at->id, field->type));
		if (kctf_kind_is_aggregate(kctf_id_kind(dict, id)))
			return id;
	}
	return 0;
}

static int sum_offsets(const struct kctf_dict *dict, const struct kctf_cursor *holders,
		       unsigned int count, u64 *sum)
{
	for (*sum = 0; count--; holders++) {
		if (check_add_overflow(*sum, kctf_field_place(dict, *holders).bit_offset, sum))
			return -ERANGE;
	}
	return 0;
}

/*
 * Finds a member of struct or union @id, or of an anonymous one within it.
 * @holder_bit_offset is where, in @id, the type that declares the member lies.
 * @dict must be metered.
 */
int kctf_field_find(const struct kctf_dict *dict, u32 id, const struct kctf_key *key,
		    struct kctf_cursor *found, u64 *holder_bit_offset)
{
	struct kctf_cursor holders[KCTF_MAX_NESTING];
	unsigned int depth = 0;

	for (;;) {
		*found = (struct kctf_cursor) { .id = id };
		if (kctf_field_find_own(dict, found, key))
			return sum_offsets(dict, holders, depth, holder_bit_offset);
		if (depth == KCTF_MAX_NESTING)
			return -E2BIG;

		holders[depth++] = *found;
		while (!(id = next_anonymous(dict, &holders[depth - 1]))) {
			if (kctf_dict_is_spent(dict))
				return -E2BIG;
			if (!--depth)
				return -ENOENT;
			holders[depth - 1].position++;
		}
	}
}

struct kctf_placement kctf_field_place(const struct kctf_dict *dict, struct kctf_cursor at)
{
	const struct kctf_record *holder = kctf_id_record(dict, at.id);
	const struct kctf_field *field = kctf_record_field(holder, at.position);
	struct kctf_placement placement = {
		.bit_offset = kctf_field_bit_offset(holder, field),
		.type = kctf_id_follow(at.id, field->type),
	};
	u32 id = kctf_id_unalias(dict, placement.type);
	const struct kctf_record *record = kctf_id_record(dict, id);

	if (!kctf_id_is_narrowed(dict, id))
		return placement;

	placement.is_bitfield = true;
	if (kctf_record_kind(record) == KCTF_K_SLICE) {
		const struct kctf_slice *slice = kctf_record_data(record);

		placement.type = kctf_id_follow(id, slice->type);
		placement.bit_offset += slice->bit_offset;
		placement.bits = slice->bits;
	} else {
		const u32 *encoding = kctf_record_data(record);

		placement.bit_offset += KCTF_ENCODING_OFFSET(*encoding);
		placement.bits = KCTF_ENCODING_BITS(*encoding);
	}
	return placement;
}

/* Return: the member's width in bits, or why its type has no size. */
s64 kctf_placement_bits(const struct kctf_dict *dict, const struct kctf_placement *placement)
{
	s64 size;

	if (placement->is_bitfield)
		return placement->bits;
	size = kctf_id_size(dict, placement->type);
	return size < 0 ? size : size * 8;
}

void kctf_field_describe(const struct kctf_dict *dict, struct kctf_cursor at,
			 const struct kctf_placement *placement, struct kctf_member *member)
{
	s64 bits = kctf_placement_bits(dict, placement);

	*member = (struct kctf_member) {
		.type = kctf_type_of(dict, placement->type),
		.name = kctf_field_name(dict, at),
		.bit_offset = placement->bit_offset,
		.bit_size = bits < 0 ? 0 : bits,
		.is_bitfield = placement->is_bitfield,
	};
}

/* Whether no member that takes up room comes after this one. */
bool kctf_field_is_trailing(const struct kctf_dict *dict, struct kctf_cursor at)
{
	struct kctf_cursor last = { at.id, kctf_field_count(dict, at.id) - 1 };
	struct kctf_placement placement;

	if (at.position == last.position || kctf_id_kind(dict, at.id) == KCTF_K_UNION)
		return true;
	placement = kctf_field_place(dict, last);
	return placement.bit_offset == kctf_field_place(dict, at).bit_offset &&
	       !kctf_placement_bits(dict, &placement);
}
