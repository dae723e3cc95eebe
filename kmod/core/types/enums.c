// SPDX-License-Identifier: GPL-2.0-or-later
/* The enumerators of an enum: by position, by name and by value. */

#include "losses.h"
#include "type.h"

bool kctf_enum_is_signed(const struct kctf_context *ctx, u32 id)
{
	u32 index = id & KCTF_ID_INDEX;

	return kctf_id_dict(ctx->view, id)->signed_enums[index / 8] & BIT(index % 8);
}

u64 kctf_enumerator_value(const struct kctf_context *ctx, u32 id, u32 position)
{
	const struct kctf_ctf_dict *dict = kctf_id_dict(ctx->view, id);

	kctf_charge(ctx, 1 + (dict->details.tables[KCTF_TABLE_ENUMS].size ? KCTF_SEARCH_WORK : 1));
	return kctf_stored_enumerator_value(dict, id & KCTF_ID_INDEX, position);
}

const char *kctf_enumerator_name(const struct kctf_context *ctx, u32 id, u32 position)
{
	const struct kctf_stored_enumerator *stored = kctf_record_data(kctf_id_record(ctx, id));

	return kctf_id_string(ctx, id, stored[position].name);
}

static void describe_enumerator(const struct kctf_context *ctx, u32 id, u32 position,
				struct kctf_enumerator *found)
{
	*found = (struct kctf_enumerator) {
		.type = kctf_type_of(ctx, id),
		.name = kctf_enumerator_name(ctx, id, position),
		.value = kctf_enumerator_value(ctx, id, position),
		.is_signed = kctf_enum_is_signed(ctx, id),
	};
}

/* Describes the current definition of @match, which must be an enumerator. */
void kctf_match_enumerator(const struct kctf_context *ctx, const struct kctf_match *match,
			   struct kctf_enumerator *found)
{
	u32 position;
	u32 index = kctf_enum_at_word(ctx->view->dicts[match->role], match->slot->item, &position);

	describe_enumerator(ctx, kctf_make_id(match->role, index), position, found);
}

/* Finds an enumerator of enum @id by its name. Return: 0, -ENOENT or -E2BIG. */
int kctf_search_enumerators(const struct kctf_context *ctx, u32 id, struct kctf_key name,
			    struct kctf_enumerator *found)
{
	u32 i;

	for (i = 0; i < kctf_id_count(ctx, id); i++) {
		if (kctf_key_is(&name, kctf_enumerator_name(ctx, id, i))) {
			describe_enumerator(ctx, id, i, found);
			return 0;
		}
		kctf_charge(ctx, kctf_name_work(name.len));
		if (kctf_must_stop(ctx))
			return -E2BIG;
	}
	return -ENOENT;
}

static int resolve_to_enum(const struct kctf_context *ctx, struct kctf_type type, u32 *id)
{
	*id = kctf_type_record_id(__kctf_type_resolve(ctx, type));
	if (kctf_id_kind(ctx, *id) == KCTF_K_FORWARD)
		return kctf_result_or_e2big(ctx, -EINVAL);
	if (kctf_id_kind(ctx, *id) != KCTF_K_ENUM)
		return -EINVAL;
	return kctf_enum_is_cut(ctx, *id) ? -EOVERFLOW : 0;
}

int kctf_next_enumerator(struct kctf_type type, struct kctf_iter *iter,
			 struct kctf_enumerator *found)
{
	const struct kctf_context *ctx = KCTF_CONTEXT(type.dict);
	int err;
	u32 id;

	err = resolve_to_enum(ctx, type, &id);
	if (err)
		return err;
	if (iter->position[0] >= kctf_id_count(ctx, id))
		return 0;
	describe_enumerator(ctx, id, iter->position[0]++, found);
	return 1;
}
EXPORT_SYMBOL_GPL(kctf_next_enumerator);

int __kctf_enumerator_of(const struct kctf_context *ctx, struct kctf_type type, u64 value,
			 struct kctf_enumerator *found)
{
	u32 id, i;
	int err;

	err = resolve_to_enum(ctx, type, &id);
	if (err)
		return err;
	for (i = 0; i < kctf_id_count(ctx, id); i++) {
		if (kctf_enumerator_value(ctx, id, i) == value) {
			describe_enumerator(ctx, id, i, found);
			return 0;
		}
		if (kctf_must_stop(ctx))
			return -E2BIG;
	}
	return -ENOENT;
}

int kctf_enumerator_of(struct kctf_type type, u64 value, struct kctf_enumerator *found)
{
	return __kctf_enumerator_of(KCTF_CONTEXT(type.dict), type, value, found);
}
EXPORT_SYMBOL_GPL(kctf_enumerator_of);
