/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Steps through the slots that have one name. This is private to the types stage. */
#ifndef KCTF_NAMESAKES_H
#define KCTF_NAMESAKES_H

#include "lookup.h"

const struct kctf_slot *kctf_next_namesake(const struct kctf_context *ctx, enum kctf_role role,
					   unsigned int classes, const struct kctf_key *key,
					   const struct kctf_slot *previous);
bool kctf_look_up_in_dict(const struct kctf_context *ctx, struct kctf_match *match,
			  enum kctf_role role, unsigned int classes, bool want_forward);
struct kctf_type kctf_type_of_symbol(const struct kctf_dict *view, enum kctf_role role, u32 index);

static inline bool kctf_slot_is(const struct kctf_slot *slot, unsigned int classes, bool is_forward)
{
	return BIT(slot->class) & classes && slot->is_forward == is_forward;
}

#endif /* KCTF_NAMESAKES_H */
