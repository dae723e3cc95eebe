// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds every member that covers an offset, through structs, unions and arrays. */

#include "layouts.h"

#define MAX_DEPTH	16
#define MAX_LEAVES	32
/* No struct is larger, and an offset past it is some other number. */
#define MAX_OFFSET	(1 << 24)

struct layouts {
	const struct kctf_dict *view;
	struct kctf_dict kernels_names;	/* the view, but for the names of its own dict */
	GHashTable *spots;
};

struct search {
	struct layouts *layouts;
	struct spot *spot;
	s64 offset;
	GString *path;
	unsigned int depth;
	unsigned int work_left;
};

static void spot_free(void *data)
{
	struct spot *spot = data;
	u32 i;

	for (i = 0; i < spot->leaves->len; i++)
		g_free(leaf_at(spot, i)->path);
	for (i = 0; i < spot->layers->len; i++)
		g_free(layer_at(spot, i)->path);
	g_array_unref(spot->leaves);
	g_array_unref(spot->layers);
	g_free(spot);
}

/* g_int64_hash() would keep only the offset. */
static guint hash_key(const void *key)
{
	return *(const u64 *)key * 0x9e3779b97f4a7c15 >> 32;
}

struct layouts *layouts_new(const struct kctf_dict *view)
{
	struct layouts *layouts = g_new(struct layouts, 1);

	*layouts = (struct layouts) {
		view, kctf_view_of_other_names(view), g_hash_table_new_full(hash_key, g_int64_equal, g_free, spot_free)
	};
	return layouts;
}

void layouts_free(struct layouts *layouts)
{
	g_hash_table_unref(layouts->spots);
	g_free(layouts);
}

struct kctf_type layouts_type(const struct layouts *layouts, u32 type)
{
	return (struct kctf_type) { .dict = layouts->view, .id = type };
}

s64 layouts_size(const struct layouts *layouts, u32 type)
{
	return kctf_type_size(layouts_type(layouts, type));
}

static bool have_same_members(struct kctf_type a, struct kctf_type b)
{
	struct kctf_iter in_a = {}, in_b = {};
	struct kctf_member one, other;

	while (kctf_next_member(a, &in_a, &one) > 0) {
		if (kctf_next_member(b, &in_b, &other) <= 0 || strcmp(one.name, other.name) ||
		    one.bit_offset != other.bit_offset || one.bit_size != other.bit_size)
			return false;
	}
	return kctf_type_size(a) == kctf_type_size(b);
}

/* A module whose types are from its DWARF has copies of the kernel's structs, which must count as those. */
u32 layouts_id(const struct layouts *layouts, struct kctf_type type)
{
	g_autofree char *name = NULL;
	struct kctf_type kernels;

	type = kctf_type_resolve(type);
	if (kctf_id_role(type.id) != KCTF_ROLE_STANDALONE || kctf_type_kind(type) != KCTF_STRUCT ||
	    !*kctf_type_name(type))
		return type.id;
	name = g_strconcat("struct ", kctf_type_name(type), NULL);
	return !kctf_find_type(&layouts->kernels_names, name, &kernels) && have_same_members(type, kernels) ?
	       kctf_type_resolve(kernels).id : type.id;
}

/* Return: what @pointer points to; or 0 if it is no pointer, or one that may point to anything. */
u32 layouts_target(struct layouts *layouts, struct kctf_type pointer)
{
	struct kctf_type target;

	pointer = kctf_type_resolve(pointer);
	if (kctf_type_kind(pointer) != KCTF_POINTER || kctf_type_target(pointer, &target))
		return 0;
	target = kctf_type_resolve(target);
	return kctf_type_kind(target) == KCTF_FUNCTION || kctf_type_size(target) > 1 ? layouts_id(layouts, target) : 0;
}

static void search_in(struct search *search, struct leaf whole);

static void search_members(struct search *search, const struct leaf *whole, struct kctf_type type)
{
	struct kctf_iter iter = {};
	struct kctf_member member;
	size_t len = search->path->len;

	while (search->work_left && kctf_next_member(type, &iter, &member) > 0) {
		struct leaf part = {
			.type = member.type, .start = whole->start + member.bit_offset / 8,
			.size = DIV_ROUND_UP(member.bit_offset % 8 + member.bit_size, 8),
			.is_bitfield = member.is_bitfield, .is_flexible = whole->is_flexible,
		};
		/* An empty array in the middle of a struct only marks a place. */
		bool is_open = !member.bit_size && !kctf_array_length(member.type) &&
			       part.start + (s64)sizeof(u64) > whole->start + whole->size;

		search->work_left--;
		if (search->offset < part.start || (search->offset >= part.start + part.size && !is_open))
			continue;
		g_string_append_printf(search->path, "%s%s", *member.name ? "." : "", member.name);
		search_in(search, part);
		g_string_truncate(search->path, len);
	}
}

static void search_element(struct search *search, const struct leaf *whole, struct kctf_type type)
{
	struct leaf element = { .is_element = true, .is_flexible = whole->is_flexible || !whole->size };
	size_t len = search->path->len;
	s64 index;

	kctf_type_target(type, &element.type);
	element.size = kctf_type_size(element.type);
	if (element.size <= 0 || (whole->size && search->offset >= whole->start + whole->size))
		return;
	index = (search->offset - whole->start) / element.size;
	element.start = whole->start + index * element.size;
	g_string_append_printf(search->path, "[%lld]", index);
	search_in(search, element);
	g_string_truncate(search->path, len);
}

static void search_in(struct search *search, struct leaf whole)
{
	struct kctf_type type = layouts_type(search->layouts, layouts_id(search->layouts, whole.type));
	enum kctf_kind kind = kctf_type_kind(type);
	struct layer layer = { type.id, whole.start, whole.is_element };

	if (search->depth == MAX_DEPTH || search->spot->leaves->len == MAX_LEAVES)
		return;
	layer.path = g_strdup(search->path->str);
	g_array_append_val(search->spot->layers, layer);
	search->depth++;
	if (kind == KCTF_STRUCT || kind == KCTF_UNION) {
		search_members(search, &whole, type);
	} else if (kind == KCTF_ARRAY) {
		search_element(search, &whole, type);
	} else if (search->offset < whole.start + whole.size) {
		whole.path = g_strdup(search->path->str);
		whole.target = layouts_target(search->layouts, type);
		g_array_append_val(search->spot->leaves, whole);
	}
	search->depth--;
}

/* The result has no leaves if nothing is there, and lasts as long as @layouts. */
const struct spot *layouts_spot(struct layouts *layouts, u32 type, s64 offset)
{
	u64 key = offset < 0 || offset > MAX_OFFSET ? 0 : (u64)type << 32 | offset;
	struct spot *spot = g_hash_table_lookup(layouts->spots, &key);
	g_autoptr(GString) path = NULL;

	if (spot)
		return spot;
	spot = g_new(struct spot, 1);
	*spot = (struct spot) {
		g_array_new(FALSE, FALSE, sizeof(struct leaf)), g_array_new(FALSE, FALSE, sizeof(struct layer))
	};
	g_hash_table_insert(layouts->spots, g_memdup2(&key, sizeof(key)), spot);
	path = g_string_new(NULL);
	if (key && layouts_size(layouts, type) >= 0)
		search_in(&(struct search) { layouts, spot, offset, path, 0, U16_MAX },
			  (struct leaf) { .type = layouts_type(layouts, type), .size = layouts_size(layouts, type) });
	return spot;
}

/* Whether an @inner starts at that offset in @outer, which may be the same type. */
bool layouts_embeds(struct layouts *layouts, u32 outer, s64 offset, u32 inner)
{
	const struct spot *spot;
	u32 i;

	if (outer == inner)
		return !offset;
	spot = layouts_spot(layouts, outer, offset);
	for (i = 0; i < spot->layers->len; i++) {
		if (layer_at(spot, i)->type == inner && layer_at(spot, i)->start == offset)
			return true;
	}
	return false;
}
