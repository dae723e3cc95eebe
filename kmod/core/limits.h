/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The limits that bound every allocation, walk and answer. */
#ifndef KCTF_LIMITS_H
#define KCTF_LIMITS_H

#define KCTF_MAX_ARCHIVE_SIZE	(256U << 20)
#define KCTF_MAX_DICTS		65536U
/* Of one dict, inflated. The hash tables pack offsets of this size into bit-fields. */
#define KCTF_MAX_DICT_SIZE	(128U << 20)
#define KCTF_MAX_TYPES		(4U << 20)
#define KCTF_MAX_NAME		4096U
/* Different definitions of one name in one dict. */
#define KCTF_MAX_NAMESAKES	1024U
/* Types in a chain of typedefs, pointers, arrays or members held by value. */
#define KCTF_MAX_CHAIN		128U
/* Structs within structs, or parameter lists within parameter lists. */
#define KCTF_MAX_NESTING	24U
#define KCTF_MAX_LABELS		4096U
/* Units of work in one call; meter.h says what a unit is. */
#define KCTF_MAX_WORK		(1U << 24)
/* The same where the caller cannot be preempted: under 5 million instructions. */
#define KCTF_MAX_ATOMIC_WORK	135000U
/* Steps, such as a pair of members, in one comparison of two types. */
#define KCTF_MAX_COMPARE_STEPS		(1U << 18)
/* The same, in all the comparisons that one lookup of a name makes. */
#define KCTF_MAX_NAME_STEPS	(1U << 14)
/* Bytes of a query, with its NUL, and of an answer. */
#define KCTF_MAX_QUERY		4096U
#define KCTF_MAX_TEXT		(4U << 20)

#endif /* KCTF_LIMITS_H */
