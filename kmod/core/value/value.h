/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef KCTF_ACCESSOR_H
#define KCTF_ACCESSOR_H

#include "core/types/type.h"

#define KCTF_MAX_HOPS		32
#define KCTF_MAX_CAST_DICTS	8

/* Some bits that hold an integer, enum or pointer. */
struct kctf_scalar {
	u8 bit_offset;	/* within the first byte */
	u8 bits;	/* at most 64; 0 if the type is no such thing */
	bool is_signed;
};

/* Adds @offset to the value in hand; then replaces it by what is there, or narrows it. */
struct kctf_hop {
	u64 offset;
	struct kctf_scalar scalar;
	bool loads;
};

/* What an expression denotes, after its hops: a value, or a place that holds one. */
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
	unsigned int nr_dicts;
	struct kctf_hop hops[KCTF_MAX_HOPS];
	struct kctf_dict *dicts[1 + KCTF_MAX_CAST_DICTS];
};

/* One more hold on a dict that the caller holds, for kctf_dict_put(). */
struct kctf_dict *kctf_dict_get_again(const struct kctf_dict *held);

/* Return: how many symbols a loaded module has; for NULL, the most that any has had. */
u32 kctf_module_symtab_size(const char *name);

/* The work of one no-fault copy, besides its bytes, and of the fault if there is one. */
#define KCTF_PEEK_WORK	3
#define KCTF_FAULT_WORK	100

struct kctf_scalar kctf_scalar_of(struct kctf_type type);
u64 kctf_scalar_narrow(struct kctf_scalar scalar, u64 value);
int kctf_scalar_load(struct kctf_scalar scalar, u64 address, u64 *value);
int kctf_peek(void *buffer, u64 address, size_t size);
int kctf_print_scalar(struct kctf_type type, u64 value, const struct kctf_format *format,
		      char *buffer, size_t size);

#endif /* KCTF_ACCESSOR_H */
