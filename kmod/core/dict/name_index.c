// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Fills a dict's tables of names.
 *
 * A linker can leave many identical definitions of a name in one dict. Only one of them gets
 * a slot, so that the name is not taken to be ambiguous.
 */

#include "internal.h"

#define WORK_PER_YIELD	(1U << 16)

struct builder {
	struct kctf_ctf_dict *dict;
	const struct kctf_records *records;	/* of that dict */
	const struct kctf_census *census;
	kctf_compare_fn *compare;
	struct kctf_error *error;
	struct kctf_meter meter;
	s64 yield_below;		/* when the work left falls under this */
	struct kctf_name_index *index;	/* the table that is being filled */
};

/* Charges @work, and yields every so often. @name is blamed if the budget has run out. */
static inline int spend(struct builder *builder, u32 work, const char *name)
{
	builder->meter.work_left -= work;
	if (builder->meter.work_left >= builder->yield_below)
		return 0;
	if (builder->meter.work_left < 0)
		return kctf_fail(builder->error, -E2BIG,
				 "too many names collide or repeat, such as %.64s", name);
	builder->yield_below = max(builder->meter.work_left - WORK_PER_YIELD, 0LL);
	return kctf_yield() ? kctf_killed(builder->error) : 0;
}

static u32 type_of_slot(const struct builder *builder, const struct kctf_slot *slot)
{
	if (BIT(slot->class) & KCTF_ANY_SYMBOL)
		return builder->records->symbols[slot->item].type;
	return kctf_stored_id(builder->records, slot->item);
}

static u64 value_of_slot(struct builder *builder, const struct kctf_slot *slot)
{
	u32 position;
	u32 index = kctf_enum_at_word(builder->dict, slot->item, &position);

	builder->meter.work_left -= KCTF_SEARCH_WORK;
	return kctf_stored_enumerator_value(builder->dict, index, position);
}

/*
 * If @added defines the same thing as @kept, which has the same name, one slot serves both.
 *
 * Return: whether it does, so that @added needs no slot of its own.
 */
static bool merge_if_identical(struct builder *builder, struct kctf_slot *kept,
			       const struct kctf_slot *added)
{
	enum kctf_likeness likeness;

	if (kept->class != added->class || kept->is_forward != added->is_forward)
		return false;
	if (kept->class == KCTF_CLASS_ENUMERATOR)
		return value_of_slot(builder, kept) == value_of_slot(builder, added);
	likeness = builder->compare(builder->dict, &builder->meter, type_of_slot(builder, kept),
				    type_of_slot(builder, added));
	/*
	 * A forward is identical to every definition of its tag. If a type that holds one kept
	 * the slot, later types that differ in that definition would all be merged into it.
	 */
	if (likeness == KCTF_IDENTICAL_BUT_FULLER)
		kept->item = added->item;
	return likeness != KCTF_DIFFERENT;
}

/*
 * *@at is the first slot that has the name. This moves it on to an empty one.
 *
 * Return: 0; 1 if an earlier slot serves for @added; or an error.
 */
static noinline_for_stack int pass_namesakes(struct builder *builder, struct kctf_key key,
					     struct kctf_slot added, u32 *at)
{
	const struct kctf_name_index *index = builder->index;
	struct kctf_slot *last;
	u32 namesakes = 0;
	int err;

	do {
		last = &index->slots[*at];
		if (merge_if_identical(builder, last, &added))
			return spend(builder, kctf_name_work(key.len), key.text) ?: 1;
		/* A comparison that ran out of work found a difference that may not be there. */
		err = spend(builder, 0, key.text);
		if (err)
			return err;
		if (++namesakes == KCTF_MAX_NAMESAKES)
			return kctf_fail(builder->error, -E2BIG,
					 "%.64s has more than %u definitions",
					 key.text, KCTF_MAX_NAMESAKES);
		*at = kctf_index_next(index, *at);
	} while (kctf_index_probe(index, builder->records, &key, at, &builder->meter.work_left));
	last->has_namesake = true;
	return 0;
}

static __always_inline int add_name(struct builder *builder, u32 name, struct kctf_slot added)
{
	struct kctf_key key = kctf_key_of_string(builder->records->strings + name);
	const struct kctf_name_index *index = builder->index;
	u32 at = kctf_index_home(index, &key);
	int err;

	if (key.len &&
	    kctf_index_probe(index, builder->records, &key, &at, &builder->meter.work_left)) {
		err = pass_namesakes(builder, key, added, &at);
		if (err)
			return min(err, 0);
	}
	/* This also fails if a probe stopped short of an empty slot. */
	err = spend(builder, kctf_name_work(key.len), key.text);
	if (err || !key.len)
		return err;
	added.is_used = true;
	index->slots[at] = added;
	index->marks[at] = kctf_key_mark(&key);
	if (index->names)
		index->names[at] = name;
	if (!added.is_forward)
		index->block_has_definition[at / KCTF_SLOTS_PER_BLOCK] = true;
	return 0;
}

static bool is_bitfield_type(struct builder *builder, u32 index)
{
	u32 id = kctf_unalias(builder->records, &builder->meter,
			      kctf_stored_id(builder->records, index));
	const struct kctf_record *record = kctf_referenced_record(builder->records, id);
	const struct kctf_ctf_dict *holder = builder->dict;

	if (!kctf_own_index(builder->records, id))
		holder = holder->parent;
	return kctf_record_is_bitfield_type(holder, &builder->meter, record);
}

static int add_type(struct builder *builder, u32 index)
{
	const struct kctf_record *record = kctf_record_at(builder->records, index);
	const char *name = builder->records->strings + record->name;
	int class = kctf_class_of_record(record);

	if (!record->name)
		return 0;
	/* The "int" that some producers make for a bit-field is not what a user means by int. */
	if (class <= KCTF_CLASS_BASE && is_bitfield_type(builder, index))
		return spend(builder, 1, name);
	return add_name(builder, record->name, (struct kctf_slot) {
		.item = index,
		.class = class,
		.is_forward = kctf_record_kind(record) == KCTF_K_FORWARD,
		.is_plain = kctf_name_is_plain(name),
	});
}

static int add_enumerators(struct builder *builder, u32 index)
{
	const struct kctf_record *record = kctf_record_at(builder->records, index);
	const struct kctf_stored_enumerator *enumerators = kctf_record_data(record);
	int err = 0;
	u32 i;

	for (i = 0; !err && i < kctf_record_count(record); i++) {
		err = add_name(builder, enumerators[i].name, (struct kctf_slot) {
			.item = (const u32 *)&enumerators[i] - builder->records->types,
			.class = KCTF_CLASS_ENUMERATOR,
		});
	}
	return err;
}

static bool is_function(struct builder *builder, u32 id)
{
	const struct kctf_records *records = builder->records;

	if (builder->census->kinds[kctf_own_index(records, id)] == KCTF_K_FUNCTION)
		return true;
	id = kctf_unalias(records, &builder->meter, id);
	return kctf_record_kind(kctf_referenced_record(records, id)) == KCTF_K_FUNCTION;
}

static int add_symbol(struct builder *builder, u32 index)
{
	const struct kctf_symbol *symbol = &builder->records->symbols[index];

	if (!symbol->type)
		return spend(builder, 1, builder->records->strings + symbol->name);
	return add_name(builder, symbol->name, (struct kctf_slot) {
		.item = index,
		.class = is_function(builder, symbol->type) ? KCTF_CLASS_FUNCTION : KCTF_CLASS_VARIABLE,
	});
}

/* Probes pass over marks so fast that a table can be seven tenths full. */
static u32 room_for(u32 nr_names)
{
	return nr_names + DIV_ROUND_UP(2 * nr_names, 5);
}

static int start_index(struct builder *builder, enum kctf_namespace namespace, u32 nr_slots)
{
	struct kctf_name_index *index = &builder->dict->names[namespace];
	size_t words_per_slot = namespace == KCTF_NS_TYPES ? 2 : 1;
	u32 *words;

	builder->index = index;
	if (!nr_slots)
		return 0;
	/* A probe ends at an empty slot, so there must be one. */
	nr_slots++;
	words = kctf_zalloc(1, nr_slots * (words_per_slot * sizeof(u32) + sizeof(*index->marks)) +
			       DIV_ROUND_UP(nr_slots, KCTF_SLOTS_PER_BLOCK) * sizeof(bool));
	if (!words)
		return kctf_no_memory(builder->error);
	index->nr_slots = nr_slots;
	index->slots = (struct kctf_slot *)words;
	index->names = namespace == KCTF_NS_TYPES ? words + nr_slots : NULL;
	index->marks = (u8 *)(words + words_per_slot * nr_slots);
	index->block_has_definition = (bool *)(index->marks + nr_slots);
	return 0;
}

/* Return: how many names the types of @kind put in the table of @namespace, at the most. */
static u32 count_names(const struct builder *builder, u32 kind, enum kctf_namespace namespace)
{
	u32 count = 0;

	kctf_for_each_of_kinds(at, builder->census, kind, kind) {
		const struct kctf_record *record = kctf_record_at(builder->records,
								  builder->census->by_kind[at]);

		count += namespace == KCTF_NS_TYPES ? !!record->name : kctf_record_count(record);
		kctf_yield_periodically(at);
	}
	return count;
}

/* Types are the fewest and the most sought, so their table gets the most room to spare. */
static int index_types(struct builder *builder)
{
	u32 kind, index, nr_names = 0;
	int err;

	for (kind = 0; kind < KCTF_NR_KINDS; kind++) {
		if (BIT(kind) & KCTF_NAMED_KINDS)
			nr_names += count_names(builder, kind, KCTF_NS_TYPES);
	}
	err = start_index(builder, KCTF_NS_TYPES, 2 * nr_names);
	/* In the dict's own order, which numbers namesakes. */
	for (index = 1; !err && index <= builder->records->nr_types; index++) {
		if (BIT(builder->census->kinds[index]) & KCTF_NAMED_KINDS)
			err = add_type(builder, index);
		kctf_yield_periodically(index);
	}
	return err;
}

static int index_enumerators(struct builder *builder)
{
	int err = start_index(builder, KCTF_NS_ENUMERATORS,
			      room_for(count_names(builder, KCTF_K_ENUM, KCTF_NS_ENUMERATORS)));

	kctf_for_each_of_kinds(at, builder->census, KCTF_K_ENUM, KCTF_K_ENUM) {
		err = err ?: add_enumerators(builder, builder->census->by_kind[at]);
		kctf_yield_periodically(at);
	}
	return err;
}

static int index_symbols(struct builder *builder)
{
	int err = start_index(builder, KCTF_NS_SYMBOLS, room_for(builder->records->nr_symbols));
	u32 i;

	for (i = 0; !err && i < builder->records->nr_symbols; i++)
		err = add_symbol(builder, i);
	return err;
}

int kctf_index_names(struct kctf_ctf_dict *dict, const struct kctf_census *census,
		     kctf_compare_fn *compare, struct kctf_error *error)
{
	struct builder builder = {
		.dict = dict,
		.records = &dict->records,
		.census = census,
		.compare = compare,
		.error = error,
		.meter.work_left = kctf_indexing_budget(&dict->records),
		.yield_below = kctf_indexing_budget(&dict->records),
	};

	return index_types(&builder) ?: index_enumerators(&builder) ?: index_symbols(&builder);
}
