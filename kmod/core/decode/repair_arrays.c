// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Repairs the arrays of GCC before 14, which stores int a[2][3][5] as 5 arrays
 * of 3 arrays of 2.
 *
 * Swapping lengths in place would not do: after a link, the innermost record of
 * that chain is also the type of every plain int[2]. So each array of arrays
 * gets new inner records of its own, after the dict's last type.
 */

#include "core/yield.h"
#include "decode.h"

#define ARRAY_WORDS (KCTF_WORDS(struct kctf_record) + KCTF_WORDS(struct kctf_array))

struct shape {
	u32 element;
	u32 rank;
	u32 lengths[2 * KCTF_MAX_CHAIN];	/* outermost first */
};

static const struct kctf_array *array_at(const struct kctf_records *records, u32 index)
{
	const struct kctf_record *record;

	if (!index)
		return NULL;
	record = kctf_record_at(records, index);
	return kctf_record_kind(record) == KCTF_K_ARRAY ? kctf_record_data(record) : NULL;
}

static void reverse(u32 *lengths, u32 count)
{
	u32 i;

	for (i = 0; i < count / 2; i++) {
		u32 outer = lengths[i];

		lengths[i] = lengths[count - 1 - i];
		lengths[count - 1 - i] = outer;
	}
}

/* Gives type @index as the source declared it; the rank is 0 for a non-array. */
static void read_shape(const struct kctf_records *records, u32 index, struct shape *shape)
{
	const struct kctf_array *array;
	u32 own_rank;

	shape->element = kctf_stored_id(records, index);
	shape->rank = 0;
	while ((array = array_at(records, kctf_own_index(records, shape->element)))) {
		shape->lengths[shape->rank++] = array->length;
		shape->element = array->element;
	}

	/* The chain may go on in the parent, whose part is in order already. */
	own_rank = shape->rank;
	while (records->parent &&
	       (array = array_at(records->parent,
				 kctf_own_index(records->parent, shape->element)))) {
		shape->lengths[shape->rank++] = array->length;
		shape->element = array->element;
	}
	reverse(shape->lengths + own_rank, shape->rank - own_rank);
	reverse(shape->lengths, shape->rank);
}

static u64 count_inner_arrays(const struct kctf_records *records, struct shape *shape)
{
	u64 count = 0;
	u32 index;

	/* Past the limit, the exact number does not matter. */
	for (index = 1; index <= records->nr_types && count <= KCTF_MAX_TYPES; index++) {
		read_shape(records, index, shape);
		if (shape->rank)
			count += shape->rank - 1;
		kctf_yield_periodically(index);
	}
	return count;
}

/* @types starts as a copy of the dict's records, with room for the new records. */
static void rewrite_arrays(const struct kctf_records *records, u32 *types,
			   struct shape *shape)
{
	u32 *end = types + records->nr_type_words;
	u32 index, last_index = records->nr_types;

	for (index = 1; index <= records->nr_types; index++) {
		struct kctf_array *outer, *array;
		u32 level;

		kctf_yield_periodically(index);
		read_shape(records, index, shape);
		if (shape->rank < 2)
			continue;

		outer = (void *)(types + ((const u32 *)array_at(records, index) - records->types));
		outer->length = shape->lengths[0];
		array = outer;
		for (level = 1; level < shape->rank; level++, end += ARRAY_WORDS) {
			struct kctf_record *record = (void *)end;

			array->element = kctf_stored_id(records, ++last_index);
			*record = (struct kctf_record) {
				.info = kctf_info(KCTF_K_ARRAY, false, 0),
			};
			array = (void *)(record + 1);
			array->index = outer->index;
			array->length = shape->lengths[level];
		}
		array->element = shape->element;
	}
}

static int reorder(struct kctf_records *records, struct shape *shape,
		   struct kctf_error *error)
{
	u64 added = count_inner_arrays(records, shape);
	u64 words = records->nr_type_words + added * ARRAY_WORDS;
	u32 *types;

	if (!added)
		return 0;
	if (records->nr_types + added > KCTF_MAX_TYPES || words * sizeof(u32) > KCTF_MAX_DICT_SIZE)
		return kctf_fail(error, -E2BIG, "with its arrays repaired, the dict is over %u types or %u bytes",
				 KCTF_MAX_TYPES, KCTF_MAX_DICT_SIZE);
	types = kctf_alloc(words, sizeof(*types));
	if (!types)
		return kctf_no_memory(error);
	memcpy(types, records->types, records->nr_type_words * sizeof(*types));
	rewrite_arrays(records, types, shape);

	kctf_free(records->buffers[KCTF_BUF_TYPES]);
	records->buffers[KCTF_BUF_TYPES] = types;
	records->types = types;
	records->nr_type_words = words;
	return 1;
}

/* Return: 1 if types were added, so that the offsets are out of date; 0 if not; or an error. */
int kctf_repair_arrays(struct kctf_records *records, struct kctf_error *error)
{
	struct shape *shape = kctf_alloc(1, sizeof(*shape));
	int err;

	if (!shape)
		return kctf_no_memory(error);
	err = reorder(records, shape, error);
	kctf_free(shape);
	return err;
}
