// SPDX-License-Identifier: GPL-2.0-or-later
/* A target that is only some bytes. They may be from any boot, so no address has a symbol. */

#include "kernel.h"

static int read_bytes(const struct kctf_target *target, struct kctf_meter *meter, void *buffer,
		      u64 address, size_t size)
{
	struct kctf_bytes part;

	if (!kctf_bytes_slice(((const struct bytes_target *)target)->bytes,
			      address - ADDRESS_OF_BYTES, size, &part))
		return -EFAULT;
	memcpy(buffer, part.data, size);
	return 0;
}

static int print_no_symbol(const struct kctf_target *target, struct kctf_meter *meter,
			   struct kctf_text *text, u64 address, bool is_code)
{
	return -ENOENT;
}

struct bytes_target target_of_bytes(struct kctf_bytes bytes)
{
	return (struct bytes_target) {
		{ .read = read_bytes, .print_error = print_error, .print_symbol = print_no_symbol },
		bytes,
	};
}
