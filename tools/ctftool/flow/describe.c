// SPDX-License-Identifier: GPL-2.0-or-later
/* Puts a flow's accesses and values into the words of C. */

#include "flow.h"

#define MAX_DEPTH 6

static char *name_of_type(const struct flow *flow, u32 id)
{
	struct kctf_type type = layouts_type(flow->code->layouts, id);
	enum kctf_kind kind = kctf_type_kind(type);

	if ((kind == KCTF_STRUCT || kind == KCTF_UNION) && *kctf_type_name(type))
		return escaped(kctf_type_name(type));
	return kind == KCTF_STRUCT || kind == KCTF_UNION ? g_strdup("(anonymous)") : declaration_of(type, "");
}

/* The offset of an indexed access is that of some element, and not of the one that was meant. */
char *escaped_member(const char *path, bool is_indexed)
{
	GString *text = g_string_new(NULL);
	g_auto(GStrv) pieces = g_regex_split_simple("(\\[\\d+\\])", path, G_REGEX_RAW, 0);
	char **piece;

	for (piece = pieces; *piece; piece++) {
		bool is_index = (piece - pieces) % 2;
		g_autofree char *name = is_index ? NULL : escaped(*piece);

		g_string_append(text, !is_index ? name : is_indexed ? "[]" : *piece);
	}
	return g_string_free(text, FALSE);
}

/* Whether the two are one member, which a struct_group() shows twice, or a private "__name" does. */
static bool is_twin(const struct leaf *a, const struct leaf *b)
{
	g_autoptr(GString) public = NULL;

	if (a->start != b->start || kctf_type_resolve(a->type).id != kctf_type_resolve(b->type).id)
		return false;
	if (g_str_has_suffix(a->path, b->path) || g_str_has_suffix(b->path, a->path))
		return true;
	public = g_string_new(b->path);
	g_string_replace(public, ".__", ".", 1);
	return !strcmp(a->path, public->str);
}

/* Return: the members that may be meant: those of just that size, if there are any. */
static GPtrArray *leaves_of(const struct access *access, unsigned int size)
{
	GPtrArray *leaves = g_ptr_array_new();
	unsigned int pass, i, j;

	for (pass = 0; pass < 2 && !leaves->len; pass++) {
		for (i = 0; i < access->spot->leaves->len; i++) {
			const struct leaf *leaf = leaf_at(access->spot, i);

			for (j = 0; j < leaves->len && !is_twin(leaf, leaves->pdata[j]); j++)
				;
			if (j == leaves->len && (pass || leaf->is_bitfield ||
						 (leaf->start == access->fact.offset && leaf->size == size)))
				g_ptr_array_add(leaves, (void *)leaf);
		}
	}
	return leaves;
}

/* Return: names such as "inode.i_size". There are several for a union, or for bit-fields. */
GPtrArray *flow_members(const struct flow *flow, const struct access *access, unsigned int size)
{
	const struct fact *fact = &access->fact;
	enum kctf_kind kind = kctf_type_kind(layouts_type(flow->code->layouts, fact->type));
	bool has_tag = (kind == KCTF_STRUCT || kind == KCTF_UNION) &&
		       *kctf_type_name(layouts_type(flow->code->layouts, fact->type));
	g_autofree char *outer = fact->variable && !has_tag ? escaped(fact->variable->name) :
							      name_of_type(flow, fact->type);
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) leaves = leaves_of(access, size);
	unsigned int i;

	for (i = 0; i < leaves->len; i++) {
		g_autofree char *path = escaped_member(((const struct leaf *)leaves->pdata[i])->path,
						       fact->strides[0]);

		g_ptr_array_add(names, g_strconcat(outer, path, NULL));
	}
	return names;
}

/* Looks through the places where a value has met only NULL. */
struct value flow_source_of(const struct flow *flow, struct value value)
{
	const struct node *node = node_at(&flow->values, value.node);
	struct value only = {};
	u32 i;

	for (i = 0; node->kind == NODE_MERGED && value.scale == 1 && i < node->inputs->len; i++) {
		struct value input = input_of(node, i);

		if (input.node == CONSTANT && !input.offset)
			continue;
		if (input.node == CONSTANT || (only.node && memcmp(&only, &input, sizeof(only))))
			return value;
		only = input;
	}
	return only.node ? moved_by(only, value.offset) : value;
}

static char *describe(const struct flow *flow, struct value value, unsigned int depth);

/* Return: the pointer in a sum that adds to it only an index into an array within its struct; or NULL. */
static char *describe_indexed(const struct flow *flow, const struct node *sum, const struct access *access,
			      unsigned int depth)
{
	struct layouts *layouts = flow->code->layouts;
	const struct fact *fact = &access->fact;
	u32 i;

	if (sum->kind != NODE_SUM || !fact->strides[0] || fact->strides[1] ||
	    fact->strides[0] >= layouts_size(layouts, fact->type))
		return NULL;
	for (i = 0; i < sum->inputs->len; i++) {
		struct value input = input_of(sum, i);
		struct kctf_type declared = flow->known[input.node].declared;

		if (input.scale == 1 && declared.dict && layouts_target(layouts, declared) == fact->type)
			return describe(flow, (struct value) { input.node, 1 }, depth + 1);
	}
	return NULL;
}

/* Return: the expression for the part of @access that @path leads to. */
static char *describe_part(const struct flow *flow, struct value address, const struct access *access,
			   const char *stored_path, unsigned int depth)
{
	const struct knowledge *known = &flow->known[address.node];
	const struct node *node = node_at(&flow->values, address.node);
	g_autofree char *path = escaped_member(stored_path, access->fact.strides[0]), *base = NULL;
	bool is_own = access->fact.offset == address.offset && !access->fact.strides[0] &&
		      (!known->declared.dict || layouts_target(flow->code->layouts, known->declared) == access->fact.type);

	if (access->fact.variable && (node->kind != NODE_MERGED || !is_own)) {
		base = escaped(access->fact.variable->name);
		return g_str_has_suffix(base, "pcpu_hot") && !strcmp(path, ".current_task") ? g_strdup("current") :
			g_strconcat(base, path, NULL);
	}
	base = is_own ? describe(flow, (struct value) { address.node, 1 }, depth + 1) :
			describe_indexed(flow, node, access, depth);
	if (base && *base != '&')
		return *path == '.' ? g_strconcat(base, "->", path + 1, NULL) : g_strconcat("*", base, path, NULL);
	g_free(base);
	base = name_of_type(flow, access->fact.type);
	return g_strconcat(base, path, NULL);
}

static char *describe_load(const struct flow *flow, u32 number, unsigned int depth)
{
	const struct node *node = node_at(&flow->values, number);
	struct kctf_type declared = flow->known[number].declared;
	const struct leaf *chosen = NULL;
	g_autoptr(GPtrArray) leaves = NULL;
	struct access access;
	unsigned int i, count = 0;

	if (!flow_locate(flow, input_of(node, 0), 0, &access))
		return NULL;
	leaves = leaves_of(&access, node->size);
	for (i = 0; i < leaves->len; i++) {
		const struct leaf *leaf = leaves->pdata[i];

		if (leaf->size == node->size && (!declared.dict || leaf->type.id == declared.id) && !count++)
			chosen = leaf;
	}
	return count == 1 ? describe_part(flow, input_of(node, 0), &access, chosen->path, depth) : NULL;
}

static char *describe_result(const struct flow *flow, const struct node *node, unsigned int depth)
{
	const struct code_symbol *symbol;
	g_autofree char *callee = NULL;

	flow_prototype_of(flow, input_of(node, 0), &symbol);
	callee = symbol ? escaped(symbol->name) : describe(flow, input_of(node, 0), depth + 1);
	return callee ? g_strconcat(callee, "()", NULL) : NULL;
}

static char *describe_address(const struct flow *flow, struct value value, unsigned int depth)
{
	u32 i, type = flow_pointee(flow, value);
	g_autofree char *part = NULL;
	struct access access;

	if (!type || !flow_locate(flow, value, 0, &access))
		return NULL;
	for (i = 0; layer_at(access.spot, i)->type != type || layer_at(access.spot, i)->start != access.fact.offset; i++)
		;
	if (!*layer_at(access.spot, i)->path && !access.fact.variable)
		return NULL;
	part = describe_part(flow, value, &access, layer_at(access.spot, i)->path, depth);
	return g_strconcat("&", part, NULL);
}

static char *describe(const struct flow *flow, struct value value, unsigned int depth)
{
	const struct node *node = node_at(&flow->values, value.node);
	const char *name = flow->known[value.node].name;

	if (depth == MAX_DEPTH)
		return NULL;
	if (value.scale != 1 || value.offset || node->kind == NODE_SUM)
		return describe_address(flow, value, depth);
	if (value.node == CURRENT_TASK)
		return g_strdup("current");
	if (node->kind == NODE_MERGED && flow_source_of(flow, value).node != value.node)
		return describe(flow, flow_source_of(flow, value), depth + 1);
	if (node->kind == NODE_LOADED)
		return describe_load(flow, value.node, depth);
	if (node->kind == NODE_RESULT)
		return describe_result(flow, node, depth);
	return name && *name ? escaped(name) : NULL;
}

/* Return: an expression such as "w->inode"; or NULL if no one expression gives the value. */
char *flow_describe(const struct flow *flow, struct value value)
{
	return describe(flow, value, 0);
}

/* Return: the value's type, such as "struct inode *"; or NULL. */
char *flow_declare(const struct flow *flow, struct value value)
{
	const struct knowledge *known = &flow->known[value.node];
	struct kctf_type pointer = layouts_type(flow->code->layouts, flow_pointee(flow, value));

	if (known->declared.dict && value.scale == 1 && !value.offset &&
	    (!pointer.id || pointer.id == layouts_target(flow->code->layouts, known->declared)))
		return declaration_of(known->declared, "");
	pointer.pointers = 1;
	return pointer.id ? declaration_of(pointer, "") : NULL;
}
