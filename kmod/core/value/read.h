/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How an accessor is run, given the target's read(). It is inline so that kctf.ko, which has one
 * target and runs accessors in probes, can name that function rather than call through a pointer.
 */
#ifndef KCTF_READ_H
#define KCTF_READ_H

typedef int (*kctf_read_t)(const struct kctf_target *target, struct kctf_meter *meter, void *buffer,
			   u64 address, size_t size);

int kctf_take_rare_hop(const struct kctf_target *target, const struct kctf_hop *hop, u64 *value);

static inline u64 kctf_narrow(struct kctf_scalar scalar, u64 value)
{
	unsigned int spare = 64 - scalar.bits;

	value <<= spare;
	return scalar.is_signed ? (u64)((s64)value >> spare) : value >> spare;
}

/* Reads no byte outside the scalar. A packed bit-field can span nine bytes. */
static __always_inline int kctf_load_with(kctf_read_t read, const struct kctf_target *target,
					  struct kctf_meter *meter, struct kctf_scalar scalar,
					  u64 address, u64 *value)
{
	unsigned int skip = scalar.bit_offset;
	u8 bytes[sizeof(u64) + 1] __aligned(sizeof(u64)) = {};
	u64 word;

	if (read(target, meter, bytes, address, DIV_ROUND_UP(skip + scalar.bits, 8)))
		return -EFAULT;
	if (KCTF_BIG_ENDIAN)
		word = (get_unaligned_be64(bytes) << skip | bytes[8] >> (8 - skip)) >>
		       (64 - scalar.bits);
	else
		word = get_unaligned_le64(bytes) >> skip | (u64)bytes[8] << (63 - skip) << 1;
	*value = kctf_narrow(scalar, word);
	return 0;
}

/* Gives the result's address if it is a place, and else its value. */
static __always_inline int kctf_run_with(kctf_read_t read, const struct kctf_accessor *accessor,
					 u64 root, u64 *result)
{
	const struct kctf_hop *hop;

	for (hop = accessor->hops; hop < accessor->hops + accessor->nr_hops; hop++) {
		/* Nearly every hop follows a pointer, which needs no shifting or masking. */
		bool is_word = hop->kind == KCTF_HOP_LOAD && hop->scalar.bits == 64 &&
			       !hop->scalar.bit_offset;

		if (is_word ? read(accessor->target, NULL, &root, root + hop->offset, sizeof(root)) :
			      kctf_take_rare_hop(accessor->target, hop, &root))
			return -EFAULT;
	}
	*result = root + accessor->result.offset;
	return 0;
}

/* As kctf_read(). */
static __always_inline int kctf_read_with(kctf_read_t read, const struct kctf_accessor *accessor,
					  u64 root, u64 *value)
{
	int err;

	if (!accessor->number.bits)
		return -EINVAL;
	err = kctf_run_with(read, accessor, root, &root);
	if (!err && accessor->result.is_place)
		err = kctf_load_with(read, accessor->target, NULL, accessor->number, root, &root);
	if (kctf_accessor_is_stale(accessor))
		return -ESTALE;
	if (!err)
		*value = kctf_narrow(accessor->number, root);
	return err;
}

#endif /* KCTF_READ_H */
