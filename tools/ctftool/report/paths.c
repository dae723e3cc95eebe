// SPDX-License-Identifier: GPL-2.0-or-later
/* Searches for the members that the user may have meant, or may type next. */

#include "paths.h"

#define MAX_SEARCHED 10000

/* A struct or union within the one that is searched. */
struct inner {
	struct kctf_type type;
	char *path;
};

/* The members or enumerators of the TYPE or PATH that the first @len bytes of @query give. */
GPtrArray *part_names(const struct kctf_dict *view, const char *query, size_t len)
{
	g_autofree char *holder = g_strndup(query, len);
	struct kctf_iter iter = { .flatten = true };
	GPtrArray *names = g_ptr_array_new();
	struct kctf_enumerator enumerator;
	struct kctf_member whole, member;

	if (find_path(view, holder, &whole))
		return names;
	while (kctf_next_member(whole.type, &iter, &member) > 0)
		g_ptr_array_add(names, (void *)member.name);
	while (kctf_next_enumerator(whole.type, &iter, &enumerator) > 0)
		g_ptr_array_add(names, (void *)enumerator.name);
	return names;
}

static void queue_if_aggregate(GArray *queue, const char *before, const struct kctf_member *member)
{
	const struct kctf_context *ctx = KCTF_UNLIMITED_CONTEXT(member->type.dict);
	struct inner inner = { member->type };
	GString *path = g_string_new(before);
	u64 length;

	g_string_append(path, member->name);
	while (kctf_type_enter_array(ctx, &inner.type, &length))
		g_string_append(path, "[0]");
	inner.path = g_string_free(g_string_append_c(path, '.'), FALSE);
	if (kctf_kind_is_aggregate(kctf_id_kind(ctx, kctf_type_resolve(inner.type).id)))
		g_array_append_val(queue, inner);
	else
		g_free(inner.path);
}

/* Return: the paths from @holder to members of that name in what it holds by value. */
GPtrArray *deeper_paths(struct kctf_type holder, const char *name)
{
	g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(struct inner));
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	struct inner next = { holder, g_strdup("") };
	unsigned int i, searched = 0;

	g_array_append_val(queue, next);
	for (i = 0; i < queue->len; i++) {
		struct kctf_iter iter = { .flatten = true };
		struct kctf_member member;

		next = g_array_index(queue, struct inner, i);
		while (++searched < MAX_SEARCHED &&
		       kctf_next_member(next.type, &iter, &member) > 0) {
			if (!strcmp(member.name, name))
				g_ptr_array_add(paths, g_strconcat(next.path, name, NULL));
			else
				queue_if_aggregate(queue, next.path, &member);
		}
		g_free(next.path);
	}
	return paths;
}
