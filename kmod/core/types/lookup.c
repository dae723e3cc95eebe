// SPDX-License-Identifier: GPL-2.0-or-later

#include "core/limits.h"
#include "lookup.h"
#include "type.h"

/* Return: the next slot after @previous, or else the first, that bears @key; or NULL. */
static const struct kctf_slot *next_bearer(const struct kctf_dict *dict, enum kctf_place place,
					   unsigned int classes, const struct kctf_key *key,
					   const struct kctf_slot *previous)
{
	const struct kctf_layer *layer = dict->layers[place];
	const struct kctf_index *index = kctf_index_for(layer, classes);
	const struct kctf_slot *start, *slot;
	s64 allowed = kctf_work_left(dict), left = allowed;

	if (previous ? !previous->has_namesake : !index->nr_slots)
		return NULL;
	start = previous ? kctf_index_step(index, previous) : kctf_index_home(index, key);
	slot = kctf_index_probe(index, start, layer->strings, key, 2 + kctf_name_work(key->len), &left);
	kctf_dict_charge(dict, allowed - left);
	return slot && slot->name ? slot : NULL;
}

static bool slot_is(const struct kctf_slot *slot, unsigned int classes, bool forward)
{
	return BIT(slot->class) & classes && slot->is_forward == forward;
}

/* Points @match at the first rival, if the layer at @place has one of @classes. */
static bool match_in_layer(struct kctf_match *match, enum kctf_place place,
			   unsigned int classes, bool forward)
{
	const struct kctf_dict *dict = match->dict;
	const struct kctf_slot *first = next_bearer(dict, place, classes, &match->key, NULL);
	const struct kctf_slot *slot;
	unsigned int present = 0;

	for (slot = first; slot; slot = next_bearer(dict, place, classes, &match->key, slot)) {
		if (slot_is(slot, classes, forward))
			present |= BIT(slot->class);
	}
	if (!present)
		return false;

	/* Types have an order of preference; a function and a variable have none. */
	match->rivals = present & KCTF_ANY_SYMBOL ? KCTF_ANY_SYMBOL : present & -present;
	match->place = place;
	match->number = 1;
	match->count = 0;
	for (slot = first; slot; slot = next_bearer(dict, place, classes, &match->key, slot)) {
		if (slot_is(slot, match->rivals, forward) && !match->count++)
			match->slot = slot;
	}
	return match->count;
}

static bool match_in_view(struct kctf_match *match, unsigned int classes, bool forward)
{
	unsigned int i;

	for (i = 0; i < match->dict->nr_layers; i++) {
		if (match_in_layer(match, match->dict->nearest[i], classes, forward))
			return true;
	}
	return false;
}

/* Return: false if this definition is the last or was picked by number, or the work ran out. */
bool kctf_match_next(struct kctf_match *match)
{
	const struct kctf_slot *slot = match->slot;

	if (match->is_picked || match->number == match->count)
		return false;
	do {
		slot = next_bearer(match->dict, match->place, match->rivals, &match->key, slot);
		if (!slot)
			return false;
	} while (!slot_is(slot, match->rivals, false));
	match->slot = slot;
	match->number++;
	return true;
}

/* Return: the number that @key ends in, which is then cut off; else 0. */
static unsigned int take_number(struct kctf_key *key)
{
	size_t mark = strlen(KCTF_NUMBER_MARK), digits = key->len, at;
	unsigned int number = 0;

	while (digits && isdigit((u8)key->text[digits - 1]))
		digits--;
	if (digits <= mark || digits == key->len || key->text[digits] == '0' ||
	    memcmp(key->text + digits - mark, KCTF_NUMBER_MARK, mark))
		return 0;
	for (at = digits; at < key->len && number <= KCTF_MAX_NAMESAKES; at++)
		number = number * 10 + key->text[at] - '0';
	*key = kctf_key_of(key->text, digits - mark);
	return number;
}

static int match_numbered(struct kctf_match *match, unsigned int classes)
{
	unsigned int number = take_number(&match->key);

	if (!number || !match_in_view(match, classes, false) ||
	    match->count == 1 || number > match->count)
		return -ENOENT;
	while (match->number < number) {
		if (!kctf_match_next(match))
			return -E2BIG;
	}
	match->is_picked = true;
	return slot_is(match->slot, classes, false) ? 0 : -ENOENT;
}

/* Whether the current definition is a variable that may come from "extern int a[];". */
bool kctf_match_is_declaration(const struct kctf_match *match)
{
	return match->slot->class == KCTF_CLASS_VARIABLE &&
	       match->dict->layers[match->place]->may_declare &&
	       !kctf_array_length(kctf_type_of(match->dict, kctf_match_type(match)));
}

static bool is_percpu(const struct kctf_match *match)
{
	return match->slot->class == KCTF_CLASS_VARIABLE &&
	       kctf_symbol_is_percpu(match->dict->layers[match->place], match->slot->item);
}

/* Whether two definitions count as one. If so, @kept becomes the one that says more. */
static bool merge_definitions(struct kctf_match *kept, const struct kctf_match *other,
			      u32 *steps_left)
{
	struct kctf_comparison sides = { kept->dict, other->dict, *steps_left, .ignores_typedefs = true };
	u32 a = kctf_match_type(kept), b = kctf_match_type(other);
	bool are_one;

	if (kept->slot->class != other->slot->class || is_percpu(kept) != is_percpu(other))
		return false;
	if (kctf_match_is_declaration(kept) != kctf_match_is_declaration(other)) {
		a = kctf_id_unalias(sides.a, a);
		b = kctf_id_unalias(sides.b, b);
		if (kctf_id_kind(sides.a, a) != KCTF_K_ARRAY || kctf_id_kind(sides.b, b) != KCTF_K_ARRAY)
			return false;
		a = kctf_id_target(sides.a, a);
		b = kctf_id_target(sides.b, b);
		sides.second_is_fuller = kctf_match_is_declaration(kept);
	}
	are_one = kctf_ids_identical(&sides, a, b);
	*steps_left = sides.steps_left;
	if (are_one && sides.second_is_fuller && !kctf_match_is_declaration(other))
		*kept = *other;
	return are_one;
}

/*
 * Leaves @match one definition if all of its definitions count as one. The tables keep
 * them apart, so that each still answers to its number.
 */
static noinline_for_stack void merge_namesakes(struct kctf_match *match)
{
	struct kctf_match kept = *match, other = *match;
	u32 steps_left = KCTF_MAX_NAME_STEPS;

	if (match->slot->class == KCTF_CLASS_ENUMERATOR)
		return;
	while (kctf_match_next(&other)) {
		if (!merge_definitions(&kept, &other, &steps_left))
			return;
	}
	match->slot = kept.slot;
	match->count = 1;
}

/* Whether @other, perhaps of another view, gives a length to the array that @declared lacks. */
bool kctf_match_defines(const struct kctf_match *other, struct kctf_match declared)
{
	u32 steps_left = KCTF_MAX_NAME_STEPS;

	return other->count == 1 && !kctf_match_is_declaration(other) &&
	       merge_definitions(&declared, other, &steps_left);
}

/* Moves @match from a declaration to its definition, if a farther layer has that. */
static noinline_for_stack void prefer_definition(struct kctf_match *match)
{
	const struct kctf_dict *dict = match->dict;
	struct kctf_match other = *match;
	unsigned int i;

	for (i = 0; i < dict->nr_layers; i++) {
		if (!match_in_layer(&other, dict->nearest[i], BIT(KCTF_CLASS_VARIABLE), false))
			continue;
		merge_namesakes(&other);
		if (kctf_match_defines(&other, *match)) {
			*match = other;
			return;
		}
	}
}

/*
 * @classes is a mask within one namespace. A definition in any layer goes before
 * a forward in a nearer one.
 *
 * Return: 0, even if the name is ambiguous; -ENOENT; or -E2BIG.
 */
int kctf_names_match(const struct kctf_dict *dict, const struct kctf_key *key,
		     unsigned int classes, struct kctf_match *match)
{
	*match = (struct kctf_match) { .dict = dict, .key = *key };
	if (match_in_view(match, classes, false)) {
		if (match->count > 1)
			merge_namesakes(match);
		if (match->count == 1 && kctf_match_is_declaration(match))
			prefer_definition(match);
		return kctf_unless_spent(dict, 0);
	}
	if (classes & KCTF_ANY_TYPE && match_in_view(match, classes, true))
		return kctf_unless_spent(dict, 0);
	return kctf_unless_spent(dict, match_numbered(match, classes));
}

int kctf_names_match_spelling(const struct kctf_dict *dict, int spelling,
			      struct kctf_match *match)
{
	unsigned int i;

	*match = (struct kctf_match) { .dict = dict };
	for (i = 0; i < dict->nr_layers; i++) {
		const struct kctf_layer *layer = dict->layers[dict->nearest[i]];

		match->key = kctf_key_of_string(layer->strings + layer->spellings[spelling]);
		if (match_in_layer(match, dict->nearest[i], BIT(KCTF_CLASS_BASE), false))
			return kctf_unless_spent(dict, 0);
	}
	return kctf_unless_spent(dict, -ENOENT);
}

/* Return: the current type, or the type of the current symbol. */
u32 kctf_match_type(const struct kctf_match *match)
{
	const struct kctf_layer *layer = match->dict->layers[match->place];
	u32 id = kctf_id_in(match->place, match->slot->item);

	if (match->rivals & KCTF_ANY_TYPE)
		return id;
	return kctf_id_follow(id, layer->symbols[match->slot->item].type);
}

/* The type remembers its symbol, which has the parameters' names and the per-CPU mark. */
struct kctf_type kctf_type_of_symbol(const struct kctf_dict *dict, enum kctf_place place, u32 index)
{
	u32 symbol = kctf_id_in(place, index + 1);

	return (struct kctf_type) {
		.dict = dict,
		.id = kctf_id_follow(symbol, dict->layers[place]->symbols[index].type),
		.symbol = symbol,
	};
}

/*
 * With @of_kernel, the module's own types do not count. With a @size, only definitions of
 * that size do.
 *
 * Return: the view's one definition of @forward's tag, or 0.
 */
static noinline_for_stack u32 sole_definition(const struct kctf_dict *dict, u32 forward,
					      bool of_kernel, u32 size)
{
	unsigned int class = BIT(kctf_class_of_record(kctf_id_record(dict, forward)));
	struct kctf_match match = {
		.dict = dict,
		.key = kctf_key_of_string(kctf_id_name(dict, forward)),
	};
	struct kctf_comparison comparison = { dict, dict, KCTF_MAX_NAME_STEPS, .ignores_typedefs = true };
	u32 definition = 0;
	unsigned int i;

	kctf_dict_charge(dict, KCTF_SEARCH_WORK + kctf_name_work(match.key.len));
	for (i = 0; i < dict->nr_layers; i++) {
		if ((of_kernel && dict->nearest[i] == forward >> KCTF_ID_PLACE_SHIFT) ||
		    !match_in_layer(&match, dict->nearest[i], class, false))
			continue;
		do {
			u32 id = kctf_match_type(&match);

			if (size && kctf_record_size(kctf_id_record(dict, id)) != size)
				continue;
			if (definition && !kctf_ids_identical(&comparison, definition, id))
				return 0;
			if (!definition || comparison.second_is_fuller)
				definition = id;
			comparison.second_is_fuller = false;
		} while (kctf_match_next(&match));
	}
	return kctf_work_left(dict) < 0 ? 0 : definition;
}

/*
 * A module with a distilled BTF base knows the size of each type that it takes from the
 * kernel, which tells namesakes apart.
 *
 * Return: the view's one definition of @forward, or else @forward.
 */
u32 kctf_names_complete(const struct kctf_dict *dict, u32 forward)
{
	struct kctf_meter meter;
	u32 size, definition;

	if (dict->lacks_vmlinux || kctf_work_left(dict) < 0)
		return forward;
	dict = kctf_meter_start(&meter, dict);
	size = kctf_forward_size(kctf_id_layer(dict, forward), forward & KCTF_ID_INDEX);
	definition = sole_definition(dict, forward, size != 0, 0);
	if (!definition && size)
		definition = sole_definition(dict, forward, true, size);
	return definition ?: forward;
}

/* Whether @slot is where a lookup of its name and class first lands. */
static bool slot_leads(const struct kctf_dict *dict, unsigned int rank,
		       const struct kctf_slot *slot)
{
	const struct kctf_layer *home = dict->layers[dict->nearest[rank]];
	struct kctf_key key = kctf_key_of_string(home->strings + slot->name);
	unsigned int class = BIT(slot->class), i;

	for (i = 0; i <= rank; i++) {
		const struct kctf_slot *other = NULL;

		while ((other = next_bearer(dict, dict->nearest[i], class, &key, other))) {
			if (slot_is(other, class, false))
				return other == slot;
		}
	}
	return false;
}

/*
 * Lists each name that the view defines in @class once, in no useful order.
 * Start with *@position at 0, and add one to it after each name. May sleep.
 *
 * Return: the first name from *@position on, which moves to it; or NULL at the end,
 * or once the task has been killed.
 */
const char *kctf_names_list(const struct kctf_dict *dict, enum kctf_class class,
			    u32 *position)
{
	u32 start = 0;
	unsigned int rank;

	for (rank = 0; rank < dict->nr_layers; rank++) {
		const struct kctf_layer *layer = dict->layers[dict->nearest[rank]];
		const struct kctf_index *index = kctf_index_for(layer, BIT(class));

		for (; *position - start < index->nr_slots; ++*position) {
			const struct kctf_slot *slot = &index->slots[*position - start];
			bool is_wanted = slot->name && slot_is(slot, BIT(class), false);

			if (is_wanted ? kctf_pause() : kctf_pace(*position))
				return NULL;
			if (is_wanted && slot_leads(dict, rank, slot))
				return layer->strings + slot->name;
		}
		start += index->nr_slots;
	}
	return NULL;
}
