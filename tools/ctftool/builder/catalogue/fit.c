// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A wrong type seldom has a pointer just where the bytes hold an address. Nor does it tell code from
 * data, or end where the padding before the next symbol starts.
 */

#include "fit.h"

#define MAX_PADDING	4096
/* Crafted BTF can make a small type out of endlessly many empty ones. */
#define STEPS_PER_BYTE	64
#define MAX_DEPTH	32
/* Per-CPU offsets and small cookies lie below this. */
#define SMALL		(1U << 24)

struct check {
	const struct objects *objects;
	const struct btf *btf;
	const u8 *bytes;
	u64 room;
	bool has_changed;
	s64 steps_left;
	u32 nr_pointers;
};

/* Looks through typedefs and qualifiers. */
const struct btf_type *btf_resolved(const struct btf *btf, u32 id)
{
	const struct btf_type *type = btf__type_by_id(btf, id);
	unsigned int steps = 0;

	while ((btf_is_mod(type) || btf_is_typedef(type)) && steps++ < KCTF_MAX_CHAIN)
		type = btf__type_by_id(btf, type->type);
	return type;
}

static u64 word_at(const struct check *check, u64 offset)
{
	if (offset + sizeof(u64) > check->room)
		return 0;
	return kctf_read_uint(check->bytes + offset, sizeof(u64), check->objects->is_big_endian);
}

static bool may_be_pointer(struct check *check, const struct btf_type *type, u64 offset)
{
	const struct btf_type *target = btf_resolved(check->btf, type->type);
	const struct objects *objects = check->objects;
	u64 value = word_at(check, offset);

	/* The rest of the kernel's half has poison, error numbers and fixed mappings. */
	if (!is_within(objects->whole, value)) {
		/* A kernel that has run points to what it has allocated. */
		check->nr_pointers += check->has_changed && is_within(KERNELS_HALF, value);
		return value < SMALL || value >> 63;
	}
	check->nr_pointers++;
	return btf_is_void(target) || is_within(objects->mixed, value) ||
	       btf_is_func_proto(target) == is_within(objects->code, value);
}

static bool may_be(struct check *check, u32 id, u64 offset, unsigned int depth)
{
	const struct btf_type *type = btf_resolved(check->btf, id);
	s64 size;
	u32 i;

	if (check->steps_left-- < 0 || depth > MAX_DEPTH || offset > check->room)
		return false;
	if (btf_is_ptr(type))
		return may_be_pointer(check, type, offset);
	/* A long often holds an address, as a cookie. */
	if (btf_is_int(type) || btf_is_any_enum(type))
		return type->size >= sizeof(u64) ||
		       (!is_within(check->objects->whole, word_at(check, offset & -sizeof(u64))) &&
			!(btf_is_int(type) && btf_int_encoding(type) & BTF_INT_BOOL &&
			  offset < check->room && check->bytes[offset] > 1));
	for (i = 0; btf_is_struct(type) && i < btf_vlen(type); i++) {
		if (!btf_member_bitfield_size(type, i) &&
		    !may_be(check, btf_members(type)[i].type,
			    offset + btf_member_bit_offset(type, i) / 8, depth + 1))
			return false;
	}
	size = btf_is_array(type) ? btf__resolve_size(check->btf, btf_array(type)->type) : 0;
	for (i = 0; size > 1 && i < btf_array(type)->nelems; i++) {
		if (!may_be(check, btf_array(type)->type, offset + i * size, depth + 1))
			return false;
	}
	return true;
}

static bool ends_in_flexible_array(const struct btf *btf, u32 id)
{
	const struct btf_type *type = btf_resolved(btf, id);
	unsigned int depth;

	for (depth = 0; btf_is_struct(type) && btf_vlen(type) && depth < MAX_DEPTH; depth++)
		type = btf_resolved(btf, btf_members(type)[btf_vlen(type) - 1].type);
	return depth && btf_is_array(type) && !btf_array(type)->nelems;
}

static enum snugness snugness_of(const struct object *object, u64 size)
{
	u64 next = object->address + object->room, spare = object->room - size;

	if (size >= object->room)
		return size == object->room ? FITS_EXACTLY : FITS_NOT;
	if (object->is_sized)
		return FITS_NOT;
	/* The next symbol needs no more alignment than its address has. */
	if (spare >= min(next & -next, MAX_PADDING) ||
	    (object->initial && memchr_inv(object->initial + size, 0, spare)))
		return FITS_LOOSELY;
	return FITS_PADDED;
}

/* Of @count values of @type, end to end. */
struct fit fit_of(const struct objects *objects, const struct object *object, const struct btf *btf,
		  u32 type, u32 count)
{
	s64 size = btf__resolve_size(btf, type);
	struct check check = { objects, btf, object->initial, object->room, object->has_changed };
	u64 whole = (u64)size * count;
	enum snugness snugness = size < 0 ? FITS_NOT : snugness_of(object, whole);
	u32 i;

	if (size >= 0 && count == 1 && whole < object->room && ends_in_flexible_array(btf, type))
		snugness = max(snugness, FITS_LOOSELY);
	check.steps_left = (whole + 1) * STEPS_PER_BYTE;
	/* On a 32-bit machine, too many numbers look like addresses. */
	for (i = 0; snugness && object->initial && btf__pointer_size(btf) == sizeof(u64) && size && i < count; i++) {
		if (!may_be(&check, type, i * size, 0))
			snugness = FITS_NOT;
	}
	return (struct fit) { snugness, check.nr_pointers };
}
