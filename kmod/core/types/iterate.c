// SPDX-License-Identifier: GPL-2.0-or-later
/* Iterates over a struct's members, and over the types, symbols and names of a view. */

#include "losses.h"
#include "namesakes.h"
#include "type.h"

/*
 * An iterator may be inside anonymous members. This follows its positions down from @id to
 * the member that it is at. An iterator keeps no IDs, so even one that was started on
 * another type cannot lead out of bounds.
 */
static bool descend(const struct kctf_context *ctx, u32 id, const struct kctf_iter *iter,
		    struct kctf_cursor *at, u64 *bit_offset)
{
	unsigned int level;

	*bit_offset = 0;
	for (level = 0; level < ARRAY_SIZE(iter->position); level++) {
		struct kctf_placement placement;

		*at = (struct kctf_cursor) { id, iter->position[level] };
		if (!kctf_kind_is_aggregate(kctf_id_kind(ctx, id)))
			break;
		if (level == iter->depth)
			return true;
		if (at->position >= kctf_id_count(ctx, id))
			break;
		placement = kctf_member_placement(ctx, *at);
		*bit_offset += placement.bit_offset;
		id = kctf_id_resolve(ctx, placement.type);
	}
	return false;
}

int kctf_next_member(struct kctf_type type, struct kctf_iter *iter, struct kctf_member *member)
{
	const struct kctf_context *ctx = KCTF_CONTEXT(type.dict);
	struct kctf_placement placement;
	struct kctf_member found;
	struct kctf_cursor at;
	u64 base;
	u32 root;

	if (!type.dict)
		return -EINVAL;
	root = __kctf_type_resolve(ctx, kctf_type_of(ctx, kctf_type_record_id(type))).id;
	if (kctf_id_kind(ctx, root) == KCTF_K_FORWARD)
		return kctf_result_or_e2big(ctx, -ENODATA);
	for (;;) {
		if (!descend(ctx, root, iter, &at, &base))
			return kctf_result_or_e2big(ctx, -EINVAL);
		if (kctf_must_stop(ctx))
			return -E2BIG;
		if (at.position >= kctf_id_count(ctx, at.id)) {
			if (!iter->depth)
				return 0;
			iter->position[--iter->depth]++;
			continue;
		}
		if (kctf_member_is_lost(ctx, at))
			return kctf_result_or_e2big(ctx, -EOVERFLOW);
		placement = kctf_member_placement(ctx, at);
		if (!iter->flatten || *kctf_member_name(ctx, at) ||
		    !kctf_kind_is_aggregate(kctf_id_kind(ctx,
							 kctf_id_unalias(ctx, placement.type))))
			break;
		if (iter->depth + 1 == ARRAY_SIZE(iter->position))
			return -E2BIG;
		iter->position[++iter->depth] = 0;
	}

	kctf_describe_member(ctx, at, &placement, &found);
	if (kctf_out_of_work(ctx))
		return -E2BIG;
	*member = found;
	member->bit_offset += base;
	iter->position[iter->depth]++;
	return 1;
}
EXPORT_SYMBOL_GPL(kctf_next_member);

/* Return: the next definition in a namespace. @iter->depth is its dict's place in the search. */
static const struct kctf_slot *next_slot(const struct kctf_dict *view, struct kctf_iter *iter,
					 enum kctf_namespace namespace)
{
	for (; iter->depth < view->nr_searched; iter->depth++, iter->position[0] = 0) {
		const struct kctf_name_index *index =
			&view->dicts[view->search_order[iter->depth]]->names[namespace];

		while (iter->position[0] < index->nr_slots) {
			u32 block = iter->position[0] / KCTF_SLOTS_PER_BLOCK;
			const struct kctf_slot *slot = &index->slots[iter->position[0]++];

			if (!index->block_has_definition[block])
				iter->position[0] = (block + 1) * KCTF_SLOTS_PER_BLOCK;
			else if (slot->is_used && !slot->is_forward)
				return slot;
		}
	}
	return NULL;
}

int kctf_next_type(const struct kctf_dict *view, struct kctf_iter *iter, struct kctf_type *type)
{
	const struct kctf_slot *slot = next_slot(view, iter, KCTF_NS_TYPES);

	if (!slot)
		return 0;
	*type = (struct kctf_type) {
		.dict = view,
		.id = kctf_make_id(view->search_order[iter->depth], slot->item),
	};
	return 1;
}
EXPORT_SYMBOL_GPL(kctf_next_type);

int kctf_next_symbol(const struct kctf_dict *view, struct kctf_iter *iter, const char **name,
		     struct kctf_type *type)
{
	const struct kctf_slot *slot = next_slot(view, iter, KCTF_NS_SYMBOLS);
	const struct kctf_records *records;
	enum kctf_role role;

	if (!slot)
		return 0;
	role = view->search_order[iter->depth];
	records = &view->dicts[role]->records;
	*name = records->strings + records->symbols[slot->item].name;
	*type = kctf_type_of_symbol(view, role, slot->item);
	return 1;
}
EXPORT_SYMBOL_GPL(kctf_next_symbol);

/* Whether no other definition of @name in @slot's class is found before @slot. */
static bool is_first_of_its_name(const struct kctf_dict *view, const struct kctf_slot *slot,
				 const char *name)
{
	const struct kctf_context *ctx = KCTF_UNLIMITED_CONTEXT(view);
	struct kctf_key key = kctf_key_of_string(name);
	unsigned int class = BIT(slot->class), i;

	for (i = 0; i < view->nr_searched; i++) {
		const struct kctf_slot *other = NULL;

		while ((other = kctf_next_namesake(ctx, view->search_order[i], class, &key,
						   other))) {
			if (kctf_slot_is(other, class, false))
				return other == slot;
		}
	}
	return false;
}

/*
 * Lists each name that the view defines in @class once, in no useful order. Start with
 * *@position at 0, and add one to it after each name. May sleep.
 *
 * Return: the first name from *@position on, which moves to it; or NULL at the end, or once
 * the task has been killed.
 */
const char *kctf_next_name(const struct kctf_dict *view, enum kctf_class class, u32 *position)
{
	u32 start = 0;
	unsigned int i;

	for (i = 0; i < view->nr_searched; i++) {
		const struct kctf_ctf_dict *dict = view->dicts[view->search_order[i]];
		const struct kctf_name_index *index = kctf_index_for(dict, BIT(class));

		for (; *position - start < index->nr_slots; ++*position) {
			const struct kctf_slot *slot = &index->slots[*position - start];
			bool is_wanted = slot->is_used && kctf_slot_is(slot, BIT(class), false);
			const char *name;

			if (is_wanted ? kctf_yield() : kctf_yield_periodically(*position))
				return NULL;
			if (!is_wanted)
				continue;
			name = kctf_index_name(index, &dict->records, *position - start);
			if (is_first_of_its_name(view, slot, name))
				return name;
		}
		start += index->nr_slots;
	}
	return NULL;
}
