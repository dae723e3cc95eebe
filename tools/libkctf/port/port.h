/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The core is written as kernel code. This builds the names that it uses on libc and zlib. */
#ifndef KCTF_LIBC_PORT_H
#define KCTF_LIBC_PORT_H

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
#define S32_MAX INT32_MAX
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
#define div64_s64 div64_u64
#define reciprocal_scale(value, range) ((u32)((u64)(value) * (range) >> 32))
#define cond_resched() ((void)0)
#define fatal_signal_pending(task) false
#define preemptible() true
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define __ffs64 __builtin_ctzll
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
#define kctf_zlib_begin(stream) inflateInit2(stream, MAX_WBITS)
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

#endif /* KCTF_LIBC_PORT_H */
