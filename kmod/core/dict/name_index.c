// SPDX-License-Identifier: GPL-2.0-or-later
/* Fills a layer's tables of names, keeping one of each identical definition. */

#include "core/limits.h"
#include "core/query/query.h"
#include "core/types/type.h"

#define WORK_PER_PAUSE	(1U << 16)
#define BATCH		64

/* A name that waits for its slot to reach the cache. */
struct pending {
	struct kctf_key key;
	struct kctf_slot slot;
};

struct builder {
	struct kctf_layer *layer;
	struct kctf_meter meter;
	enum kctf_place place;
	u64 budget;
	u64 next_pause;
	struct kctf_error *error;
	struct kctf_index *index;	/* being filled */
	unsigned int nr_pending;
	struct pending pending[BATCH];
	/* A bit for each type index, which spares most symbols a visit to their record. */
	u8 functions[];
};

static u32 type_of_slot(const struct builder *builder, const struct kctf_slot *slot)
{
	if (BIT(slot->class) & KCTF_ANY_SYMBOL)
		return builder->layer->symbols[slot->item].type;
	return kctf_id_in(builder->place, slot->item);
}

static u64 value_of_slot(const struct builder *builder, const struct kctf_slot *slot)
{
	u32 position;
	u32 id = kctf_enum_holding(&builder->meter.view, builder->place, slot->item, &position);

	return kctf_enum_value(&builder->meter.view, id, position);
}

/* Return: true if @kept, which may change, can stand for @added too. */
static bool absorb(struct builder *builder, struct kctf_slot *kept,
		   const struct kctf_slot *added)
{
	const struct kctf_dict *view = &builder->meter.view;
	struct kctf_comparison comparison = { view, view, KCTF_MAX_STEPS };
	bool identical;

	if (kept->class != added->class || kept->is_forward != added->is_forward)
		return false;
	if (kept->class == KCTF_CLASS_ENUMERATOR)
		return value_of_slot(builder, kept) == value_of_slot(builder, added);
	identical = kctf_ids_identical(&comparison, type_of_slot(builder, kept),
				       type_of_slot(builder, added));
	/* A forward would go on to absorb every other definition of its tag too. */
	if (identical && comparison.second_is_fuller)
		kept->item = added->item;
	return identical;
}

/* Counts @work, and pauses every so often. */
static inline int spend(struct builder *builder, u32 work, const char *name)
{
	builder->meter.work += work;
	if (builder->meter.work < builder->next_pause)
		return 0;
	builder->next_pause = builder->meter.work + WORK_PER_PAUSE;
	if (builder->meter.work > builder->budget)
		return kctf_fail(builder->error, -E2BIG,
				 "too many names collide or repeat, such as %.64s", name);
	return kctf_pause() ? kctf_killed(builder->error) : 0;
}

static int insert(struct builder *builder, struct kctf_key key, struct kctf_slot added)
{
	const struct kctf_index *index = builder->index;
	const char *strings = builder->layer->strings;
	struct kctf_slot *slot, *last_namesake = NULL;
	u32 namesakes = 0, work = kctf_name_work(key.len);
	int err = spend(builder, work, key.text);

	if (err || !key.len)
		return err;
	for (slot = kctf_index_home(index, &key); slot->name;
	     slot = kctf_index_step(index, slot)) {
		err = spend(builder, slot->tag == kctf_key_tag(&key) ? work : 1, key.text);
		if (err)
			return err;
		if (!kctf_slot_bears(slot, strings, &key))
			continue;
		if (absorb(builder, slot, &added))
			return 0;
		if (++namesakes == KCTF_MAX_NAMESAKES)
			return kctf_fail(builder->error, -E2BIG,
					 "%.64s has more than %u definitions",
					 key.text, KCTF_MAX_NAMESAKES);
		last_namesake = slot;
	}
	if (last_namesake)
		last_namesake->has_namesake = true;
	added.tag = kctf_key_tag(&key);
	*slot = added;
	index->block_has_definition[(slot - index->slots) / KCTF_SLOTS_PER_BLOCK] |= !added.is_forward;
	return 0;
}

static int insert_pending(struct builder *builder)
{
	unsigned int i;
	int err = 0;

	for (i = 0; !err && i < builder->nr_pending; i++)
		err = insert(builder, builder->pending[i].key, builder->pending[i].slot);
	builder->nr_pending = 0;
	return err;
}

/* Names go in by the batch, so that their waits for memory overlap. */
static __always_inline int add_name(struct builder *builder, struct kctf_slot added)
{
	struct kctf_key key = kctf_key_of_string(builder->layer->strings + added.name);

	prefetch(kctf_index_home(builder->index, &key));
	builder->pending[builder->nr_pending++] = (struct pending) { key, added };
	return builder->nr_pending == BATCH ? insert_pending(builder) : 0;
}

static int add_type(struct builder *builder, u32 index)
{
	struct kctf_layer *layer = builder->layer;
	const struct kctf_record *record = kctf_layer_record(layer, index);
	int class = kctf_class_of_record(record);

	builder->functions[index / 8] |= (kctf_record_kind(record) == KCTF_K_FUNCTION) << index % 8;
	if (class < 0 || !record->name)
		return 0;
	if (class <= KCTF_CLASS_BASE &&
	    kctf_id_is_narrowed(&builder->meter.view, kctf_id_in(builder->place, index)))
		return spend(builder, 1, layer->strings + record->name);
	if (class == KCTF_CLASS_BASE) {
		int spelling = kctf_spelling_of(layer->strings + record->name);

		if (spelling >= 0 && !layer->spellings[spelling])
			layer->spellings[spelling] = record->name;
	}
	return add_name(builder, (struct kctf_slot) {
		.name = record->name,
		.item = index,
		.class = class,
		.is_forward = kctf_record_kind(record) == KCTF_K_FORWARD,
		.is_plain = kctf_name_is_plain(layer->strings + record->name),
	});
}

static int add_enumerators(struct builder *builder, u32 index)
{
	const struct kctf_record *record = kctf_layer_record(builder->layer, index);
	const struct kctf_constant *constants = kctf_record_data(record);
	int err = 0;
	u32 i;

	if (kctf_record_kind(record) != KCTF_K_ENUM)
		return 0;
	for (i = 0; !err && i < kctf_record_count(record); i++) {
		err = add_name(builder, (struct kctf_slot) {
			.name = constants[i].name,
			.item = (const u32 *)&constants[i] - builder->layer->types,
			.class = KCTF_CLASS_ENUMERATOR,
		});
	}
	return err;
}

static bool is_function(const struct builder *builder, u32 id)
{
	const struct kctf_dict *view = &builder->meter.view;
	u32 index = kctf_layer_own_index(builder->layer, id);

	return builder->functions[index / 8] & BIT(index % 8) ||
	       kctf_id_kind(view, kctf_id_unalias(view, id)) == KCTF_K_FUNCTION;
}

static int add_symbol(struct builder *builder, u32 index)
{
	const struct kctf_symbol *symbol = &builder->layer->symbols[index];

	if (!symbol->type)
		return spend(builder, 1, builder->layer->strings + symbol->name);
	return add_name(builder, (struct kctf_slot) {
		.name = symbol->name,
		.item = index,
		.class = is_function(builder, symbol->type) ? KCTF_CLASS_FUNCTION : KCTF_CLASS_VARIABLE,
	});
}

static int start_index(struct builder *builder, enum kctf_namespace namespace, u32 nr_slots)
{
	struct kctf_index *index = &builder->layer->names[namespace];
	u32 room_for_blocks = nr_slots / KCTF_SLOTS_PER_BLOCK / sizeof(*index->slots) + 1;

	builder->index = index;
	if (!nr_slots)
		return 0;
	/* A probe ends at an empty slot, so there must be one. */
	index->slots = kctf_zalloc(nr_slots + 1 + room_for_blocks, sizeof(*index->slots));
	if (!index->slots)
		return kctf_no_memory(builder->error);
	index->nr_slots = nr_slots + 1;
	index->block_has_definition = (bool *)(index->slots + index->nr_slots);
	return 0;
}

static int add_types(struct builder *builder)
{
	int err = 0;
	u32 index;

	for (index = 1; !err && index <= builder->layer->nr_types; index++) {
		err = add_type(builder, index);
		kctf_pace(index);
	}
	return err ?: insert_pending(builder);
}

static int add_enums(struct builder *builder)
{
	int err = 0;
	u32 index;

	for (index = 1; !err && index <= builder->layer->nr_types; index++) {
		err = add_enumerators(builder, index);
		kctf_pace(index);
	}
	return err ?: insert_pending(builder);
}

static int add_symbols(struct builder *builder)
{
	int err = 0;
	u32 i;

	for (i = 0; !err && i < builder->layer->nr_symbols; i++)
		err = add_symbol(builder, i);
	return err ?: insert_pending(builder);
}

/* Types are the fewest and the most sought, so they get the most room. */
static int fill_indexes(struct builder *builder)
{
	const struct kctf_census *census = &builder->layer->census;
	u32 symbols = builder->layer->nr_symbols;

	return start_index(builder, KCTF_NS_TYPES, 3 * census->named_types) ?:
	       add_types(builder) ?:
	       start_index(builder, KCTF_NS_ENUMERATORS, 2 * census->enumerators) ?:
	       add_enums(builder) ?:
	       start_index(builder, KCTF_NS_SYMBOLS, symbols + DIV_ROUND_UP(symbols, 2)) ?:
	       add_symbols(builder);
}

int kctf_layer_index_names(struct kctf_layer *layer, struct kctf_error *error)
{
	struct builder *builder = kctf_zalloc(1, sizeof(*builder) + layer->nr_types / 8 + 1);
	int err;

	if (!builder)
		return kctf_no_memory(error);
	builder->layer = layer;
	builder->place = layer->is_child ? KCTF_PLACE_OWN : KCTF_PLACE_PARENT;
	builder->budget = kctf_layer_budget(layer);
	builder->error = error;
	kctf_dict_init(&builder->meter.view, layer, NULL, NULL);
	builder->meter.view.meter = &builder->meter;
	/* spend() enforces the budget. */
	builder->meter.limit = U32_MAX;
	err = fill_indexes(builder);
	kctf_free(builder);
	return err;
}
