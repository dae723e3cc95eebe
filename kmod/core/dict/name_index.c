// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Fills a dict's tables of names.
 *
 * A linker can leave many identical definitions of a name in one dict. Only one of them gets
 * a slot, so that the name is not taken to be ambiguous.
 */

#include "internal.h"

#define WORK_PER_YIELD	(1U << 16)
#define BATCH		64

/* A name that waits to be inserted while its home slot is fetched into the cache. */
struct pending {
	struct kctf_key key;
	struct kctf_slot slot;
};

struct builder {
	struct kctf_ctf_dict *dict;
	const struct kctf_records *records;	/* of that dict */
	kctf_compare_fn *compare;
	struct kctf_error *error;
	struct kctf_meter meter;
	s64 yield_below;		/* when the work left falls under this */
	struct kctf_name_index *index;	/* the table that is being filled */
	unsigned int nr_pending;
	struct pending pending[BATCH];
	/* A bit for each type that is a function, which spares most symbols a cache miss. */
	u8 functions[];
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

/* Looks through typedefs and qualifiers. */
static u32 unalias(struct builder *builder, u32 id)
{
	for (;;) {
		const struct kctf_record *record = kctf_referenced_record(builder->records, id);

		builder->meter.work_left--;
		if (!kctf_kind_is_alias(kctf_record_kind(record)))
			return id;
		id = record->type;
	}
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

static int insert(struct builder *builder, struct kctf_key key, struct kctf_slot added)
{
	const struct kctf_name_index *index = builder->index;
	const char *strings = builder->records->strings;
	struct kctf_slot *slot, *last_namesake = NULL;
	u32 namesakes = 0, work = kctf_name_work(key.len);
	int err = spend(builder, work, key.text);

	if (err || !key.len)
		return err;
	for (slot = kctf_index_home(index, &key); slot->name;
	     slot = kctf_index_next_slot(index, slot)) {
		err = spend(builder, slot->hash_bits == kctf_key_hash_bits(&key) ? work : 1,
			    key.text);
		if (err)
			return err;
		if (!kctf_slot_has_name(slot, strings, &key))
			continue;
		if (merge_if_identical(builder, slot, &added))
			return 0;
		/*
		 * A comparison that ran out of work has found a difference that may not be
		 * there.
		 */
		err = spend(builder, 0, key.text);
		if (err)
			return err;
		if (++namesakes == KCTF_MAX_NAMESAKES)
			return kctf_fail(builder->error, -E2BIG,
					 "%.64s has more than %u definitions",
					 key.text, KCTF_MAX_NAMESAKES);
		last_namesake = slot;
	}
	if (last_namesake)
		last_namesake->has_namesake = true;
	added.hash_bits = kctf_key_hash_bits(&key);
	*slot = added;
	if (!added.is_forward)
		index->block_has_definition[(slot - index->slots) / KCTF_SLOTS_PER_BLOCK] = true;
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

/* Names are inserted in batches, so that the cache misses of their home slots overlap. */
static __always_inline int add_name(struct builder *builder, struct kctf_slot added)
{
	struct kctf_key key = kctf_key_of_string(builder->records->strings + added.name);

	prefetch(kctf_index_home(builder->index, &key));
	builder->pending[builder->nr_pending++] = (struct pending) { key, added };
	return builder->nr_pending == BATCH ? insert_pending(builder) : 0;
}

static bool is_bitfield_type(struct builder *builder, u32 index)
{
	u32 id = unalias(builder, kctf_stored_id(builder->records, index));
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

	builder->functions[index / 8] |= (kctf_record_kind(record) == KCTF_K_FUNCTION) << index % 8;
	if (class < 0 || !record->name)
		return 0;
	/* The "int" that some producers make for a bit-field is not what a user means by int. */
	if (class <= KCTF_CLASS_BASE && is_bitfield_type(builder, index))
		return spend(builder, 1, name);
	if (class == KCTF_CLASS_BASE) {
		int spelling = kctf_spelling_of(name);

		if (spelling >= 0 && !builder->dict->spellings[spelling])
			builder->dict->spellings[spelling] = record->name;
	}
	return add_name(builder, (struct kctf_slot) {
		.name = record->name,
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

	if (kctf_record_kind(record) != KCTF_K_ENUM)
		return 0;
	for (i = 0; !err && i < kctf_record_count(record); i++) {
		err = add_name(builder, (struct kctf_slot) {
			.name = enumerators[i].name,
			.item = (const u32 *)&enumerators[i] - builder->records->types,
			.class = KCTF_CLASS_ENUMERATOR,
		});
	}
	return err;
}

static bool is_function(struct builder *builder, u32 id)
{
	u32 index = kctf_own_index(builder->records, id);

	if (builder->functions[index / 8] & BIT(index % 8))
		return true;
	id = unalias(builder, id);
	return kctf_record_kind(kctf_referenced_record(builder->records, id)) == KCTF_K_FUNCTION;
}

static int add_symbol(struct builder *builder, u32 index)
{
	const struct kctf_symbol *symbol = &builder->records->symbols[index];

	if (!symbol->type)
		return spend(builder, 1, builder->records->strings + symbol->name);
	return add_name(builder, (struct kctf_slot) {
		.name = symbol->name,
		.item = index,
		.class = is_function(builder, symbol->type) ? KCTF_CLASS_FUNCTION :
							      KCTF_CLASS_VARIABLE,
	});
}

static int start_index(struct builder *builder, enum kctf_namespace namespace, u32 nr_slots)
{
	struct kctf_name_index *index = &builder->dict->names[namespace];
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

/* Types are the fewest and the most sought, so their table gets the most room to spare. */
static int index_types(struct builder *builder, u32 nr_names)
{
	int err = start_index(builder, KCTF_NS_TYPES, 3 * nr_names);
	u32 index;

	for (index = 1; !err && index <= builder->records->nr_types; index++) {
		err = add_type(builder, index);
		kctf_yield_periodically(index);
	}
	if (err)
		return err;
	return insert_pending(builder);
}

static int index_enumerators(struct builder *builder, u32 nr_names)
{
	int err = start_index(builder, KCTF_NS_ENUMERATORS, 2 * nr_names);
	u32 index;

	for (index = 1; !err && index <= builder->records->nr_types; index++) {
		err = add_enumerators(builder, index);
		kctf_yield_periodically(index);
	}
	if (err)
		return err;
	return insert_pending(builder);
}

static int index_symbols(struct builder *builder)
{
	u32 i, nr_names = builder->records->nr_symbols;
	int err = start_index(builder, KCTF_NS_SYMBOLS, nr_names + DIV_ROUND_UP(nr_names, 2));

	for (i = 0; !err && i < nr_names; i++)
		err = add_symbol(builder, i);
	if (err)
		return err;
	return insert_pending(builder);
}

int kctf_index_names(struct kctf_ctf_dict *dict, const struct kctf_name_counts *counts,
		     kctf_compare_fn *compare, struct kctf_error *error)
{
	struct builder *builder = kctf_zalloc(1, sizeof(*builder) + dict->records.nr_types / 8 + 1);
	int err;

	if (!builder)
		return kctf_no_memory(error);
	builder->dict = dict;
	builder->records = &dict->records;
	builder->compare = compare;
	builder->error = error;
	builder->meter.work_left = kctf_indexing_budget(&dict->records);
	builder->yield_below = builder->meter.work_left;

	err = index_types(builder, counts->named_types);
	if (err)
		goto out;
	err = index_enumerators(builder, counts->enumerators);
	if (err)
		goto out;
	err = index_symbols(builder);
out:
	kctf_free(builder);
	return err;
}
