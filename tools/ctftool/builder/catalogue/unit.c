// SPDX-License-Identifier: GPL-2.0-or-later
/* Adds a variable to a model. A type that the build itself gave is only ever completed. */

#include "unit.h"

static u32 known_type(const struct linked_unit *unit, const char *name)
{
	u32 id = resolve_variable(&unit->resolver, name);

	return id ? btf__type_by_id(unit->resolver.model->btf, id)->type : 0;
}

/* Whether the name is one symbol's, and has no type, or one that may lack a length or its rows. */
bool unit_lacks_type(const struct linked_unit *unit, const char *name)
{
	u32 type = known_type(unit, name);

	return symbol_table_count(unit->resolver.model->symbols, name) <= 1 &&
	       !g_hash_table_contains(unit->added, name) &&
	       (!type || shape_of_type(unit->resolver.model->btf, &type).rank);
}

static bool completes(const struct resolver *resolver, u32 type, u32 known)
{
	struct shape ours = shape_of_type(resolver->model->btf, &type);
	struct shape theirs = shape_of_type(resolver->model->btf, &known);

	if (!ours.rank || !theirs.rank || !ours.lengths[0] ||
	    !are_alike(resolver, type, known))
		return false;
	if (theirs.lengths[0])
		return theirs.rank == 1 && ours.rank > 1 && shape_count(&ours) == theirs.lengths[0];
	return ours.rank == theirs.rank &&
	       !memcmp(ours.lengths + 1, theirs.lengths + 1, (ours.rank - 1) * sizeof(u32));
}

/* Return: false if the variable keeps the type that it has. */
bool unit_add_variable(struct linked_unit *unit, const struct object *object, u32 type,
		       const char *source)
{
	struct dict_model *model = unit->resolver.model;
	u32 id = resolve_variable(&unit->resolver, object->name);
	struct exact_type *exact;

	if (id && !completes(&unit->resolver, type, known_type(unit, object->name)))
		return false;
	if (id) {
		((struct btf_type *)btf__type_by_id(model->btf, id))->type = type;
	} else {
		id = btf_added(btf__add_var(model->btf, object->name, BTF_VAR_STATIC, type));
		if (object->storage == STORED_PERCPU)
			model_mark_percpu(model->btf, id);
	}
	g_hash_table_add(unit->added, (void *)object->name);
	exact = g_new0(struct exact_type, 1);
	exact->source = source;
	model_set_exact(model, id, exact);
	return true;
}
