// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds the definitions of a name in a view.
 *
 * The nearest dict that defines the name hides those behind it. If that dict has several
 * definitions that really differ, the name is ambiguous, and NAME___N picks one.
 */

#include "namesakes.h"
#include "type.h"

/* The work of starting a probe, and of what its caller does with the slot. */
#define NAMESAKE_WORK 2

/* Return: the next slot after @previous, or else the first, that has the name; or NULL. */
const struct kctf_slot *kctf_next_namesake(const struct kctf_context *ctx, enum kctf_role role,
					   unsigned int classes, const struct kctf_key *key,
					   const struct kctf_slot *previous)
{
	const struct kctf_ctf_dict *dict = ctx->view->dicts[role];
	const struct kctf_name_index *index = kctf_index_for(dict, classes);
	u32 at;

	if (previous ? !previous->has_namesake : !index->nr_slots)
		return NULL;
	at = previous ? kctf_index_next(index, previous - index->slots) :
			kctf_index_home(index, key);
	kctf_charge(ctx, NAMESAKE_WORK);
	if (!kctf_index_probe(index, &dict->records, key, &at, &ctx->meter->work_left))
		return NULL;
	return &index->slots[at];
}

/*
 * Looks for @match's name in one dict, among its definitions or else among its forwards.
 *
 * Return: whether it is there in one of @classes. If so, @match is at the first of them.
 */
bool kctf_look_up_in_dict(const struct kctf_context *ctx, struct kctf_match *match,
			  enum kctf_role role, unsigned int classes, bool want_forward)
{
	const struct kctf_slot *first = kctf_next_namesake(ctx, role, classes, &match->key, NULL);
	const struct kctf_slot *slot;
	unsigned int present = 0;

	for (slot = first; slot; slot = kctf_next_namesake(ctx, role, classes, &match->key, slot)) {
		if (kctf_slot_is(slot, classes, want_forward))
			present |= BIT(slot->class);
	}
	if (!present)
		return false;

	/* Of types, only the lowest class counts. A function and a variable count alike. */
	match->classes = present & KCTF_ANY_SYMBOL ? KCTF_ANY_SYMBOL : present & -present;
	match->role = role;
	match->number = 1;
	match->count = 0;
	for (slot = first; slot; slot = kctf_next_namesake(ctx, role, classes, &match->key, slot)) {
		if (kctf_slot_is(slot, match->classes, want_forward) && !match->count++)
			match->slot = slot;
	}
	return match->count;
}

static bool look_up_in_view(const struct kctf_context *ctx, struct kctf_match *match,
			    unsigned int classes, bool want_forward)
{
	unsigned int i;

	for (i = 0; i < ctx->view->nr_searched; i++) {
		if (kctf_look_up_in_dict(ctx, match, ctx->view->search_order[i], classes,
					 want_forward))
			return true;
	}
	return false;
}

/* Return: false if this definition is the last or was picked by number, or the work ran out. */
bool kctf_match_next(const struct kctf_context *ctx, struct kctf_match *match)
{
	const struct kctf_slot *slot = match->slot;

	if (match->is_picked || match->number == match->count)
		return false;
	do {
		slot = kctf_next_namesake(ctx, match->role, match->classes, &match->key, slot);
		if (!slot)
			return false;
	} while (!kctf_slot_is(slot, match->classes, false));
	match->slot = slot;
	match->number++;
	return true;
}

/* Whether the current definition is a variable that may come from "extern int a[];". */
bool kctf_match_is_unsized_array(const struct kctf_context *ctx, const struct kctf_match *match)
{
	return match->slot->class == KCTF_CLASS_VARIABLE &&
	       !match->view->dicts[match->role]->from_ctftool &&
	       !__kctf_array_length(ctx, kctf_type_of(ctx, kctf_match_id(match)));
}

static bool is_percpu(const struct kctf_match *match)
{
	return match->slot->class == KCTF_CLASS_VARIABLE &&
	       kctf_symbol_is_percpu(match->view->dicts[match->role], match->slot->item);
}

/*
 * Two definitions count as one if they are the same once typedefs are looked through, or if
 * they are "int a[]" and "int a[4]". @other may be of another view.
 *
 * Return: whether they do. If so, and @other says more, it replaces @kept.
 */
static bool merge_definitions(const struct kctf_context *ctx, struct kctf_match *kept,
			      const struct kctf_match *other, u32 *steps_left)
{
	const struct kctf_context other_ctx = { other->view, ctx->meter };
	struct kctf_comparison sides = { ctx, &other_ctx, *steps_left, .ignores_typedefs = true };
	u32 a = kctf_match_id(kept), b = kctf_match_id(other);
	bool other_is_unsized, are_one;

	if (kept->slot->class != other->slot->class || is_percpu(kept) != is_percpu(other))
		return false;
	other_is_unsized = kctf_match_is_unsized_array(sides.b, other);
	if (kctf_match_is_unsized_array(sides.a, kept) != other_is_unsized) {
		a = kctf_id_unalias(sides.a, a);
		b = kctf_id_unalias(sides.b, b);
		if (kctf_id_kind(sides.a, a) != KCTF_K_ARRAY ||
		    kctf_id_kind(sides.b, b) != KCTF_K_ARRAY)
			return false;
		a = kctf_id_target(sides.a, a);
		b = kctf_id_target(sides.b, b);
		sides.second_is_fuller = !other_is_unsized;
	}
	are_one = kctf_ids_identical(&sides, a, b);
	*steps_left = sides.steps_left;
	if (are_one && sides.second_is_fuller && !other_is_unsized)
		*kept = *other;
	return are_one;
}

/* If all of @match's definitions count as one, leaves it with just that one. */
static noinline_for_stack void merge_namesakes(const struct kctf_context *ctx,
					       struct kctf_match *match)
{
	struct kctf_match kept = *match, other = *match;
	u32 steps_left = KCTF_MAX_NAME_STEPS;

	if (match->slot->class == KCTF_CLASS_ENUMERATOR)
		return;
	while (kctf_match_next(ctx, &other)) {
		if (!merge_definitions(ctx, &kept, &other, &steps_left))
			return;
	}
	match->slot = kept.slot;
	match->count = 1;
}

/* Whether @other, which may be of another view, is the array that @declared has no length for. */
bool kctf_match_completes_array(const struct kctf_context *ctx, const struct kctf_match *other,
				struct kctf_match declared)
{
	const struct kctf_context other_ctx = { other->view, ctx->meter };
	u32 steps_left = KCTF_MAX_NAME_STEPS;

	return other->count == 1 && !kctf_match_is_unsized_array(&other_ctx, other) &&
	       merge_definitions(ctx, &declared, other, &steps_left);
}

/* Moves @match from a declaration to its definition, if a farther dict has that. */
static noinline_for_stack void prefer_definition(const struct kctf_context *ctx,
						 struct kctf_match *match)
{
	struct kctf_match other = *match;
	unsigned int i;

	for (i = 0; i < ctx->view->nr_searched; i++) {
		if (!kctf_look_up_in_dict(ctx, &other, ctx->view->search_order[i],
					  BIT(KCTF_CLASS_VARIABLE), false))
			continue;
		merge_namesakes(ctx, &other);
		if (kctf_match_completes_array(ctx, &other, *match)) {
			*match = other;
			return;
		}
	}
}

/* If @key is NAME___N, cuts it down to NAME. Return: N, or else 0. */
static unsigned int take_number(struct kctf_key *key)
{
	size_t mark = strlen(KCTF_NUMBER_MARK), digits = key->len, at;
	unsigned int number = 0;

	while (digits && kctf_is_digit(key->text[digits - 1]))
		digits--;
	if (digits <= mark || digits == key->len || key->text[digits] == '0' ||
	    memcmp(key->text + digits - mark, KCTF_NUMBER_MARK, mark))
		return 0;
	for (at = digits; at < key->len && number <= KCTF_MAX_NAMESAKES; at++)
		number = number * 10 + key->text[at] - '0';
	*key = kctf_key_of(key->text, digits - mark);
	return number;
}

static int look_up_numbered(const struct kctf_context *ctx, struct kctf_match *match,
			    unsigned int classes)
{
	unsigned int number = take_number(&match->key);

	if (!number || !look_up_in_view(ctx, match, classes, false))
		return -ENOENT;
	merge_namesakes(ctx, match);
	if (match->count == 1 || number > match->count)
		return -ENOENT;
	while (match->number < number) {
		if (!kctf_match_next(ctx, match))
			return -E2BIG;
	}
	match->is_picked = true;
	return kctf_slot_is(match->slot, classes, false) ? 0 : -ENOENT;
}

/*
 * @classes is a mask within one namespace. A definition in any dict is preferred to a
 * forward in a nearer one.
 *
 * Return: 0, even if the name is ambiguous; -ENOENT; or -E2BIG.
 */
int kctf_look_up(const struct kctf_context *ctx, const struct kctf_key *key, unsigned int classes,
		 struct kctf_match *match)
{
	*match = (struct kctf_match) { .view = ctx->view, .key = *key };
	if (look_up_in_view(ctx, match, classes, false)) {
		if (match->count > 1)
			merge_namesakes(ctx, match);
		if (match->count == 1 && kctf_match_is_unsized_array(ctx, match))
			prefer_definition(ctx, match);
		return kctf_result_or_e2big(ctx, 0);
	}
	if (classes & KCTF_ANY_TYPE && look_up_in_view(ctx, match, classes, true))
		return kctf_result_or_e2big(ctx, 0);
	return kctf_result_or_e2big(ctx, look_up_numbered(ctx, match, classes));
}

/* Looks up one of C's own types, under whatever name each dict has for it. */
int kctf_look_up_spelling(const struct kctf_context *ctx, int spelling, struct kctf_match *match)
{
	const struct kctf_dict *view = ctx->view;
	unsigned int i;

	*match = (struct kctf_match) { .view = view };
	for (i = 0; i < view->nr_searched; i++) {
		const struct kctf_ctf_dict *dict = view->dicts[view->search_order[i]];

		match->key = kctf_key_of_string(dict->records.strings + dict->spellings[spelling]);
		if (kctf_look_up_in_dict(ctx, match, view->search_order[i], BIT(KCTF_CLASS_BASE),
					 false))
			return kctf_result_or_e2big(ctx, 0);
	}
	return kctf_result_or_e2big(ctx, -ENOENT);
}

/* Return: the ID of the current type, or of the current symbol's type. Not for an enumerator. */
u32 kctf_match_id(const struct kctf_match *match)
{
	const struct kctf_records *records = &match->view->dicts[match->role]->records;
	u32 id = kctf_make_id(match->role, match->slot->item);

	if (match->classes & KCTF_ANY_TYPE)
		return id;
	return kctf_id_from_stored(id, records->symbols[match->slot->item].type);
}

/* The type remembers its symbol, which has the parameters' names and the per-CPU mark. */
struct kctf_type kctf_type_of_symbol(const struct kctf_dict *view, enum kctf_role role, u32 index)
{
	u32 symbol = kctf_make_id(role, index + 1);

	return (struct kctf_type) {
		.dict = view,
		.id = kctf_id_from_stored(symbol, view->dicts[role]->records.symbols[index].type),
		.symbol = symbol,
	};
}

struct kctf_type kctf_match_symbol_type(const struct kctf_match *match)
{
	return kctf_type_of_symbol(match->view, match->role, match->slot->item);
}

static noinline_for_stack int look_up_symbol(const struct kctf_context *ctx,
					     const struct kctf_key *key, struct kctf_type *type)
{
	struct kctf_match match;
	int err = kctf_look_up(ctx, key, KCTF_ANY_SYMBOL, &match);

	if (err)
		return err;
	if (kctf_match_is_ambiguous(&match))
		return -ENOTUNIQ;
	*type = kctf_match_symbol_type(&match);
	return 0;
}

int __kctf_find_symbol(const struct kctf_context *ctx, const char *name, size_t len,
		       struct kctf_type *type)
{
	const struct kctf_slot *slot;
	enum kctf_role role;
	struct kctf_key key;

	if (!len)
		return -EINVAL;
	if (len == KCTF_MAX_QUERY)
		return -E2BIG;
	key = kctf_key_of(name, len);
	slot = kctf_find_sole_slot(ctx->view, &key, KCTF_ANY_SYMBOL, &role);
	/* A variable that may be a declaration needs the search for its definition. */
	if (!slot || (slot->class == KCTF_CLASS_VARIABLE && !ctx->view->dicts[role]->from_ctftool))
		return look_up_symbol(ctx, &key, type);
	*type = kctf_type_of_symbol(ctx->view, role, slot->item);
	return 0;
}

int kctf_find_symbol(const struct kctf_dict *view, const char *name, struct kctf_type *type)
{
	return __kctf_find_symbol(KCTF_CONTEXT(view), name,
				  name ? strnlen(name, KCTF_MAX_QUERY) : 0, type);
}
EXPORT_SYMBOL_GPL(kctf_find_symbol);
