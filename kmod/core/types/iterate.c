// SPDX-License-Identifier: GPL-2.0-or-later

#include "members.h"
#include "lookup.h"
#include "type.h"

/*
 * Follows the iterator's positions down from @id to the type whose members it is
 * among. It keeps no IDs, so one from another type cannot lead out of bounds.
 */
static bool descend(const struct kctf_dict *dict, u32 id, const struct kctf_iter *iter,
		    struct kctf_cursor *at, u64 *bit_offset)
{
	unsigned int level;

	*bit_offset = 0;
	for (level = 0; level < ARRAY_SIZE(iter->position); level++) {
		struct kctf_placement placement;

		*at = (struct kctf_cursor) { id, iter->position[level] };
		if (!kctf_kind_is_aggregate(kctf_id_kind(dict, id)))
			break;
		if (level == iter->depth)
			return true;
		if (at->position >= kctf_field_count(dict, id))
			break;
		placement = kctf_field_place(dict, *at);
		*bit_offset += placement.bit_offset;
		id = kctf_id_resolve(dict, placement.type);
	}
	return false;
}

int kctf_next_member(struct kctf_type type, struct kctf_iter *iter, struct kctf_member *member)
{
	struct kctf_placement placement;
	const struct kctf_dict *dict;
	struct kctf_member found;
	struct kctf_meter meter;
	struct kctf_cursor at;
	u64 base;
	u32 root;

	if (!type.dict)
		return -EINVAL;
	dict = kctf_meter_start(&meter, type.dict);
	root = kctf_type_resolve(kctf_type_of(dict, kctf_type_record_id(type))).id;
	if (kctf_id_kind(dict, root) == KCTF_K_FORWARD)
		return kctf_unless_spent(dict, -ENODATA);
	for (;;) {
		if (!descend(dict, root, iter, &at, &base))
			return kctf_unless_spent(dict, -EINVAL);
		if (kctf_dict_is_spent(dict))
			return -E2BIG;
		if (at.position >= kctf_field_count(dict, at.id)) {
			if (!iter->depth)
				return 0;
			iter->position[--iter->depth]++;
			continue;
		}
		placement = kctf_field_place(dict, at);
		if (!iter->flatten || *kctf_field_name(dict, at) ||
		    !kctf_kind_is_aggregate(kctf_id_kind(dict, kctf_id_unalias(dict, placement.type))))
			break;
		if (iter->depth + 1 == ARRAY_SIZE(iter->position))
			return -E2BIG;
		iter->position[++iter->depth] = 0;
	}

	kctf_field_describe(dict, at, &placement, &found);
	if (kctf_work_left(dict) < 0)
		return -E2BIG;
	*member = found;
	member->type.dict = type.dict;
	member->bit_offset += base;
	iter->position[iter->depth]++;
	return 1;
}
EXPORT_SYMBOL_GPL(kctf_next_member);

/* Return: the next definition in a namespace, in the layer at dict->nearest[iter->depth]. */
static const struct kctf_slot *next_slot(const struct kctf_dict *dict, struct kctf_iter *iter,
					 enum kctf_namespace namespace)
{
	for (; iter->depth < dict->nr_layers; iter->depth++, iter->position[0] = 0) {
		const struct kctf_index *index =
			&dict->layers[dict->nearest[iter->depth]]->names[namespace];

		while (iter->position[0] < index->nr_slots) {
			u32 block = iter->position[0] / KCTF_SLOTS_PER_BLOCK;
			const struct kctf_slot *slot = &index->slots[iter->position[0]++];

			if (!index->block_has_definition[block])
				iter->position[0] = (block + 1) * KCTF_SLOTS_PER_BLOCK;
			else if (slot->name && !slot->is_forward)
				return slot;
		}
	}
	return NULL;
}

int kctf_next_type(const struct kctf_dict *dict, struct kctf_iter *iter, struct kctf_type *type)
{
	const struct kctf_slot *slot = next_slot(dict, iter, KCTF_NS_TYPES);

	if (!slot)
		return 0;
	*type = kctf_type_of(dict, kctf_id_in(dict->nearest[iter->depth], slot->item));
	return 1;
}
EXPORT_SYMBOL_GPL(kctf_next_type);

int kctf_next_symbol(const struct kctf_dict *dict, struct kctf_iter *iter, const char **name,
		     struct kctf_type *type)
{
	const struct kctf_slot *slot = next_slot(dict, iter, KCTF_NS_SYMBOLS);

	if (!slot)
		return 0;
	*name = dict->layers[dict->nearest[iter->depth]]->strings + slot->name;
	*type = kctf_type_of_symbol(dict, dict->nearest[iter->depth], slot->item);
	return 1;
}
EXPORT_SYMBOL_GPL(kctf_next_symbol);
