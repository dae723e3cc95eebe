// SPDX-License-Identifier: GPL-2.0-or-later
/* Walks the references between the types of the model. */

#include "model.h"

/* Gives each type that @type refers to. Return: false once @position is past them. */
bool btf_reference(const struct btf_type *type, u32 position, u32 *id)
{
	if (btf_is_composite(type) && position < btf_vlen(type))
		*id = btf_members(type)[position].type;
	else if (btf_is_array(type) && position < 2)
		*id = position ? btf_array(type)->index_type : btf_array(type)->type;
	else if (btf_is_func_proto(type) && position <= btf_vlen(type))
		*id = position ? btf_params(type)[position - 1].type : type->type;
	else if (!position && (btf_is_ptr(type) || btf_is_mod(type) || btf_is_typedef(type) ||
			       btf_is_func(type) || btf_is_var(type)))
		*id = type->type;
	else
		return false;
	return true;
}
