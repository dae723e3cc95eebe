// SPDX-License-Identifier: GPL-2.0-or-later
/* Walks the references and the names in the types of the model, and adds to it. */

#include "model.h"

/* Return: where @type keeps each type that it refers to; NULL once @position is past them. */
u32 *btf_reference_field(struct btf_type *type, u32 position)
{
	if (btf_is_composite(type) && position < btf_vlen(type))
		return &btf_members(type)[position].type;
	if (btf_is_array(type) && position < 2)
		return position ? &btf_array(type)->index_type : &btf_array(type)->type;
	if (btf_is_func_proto(type) && position <= btf_vlen(type))
		return position ? &btf_params(type)[position - 1].type : &type->type;
	if (!position && (btf_is_ptr(type) || btf_is_mod(type) || btf_is_typedef(type) ||
			  btf_is_func(type) || btf_is_var(type)))
		return &type->type;
	return NULL;
}

/* Gives each type that @type refers to. Return: false once @position is past them. */
bool btf_reference(const struct btf_type *type, u32 position, u32 *id)
{
	const u32 *field = btf_reference_field((struct btf_type *)type, position);

	if (field)
		*id = *field;
	return field;
}

/* Return: false once @position is past the names of @type's parts. */
bool btf_part_name(const struct btf_type *type, u32 position, u32 *name)
{
	if (position >= btf_vlen(type))
		return false;
	if (btf_is_composite(type))
		*name = btf_members(type)[position].name_off;
	else if (btf_is_enum(type))
		*name = btf_enum(type)[position].name_off;
	else if (btf_is_enum64(type))
		*name = btf_enum64(type)[position].name_off;
	else if (btf_is_func_proto(type))
		*name = btf_params(type)[position].name_off;
	else
		return false;
	return true;
}

void model_mark_percpu(struct btf *btf, u32 variable)
{
	if (btf__add_datasec(btf, PERCPU_SECTION, 0) < 0 ||
	    btf__add_datasec_var_info(btf, variable, 0, 0))
		die_of_no_memory();
}

/* Takes over @exact. */
void model_set_exact(struct dict_model *model, u32 id, struct exact_type *exact)
{
	if (!model->exact_types)
		model->exact_types = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	g_hash_table_insert(model->exact_types, GUINT_TO_POINTER(id), exact);
}

static u64 key_of_member(u32 holder, u32 position)
{
	return (u64)holder * (U16_MAX + 2) + position;
}

void model_set_member_type(struct dict_model *model, u32 holder, u32 position, u32 type)
{
	u64 key = key_of_member(holder, position);

	if (!model->member_types)
		model->member_types = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	g_hash_table_insert(model->member_types, g_memdup2(&key, sizeof(key)), GUINT_TO_POINTER(type));
}

u32 model_member_type(const struct dict_model *model, u32 holder, u32 position)
{
	u64 key = key_of_member(holder, position);
	void *type = model->member_types ? g_hash_table_lookup(model->member_types, &key) : NULL;

	return GPOINTER_TO_UINT(type) ?: btf_members(btf__type_by_id(model->btf, holder))[position].type;
}

/* Call once the model has been written. */
void model_free_additions(struct dict_model *model)
{
	g_clear_pointer(&model->macros, g_array_unref);
	g_clear_pointer(&model->exact_types, g_hash_table_unref);
	g_clear_pointer(&model->member_types, g_hash_table_unref);
}

void site_free(void *site)
{
	g_clear_pointer(&((struct site *)site)->locations, g_array_unref);
	g_free(site);
}
