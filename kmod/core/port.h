/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * All that the core takes from its surroundings. The core is written as kernel
 * code; in user space, the same names are built on libc.
 */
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

static inline int kctf_zlib_begin(z_stream *stream, int window_bits)
{
	stream->workspace = kctf_alloc(1, zlib_inflate_workspacesize());
	return stream->workspace ? zlib_inflateInit2(stream, window_bits) : Z_MEM_ERROR;
}

static inline void kctf_zlib_end(z_stream *stream)
{
	kctf_free(stream->workspace);
}

#else /* !__KERNEL__ */

#include <arpa/inet.h>
#include <assert.h>
#include <ctype.h>
#include <endian.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>
#define ZLIB_CONST
#include <zlib.h>

#include <linux/types.h>

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;
typedef __s32 s32;
typedef __s64 s64;

#define U8_MAX UINT8_MAX
#define U16_MAX UINT16_MAX
#define U32_MAX UINT32_MAX
#define U64_MAX UINT64_MAX
#define S64_MAX INT64_MAX
#define BIT(n) (1UL << (n))
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define DIV_ROUND_UP(n, d) (((n) + (d) - 1) / (d))
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define min_t(type, a, b) min((type)(a), (type)(b))
#define __aligned(bytes) __attribute__((__aligned__(bytes)))
#define fallthrough __attribute__((__fallthrough__))
#define __printf(fmt, args) __attribute__((__format__(__printf__, fmt, args)))
#define check_add_overflow __builtin_add_overflow
#define check_mul_overflow __builtin_mul_overflow
#define div64_u64(dividend, divisor) ((dividend) / (divisor))
#define reciprocal_scale(value, range) ((u32)((u64)(value) * (range) >> 32))
#define cond_resched() ((void)0)
#define fatal_signal_pending(task) false
#define preemptible() true
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define swab64 __builtin_bswap64
#define noinline_for_stack __attribute__((__noinline__))
#define EXPORT_SYMBOL_GPL(symbol)

#define KCTF_LOAD(type, bytes) ({			\
	type loaded;					\
							\
	memcpy(&loaded, bytes, sizeof(loaded));		\
	loaded;						\
})
#define get_unaligned_le16(bytes) le16toh(KCTF_LOAD(u16, bytes))
#define get_unaligned_le32(bytes) le32toh(KCTF_LOAD(u32, bytes))
#define get_unaligned_le64(bytes) le64toh(KCTF_LOAD(u64, bytes))
#define get_unaligned_be16(bytes) be16toh(KCTF_LOAD(u16, bytes))
#define get_unaligned_be32(bytes) be32toh(KCTF_LOAD(u32, bytes))
#define get_unaligned_be64(bytes) be64toh(KCTF_LOAD(u64, bytes))

#define kctf_alloc(count, size) reallocarray(NULL, count, size)
#define kctf_zalloc calloc
#define kctf_free free
#define kctf_sort qsort
#define kctf_crc32 crc32
#define kctf_format_in6(text, bytes) inet_ntop(AF_INET6, bytes, text, KCTF_IN6_TEXT_SIZE)
#define kctf_zlib_begin inflateInit2
#define kctf_zlib_end inflateEnd
#define zlib_inflate inflate

static inline const void *memchr_inv(const void *start, int c, size_t size)
{
	const u8 *byte;

	for (byte = start; size--; byte++) {
		if (*byte != c)
			return byte;
	}
	return NULL;
}

static inline int kstrtou64(const char *text, unsigned int base, u64 *number)
{
	char *end;

	*number = strtoull(text, &end, base);
	return end == text || *end ? -EINVAL : 0;
}

#endif /* __KERNEL__ */

#define KCTF_IN6_TEXT_SIZE 48
#define KCTF_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

#include "include/linux/kctf_values.h"

#endif /* KCTF_PORT_H */
