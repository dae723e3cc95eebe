/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The members of structs and unions. All of it works in any context. */
#ifndef KCTF_FIELDS_H
#define KCTF_FIELDS_H

#include "view.h"

/* A member, with the width and offset of a bit-field's type folded in. */
struct kctf_placement {
	u64 bit_offset;
	u32 type;
	u16 bits;	/* of a bit-field */
	bool is_bitfield;
};

/* A struct or union, and the position of one of its members. */
struct kctf_cursor {
	u32 id;
	u32 position;
};

struct kctf_placement kctf_field_place(const struct kctf_dict *dict, struct kctf_cursor at);
s64 kctf_placement_bits(const struct kctf_dict *dict, const struct kctf_placement *placement);
void kctf_field_describe(const struct kctf_dict *dict, struct kctf_cursor at,
			 const struct kctf_placement *placement, struct kctf_member *member);
bool kctf_field_find_own(const struct kctf_dict *dict, struct kctf_cursor *at,
			 const struct kctf_key *key);
bool kctf_field_is_trailing(const struct kctf_dict *dict, struct kctf_cursor at);
int kctf_field_find(const struct kctf_dict *dict, u32 id, const struct kctf_key *key,
		    struct kctf_cursor *found, u64 *holder_bit_offset);

static inline u32 kctf_field_count(const struct kctf_dict *dict, u32 id)
{
	return kctf_record_count(kctf_id_record(dict, id));
}

static inline const char *kctf_field_name(const struct kctf_dict *dict, struct kctf_cursor at)
{
	const struct kctf_record *record = kctf_id_record(dict, at.id);

	return kctf_id_string(dict, at.id, kctf_record_field(record, at.position)->name);
}

#endif /* KCTF_FIELDS_H */
