// SPDX-License-Identifier: GPL-2.0-or-later
/* Fills a layer's tables of names, keeping one of each identical definition. */

#include "bounds.h"
#include "type.h"

#define WORK_PER_PAUSE (1U << 16)

struct builder {
	struct kctf_layer *layer;
	struct kctf_meter meter;
	enum kctf_place place;
	u64 budget;
	u64 next_pause;
	struct kctf_error *error;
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
static int spend(struct builder *builder, u32 work, const char *name)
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

static int add_name(struct builder *builder, enum kctf_namespace namespace,
		    struct kctf_slot added)
{
	const struct kctf_index *index = &builder->layer->names[namespace];
	const char *strings = builder->layer->strings;
	struct kctf_key key = kctf_key_of_string(strings + added.name);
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
	return 0;
}

int kctf_class_of_record(const struct kctf_record *record)
{
	enum kctf_record_kind kind = kctf_record_kind(record);

	switch (kind == KCTF_K_FORWARD ? kctf_forward_kind(record) : kind) {
	case KCTF_K_INTEGER:
	case KCTF_K_FLOAT:
		return KCTF_CLASS_BASE;
	case KCTF_K_TYPEDEF:
		return KCTF_CLASS_TYPEDEF;
	case KCTF_K_STRUCT:
		return KCTF_CLASS_STRUCT;
	case KCTF_K_UNION:
		return KCTF_CLASS_UNION;
	case KCTF_K_ENUM:
		return KCTF_CLASS_ENUM;
	default:
		return -1;
	}
}

static int add_type(struct builder *builder, u32 index)
{
	struct kctf_layer *layer = builder->layer;
	const struct kctf_record *record = kctf_layer_record(layer, index);
	int class = kctf_class_of_record(record);

	if (class < 0 || !record->name ||
	    kctf_id_is_narrowed(&builder->meter.view, kctf_id_in(builder->place, index)))
		return 0;
	if (class == KCTF_CLASS_BASE) {
		int spelling = kctf_spelling_of(layer->strings + record->name);

		if (spelling >= 0 && !layer->spellings[spelling])
			layer->spellings[spelling] = record->name;
	}
	return add_name(builder, KCTF_NS_TYPES, (struct kctf_slot) {
		.name = record->name,
		.item = index,
		.class = class,
		.is_forward = kctf_record_kind(record) == KCTF_K_FORWARD,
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
		err = add_name(builder, KCTF_NS_ENUMERATORS, (struct kctf_slot) {
			.name = constants[i].name,
			.item = (const u32 *)&constants[i] - builder->layer->types,
			.class = KCTF_CLASS_ENUMERATOR,
		});
	}
	return err;
}

static int add_symbol(struct builder *builder, u32 index)
{
	const struct kctf_symbol *symbol = &builder->layer->symbols[index];
	u32 type = kctf_id_unalias(&builder->meter.view, symbol->type);

	if (!symbol->type)
		return spend(builder, 1, builder->layer->strings + symbol->name);
	return add_name(builder, KCTF_NS_SYMBOLS, (struct kctf_slot) {
		.name = symbol->name,
		.item = index,
		.class = kctf_id_kind(&builder->meter.view, type) == KCTF_K_FUNCTION ?
			 KCTF_CLASS_FUNCTION : KCTF_CLASS_VARIABLE,
	});
}

static int alloc_index(struct kctf_index *index, u32 nr_slots)
{
	if (!nr_slots)
		return 0;
	/* A probe ends at an empty slot, so there must be one. */
	index->slots = kctf_zalloc(nr_slots + 1, sizeof(*index->slots));
	if (!index->slots)
		return -ENOMEM;
	index->nr_slots = nr_slots + 1;
	return 0;
}

static int alloc_indexes(struct kctf_layer *layer)
{
	u32 index, types = 0, enumerators = 0;

	for (index = 1; index <= layer->nr_types; index++) {
		const struct kctf_record *record = kctf_layer_record(layer, index);

		types += record->name && kctf_class_of_record(record) >= 0;
		if (kctf_record_kind(record) == KCTF_K_ENUM)
			enumerators += kctf_record_count(record);
		kctf_pace(index);
	}
	/* Types are the fewest and the most sought, so they get the most room. */
	return alloc_index(&layer->names[KCTF_NS_TYPES], types * 2) ?:
	       alloc_index(&layer->names[KCTF_NS_SYMBOLS],
			   layer->nr_symbols + DIV_ROUND_UP(layer->nr_symbols, 3)) ?:
	       alloc_index(&layer->names[KCTF_NS_ENUMERATORS],
			   enumerators + DIV_ROUND_UP(enumerators, 3));
}

int kctf_layer_index_names(struct kctf_layer *layer, struct kctf_error *error)
{
	struct builder builder = {
		.layer = layer,
		.place = layer->is_child ? KCTF_PLACE_OWN : KCTF_PLACE_PARENT,
		.budget = kctf_layer_budget(layer),
		.error = error,
	};
	int err = 0;
	u32 i;

	if (alloc_indexes(layer))
		return kctf_no_memory(error);
	kctf_dict_init(&builder.meter.view, layer, NULL, NULL);
	builder.meter.view.meter = &builder.meter;
	for (i = 1; !err && i <= layer->nr_types; i++) {
		err = spend(&builder, 1, layer->strings + kctf_layer_record(layer, i)->name) ?:
		      add_type(&builder, i) ?: add_enumerators(&builder, i);
	}
	for (i = 0; !err && i < layer->nr_symbols; i++)
		err = add_symbol(&builder, i);
	return err;
}
