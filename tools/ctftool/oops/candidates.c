// SPDX-License-Identifier: GPL-2.0-or-later
/* Lists the members that an access may have been of, when the flow cannot tell which it was. */

#include "oops.h"

static void add_type(GArray *types, u32 type)
{
	u32 i;

	for (i = 0; i < types->len && g_array_index(types, u32, i) != type; i++)
		;
	if (type && i == types->len)
		g_array_append_val(types, type);
}

/* Without the code, these are what the parameters point to, and what those point to. */
static void add_by_prototype(GArray *types, struct layouts *layouts, const struct kctf_dict *view, const char *name)
{
	g_autofree char *original = g_strndup(name, strcspn(name, "."));
	struct kctf_type function, parameter;
	struct kctf_member member;
	u32 i, count;

	if (kctf_find_symbol(view, original, &function))
		return;
	for (i = 0; !kctf_function_param(function, i, &parameter, NULL); i++)
		add_type(types, layouts_target(layouts, parameter));
	for (i = 0, count = types->len; i < count; i++) {
		struct kctf_iter iter = { .flatten = true };

		while (kctf_next_member(layouts_type(layouts, g_array_index(types, u32, i)), &iter, &member) > 0)
			add_type(types, layouts_target(layouts, member.type));
	}
}

/* @flow may be NULL, and @size 0 if it is not known. Return: names such as "inode.i_size". */
GPtrArray *find_candidates(const struct kctf_dict *view, const struct flow *flow, const char *function,
			   s64 offset, unsigned int size)
{
	g_autoptr(GArray) types = g_array_new(FALSE, FALSE, sizeof(u32));
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
	struct layouts *layouts = layouts_new(view);
	u32 i, j;

	for (i = 0; flow && i < flow->values.nodes->len; i++) {
		for (j = 0; j < flow->known[i].facts.count && i != CURRENT_TASK; j++)
			add_type(types, flow->known[i].facts.all[j].type);
	}
	if (!flow)
		add_by_prototype(types, layouts, view, function);
	for (i = 0; i < types->len; i++) {
		struct kctf_type type = layouts_type(layouts, g_array_index(types, u32, i));
		const struct spot *spot = layouts_spot(layouts, type.id, offset);
		g_autofree char *tag = escaped(kctf_type_name(type));

		for (j = 0; j < spot->leaves->len && *tag && *leaf_at(spot, j)->path == '.'; j++) {
			const struct leaf *leaf = leaf_at(spot, j);

			if (leaf->start == offset && (!size || leaf->size == size) && !leaf->is_flexible) {
				g_autofree char *path = escaped_member(leaf->path, false);

				g_ptr_array_add(names, g_strconcat(tag, path, NULL));
			}
		}
	}
	layouts_free(layouts);
	return names;
}
