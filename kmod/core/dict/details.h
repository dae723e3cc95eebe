/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A dict's details: what the .kctf section adds to it. None of these functions sleeps. */
#ifndef KCTF_DETAILS_H
#define KCTF_DETAILS_H

#include "core/bytes.h"
#include "core/format/format.h"
#include "core/meter.h"

struct kctf_ctf_dict;

struct kctf_details {
	void *buffer;
	/* These point into the buffer or the file. kctf_section.h has their layouts. */
	struct kctf_bytes tables[KCTF_NR_TABLES];
	/* Where each entry of KCTF_TABLE_COUNTS starts, since they differ in size. */
	u32 *count_offsets;
	u32 nr_counts;
};

const struct kctf_enum_details *kctf_enum_details(const struct kctf_ctf_dict *dict, u32 index);
u64 kctf_detailed_value(const struct kctf_ctf_dict *dict, const struct kctf_enum_details *details,
			u32 position);
u32 kctf_forward_size(const struct kctf_ctf_dict *dict, u32 index);
enum kctf_mark kctf_mark_of(const struct kctf_ctf_dict *dict, u32 index);
u32 kctf_details_symbol_count(const struct kctf_ctf_dict *dict, const char *name);
u32 kctf_symbol_word(const struct kctf_ctf_dict *dict, u32 symbol);
struct kctf_bytes kctf_parameters_at(const struct kctf_ctf_dict *dict, u32 word);
const char *kctf_next_parameter(struct kctf_bytes *parameters);
u8 kctf_table_byte(const struct kctf_ctf_dict *dict, enum kctf_table table, u32 index);
u8 kctf_member_alignment_byte(const struct kctf_ctf_dict *dict, u32 index, u32 position);
const char *kctf_details_name(const struct kctf_ctf_dict *dict, const u8 *word);
u32 kctf_seek_name(const struct kctf_ctf_dict *dict, struct kctf_meter *meter,
		   enum kctf_table table, size_t entry_size, const char *name, size_t len);

static inline bool kctf_symbol_is_percpu(const struct kctf_ctf_dict *dict, u32 symbol)
{
	return kctf_symbol_word(dict, symbol) & KCTF_SYMBOL_PERCPU;
}

#endif /* KCTF_DETAILS_H */
