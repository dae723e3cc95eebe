/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which definition a name means in a view. All but listing works in any context. */
#ifndef KCTF_NAMES_H
#define KCTF_NAMES_H

#include "view.h"

/* Between an ambiguous name and the number of one of its definitions. */
#define KCTF_NUMBER_MARK "___"

#define KCTF_SHORT_CUT_WORK 2048

/* The definitions of a name in the nearest layer that has any. */
struct kctf_match {
	const struct kctf_dict *dict;
	const struct kctf_slot *slot;	/* the current one */
	struct kctf_key key;		/* without a number */
	u16 number;			/* of the current one, from 1 */
	u16 count;
	u8 place;
	u8 rivals;			/* the classes that are numbered together */
	bool is_picked;			/* the name had a number */
};

int kctf_names_match(const struct kctf_dict *dict, const struct kctf_key *key,
		     unsigned int classes, struct kctf_match *match);
int kctf_names_match_spelling(const struct kctf_dict *dict, int spelling,
			      struct kctf_match *match);
bool kctf_match_next(struct kctf_match *match);
bool kctf_match_is_declaration(const struct kctf_match *match);
bool kctf_match_defines(const struct kctf_match *other, struct kctf_match declared);
u32 kctf_match_type(const struct kctf_match *match);
struct kctf_type kctf_type_of_symbol(const struct kctf_dict *dict, enum kctf_place place, u32 index);
u32 kctf_names_complete(const struct kctf_dict *dict, u32 forward);
const char *kctf_names_list(const struct kctf_dict *dict, enum kctf_class class,
			    u32 *position);

/* @classes is a mask within one namespace. */
static inline const struct kctf_index *kctf_index_for(const struct kctf_layer *layer,
						      unsigned int classes)
{
	if (classes & KCTF_ANY_TYPE)
		return &layer->names[KCTF_NS_TYPES];
	return &layer->names[classes & KCTF_ANY_SYMBOL ? KCTF_NS_SYMBOLS : KCTF_NS_ENUMERATORS];
}

/*
 * The usual case of kctf_names_match(), in one probe of each layer: the first to have
 * the name has it once, as a definition in @classes.
 *
 * It needs no meter, since it gives up after little work.
 *
 * Return: its slot, or else NULL. *@place is KCTF_NR_PLACES if no layer has the name.
 */
static __always_inline const struct kctf_slot *kctf_names_find_sole(const struct kctf_dict *dict,
								    const struct kctf_key *key,
								    unsigned int classes,
								    enum kctf_place *place)
{
	s64 work_left = KCTF_SHORT_CUT_WORK;
	unsigned int i;

	for (i = 0; i < dict->nr_layers; i++) {
		const struct kctf_layer *layer = dict->layers[dict->nearest[i]];
		const struct kctf_index *index = kctf_index_for(layer, classes);
		const struct kctf_slot *slot;

		if (!index->nr_slots)
			continue;
		slot = kctf_index_probe(index, kctf_index_home(index, key), layer->strings, key,
					kctf_name_work(key->len), &work_left);
		if (slot && !slot->name)
			continue;
		*place = dict->nearest[i];
		return slot && !slot->has_namesake && !slot->is_forward &&
		       BIT(slot->class) & classes ? slot : NULL;
	}
	*place = KCTF_NR_PLACES;
	return NULL;
}

/* Without a number, and terminated. */
static inline const char *kctf_match_name(const struct kctf_match *match)
{
	return match->dict->layers[match->place]->strings + match->slot->name;
}

static inline bool kctf_match_is_ambiguous(const struct kctf_match *match)
{
	return match->count > 1 && !match->is_picked;
}

#endif /* KCTF_NAMES_H */
