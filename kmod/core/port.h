/* SPDX-License-Identifier: GPL-2.0-or-later */
/* All that the core takes from its surroundings. */
#ifndef KCTF_PORT_H
#define KCTF_PORT_H

#ifdef __KERNEL__

/* Most of the time to compile a file goes on headers, so what needs large ones is in port.c. */
#include <linux/bits.h>
#include <linux/build_bug.h>
#include <linux/crc32.h>
#include <linux/ctype.h>
#include <linux/errno.h>
#include <linux/export.h>
#include <linux/kernel.h>
#include <linux/math64.h>
#include <linux/overflow.h>
#include <linux/sort.h>
#include <linux/string.h>
#include <linux/swab.h>
#include <linux/zlib.h>
#ifdef KCTF_HAS_LINUX_UNALIGNED
#include <linux/unaligned.h>
#else
#include <asm/unaligned.h>
#endif

void *kctf_alloc(size_t count, size_t size);
void *kctf_zalloc(size_t count, size_t size);
void kctf_free(const void *memory);

#define kctf_sort(base, count, size, cmp) sort(base, count, size, cmp, NULL)
/* As zlib computes it. */
#define kctf_crc32(sum, bytes, size) (~crc32_le(~(sum), bytes, size))
#define kctf_format_in6(text, bytes) snprintf(text, KCTF_IN6_TEXT_SIZE, "%pI6c", bytes)

static inline int kctf_zlib_begin(z_stream *stream)
{
	stream->workspace = kctf_alloc(1, zlib_inflate_workspacesize());
	return stream->workspace ? zlib_inflateInit(stream) : Z_MEM_ERROR;
}

static inline void kctf_zlib_end(z_stream *stream)
{
	kctf_free(stream->workspace);
}

#else /* !__KERNEL__ */
#include "libkctf/port/port.h"
#endif /* __KERNEL__ */

#define KCTF_IN6_TEXT_SIZE 48
#define KCTF_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

#include "include/linux/kctf_values.h"

#endif /* KCTF_PORT_H */
