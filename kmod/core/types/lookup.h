/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which definition a name means in a view. */
#ifndef KCTF_LOOKUP_H
#define KCTF_LOOKUP_H

#include "context.h"

/* In "NAME___2", which picks the second of an ambiguous name's definitions. */
#define KCTF_NUMBER_MARK "___"

/*
 * The result of a lookup: the definitions of a name in the nearest dict that has any. One
 * of them is current, and kctf_match_next() moves on to the next.
 */
struct kctf_match {
	const struct kctf_dict *view;
	const struct kctf_slot *slot;	/* of the current definition */
	struct kctf_key key;		/* the name, without a number */
	u16 number;			/* of the current definition, from 1 */
	u16 count;
	u8 role;			/* of the dict that they are in */
	u8 classes;			/* a mask: definitions of these classes are counted */
	bool is_picked;			/* a number in the name picked the current one */
};

static_assert(KCTF_MAX_NAMESAKES <= U16_MAX, "count must hold every number of namesakes");
static_assert(BIT(KCTF_NR_CLASSES) - 1 <= U8_MAX, "classes must have a bit for every class");

int kctf_look_up(const struct kctf_context *ctx, const struct kctf_key *key, unsigned int classes,
		 struct kctf_match *match);
int kctf_look_up_spelling(const struct kctf_context *ctx, int spelling, struct kctf_match *match);
bool kctf_match_next(const struct kctf_context *ctx, struct kctf_match *match);
bool kctf_match_is_unsized_array(const struct kctf_context *ctx, const struct kctf_match *match);
bool kctf_match_completes_array(const struct kctf_context *ctx, const struct kctf_match *other,
				struct kctf_match declared);
u32 kctf_match_id(const struct kctf_match *match);
struct kctf_type kctf_match_symbol_type(const struct kctf_match *match);
void kctf_match_enumerator(const struct kctf_context *ctx, const struct kctf_match *match,
			   struct kctf_enumerator *found);
int __kctf_find_symbol(const struct kctf_context *ctx, const char *name, size_t len,
		       struct kctf_type *type);

u32 kctf_complete_forward(const struct kctf_context *ctx, u32 forward);
const char *kctf_next_name(const struct kctf_dict *view, enum kctf_class class, u32 *position);

static inline enum kctf_class kctf_match_class(const struct kctf_match *match)
{
	return match->slot->class;
}

static inline bool kctf_match_is_symbol(const struct kctf_match *match)
{
	return BIT(match->slot->class) & KCTF_ANY_SYMBOL;
}

/* If so, the view has no definition of the tag at all. */
static inline bool kctf_match_is_forward(const struct kctf_match *match)
{
	return match->slot->is_forward;
}

static inline bool kctf_match_is_ambiguous(const struct kctf_match *match)
{
	return match->count > 1 && !match->is_picked;
}

/* Return: the table that holds @classes, which must all be of one namespace. */
static inline const struct kctf_name_index *kctf_index_for(const struct kctf_ctf_dict *dict,
							   unsigned int classes)
{
	if (classes & KCTF_ANY_TYPE)
		return &dict->names[KCTF_NS_TYPES];
	return &dict->names[classes & KCTF_ANY_SYMBOL ? KCTF_NS_SYMBOLS : KCTF_NS_ENUMERATORS];
}

/* Return: the name, without a number, and terminated. */
static inline const char *kctf_match_name(const struct kctf_match *match)
{
	const struct kctf_ctf_dict *dict = match->view->dicts[match->role];
	const struct kctf_name_index *index = kctf_index_for(dict, BIT(match->slot->class));

	return kctf_index_name(index, &dict->records, match->slot - index->slots);
}

#define KCTF_SHORT_CUT_WORK 2048

/*
 * A short cut for the usual case of kctf_look_up(), in which the nearest dict that has the
 * name has it just once, as a definition in @classes. It gives up after little work, and
 * so needs no context.
 *
 * Return: that definition's slot; or else NULL. In either case, *@role is KCTF_NR_ROLES if
 * it is certain that no dict has the name.
 */
static __always_inline const struct kctf_slot *kctf_find_sole_slot(const struct kctf_dict *view,
								   const struct kctf_key *key,
								   unsigned int classes,
								   enum kctf_role *role)
{
	s64 work_left = KCTF_SHORT_CUT_WORK;
	unsigned int i;

	for (i = 0; i < view->nr_searched; i++) {
		const struct kctf_ctf_dict *dict = view->dicts[view->search_order[i]];
		const struct kctf_name_index *index = kctf_index_for(dict, classes);
		const struct kctf_slot *slot;
		bool is_found;
		u32 at;

		if (!index->nr_slots)
			continue;
		at = kctf_index_home(index, key);
		is_found = kctf_index_probe(index, &dict->records, key, &at, &work_left);
		if (!is_found && work_left >= 0)
			continue;
		*role = view->search_order[i];
		slot = &index->slots[at];
		return is_found && !slot->has_namesake && !slot->is_forward &&
		       BIT(slot->class) & classes ? slot : NULL;
	}
	*role = KCTF_NR_ROLES;
	return NULL;
}

#endif /* KCTF_LOOKUP_H */
