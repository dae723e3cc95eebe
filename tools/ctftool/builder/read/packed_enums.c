// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the enums that must be packed, from the room that structs leave for them. */

#include "packed_enums.h"

#define CLAIMED_SIZE 4

GHashTable *packed_enums_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* Enums in different objects are one if they are written alike. */
static char *identity_of(const struct kctf_context *ctx, u32 id)
{
	GString *identity = g_string_new(kctf_id_name(ctx, id));
	u32 i;

	for (i = 0; i < kctf_id_count(ctx, id); i++)
		g_string_append_printf(identity, " %s=%llu", kctf_enumerator_name(ctx, id, i),
				       kctf_enumerator_value(ctx, id, i));
	return g_string_free(identity, FALSE);
}

static u32 smallest_size(const struct kctf_context *ctx, u32 id)
{
	s64 low = 0, high = 0;
	u32 i;

	for (i = 0; i < kctf_id_count(ctx, id); i++) {
		s64 value = kctf_enumerator_value(ctx, id, i);

		low = min(low, value);
		high = max(high, value);
	}
	if (low >= INT8_MIN && high <= (low ? INT8_MAX : UINT8_MAX))
		return 1;
	return low >= INT16_MIN && high <= (low ? INT16_MAX : UINT16_MAX) ? 2 : CLAIMED_SIZE;
}

static u64 bits_available(const struct kctf_context *ctx, struct kctf_cursor at)
{
	u64 start = kctf_member_placement(ctx, at).bit_offset;
	u64 end = kctf_record_size(kctf_id_record(ctx, at.id)) * 8;

	if (kctf_id_kind(ctx, at.id) == KCTF_K_STRUCT &&
	    ++at.position < kctf_id_count(ctx, at.id))
		end = kctf_member_placement(ctx, at).bit_offset;
	return end - start;
}

static void survey_member(GHashTable *packed, const struct kctf_context *ctx, struct kctf_cursor at)
{
	struct kctf_placement placement = kctf_member_placement(ctx, at);
	struct kctf_type element = kctf_type_of(ctx, placement.type);
	u64 length, room;
	u32 id;

	while (kctf_type_enter_array(ctx, &element, &length))
		;
	id = kctf_id_unalias(ctx, element.id);
	if (placement.is_bitfield || kctf_id_kind(ctx, id) != KCTF_K_ENUM ||
	    kctf_id_size(ctx, id) != CLAIMED_SIZE)
		return;
	room = bits_available(ctx, at);
	if (room && (s64)room < kctf_placement_bits(ctx, &placement))
		g_hash_table_add(packed, identity_of(ctx, id));
}

void packed_enums_survey(GHashTable *packed, const struct object *object)
{
	u32 i, id;

	for (i = 0; i < object->nr_views; i++) {
		const struct kctf_context *ctx = KCTF_UNLIMITED_CONTEXT(&object->views[i]);

		kctf_for_each_own_id(id, ctx->view) {
			struct kctf_cursor at = { .id = id };

			if (!kctf_kind_is_aggregate(kctf_id_kind(ctx, id)))
				continue;
			for (; at.position < kctf_id_count(ctx, id); at.position++)
				survey_member(packed, ctx, at);
		}
	}
}

u32 packed_enums_size(GHashTable *packed, const struct kctf_context *ctx, u32 id)
{
	g_autofree char *identity = NULL;
	u32 size = kctf_id_size(ctx, id);

	if (size != CLAIMED_SIZE || !g_hash_table_size(packed))
		return size;
	identity = identity_of(ctx, id);
	return g_hash_table_contains(packed, identity) ? smallest_size(ctx, id) : size;
}
