/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The value stage: compiles expressions to accessors, runs them, and prints what they read.
 * It reaches memory only through kctf_read_memory(), and the rest of the world through hooks.h.
 */
#ifndef KCTF_VALUE_H
#define KCTF_VALUE_H

#include "core/print/print.h"
#include "hooks.h"

#define KCTF_MAX_HOPS		32
#define KCTF_MAX_CAST_VIEWS	8

/* Some bits that hold an integer, enum or pointer. */
struct kctf_scalar {
	u8 bit_offset;	/* within the first byte */
	u8 bits;	/* at most 64; 0 if the type is no such thing */
	bool is_signed;
};

/*
 * An accessor runs on one 64-bit value, which starts as the root. Each hop adds @offset to that
 * value. Then, if it @loads, it replaces the value by the scalar at that address; otherwise it
 * narrows the value to the scalar's width, as a cast does.
 */
struct kctf_hop {
	u64 offset;
	struct kctf_scalar scalar;
	bool loads;
};

/* What an expression denotes after its hops and @offset: a value, or the place in memory of one. */
struct kctf_operand {
	struct kctf_type type;
	u64 offset;
	struct kctf_scalar scalar;
	bool is_place;
	bool is_bitfield;
};

struct kctf_accessor {
	struct kctf_operand result;
	s64 size;	/* of the result, or why it has none */
	/* For strings: how far one may run in place, or else 0 for no limit. */
	u64 string_limit;
	bool is_string;
	unsigned int nr_hops;
	unsigned int nr_views;
	struct kctf_hop hops[KCTF_MAX_HOPS];
	/* The views that it holds: the root's, and one for each cast to MODULE:NAME. */
	struct kctf_dict *views[1 + KCTF_MAX_CAST_VIEWS];
};

/* The work of one kctf_read_memory(), besides its bytes, and of the fault if there is one. */
#define KCTF_READ_WORK	3
#define KCTF_FAULT_WORK	100
/* The bytes that it copies for a unit of work. An unaligned copy goes a byte at a time. */
#define KCTF_BYTES_PER_UNIT 3

int kctf_compile_expression(struct kctf_accessor *accessor, struct kctf_type root,
			    const char *expression, struct kctf_blame *blame);

struct kctf_scalar kctf_scalar_of(const struct kctf_context *ctx, struct kctf_type type);
int kctf_scalar_load(struct kctf_scalar scalar, u64 address, u64 *value);
int kctf_print_scalar(struct kctf_type type, u64 value, const struct kctf_format *format,
		      char *buffer, size_t size);

#endif /* KCTF_VALUE_H */
