/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A dict's details: what the .kctf section adds to it. Of these functions, only
 * kctf_details_symbol_count() may sleep.
 */
#ifndef KCTF_DETAILS_H
#define KCTF_DETAILS_H

#include "core/bytes.h"
#include "core/format/format.h"

struct kctf_ctf_dict;

/* These point into the file, or into the inflated tables. kctf_section.h has the layout. */
struct kctf_details {
	void *tables;
	const struct kctf_enum_details *enums;
	const u8 *values;
	const u8 *symbols;
	struct kctf_bytes names;
	const struct kctf_forward_details *forwards;
	const u8 *counts;
	u32 nr_forwards;
	u32 nr_counts;
	u32 nr_enums;
	u32 nr_symbols;
};

const struct kctf_enum_details *kctf_enum_details(const struct kctf_ctf_dict *dict, u32 index);
u64 kctf_detailed_value(const struct kctf_ctf_dict *dict, const struct kctf_enum_details *details,
			u32 position);
u32 kctf_forward_size(const struct kctf_ctf_dict *dict, u32 index);
u32 kctf_details_symbol_count(const struct kctf_ctf_dict *dict, const char *name);
bool kctf_symbol_is_percpu(const struct kctf_ctf_dict *dict, u32 symbol);
struct kctf_bytes kctf_symbol_parameters(const struct kctf_ctf_dict *dict, u32 symbol);
const char *kctf_next_parameter(struct kctf_bytes *parameters);

#endif /* KCTF_DETAILS_H */
