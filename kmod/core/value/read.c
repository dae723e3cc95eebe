// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs compiled accessors. */

#include "value.h"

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

static u64 narrow(struct kctf_scalar scalar, u64 value)
{
	unsigned int spare = 64 - scalar.bits;

	value <<= spare;
	return scalar.is_signed ? (u64)((s64)value >> spare) : value >> spare;
}

/* Reads no byte outside the scalar. A packed bit-field can span nine bytes. */
static __always_inline int load(struct kctf_scalar scalar, u64 address, u64 *value)
{
	unsigned int skip = scalar.bit_offset;
	u8 bytes[sizeof(u64) + 1] __aligned(sizeof(u64)) = {};
	u64 word;

	if (kctf_read_memory(bytes, address, DIV_ROUND_UP(skip + scalar.bits, 8)))
		return -EFAULT;
	if (KCTF_BIG_ENDIAN)
		word = (get_unaligned_be64(bytes) << skip | bytes[8] >> (8 - skip)) >>
		       (64 - scalar.bits);
	else
		word = get_unaligned_le64(bytes) >> skip | (u64)bytes[8] << (63 - skip) << 1;
	*value = narrow(scalar, word);
	return 0;
}

int kctf_scalar_load(struct kctf_scalar scalar, u64 address, u64 *value)
{
	return load(scalar, address, value);
}

/* Nearly every hop follows a pointer, which needs no shifting or masking. */
static __always_inline int take_hop(const struct kctf_hop *hop, u64 *value)
{
	u64 address = *value + hop->offset;

	if (likely(hop->loads && hop->scalar.bits == 64 && !hop->scalar.bit_offset))
		return kctf_read_memory(value, address, sizeof(*value));
	if (hop->loads)
		return kctf_scalar_load(hop->scalar, address, value);
	*value = narrow(hop->scalar, address);
	return 0;
}

/* Gives the result's address if it is a place, and else its value. */
static __always_inline int run(const struct kctf_accessor *accessor, u64 root, u64 *result)
{
	const struct kctf_hop *hop;

	for (hop = accessor->hops; hop < accessor->hops + accessor->nr_hops; hop++) {
		if (take_hop(hop, &root))
			return -EFAULT;
	}
	*result = root + accessor->result.offset;
	return 0;
}

struct kctf_type kctf_accessor_type(const struct kctf_accessor *accessor)
{
	return accessor->result.type;
}
EXPORT_SYMBOL_GPL(kctf_accessor_type);

int kctf_read(const struct kctf_accessor *accessor, u64 root, u64 *value)
{
	const struct kctf_operand *result = &accessor->result;

	if (!result->scalar.bits)
		return -EINVAL;
	if (run(accessor, root, &root))
		return -EFAULT;
	if (result->is_place)
		return load(result->scalar, root, value);
	*value = narrow(result->scalar, root);
	return 0;
}
EXPORT_SYMBOL_GPL(kctf_read);

ssize_t kctf_read_bytes(const struct kctf_accessor *accessor, u64 root, void *buffer, size_t size)
{
	s64 needed = accessor->size;

	if (!accessor->result.is_place || accessor->result.is_bitfield)
		return -EINVAL;
	if (needed < 0)
		return needed;
	if (needed > size)
		return -ENOSPC;
	if (!preemptible() && needed > KCTF_MAX_ATOMIC_WORK * KCTF_BYTES_PER_UNIT)
		return -E2BIG;
	if (run(accessor, root, &root) || kctf_read_memory(buffer, root, needed))
		return -EFAULT;
	return needed;
}
EXPORT_SYMBOL_GPL(kctf_read_bytes);

/* A byte at a time, since a string may end just before an unmapped page. */
ssize_t kctf_read_string(const struct kctf_accessor *accessor, u64 root, char *buffer, size_t size)
{
	u64 limit = accessor->string_limit ?: U64_MAX, address;
	size_t len;
	int err;
	char c;

	if (!size)
		return -E2BIG;
	*buffer = '\0';
	size = min_t(size_t, size, kctf_work_limit() / KCTF_READ_WORK);
	if (!accessor->is_string)
		return -EINVAL;
	err = accessor->result.scalar.bits ? kctf_read(accessor, root, &address) :
					     run(accessor, root, &address);
	for (len = 0; !err && len < limit; len++) {
		err = kctf_read_memory(&c, address + len, 1);
		if (err || !c)
			break;
		if (len == size - 1)
			return -E2BIG;
		buffer[len] = c;
		buffer[len + 1] = '\0';
	}
	return err ? err : (ssize_t)len;
}
EXPORT_SYMBOL_GPL(kctf_read_string);

int kctf_read_text(const struct kctf_accessor *accessor, u64 root,
		   const struct kctf_format *format, char *buffer, size_t size)
{
	const struct kctf_operand *result = &accessor->result;
	u64 found;

	if (size)
		*buffer = '\0';
	if (result->scalar.bits) {
		if (kctf_read(accessor, root, &found))
			return -EFAULT;
		return kctf_print_scalar(result->type, found, format, buffer, size);
	}
	if (run(accessor, root, &found))
		return -EFAULT;
	return kctf_print(result->type, (const void *)(unsigned long)found, format, buffer, size);
}
EXPORT_SYMBOL_GPL(kctf_read_text);
