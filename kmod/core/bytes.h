/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Bounds-checked access to bytes that nothing has vouched for yet. */
#ifndef KCTF_BYTES_H
#define KCTF_BYTES_H

#include "limits.h"
#include "port.h"

struct kctf_bytes {
	const u8 *data;
	size_t size;
};

/* Return: false if the range does not lie within @whole. */
static inline bool kctf_bytes_slice(struct kctf_bytes whole, u64 offset,
				    u64 size, struct kctf_bytes *part)
{
	if (offset > whole.size || size > whole.size - offset)
		return false;
	/* Empty bytes may be NULL, to which C lets nothing be added. */
	part->data = offset ? whole.data + offset : whole.data;
	part->size = size;
	return true;
}

static inline bool kctf_bytes_from(struct kctf_bytes whole, u64 offset,
				   struct kctf_bytes *rest)
{
	return kctf_bytes_slice(whole, offset, whole.size - offset, rest);
}

/* Return: NULL unless a terminated string starts at @offset. */
static inline const char *kctf_bytes_string(struct kctf_bytes bytes, u64 offset)
{
	if (offset >= bytes.size ||
	    !memchr(bytes.data + offset, 0, bytes.size - offset))
		return NULL;
	return (const char *)bytes.data + offset;
}

/* The same, for a string that must be within the limit on names. */
static inline const char *kctf_bytes_name(struct kctf_bytes bytes, u64 offset)
{
	if (!kctf_bytes_from(bytes, offset, &bytes))
		return NULL;
	if (bytes.size > KCTF_MAX_NAME)
		bytes.size = KCTF_MAX_NAME;
	return kctf_bytes_string(bytes, 0);
}

static inline u64 kctf_read_uint(const u8 *at, size_t width, bool big_endian)
{
	switch (width) {
	case 2:
		return big_endian ? get_unaligned_be16(at) : get_unaligned_le16(at);
	case 4:
		return big_endian ? get_unaligned_be32(at) : get_unaligned_le32(at);
	default:
		return big_endian ? get_unaligned_be64(at) : get_unaligned_le64(at);
	}
}

/* Whether @bytes start with @magic, a number of @width bytes, in either byte order. */
static inline bool kctf_bytes_start_with(struct kctf_bytes bytes, size_t width, u32 magic)
{
	return bytes.size >= width && (kctf_read_uint(bytes.data, width, false) == magic ||
				       kctf_read_uint(bytes.data, width, true) == magic);
}

#endif /* KCTF_BYTES_H */
