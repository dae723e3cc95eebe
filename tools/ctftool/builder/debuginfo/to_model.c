// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Makes the model of one file from its nodes. A type gets its ID when it is first met, and waits
 * in a queue to be added, because a struct's members must follow it at once.
 */

#include "links.h"

/* In a BTF struct that has bit-fields, the offsets have 24 bits. */
#define MAX_BTF_STRUCT_SIZE (1U << 21)

/* A derived node is one type for each set of types that its tags stand for. */
struct derivation {
	const struct node *node;
	u32 target;
	u32 parts[];
};

struct debug_model {
	const struct debug_file *file;
	const struct debug_model *parent;
	struct links *links;
	struct btf *btf;
	struct dict_model dict;
	GHashTable *ids;		/* by node, unless it is derived */
	GHashTable *derived_ids;	/* by derivation */
	GPtrArray *queue;		/* of derivations, with only a node if it is not derived */
	GHashTable *sources;		/* by the ID of a function or variable */
	u32 first_id;
};

static guint hash_derivation(const void *data)
{
	const struct derivation *derivation = data;
	const struct node *node = derivation->node;
	u64 hash = kctf_hash_mix(g_str_hash(node_name(node)) + node->kind, derivation->target);
	u32 i;

	for (i = 0; i < node->nr_parts; i++)
		hash = kctf_hash_mix(hash, derivation->parts[i]);
	return kctf_hash_mix(hash, node->length);
}

/* The nodes may differ, if one was converted by value and the other was not. */
static gboolean derivations_equal(const void *data_a, const void *data_b)
{
	const struct derivation *a = data_a, *b = data_b;
	u32 i;

	if (a->target != b->target || a->node->kind != b->node->kind ||
	    a->node->length != b->node->length || a->node->attribute != b->node->attribute ||
	    a->node->nr_parts != b->node->nr_parts ||
	    strcmp(node_name(a->node), node_name(b->node)))
		return false;
	for (i = 0; i < a->node->nr_parts; i++) {
		if (a->parts[i] != b->parts[i] ||
		    strcmp(part_name(a->node, i), part_name(b->node, i)))
			return false;
	}
	return true;
}

static u32 look_up(GHashTable *ids, const void *key)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(ids, key));
}

static u32 enqueue(struct debug_model *model, struct derivation *derivation, GHashTable *ids,
		   const void *key)
{
	u32 id = model->first_id + model->queue->len;

	g_ptr_array_add(model->queue, derivation);
	g_hash_table_insert(ids, (void *)key, GUINT_TO_POINTER(id));
	return id;
}

static u32 id_of(struct debug_model *model, const void *user, const struct node *node);

static u32 id_of_derived(struct debug_model *model, const void *user, const struct node *node)
{
	struct derivation *derivation =
		g_malloc(sizeof(*derivation) + node->nr_parts * sizeof(u32));
	u32 i, id;

	derivation->node = node;
	derivation->target = id_of(model, user, node->target);
	for (i = 0; i < node->nr_parts; i++)
		derivation->parts[i] = id_of(model, user, node->parts[i].type);
	id = look_up(model->derived_ids, derivation);
	if (!id && model->parent)
		id = look_up(model->parent->derived_ids, derivation);
	if (!id)
		return enqueue(model, derivation, model->derived_ids, derivation);
	g_free(derivation);
	return id;
}

/* @user is as in links.c. */
static u32 id_of(struct debug_model *model, const void *user, const struct node *node)
{
	struct derivation *plain;
	u32 id;

	if (!node)
		return 0;
	if (node_is_derived(node))
		return id_of_derived(model, user, node);
	if (node->kind == NODE_TAG)
		node = links_follow(model->links, user, node);
	id = look_up(model->ids, node);
	if (!id && model->parent &&
	    (node->kind == NODE_TAG || links_parent_has(model->links, node)))
		id = look_up(model->parent->ids, node);
	if (id)
		return id;
	plain = g_new0(struct derivation, 1);
	plain->node = node;
	return enqueue(model, plain, model->ids, node);
}

static struct exact_type *add_exact(struct debug_model *model, u32 id, u8 alignment, u32 nr_members)
{
	struct exact_type *exact = g_malloc0(exact_type_size(nr_members));

	exact->alignment = alignment;
	exact->nr_members = nr_members;
	model_set_exact(&model->dict, id, exact);
	return exact;
}

/* libbpf refuses sizes that BTF can hold, such as that of a complex long double. */
static int with_size(struct btf *btf, int id, u32 size)
{
	struct btf_type *type = (struct btf_type *)btf__type_by_id(btf, id);

	if (id <= 0)
		return id;
	type->size = size;
	if (btf_is_int(type))
		*(u32 *)(type + 1) = (*(u32 *)(type + 1) & ~U8_MAX) | (8 * size & U8_MAX);
	return id;
}

/* The BTF has the offsets only where they fit. The exact type always has them. */
static int add_aggregate(struct debug_model *model, const struct node *node,
			 struct exact_type *exact)
{
	u32 size = min_t(u64, node->size, U32_MAX);
	int err = node->kind == NODE_UNION ? btf__add_union(model->btf, node_name(node), size) :
					     btf__add_struct(model->btf, node_name(node), size);
	u32 i;

	exact->size = node->size;
	for (i = 0; err >= 0 && i < node->nr_parts; i++) {
		const struct part *member = &node->parts[i];
		bool fits = member->value / 8 < MAX_BTF_STRUCT_SIZE && member->bits <= U8_MAX &&
			    (member->bits || !(member->value % 8)) &&
			    (node->kind == NODE_STRUCT || !member->value);

		exact->members[i] =
			(struct exact_member) { member->value, member->bits, member->attribute };
		err = btf__add_field(model->btf, part_name(node, i),
				     id_of(model, node, member->type), fits ? member->value : 0,
				     fits ? member->bits : 0);
	}
	return err;
}

static int add_enum(struct btf *btf, const struct node *node)
{
	bool is_signed = node->encoding & BTF_INT_SIGNED;
	int err = btf__add_enum64(btf, node_name(node), node->size, is_signed);
	u32 i;

	if (err >= 0 && !node->nr_parts)
		return btf__add_enum64_value(btf, NO_ENUMERATOR_NAME, 0);
	for (i = 0; err >= 0 && i < node->nr_parts; i++)
		err = btf__add_enum64_value(btf, part_name(node, i), node->parts[i].value);
	return err;
}

static int add_derived(struct btf *btf, const struct derivation *derivation)
{
	const struct node *node = derivation->node;
	int err;
	u32 i;

	switch (node->kind) {
	case NODE_POINTER:
		return btf__add_ptr(btf, derivation->target);
	case NODE_CONST:
		return btf__add_const(btf, derivation->target);
	case NODE_VOLATILE:
	case NODE_ATOMIC:
		return btf__add_volatile(btf, derivation->target);
	case NODE_RESTRICT:
		return btf__add_restrict(btf, derivation->target);
	case NODE_TYPEDEF:
		return btf__add_typedef(btf, node_name(node), derivation->target);
	case NODE_ARRAY:
		return btf__add_array(btf, derivation->parts[0], derivation->target, node->length);
	default:
		err = btf__add_func_proto(btf, derivation->target);
		for (i = 0; err >= 0 && i < node->nr_parts; i++)
			err = btf__add_func_param(btf, part_name(node, i), derivation->parts[i]);
		return err;
	}
}

static const u8 forward_kinds[] = {
	[NODE_STRUCT] = BTF_FWD_STRUCT, [NODE_UNION] = BTF_FWD_UNION, [NODE_ENUM] = BTF_FWD_ENUM,
};

static int add_type(struct debug_model *model, const struct derivation *derivation, u32 id)
{
	const struct node *node = derivation->node;
	struct btf *btf = model->btf;

	if (node_is_aggregate(node))
		return add_aggregate(model, node,
				     add_exact(model, id, node->alignment, node->nr_parts));
	/* Without an attribute, the other derived types are as aligned as their targets. */
	if (!node_is_derived(node) || node->kind == NODE_POINTER)
		add_exact(model, id, node->alignment, 0);
	else if (node->attribute || node->kind == NODE_ATOMIC)
		add_exact(model, id, node->attribute, 0)->is_atomic = node->kind == NODE_ATOMIC;

	switch (node->kind) {
	case NODE_UNKNOWN:
		return btf__add_fwd(btf, UNKNOWN_TYPE_NAME, BTF_FWD_STRUCT);
	case NODE_INTEGER:
		return with_size(btf, btf__add_int(btf, node_name(node), 1, node->encoding),
				 node->size);
	case NODE_FLOAT:
		return with_size(btf, btf__add_float(btf, node_name(node), 4), node->size);
	case NODE_ENUM:
		return add_enum(btf, node);
	case NODE_TAG:
		return btf__add_fwd(btf, node_name(node), forward_kinds[node->encoding]);
	default:
		return add_derived(btf, derivation);
	}
}

static int checked(const struct debug_model *model, int result)
{
	die_if_no_memory(min(result, 0));
	if (result < 0)
		die("%s: cannot convert its DWARF: %s", model->file->path, strerror(-result));
	return result;
}

/* An anonymous struct or union is of use only to what refers to it. */
static void enqueue_types(struct debug_model *model)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	u32 i, j;

	for (i = 0; i < model->file->units->len; i++) {
		const struct debug_unit *unit = model->file->units->pdata[i];

		for (j = 0; j < unit->types->len; j++) {
			const struct node *node = unit->types->pdata[j];

			if ((*node_name(node) || node->kind == NODE_ENUM) &&
			    !links_parent_has(model->links, node) &&
			    g_hash_table_add(seen, (void *)node))
				id_of(model, node, node);
		}
	}
}

static void add_symbols(struct debug_model *model, const u32 *types)
{
	const GArray *symbols = model->file->typed_symbols;
	u32 i, id;

	for (i = 0; i < symbols->len; i++) {
		const struct typed_symbol *symbol = &g_array_index(symbols, struct typed_symbol, i);

		if (symbol->type->kind == NODE_FUNCTION)
			id = checked(model, btf__add_func(model->btf, symbol->name, BTF_FUNC_STATIC,
							  types[i]));
		else
			id = checked(model, btf__add_var(model->btf, symbol->name, BTF_VAR_STATIC,
							 types[i]));
		g_hash_table_insert(model->sources, GUINT_TO_POINTER(id), symbol->unit->source);
		if (symbol->attribute)
			add_exact(model, id, symbol->attribute, 0);
		if (symbol->is_percpu)
			model_mark_percpu(model->btf, id);
		if (symbol->site)
			symbol->site->symbol = id;
	}
}

/* @parent may be NULL. Both it and @file must outlive the result. */
struct debug_model *debug_model_new(const struct debug_file *file, const struct debug_model *parent)
{
	g_autofree u32 *types = g_new(u32, file->typed_symbols->len);
	struct debug_model *model = g_new0(struct debug_model, 1);
	u32 i;

	model->file = file;
	model->parent = parent;
	model->links = links_new(file, parent ? parent->links : NULL);
	model->btf = parent ? btf__new_empty_split(parent->btf) : btf__new_empty();
	if (!model->btf)
		die_of_no_memory();
	model->first_id = btf__type_cnt(model->btf);
	model->ids = g_hash_table_new(NULL, NULL);
	model->sources = g_hash_table_new(NULL, NULL);
	model->derived_ids = g_hash_table_new(hash_derivation, derivations_equal);
	model->queue = g_ptr_array_new_with_free_func(g_free);
	model->dict = (struct dict_model) {
		model->btf, file->identity.symbols, file->identity.build_id, .is_module = parent,
		.is_from_dwarf = true, .sites = file->sites,
	};

	enqueue_types(model);
	for (i = 0; i < file->typed_symbols->len; i++) {
		const struct typed_symbol *symbol =
			&g_array_index(file->typed_symbols, struct typed_symbol, i);

		types[i] = id_of(model, symbol->unit, symbol->type);
	}
	for (i = 0; i < model->queue->len; i++)
		checked(model, add_type(model, model->queue->pdata[i], model->first_id + i));
	add_symbols(model, types);
	return model;
}

/* More may be added to its BTF, until a child is made. */
struct dict_model *debug_model_dict(struct debug_model *model)
{
	return &model->dict;
}

/* Return: the file that was compiled for the function or variable @id. */
const char *debug_model_source_of(const struct debug_model *model, u32 id)
{
	return g_hash_table_lookup(model->sources, GUINT_TO_POINTER(id));
}

void debug_model_free(struct debug_model *model)
{
	model_free_additions(&model->dict);
	g_hash_table_unref(model->derived_ids);
	g_hash_table_unref(model->ids);
	g_hash_table_unref(model->sources);
	g_ptr_array_unref(model->queue);
	btf__free(model->btf);
	links_free(model->links);
	g_free(model);
}
