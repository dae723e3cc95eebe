// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs compiled accessors. */

#include "value.h"

/* As in refcount_t, which holds an atomic_t, which holds an int. */
#define MAX_WRAPPERS 4

struct kctf_scalar kctf_scalar_of(const struct kctf_context *ctx, struct kctf_type type)
{
	int encoding = __kctf_type_encoding(ctx, type);
	s64 size = __kctf_type_size(ctx, type);

	if (size <= 0 || size > sizeof(u64) ||
	    (encoding < 0 && __kctf_type_kind(ctx, __kctf_type_resolve(ctx, type)) != KCTF_POINTER))
		return (struct kctf_scalar) {};
	return (struct kctf_scalar) {
		.bits = size * 8,
		.is_signed = encoding > 0 && encoding & KCTF_SIGNED,
	};
}

/* If @type is a struct that holds one integer and nothing else, gives that member instead. */
bool kctf_unwrap(const struct kctf_context *ctx, struct kctf_type *type, const char **name)
{
	u32 id = kctf_type_record_id(*type);
	unsigned int depth;

	for (depth = 0; depth < MAX_WRAPPERS; depth++) {
		struct kctf_cursor at = { kctf_id_resolve(ctx, id) };
		struct kctf_placement placement;
		struct kctf_type inner;

		if (kctf_id_kind(ctx, at.id) != KCTF_K_STRUCT || kctf_id_count(ctx, at.id) != 1)
			break;
		placement = kctf_member_placement(ctx, at);
		if (placement.bit_offset || placement.is_bitfield || kctf_member_is_lost(ctx, at))
			break;
		id = placement.type;
		inner = kctf_type_of(ctx, id);
		if (__kctf_type_encoding(ctx, inner) >= 0 && kctf_scalar_of(ctx, inner).bits) {
			*type = inner;
			*name = kctf_member_name(ctx, at);
			return true;
		}
	}
	return false;
}

int kctf_scalar_load(const struct kctf_target *target, struct kctf_meter *meter,
		     struct kctf_scalar scalar, u64 address, u64 *value)
{
	return kctf_load_with(target->read, target, meter, scalar, address, value);
}

static u64 divide(u64 left, u64 right, bool is_signed)
{
	/* The most negative number over -1 would trap. */
	if (is_signed)
		return right == U64_MAX ? -left : (u64)div64_s64((s64)left, (s64)right);
	return div64_u64(left, right);
}

/* Both sides are of type @scalar, and the compiler has refused a bad divisor or shift. */
u64 kctf_calculate(enum kctf_arithmetic arithmetic, struct kctf_scalar scalar, u64 left, u64 right)
{
	switch (arithmetic) {
	case KCTF_MULTIPLY:
		return kctf_narrow(scalar, left * right);
	case KCTF_DIVIDE:
		return kctf_narrow(scalar, divide(left, right, scalar.is_signed));
	case KCTF_REMAINDER:
		return left - divide(left, right, scalar.is_signed) * right;
	case KCTF_ADD:
		return kctf_narrow(scalar, left + right);
	case KCTF_SUBTRACT:
		return kctf_narrow(scalar, left - right);
	case KCTF_SHIFT_LEFT:
		return kctf_narrow(scalar, left << right);
	case KCTF_SHIFT_RIGHT:
		return scalar.is_signed ? (u64)((s64)left >> right) : left >> right;
	case KCTF_AND:
		return left & right;
	case KCTF_XOR:
		return left ^ right;
	default:
		return left | right;
	}
}

int kctf_take_rare_hop(const struct kctf_target *target, const struct kctf_hop *hop, u64 *value)
{
	if (hop->kind == KCTF_HOP_CALCULATE) {
		*value = kctf_calculate(hop->arithmetic, hop->scalar, *value, hop->offset);
		return 0;
	}
	*value += hop->offset;
	switch (hop->kind) {
	case KCTF_HOP_LOAD:
		return kctf_scalar_load(target, NULL, hop->scalar, *value, value);
	case KCTF_HOP_NARROW:
		*value = kctf_narrow(hop->scalar, *value);
		return 0;
	case KCTF_HOP_FORGET:
		*value = hop->offset;
		return 0;
	case KCTF_HOP_CURRENT:
		return target->running_task(target, value);
	case KCTF_HOP_THIS_CPU:
		*value += target->cpu_offset(target, target->this_cpu(target));
		return 0;
	default:
		return *value ? 0 : -EFAULT;
	}
}

int kctf_run_hops(const struct kctf_accessor *accessor, u64 root, u64 *result)
{
	return kctf_run_with(accessor->target->read, accessor, root, result);
}

struct kctf_type kctf_accessor_type(const struct kctf_accessor *accessor)
{
	while (accessor->next)
		accessor = accessor->next;
	return accessor->result.type;
}
EXPORT_SYMBOL_GPL(kctf_accessor_type);

int kctf_read_number(const struct kctf_accessor *accessor, u64 root, u64 *value)
{
	return kctf_read_with(accessor->target->read, accessor, root, value);
}

/* kctf.ko has its own, beside its read(). */
#ifndef __KERNEL__
int kctf_read(const struct kctf_accessor *accessor, u64 root, u64 *value)
{
	return kctf_read_number(accessor, root, value);
}
#endif

ssize_t kctf_read_bytes(const struct kctf_accessor *accessor, u64 root, void *buffer, size_t size)
{
	s64 needed = accessor->size;

	if (!accessor->result.is_place || accessor->result.is_bitfield || accessor->next ||
	    accessor->fields)
		return -EINVAL;
	if (needed < 0)
		return needed;
	if (needed > size)
		return -ENOSPC;
	if (needed > KCTF_MAX_ATOMIC_WORK * KCTF_BYTES_PER_UNIT &&
	    kctf_work_limit() == KCTF_MAX_ATOMIC_WORK)
		return -E2BIG;
	if (kctf_run_hops(accessor, root, &root) ||
	    kctf_fetch(accessor->target, buffer, root, needed))
		needed = -EFAULT;
	return kctf_accessor_is_stale(accessor) ? -ESTALE : needed;
}
EXPORT_SYMBOL_GPL(kctf_read_bytes);

/* A byte at a time, since a string may end just before an unmapped page. */
static ssize_t copy_string(const struct kctf_accessor *accessor, u64 address, char *buffer,
			   size_t size)
{
	const struct kctf_target *target = accessor->target;
	struct kctf_meter meter = { kctf_work_limit() };
	u64 limit = accessor->string_limit ?: U64_MAX;
	size_t len;
	u8 c;

	for (len = 0; len < limit; len++) {
		meter.work_left -= accessor->is_user_string ? KCTF_USER_WORK : KCTF_READ_WORK;
		if (accessor->is_user_string ? target->read_user(target, &c, address + len) :
		    target->read(target, &meter, &c, address + len, 1))
			return -EFAULT;
		if (!c)
			break;
		if (len == size - 1 || meter.work_left < 0)
			return -E2BIG;
		buffer[len] = c;
		buffer[len + 1] = '\0';
	}
	return len;
}

ssize_t kctf_read_string(const struct kctf_accessor *accessor, u64 root, char *buffer, size_t size)
{
	ssize_t result;
	u64 address;

	if (!size)
		return -E2BIG;
	*buffer = '\0';
	if (!accessor->is_string)
		return -EINVAL;
	result = accessor->number.bits ? kctf_read_number(accessor, root, &address) :
					 kctf_run_hops(accessor, root, &address);
	if (!result)
		result = copy_string(accessor, address, buffer, size);
	return kctf_accessor_is_stale(accessor) ? -ESTALE : result;
}
EXPORT_SYMBOL_GPL(kctf_read_string);

const char *kctf_explain_read(int err)
{
	switch (err) {
	case -EFAULT:
		return "a pointer is NULL, or does not lead to RAM";
	case -EUCLEAN:
		return "the list is corrupt or circular, or changed as it was read";
	case -E2BIG:
		return "the walk or the value is past the limit on its length";
	case -ERANGE:
		return "an index is outside its array, or is no CPU's";
	case -ESTALE:
		return "the variable's module has been unloaded";
	case -ENODATA:
		return "its type is void or incomplete; cast it";
	case -EOVERFLOW:
		return KCTF_LOST_LAYOUT;
	case -EINTR:
		return KCTF_KILLED;
	case -ENOMEM:
		return "out of memory";
	default:
		return "it cannot be read in this way";
	}
}
EXPORT_SYMBOL_GPL(kctf_explain_read);
