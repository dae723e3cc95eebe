// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A type that the other model has, under the same name and with the same layout, is used as it is
 * there. Any other is copied. The models may differ in what their sources lose: one may have
 * type tags, flattened arrays, or only a forward.
 */

#include "import.h"

/* Steps in one comparison, which would never end in a crafted BTF. */
#define MAX_STEPS 4096

struct btf_index {
	GHashTable *first;	/* by name */
	u32 *next;		/* by ID, from @start: the next of that name */
	u32 start;
};

/* Of split BTF, it has only the types that are not its base's. */
struct btf_index *btf_index_new(const struct btf *btf)
{
	struct btf_index *index = g_new(struct btf_index, 1);
	u32 id = btf__type_cnt(btf);

	index->first = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	index->start = btf__base_btf(btf) ? btf__type_cnt(btf__base_btf(btf)) : 1;
	index->next = g_new(u32, id - index->start);
	while (id-- > index->start) {
		const char *name = btf_type_name(btf, id);

		index->next[id - index->start] = GPOINTER_TO_UINT(g_hash_table_lookup(index->first, name));
		if (*name)
			g_hash_table_insert(index->first, g_strdup(name), GUINT_TO_POINTER(id));
	}
	return index;
}

void btf_index_free(struct btf_index *index)
{
	if (!index)
		return;
	g_hash_table_unref(index->first);
	g_free(index->next);
	g_free(index);
}

/* Return: the ID after @previous, or the first if that is 0, that has the name; or 0. */
u32 btf_index_next(const struct btf_index *index, const char *name, u32 previous)
{
	return previous ? index->next[previous - index->start] :
			  GPOINTER_TO_UINT(g_hash_table_lookup(index->first, name));
}

/* Return: how many parts at the start have the same name in both. */
static u32 count_like_names(const struct importer *importer, const struct btf_type *from,
			    const struct btf_type *to)
{
	u32 i, a, b;

	for (i = 0; btf_part_name(from, i, &a) && btf_part_name(to, i, &b); i++) {
		if (strcmp(btf__name_by_offset(importer->from->btf, a),
			   btf__name_by_offset(importer->to->btf, b)))
			break;
	}
	return i;
}

/* Takes two structs, unions or enums. */
static bool shapes_alike(const struct importer *importer, const struct btf_type *from,
			 const struct btf_type *to)
{
	return from->size == to->size && btf_vlen(from) == btf_vlen(to) &&
	       count_like_names(importer, from, to) == btf_vlen(from);
}

/* Passes over type tags and arrays. Return: the type, with the count of it in @length. */
static const struct btf_type *flatten(const struct btf *btf, u32 *id, s64 *length, u32 *steps)
{
	const struct btf_type *type = btf__type_by_id(btf, *id);

	for (*length = -1; (btf_is_type_tag(type) || btf_is_array(type)) && ++*steps < MAX_STEPS;
	     type = btf__type_by_id(btf, *id)) {
		if (btf_is_array(type))
			*length = (u32)((u64)llabs(*length) * btf_array(type)->nelems);
		*id = btf_is_array(type) ? btf_array(type)->type : type->type;
	}
	return type;
}

static bool alike(const struct importer *importer, u32 from_id, u32 to_id, u32 *steps)
{
	s64 from_length, to_length;
	const struct btf_type *from = flatten(importer->from->btf, &from_id, &from_length, steps);
	const struct btf_type *to = flatten(importer->to->btf, &to_id, &to_length, steps);
	u32 i;

	if (++*steps >= MAX_STEPS || from_length != to_length ||
	    btf_general_kind(from) != btf_general_kind(to) ||
	    strcmp(btf_type_name(importer->from->btf, from_id),
		   btf_type_name(importer->to->btf, to_id)))
		return false;
	if (btf_is_forward(from) || btf_is_forward(to))
		return true;
	if (btf_is_composite(from) || btf_is_any_enum(from))
		return shapes_alike(importer, from, to);
	if (btf_is_int(from) || btf_is_float(from))
		return from->size == to->size;
	for (i = 0; btf_vlen(from) == btf_vlen(to) && btf_reference(from, i, &from_id); i++) {
		if (!btf_reference(to, i, &to_id) || !alike(importer, from_id, to_id, steps))
			return false;
	}
	return btf_vlen(from) == btf_vlen(to);
}

bool importer_alike(const struct importer *importer, u32 from_id, u32 to_id)
{
	u32 steps = 0;

	return alike(importer, from_id, to_id, &steps);
}

/* A forward is matched only with a forward, which a query then resolves. Return: the ID, or 0. */
static u32 find_match(const struct importer *importer, u32 from_id)
{
	bool wants_forward = btf_is_forward(btf__type_by_id(importer->from->btf, from_id));
	u32 id;

	btf_for_each_named(id, importer->index, btf_type_name(importer->from->btf, from_id)) {
		if (btf_is_forward(btf__type_by_id(importer->to->btf, id)) == wants_forward &&
		    importer_alike(importer, from_id, id))
			return id;
	}
	return 0;
}

/* Whether the other model lays the struct out differently, rather than use its tag for another. */
bool importer_conflicts(const struct importer *importer, u32 from_id)
{
	const struct btf_type *from = btf__type_by_id(importer->from->btf, from_id);
	u32 id;

	if (!btf_is_struct(from) || find_match(importer, from_id))
		return false;
	btf_for_each_named(id, importer->index, btf_type_name(importer->from->btf, from_id)) {
		const struct btf_type *to = btf__type_by_id(importer->to->btf, id);

		if (btf_is_struct(to) && count_like_names(importer, from, to) > 1)
			return true;
	}
	return false;
}

/* Fill in the public fields first. Nothing else may add to @importer->to until it is finished. */
void importer_start(struct importer *importer)
{
	importer->ids = g_new0(u32, btf__type_cnt(importer->from->btf));
	importer->queue = g_array_new(FALSE, FALSE, sizeof(u32));
	importer->first_new_id = btf__type_cnt(importer->to->btf);
}

/* Return: the ID that the type has in the other model, or will have once that is finished. */
u32 importer_add(struct importer *importer, u32 from_id)
{
	u32 *id = &importer->ids[from_id];

	if (from_id && !*id && from_id < importer->first_own_id)
		*id = find_match(importer, from_id);
	if (from_id && !*id) {
		*id = importer->first_new_id + importer->queue->len;
		g_array_append_val(importer->queue, from_id);
	}
	return *id;
}

static void copy_type(struct importer *importer, u32 from_id)
{
	int id = btf__add_type(importer->to->btf, importer->from->btf,
			       btf__type_by_id(importer->from->btf, from_id));
	struct btf_type *copy = (struct btf_type *)btf__type_by_id(importer->to->btf, id);
	const struct exact_type *exact = model_exact_type(importer->from, from_id);
	u32 i, *reference;

	if (id < 0)
		die_of_no_memory();
	if (exact)
		model_set_exact(importer->to, id,
				g_memdup2(exact, exact_type_size(exact->nr_members)));
	for (i = 0; (reference = btf_reference_field(copy, i)); i++)
		*reference = importer_add(importer, *reference);
	for (i = 0; btf_is_datasec(copy) && i < btf_vlen(copy); i++) {
		reference = &btf_var_secinfos(copy)[i].type;
		if (*reference < btf__type_cnt(importer->from->btf))
			*reference = importer_add(importer, *reference);
		else
			*reference = 0;
	}
}

void importer_finish(struct importer *importer)
{
	u32 i;

	for (i = 0; i < importer->queue->len; i++)
		copy_type(importer, g_array_index(importer->queue, u32, i));
	g_array_unref(importer->queue);
	g_free(importer->ids);
}

/* Return: a module's own types, split from @base rather than from the kernel's BTF. */
struct btf *btf_moved_to_base(struct btf *split, struct btf *base, const struct btf_index *index)
{
	struct dict_model from = { split }, to = { btf__new_empty_split(base) };
	struct importer importer = { &from, &to, index, btf__type_cnt(btf__base_btf(split)) };
	u32 id;

	if (!to.btf)
		die_of_no_memory();
	importer_start(&importer);
	for (id = importer.first_own_id; id < btf__type_cnt(split); id++) {
		if (!btf_is_decl_tag(btf__type_by_id(split, id)))
			importer_add(&importer, id);
	}
	importer_finish(&importer);
	return to.btf;
}
