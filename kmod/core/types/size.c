// SPDX-License-Identifier: GPL-2.0-or-later
/* The size of a type, and the dimensions of an array. */

#include "losses.h"
#include "type.h"

/* So that any size or offset can also be given in bits. */
#define MAX_SIZE	(S64_MAX / 8)

/*
 * The lengths of a synthetic array are packed into the dims of its struct kctf_type, outermost
 * first. Each takes 7 bits to the byte, low bits first, and DIM_MORE marks all but its last.
 */
#define DIM_BITS	7
#define DIM_MORE	0x80
/* The work of taking one length out. */
#define DIM_WORK	3

static s64 scale_size(s64 size, u64 count)
{
	u64 total;

	if (size < 0)
		return size;
	if (check_mul_overflow((u64)size, count, &total) || total > MAX_SIZE)
		return -ERANGE;
	return total;
}

/* GCC and libctf round i386's long double, of 12 bytes, up to a power of two. */
static u64 float_size(const struct kctf_record *record)
{
	u32 bits = KCTF_ENCODING_BITS(*(const u32 *)kctf_record_data(record));

	return bits == 96 || bits == 2 * 96 ? bits / 8 : kctf_record_size(record);
}

s64 kctf_id_size(const struct kctf_context *ctx, u32 id)
{
	s64 count = 1;

	for (;;) {
		const struct kctf_record *record;
		const struct kctf_array *array;
		u8 losses;

		id = kctf_id_resolve(ctx, id);
		record = kctf_id_record(ctx, id);
		switch (kctf_record_kind(record)) {
		case KCTF_K_ARRAY:
			array = kctf_record_data(record);
			count = scale_size(count, array->length);
			fallthrough;
		case KCTF_K_SLICE:
			id = kctf_id_target(ctx, id);
			break;
		case KCTF_K_POINTER:
			return scale_size(count, ctx->view->pointer_size);
		case KCTF_K_FLOAT:
			return scale_size(count, float_size(record));
		case KCTF_K_INTEGER:
			/* void */
			if (!record->size)
				return -ENODATA;
			fallthrough;
		case KCTF_K_STRUCT:
		case KCTF_K_UNION:
		case KCTF_K_ENUM:
			losses = kctf_losses_of(ctx, id);
			if (losses & KCTF_LOST_SIZE)
				return -EOVERFLOW;
			return scale_size(count, losses & KCTF_TRUE_SIZE ?: kctf_record_size(record));
		default:
			return -ENODATA;
		}
	}
}

/* Makes @length the innermost of the lengths that a query put on @type. */
int kctf_type_add_dimension(struct kctf_type *type, u64 length)
{
	unsigned int at = 0, skipped = 0;

	while (skipped < type->rank)
		skipped += !(type->dims[at++] & DIM_MORE);
	do {
		if (at == sizeof(type->dims))
			return -E2BIG;
		type->dims[at] = length & (DIM_MORE - 1);
		length >>= DIM_BITS;
		type->dims[at++] |= length ? DIM_MORE : 0;
	} while (length);
	type->rank++;
	return 0;
}

static u64 take_dimension(const struct kctf_context *ctx, struct kctf_type *type)
{
	unsigned int used = 0;
	u64 length = 0;

	do
		length |= (u64)(type->dims[used] & (DIM_MORE - 1)) << used * DIM_BITS;
	while (type->dims[used++] & DIM_MORE);
	memmove(type->dims, type->dims + used, sizeof(type->dims) - used);
	type->rank--;
	kctf_charge(ctx, DIM_WORK);
	return length;
}

/* If @type is an array, gives its length, and replaces it by its element's type. */
bool kctf_type_enter_array(const struct kctf_context *ctx, struct kctf_type *type, u64 *length)
{
	const struct kctf_record *record;
	const struct kctf_array *array;
	u32 id;

	if (type->rank) {
		*length = take_dimension(ctx, type);
		return true;
	}
	id = kctf_id_unalias(ctx, type->id);
	record = kctf_id_record(ctx, id);
	if (type->pointers || kctf_record_kind(record) != KCTF_K_ARRAY)
		return false;
	array = kctf_record_data(record);
	*length = array->length;
	*type = kctf_type_of(ctx, kctf_id_from_stored(id, array->element));
	return true;
}

s64 __kctf_type_size(const struct kctf_context *ctx, struct kctf_type type)
{
	s64 size;

	if (!type.dict)
		return -EINVAL;
	size = type.pointers ? ctx->view->pointer_size : kctf_id_size(ctx, type.id);
	if (size == -ENODATA)
		return kctf_result_or_e2big(ctx, size);
	while (type.rank)
		size = scale_size(size, take_dimension(ctx, &type));
	return size;
}

s64 kctf_type_size(struct kctf_type type)
{
	return __kctf_type_size(KCTF_CONTEXT(type.dict), type);
}
EXPORT_SYMBOL_GPL(kctf_type_size);
