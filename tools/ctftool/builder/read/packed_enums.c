// SPDX-License-Identifier: GPL-2.0-or-later

#include "packed_enums.h"
#include "core/types/members.h"
#include "core/types/type.h"

#define CLAIMED_SIZE 4

GHashTable *packed_enums_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* Enums in different objects are one if they are written alike. */
static char *identity_of(const struct kctf_dict *dict, u32 id)
{
	GString *identity = g_string_new(kctf_id_name(dict, id));
	u32 i;

	for (i = 0; i < kctf_field_count(dict, id); i++)
		g_string_append_printf(identity, " %s=%llu", kctf_enum_name(dict, id, i),
				       kctf_enum_value(dict, id, i));
	return g_string_free(identity, FALSE);
}

static u32 smallest_size(const struct kctf_dict *dict, u32 id)
{
	s64 low = 0, high = 0;
	u32 i;

	for (i = 0; i < kctf_field_count(dict, id); i++) {
		s64 value = kctf_enum_value(dict, id, i);

		low = min(low, value);
		high = max(high, value);
	}
	if (low >= INT8_MIN && high <= (low ? INT8_MAX : UINT8_MAX))
		return 1;
	return low >= INT16_MIN && high <= (low ? INT16_MAX : UINT16_MAX) ? 2 : CLAIMED_SIZE;
}

static u64 bits_available(const struct kctf_dict *dict, struct kctf_cursor at)
{
	u64 start = kctf_field_place(dict, at).bit_offset;
	u64 end = kctf_record_size(kctf_id_record(dict, at.id)) * 8;

	if (kctf_id_kind(dict, at.id) == KCTF_K_STRUCT &&
	    ++at.position < kctf_field_count(dict, at.id))
		end = kctf_field_place(dict, at).bit_offset;
	return end - start;
}

static void survey_field(GHashTable *packed, const struct kctf_dict *dict, struct kctf_cursor at)
{
	struct kctf_placement placement = kctf_field_place(dict, at);
	struct kctf_type element = kctf_type_of(dict, placement.type);
	u64 length, room;
	u32 id;

	while (kctf_type_enter_array(&element, &length))
		;
	id = kctf_id_unalias(dict, element.id);
	if (placement.is_bitfield || kctf_id_kind(dict, id) != KCTF_K_ENUM ||
	    kctf_id_size(dict, id) != CLAIMED_SIZE)
		return;
	room = bits_available(dict, at);
	if (room && (s64)room < kctf_placement_bits(dict, &placement))
		g_hash_table_add(packed, identity_of(dict, id));
}

void packed_enums_survey(GHashTable *packed, const struct object *object)
{
	u32 view, index;

	for (view = 0; view < object->nr_views; view++) {
		const struct kctf_dict *dict = &object->views[view];
		enum kctf_place place = own_place(dict);

		for (index = 1; index <= dict->layers[place]->nr_types; index++) {
			struct kctf_cursor at = { .id = kctf_id_in(place, index) };

			if (!kctf_kind_is_aggregate(kctf_id_kind(dict, at.id)))
				continue;
			for (; at.position < kctf_field_count(dict, at.id); at.position++)
				survey_field(packed, dict, at);
		}
	}
}

u32 packed_enums_size(GHashTable *packed, const struct kctf_dict *dict, u32 id)
{
	g_autofree char *identity = NULL;
	u32 size = kctf_id_size(dict, id);

	if (size != CLAIMED_SIZE || !g_hash_table_size(packed))
		return size;
	identity = identity_of(dict, id);
	return g_hash_table_contains(packed, identity) ? smallest_size(dict, id) : size;
}
