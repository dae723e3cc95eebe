/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Goes through all that a view's dicts store, whether or not a name leads to it. This is for
 * ctftool, which dumps, checks and converts whole dicts.
 */
#ifndef KCTF_INVENTORY_H
#define KCTF_INVENTORY_H

#include "core/types/types.h"

struct kctf_dict_summary {
	const char *dialect;
	bool is_child;
	u8 pointer_size;
	u32 nr_types;
	u32 nr_symbols;
	size_t decoded_size;
};

static inline const struct kctf_records *kctf_own_records(const struct kctf_dict *view)
{
	return &view->dicts[kctf_own_role(view)]->records;
}

static inline struct kctf_dict_summary kctf_summarise_own_dict(const struct kctf_dict *view)
{
	const struct kctf_records *records = kctf_own_records(view);

	return (struct kctf_dict_summary) {
		.dialect = records->producer.dialect,
		.is_child = records->is_child,
		.pointer_size = view->pointer_size,
		.nr_types = records->nr_types,
		.nr_symbols = records->nr_symbols,
		.decoded_size = records->nr_type_words * sizeof(u32) + records->strings_size +
				records->nr_symbols * sizeof(*records->symbols),
	};
}

/* Return: the view, as if nothing were known to be lost. It points into @copies. */
static inline struct kctf_dict kctf_view_as_stored(const struct kctf_dict *view,
						   struct kctf_ctf_dict copies[KCTF_NR_ROLES])
{
	struct kctf_dict stored = *view;
	enum kctf_role role;

	for (role = 0; role < KCTF_NR_ROLES; role++) {
		if (!view->dicts[role])
			continue;
		copies[role] = *view->dicts[role];
		copies[role].losses = NULL;
		stored.dicts[role] = &copies[role];
	}
	return stored;
}

static inline u32 kctf_types_in_role(const struct kctf_dict *view, enum kctf_role role)
{
	return view->dicts[role] ? view->dicts[role]->records.nr_types : 0;
}

/* Return: the type after @id, or the first if that is 0, in the order of search; 0 at the end. */
static inline u32 kctf_next_id(const struct kctf_dict *view, u32 id)
{
	unsigned int i = 0;

	if (id && (id & KCTF_ID_INDEX) < kctf_types_in_role(view, kctf_id_role(id)))
		return id + 1;
	while (id && view->search_order[i++] != kctf_id_role(id))
		;
	for (; i < view->nr_searched; i++) {
		if (kctf_types_in_role(view, view->search_order[i]))
			return kctf_make_id(view->search_order[i], 1);
	}
	return 0;
}

#define kctf_for_each_id(id, view) \
	for (id = kctf_next_id(view, 0); id; id = kctf_next_id(view, id))

/* The own dict is searched first, so its types come first. */
#define kctf_for_each_own_id(id, view) \
	for (id = kctf_next_id(view, 0); id && kctf_id_role(id) == kctf_own_role(view); \
	     id = kctf_next_id(view, id))

/* Numbers a view's IDs from 0 without gaps, for an array that has an element for each. */
static inline u32 kctf_id_ordinal(const struct kctf_dict *view, u32 id)
{
	u32 role, ordinal = id & KCTF_ID_INDEX;

	for (role = 0; role < kctf_id_role(id); role++)
		ordinal += kctf_types_in_role(view, role);
	return ordinal;
}

static inline u32 kctf_nr_ordinals(const struct kctf_dict *view)
{
	enum kctf_role last = KCTF_NR_ROLES - 1;

	return kctf_id_ordinal(view, kctf_make_id(last, kctf_types_in_role(view, last))) + 1;
}

/* Return: the ID as the type's own dict stores it. */
static inline u32 kctf_id_as_stored(u32 id)
{
	return id & (KCTF_ID_CHILD | KCTF_ID_INDEX);
}

static inline const struct kctf_producer *kctf_id_producer(const struct kctf_dict *view, u32 id)
{
	return &kctf_id_dict(view, id)->records.producer;
}

static inline bool kctf_view_has_unknown_array_order(const struct kctf_dict *view)
{
	unsigned int i;

	for (i = 0; i < view->nr_searched; i++) {
		const struct kctf_records *records = &view->dicts[view->search_order[i]]->records;

		if (records->producer.array_order == KCTF_ARRAYS_UNKNOWN)
			return true;
	}
	return false;
}

/* Gives symbol @position of the own dict, whose type may be 0. Return: false past the last. */
static inline bool kctf_own_symbol(const struct kctf_dict *view, u32 position, const char **name,
				   u32 *type)
{
	const struct kctf_records *records = kctf_own_records(view);

	if (position >= records->nr_symbols)
		return false;
	*name = records->strings + records->symbols[position].name;
	*type = kctf_id_from_stored(kctf_make_id(kctf_own_role(view), 0),
				    records->symbols[position].type);
	return true;
}

/* Return: label @position of the own dict; NULL past the last. */
static inline const char *kctf_own_label(const struct kctf_dict *view, u32 position)
{
	const struct kctf_records *records = kctf_own_records(view);

	if (position >= records->nr_labels)
		return NULL;
	return records->strings + records->labels[position].name;
}

/* Whether the kernel's BTF gave a function or variable this declaration tag. */
static inline bool kctf_match_has_tag(const struct kctf_match *match, const char *tag)
{
	const struct kctf_ctf_dict *dict = match->view->dicts[match->role];
	const struct kctf_tag_details *tags = kctf_table_entries(dict, KCTF_TABLE_TAGS);
	const char *name = kctf_match_name(match);
	struct kctf_meter unlimited = { S64_MAX };
	u32 i = kctf_seek_name(dict, &unlimited, KCTF_TABLE_TAGS, sizeof(*tags), name, strlen(name));

	for (; i < kctf_table_length(dict, KCTF_TABLE_TAGS, sizeof(*tags)) &&
	     !strcmp(kctf_details_name(dict, tags[i].name), name); i++) {
		if (!strcmp(kctf_details_name(dict, tags[i].text), tag))
			return true;
	}
	return false;
}

#endif /* KCTF_INVENTORY_H */
