/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the .kctf section adds to one dict. Reading it works in any context. */
#ifndef KCTF_DETAILS_H
#define KCTF_DETAILS_H

#include "notes.h"

struct kctf_layer;

struct kctf_details {
	const struct kctf_enum_details *enums;
	const u8 *values;
	const u8 *symbols;
	struct kctf_bytes names;
	u32 nr_enums;
	u32 nr_symbols;
};

const struct kctf_enum_details *kctf_enum_details(const struct kctf_layer *layer, u32 index);
u64 kctf_detailed_value(const struct kctf_layer *layer, const struct kctf_enum_details *details,
			u32 position);
bool kctf_symbol_is_percpu(const struct kctf_layer *layer, u32 symbol);
struct kctf_bytes kctf_symbol_parameters(const struct kctf_layer *layer, u32 symbol);
const char *kctf_next_parameter(struct kctf_bytes *parameters);

#endif /* KCTF_DETAILS_H */
