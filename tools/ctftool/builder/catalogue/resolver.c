// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A name means the module's own type if it has one, and else vmlinux's. A type that has no name, or
 * has namesakes, is told by the names of its members: BTF has it, even if nothing there uses it.
 */

#include "resolver.h"

static const struct btf_type *type_of(const struct resolver *resolver, u32 id)
{
	return btf__type_by_id(resolver->model->btf, id);
}

/* Return: the members, as in " seq; timekeeper;", or the enumerators; for g_free(). */
char *names_of_parts(const struct btf *btf, u32 id)
{
	const struct btf_type *type = btf__type_by_id(btf, id);
	GString *text = g_string_new(NULL);
	u32 i, name;

	for (i = 0; btf_part_name(type, i, &name); i++) {
		if (name)
			g_string_append_printf(text, " %s%c", btf__name_by_offset(btf, name),
					       btf_is_any_enum(type) ? ',' : ';');
	}
	return g_string_free(text, FALSE);
}

static GBytes *key_of_derived(u16 kind, u32 target, u32 length)
{
	const u32 words[] = { kind, target, length };

	return g_bytes_new(words, sizeof(words));
}

static void index_type(struct resolver *resolver, u32 id)
{
	const struct btf_type *type = type_of(resolver, id);
	const struct exact_type *exact = model_exact_type(resolver->model, id);
	int spelling = btf_is_int(type) ? kctf_spelling_of(btf_type_name(resolver->model->btf, id)) : -1;

	/* Older paholes call a double an integer. */
	if (spelling >= 0 && spelling != kctf_spelling_of("double"))
		resolver->spellings[spelling] = id;
	if (exact && (exact->mark || exact->is_atomic))
		return;
	if (btf_is_ptr(type) || btf_is_const(type) || btf_is_volatile(type)) {
		g_hash_table_insert(resolver->derived, key_of_derived(btf_kind(type), type->type, 0),
				    GUINT_TO_POINTER(id));
	} else if (btf_is_array(type)) {
		g_hash_table_insert(resolver->derived,
				    key_of_derived(BTF_KIND_ARRAY, btf_array(type)->type,
						   btf_array(type)->nelems), GUINT_TO_POINTER(id));
	} else if (!type->name_off && (btf_is_composite(type) || btf_is_any_enum(type))) {
		char *parts = names_of_parts(resolver->model->btf, id);
		GArray *ids = g_hash_table_lookup(resolver->unnamed, parts);

		ids = ids ? g_array_ref(ids) : g_array_new(FALSE, FALSE, sizeof(id));
		g_hash_table_insert(resolver->unnamed, parts, g_array_prepend_val(ids, id));
	}
}

/* It knows the types that the model has now. @base may be NULL. */
void resolver_init(struct resolver *resolver, struct dict_model *model, const struct resolver *base)
{
	const struct btf *btf = model->btf;
	u32 id;

	*resolver = (struct resolver) {
		model, base, btf__base_btf(btf) ? btf__type_cnt(btf__base_btf(btf)) : 1,
		btf_index_new(btf),
		g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref),
	};
	/* Backwards, so that the first of equals stays. */
	for (id = btf__type_cnt(btf); id-- > resolver->first_id;)
		index_type(resolver, id);
}

void resolver_destroy(struct resolver *resolver)
{
	btf_index_free(resolver->index);
	g_hash_table_unref(resolver->derived);
	g_hash_table_unref(resolver->unnamed);
}

/* What was added to vmlinux's model has the same IDs as a module's own types. */
static bool can_use(const struct resolver *resolver, const struct resolver *owner, u32 id)
{
	return id && (owner == resolver || id < resolver->first_id);
}

#define for_each_layer(layer, resolver) for (layer = resolver; layer; layer = layer->base)

u32 resolve_spelling(const struct resolver *resolver, int spelling)
{
	const struct resolver *layer;

	for_each_layer(layer, resolver) {
		if (can_use(resolver, layer, layer->spellings[spelling]))
			return layer->spellings[spelling];
	}
	return NO_TYPE;
}

/* Whether they are the same, down to the members of a struct or union that either is. */
bool are_alike(const struct resolver *resolver, u32 a, u32 b)
{
	const struct importer importer = { resolver->model, resolver->model };
	const struct btf_type *one = type_of(resolver, a), *other = type_of(resolver, b);
	u32 i;

	if (!importer_alike(&importer, a, b))
		return false;
	for (i = 0; btf_is_composite(one) && btf_is_composite(other) && i < btf_vlen(one); i++) {
		if (btf_members(one)[i].offset != btf_members(other)[i].offset ||
		    !importer_alike(&importer, btf_members(one)[i].type, btf_members(other)[i].type))
			return false;
	}
	return true;
}

/* @chosen is 0 at first. It becomes NO_TYPE if the candidates differ. */
static void consider(const struct resolver *resolver, u32 id, u32 *chosen)
{
	if (!*chosen)
		*chosen = id;
	else if (*chosen != NO_TYPE && !are_alike(resolver, *chosen, id))
		*chosen = NO_TYPE;
}

static u32 find_unnamed(const struct resolver *resolver, const struct resolver *layer, u16 kind,
			const char *parts)
{
	const GArray *ids = g_hash_table_lookup(layer->unnamed, parts);
	u32 i, chosen = 0;

	for (i = 0; ids && i < ids->len; i++) {
		u32 id = g_array_index(ids, u32, i);

		if (can_use(resolver, layer, id) && btf_general_kind(type_of(resolver, id)) == kind)
			consider(resolver, id, &chosen);
	}
	return chosen;
}

static u32 find_named(const struct resolver *resolver, const struct resolver *layer, u16 kind,
		      const char *name, const char *parts, u32 *forward)
{
	u32 id, chosen = 0;

	btf_for_each_named(id, layer->index, name) {
		g_autofree char *own_parts = NULL;

		if (!can_use(resolver, layer, id) || btf_general_kind(type_of(resolver, id)) != kind)
			continue;
		own_parts = parts ? names_of_parts(resolver->model->btf, id) : NULL;
		if (btf_is_forward(type_of(resolver, id)))
			*forward = *forward ?: id;
		else if (!g_strcmp0(parts, own_parts))
			consider(resolver, id, &chosen);
	}
	return chosen;
}

/* @kind is a general one. @name may be empty, or @parts NULL. */
u32 resolve_name(const struct resolver *resolver, u16 kind, const char *name, const char *parts)
{
	const struct resolver *layer;
	u32 id, forward = 0;

	for_each_layer(layer, resolver) {
		id = *name ? find_named(resolver, layer, kind, name, parts, &forward) :
			     find_unnamed(resolver, layer, kind, parts ?: "");
		if (id)
			return id;
	}
	return forward && !parts ? forward : NO_TYPE;
}

/* Return: the model's own function or variable of that name, or 0. */
u32 resolve_variable(const struct resolver *resolver, const char *name)
{
	u32 id;

	btf_for_each_named(id, resolver->index, name) {
		if (btf_is_var(type_of(resolver, id)) || btf_is_func(type_of(resolver, id)))
			return id;
	}
	return 0;
}

/* Looks among the macros and the enumerators. Return: false unless the name has one value. */
bool resolve_constant(const struct resolver *resolver, const char *name, u64 *value)
{
	const GArray *macros = (resolver->base ?: resolver)->model->macros;
	const struct btf *btf = resolver->model->btf;
	bool is_found = false;
	u32 id, i, part;

	for (id = 1; id < btf__type_cnt(btf); id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);

		for (i = 0; btf_is_any_enum(type) && btf_part_name(type, i, &part); i++) {
			u64 own = btf_is_enum64(type) ? btf_enum64_value(&btf_enum64(type)[i]) :
							(u32)btf_enum(type)[i].val;

			if (strcmp(btf__name_by_offset(btf, part), name))
				continue;
			if (is_found && own != *value)
				return false;
			is_found = true;
			*value = own;
		}
	}
	for (i = 0; !is_found && macros && i < macros->len; i++) {
		is_found = !strcmp(g_array_index(macros, struct macro, i).name, name);
		*value = g_array_index(macros, struct macro, i).value;
	}
	return is_found;
}

/* Return: the pointer to, qualified form of, or array of @target; NO_TYPE if that is NO_TYPE. */
u32 derive(struct resolver *resolver, u16 kind, u32 target, u32 length)
{
	u32 id, index = resolve_spelling(resolver, kctf_spelling_of("int"));
	g_autoptr(GBytes) key = key_of_derived(kind, target, length);
	struct btf *btf = resolver->model->btf;
	const struct resolver *layer;

	if (target == NO_TYPE || index == NO_TYPE)
		return NO_TYPE;
	for_each_layer(layer, resolver) {
		id = GPOINTER_TO_UINT(g_hash_table_lookup(layer->derived, key));
		if (can_use(resolver, layer, id) && (!target || can_use(resolver, layer, target)))
			return id;
	}
	id = btf_added(kind == BTF_KIND_PTR ? btf__add_ptr(btf, target) :
		       kind == BTF_KIND_CONST ? btf__add_const(btf, target) :
		       kind == BTF_KIND_VOLATILE ? btf__add_volatile(btf, target) :
						   btf__add_array(btf, index, target, length));
	g_hash_table_insert(resolver->derived, g_steal_pointer(&key), GUINT_TO_POINTER(id));
	return id;
}
