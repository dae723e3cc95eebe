// SPDX-License-Identifier: GPL-2.0-or-later
/* Gives flattened members the rows that the catalogue has for them, or marks those as lost. */

#include "unit.h"

static struct shape parse_shape(const char *text)
{
	struct shape shape = {};

	for (; shape.rank < MAX_RANK && (text = strchr(text, '[')); text++)
		shape.lengths[shape.rank++] = strtoul(text + 1, NULL, 10);
	return shape;
}

static bool have_same_rows(const struct shape *a, const struct shape *b)
{
	return a->rank == b->rank && !memcmp(a->lengths + 1, b->lengths + 1, (a->rank - 1) * sizeof(u32));
}

/*
 * A shape holds if it is the only one that any kernel has had with so many elements. Failing
 * that, the rows hold if they were always the same while the configuration chose their number.
 *
 * Return: false if neither does.
 */
static bool find_shape(const struct entry *entry, u64 count, struct shape *found)
{
	struct shape first = parse_shape(entry->type), other;
	bool rows_are_fixed = true, number_varies = false, is_found = false;
	u64 row;

	for (; entry; entry = entry->next) {
		other = parse_shape(entry->type);
		rows_are_fixed &= other.rank > 1 && have_same_rows(&first, &other);
		number_varies |= other.lengths[0] != first.lengths[0];
		if (other.rank < 2 || shape_count(&other) != count)
			continue;
		if (is_found && memcmp(found, &other, sizeof(other)))
			return false;
		*found = other;
		is_found = true;
	}
	if (is_found || !rows_are_fixed || !number_varies)
		return is_found;
	*found = first;
	found->lengths[0] = 1;
	row = shape_count(found);
	found->lengths[0] = row ? count / row : 0;
	return shape_count(found) == count;
}

static void restore_member(struct linked_unit *unit, const struct standing *standing,
			   const char *path, const struct entry *first)
{
	struct dict_model *model = unit->resolver.model;
	g_autofree char *holder = g_strndup(path, strcspn(path, "."));
	const char *member = path + strlen(holder) + !!path[strlen(holder)];
	const struct entry *entry;
	struct member_place place;
	struct shape shape;
	u32 id, seen = 0;

	/* Rows of one, as of cpumask_var_t, depend on the configuration and move no element. */
	for (entry = first; entry; entry = entry->next) {
		shape = parse_shape(entry->type);
		if (shape_count(&shape) != shape.lengths[0] || !shape.lengths[0])
			seen |= seen_anywhere(standing, entry);
	}
	btf_for_each_named(id, unit->resolver.index, holder) {
		if (!(seen & standing->nearest) || !find_member_place(model->btf, id, member, &place) ||
		    place.holder < unit->resolver.first_id || flat_length(model, place) < 0)
			continue;
		restore_rows(model, place,
			     !(standing->nearest & ~seen) &&
			     find_shape(first, flat_length(model, place), &shape) ? &shape : NULL);
	}
}

/* In order of name, for the same archive each time. */
void add_catalogued_rows(struct linked_unit *unit, const struct entries *entries,
			 const struct standing *standing)
{
	GList *paths = g_list_sort(g_hash_table_get_keys(entries->rows), (GCompareFunc)strcmp), *path;

	for (path = paths; path; path = path->next)
		restore_member(unit, standing, path->data, g_hash_table_lookup(entries->rows, path->data));
	g_list_free(paths);
}
