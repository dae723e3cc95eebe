// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A member is named by its holder, which is a tag or a typedef, and by its own name. It may lie in
 * a type within the holder that has no name.
 */

#include "amend.h"

#define MAX_DEPTH 8

/* Moves @id past its qualifiers. */
static const struct btf_type *unqualify(const struct btf *btf, u32 *id)
{
	unsigned int steps = 0;

	while (btf_is_mod(btf__type_by_id(btf, *id)) && steps++ < KCTF_MAX_CHAIN)
		*id = btf__type_by_id(btf, *id)->type;
	return btf__type_by_id(btf, *id);
}

/* Moves @id to the elements, with their qualifiers. The rank is 0 if it is no array. */
struct shape shape_of_type(const struct btf *btf, u32 *id)
{
	struct shape shape = {};
	u32 inner = *id;

	while (shape.rank < MAX_RANK && btf_is_array(unqualify(btf, &inner))) {
		const struct btf_array *array = btf_array(btf__type_by_id(btf, inner));

		shape.lengths[shape.rank++] = array->nelems;
		inner = array->type;
		*id = inner;
	}
	return shape;
}

u64 shape_count(const struct shape *shape)
{
	u64 count = 1;
	u32 i;

	for (i = 0; i < shape->rank; i++)
		count = min(count * shape->lengths[i], 1ULL << 32);
	return count;
}

/* Return: the struct or union without a name that type @id is, or is an array of; or else 0. */
static u32 unnamed_within(const struct btf *btf, u32 id)
{
	const struct btf_type *type;

	shape_of_type(btf, &id);
	type = unqualify(btf, &id);
	return btf_is_composite(type) && !type->name_off ? id : 0;
}

/* Return: the struct or union that has type @id for its name; or 0. */
static u32 body_of(const struct btf *btf, u32 id)
{
	const struct btf_type *type = btf__type_by_id(btf, id);

	if (btf_is_typedef(type))
		return unnamed_within(btf, type->type);
	return btf_is_composite(type) && type->name_off ? id : 0;
}

/* Lists the members of @body, and of the types within it that have no name. */
static void list_members(const struct btf *btf, u32 body, unsigned int depth, GArray *places)
{
	const struct btf_type *type = btf__type_by_id(btf, body);
	u32 i;

	for (i = 0; body && depth < MAX_DEPTH && i < btf_vlen(type) && places->len < U16_MAX; i++) {
		g_array_append_val(places, ((struct member_place) { body, i }));
		list_members(btf, unnamed_within(btf, btf_members(type)[i].type), depth + 1, places);
	}
}

static const struct btf_member *member_at(const struct btf *btf, struct member_place place)
{
	return &btf_members(btf__type_by_id(btf, place.holder))[place.position];
}

/* Return: false unless @holder has just one member of that name. */
bool find_member_place(const struct btf *btf, u32 holder, const char *name, struct member_place *place)
{
	g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(*place));
	u32 i, count = 0;

	list_members(btf, body_of(btf, holder), 0, places);
	for (i = 0; i < places->len; i++) {
		struct member_place each = g_array_index(places, struct member_place, i);

		if (!strcmp(btf__name_by_offset(btf, member_at(btf, each)->name_off), name) && !count++)
			*place = each;
	}
	return count == 1;
}

/* Visits each member of the BTF's own types that is an array of arrays. */
void visit_rows(const struct btf *btf, rows_visitor *visit, void *data)
{
	g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(struct member_place));
	u32 id = btf__base_btf(btf) ? btf__type_cnt(btf__base_btf(btf)) : 1, i;

	for (; id < btf__type_cnt(btf); id++) {
		list_members(btf, body_of(btf, id), 0, g_array_set_size(places, 0));
		for (i = 0; i < places->len; i++) {
			const struct btf_member *member =
				member_at(btf, g_array_index(places, struct member_place, i));
			u32 element = member->type;
			struct shape shape = shape_of_type(btf, &element);

			if (shape.rank > 1)
				visit(btf_type_name(btf, id), btf__name_by_offset(btf, member->name_off),
				      &shape, data);
		}
	}
}

static void note_rows(const char *holder, const char *member, const struct shape *shape, void *found)
{
	*(bool *)found = true;
}

/* If so, its producer does not flatten arrays. */
bool has_rows(const struct btf *btf)
{
	bool found = false;

	visit_rows(btf, note_rows, &found);
	return found;
}

/* Return: the member's length; or -1 if it is no array, has rows or has been amended. */
s64 flat_length(const struct dict_model *model, struct member_place place)
{
	u32 id = member_at(model->btf, place)->type;
	struct shape shape;

	if (model_member_type(model, place.holder, place.position) != id)
		return -1;
	shape = shape_of_type(model->btf, &id);
	return shape.rank == 1 ? (s64)shape.lengths[0] : -1;
}

static void set_mark(struct dict_model *model, u32 id, enum kctf_mark mark)
{
	struct exact_type *exact = g_new0(struct exact_type, 1);

	exact->mark = mark;
	model_set_exact(model, id, exact);
}

/* @flat is an array, perhaps qualified. Return: a new one of its elements, in that shape. */
u32 add_rows(struct btf *btf, u32 flat, const struct shape *shape)
{
	u32 id = flat, index = btf_array(unqualify(btf, &id))->index_type, i;

	id = flat;
	shape_of_type(btf, &id);
	for (i = shape->rank; i--;)
		id = btf_added(btf__add_array(btf, index, id, shape->lengths[i]));
	return id;
}

/* The member is a flat array. If @shape is NULL, its rows are only known to have been lost. */
void restore_rows(struct dict_model *model, struct member_place place, const struct shape *shape)
{
	struct shape flat = { 1, { flat_length(model, place) } };
	u32 id = add_rows(model->btf, member_at(model->btf, place)->type, shape ?: &flat);

	set_mark(model, id, shape ? KCTF_MARK_ROWS_RESTORED : KCTF_MARK_ROWS_LOST);
	model_set_member_type(model, place.holder, place.position, id);
}

/* Return: a copy of a pointer, or of an array of pointers, that is marked; or else @type. */
u32 marked_as_percpu(struct dict_model *model, u32 type)
{
	u32 pointer = type, array = type, id;
	struct shape shape = shape_of_type(model->btf, &pointer);

	/* The mark would take the place of a qualifier, or of a mark that the array has. */
	if (!btf_is_ptr(btf__type_by_id(model->btf, pointer)) || shape.rank > 1 ||
	    (shape.rank && model_exact_type(model, type) && model_exact_type(model, type)->mark))
		return type;
	id = btf_added(btf__add_ptr(model->btf, btf__type_by_id(model->btf, pointer)->type));
	set_mark(model, id, KCTF_MARK_PERCPU);
	if (!shape.rank)
		return id;
	return btf_added(btf__add_array(model->btf, btf_array(unqualify(model->btf, &array))->index_type,
					id, shape.lengths[0]));
}
