// SPDX-License-Identifier: GPL-2.0-or-later
/* Inflating is most of a short run, and libdeflate does it in a third of zlib's time. */

#include <libdeflate.h>
#include <sys/mman.h>
#include <unistd.h>

#include "ctftool.h"

#define WORTH_POPULATING (256U << 10)

/* libdeflate takes a few malformed streams that zlib, and so the kernel, refuses. */
bool inflates_as_kernel;

/* One call costs less than a fault for each page. Older kernels refuse it, harmlessly. */
static void populate(void *buffer, size_t size)
{
	size_t page = getpagesize(), skipped = -(uintptr_t)buffer % page;

	if (size >= WORTH_POPULATING)
		madvise(buffer + skipped, (size - skipped) / page * page, MADV_POPULATE_WRITE);
}

size_t kctf_fast_inflate(const void *packed, size_t packed_size, void *out, size_t size)
{
	struct libdeflate_decompressor *decompressor;
	size_t used;

	if (inflates_as_kernel)
		return 0;
	decompressor = libdeflate_alloc_decompressor();
	populate(out, size);
	if (!decompressor ||
	    libdeflate_zlib_decompress_ex(decompressor, packed, packed_size, out, size, &used, NULL))
		used = 0;
	libdeflate_free_decompressor(decompressor);
	return used;
}
