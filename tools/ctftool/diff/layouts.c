// SPDX-License-Identifier: GPL-2.0-or-later
/* For diff: lists the members or enumerators of a type, and reports how two lists differ. */

#include "diff.h"

#define MAX_PARTS (1U << 18)

/* A member, at any depth, or an enumerator. */
struct part {
	char *path;
	char *type;	/* NULL for an enumerator */
	u64 position;	/* from the start of the whole, in bits; or the value */
	u64 position_in_holder;	/* the same, from the start of the member that holds it */
	u64 bits;
	bool is_bitfield;
	bool is_signed;
};

static void part_free(void *data)
{
	struct part *part = data;

	g_free(part->path);
	g_free(part->type);
	g_free(part);
}

static void add_part(struct layout *layout, struct part part)
{
	struct part *kept = g_memdup2(&part, sizeof(part));

	if (layout->parts->len == MAX_PARTS)
		die("a type has too many members to compare");
	g_ptr_array_add(layout->parts, kept);
	g_hash_table_insert(layout->by_path, kept->path, kept);
}

static void add_members(struct layout *layout, struct kctf_type type, const char *prefix, u64 base,
			bool is_deep)
{
	struct kctf_iter iter = { .flatten = true };
	struct kctf_member member;
	int status;

	if (strlen(prefix) > KCTF_MAX_QUERY)
		die("a type is too deeply nested to compare");
	while ((status = kctf_next_member(type, &iter, &member)) > 0) {
		g_autofree char *name = escaped(member.name);
		g_autofree char *inner = g_strconcat(prefix, name, ".", NULL);

		if (!*name)
			continue;
		add_part(layout, (struct part) {
			g_strconcat(prefix, name, NULL), declaration_of(member.type, NULL),
			base + member.bit_offset, member.bit_offset, member.bit_size,
			member.is_bitfield
		});
		if (is_deep || !*kctf_type_name(member.type))
			add_members(layout, member.type, inner, base + member.bit_offset, is_deep);
	}
	layout->is_lost |= status == -EOVERFLOW;
}

struct layout *layout_new(struct kctf_type type, bool is_deep)
{
	struct layout *layout = g_new(struct layout, 1);
	struct kctf_enumerator found;
	struct kctf_iter iter = {};
	int status;

	*layout = (struct layout) {
		kctf_type_size(type), g_ptr_array_new_with_free_func(part_free),
		g_hash_table_new(g_str_hash, g_str_equal)
	};
	add_members(layout, type, "", 0, is_deep);
	while ((status = kctf_next_enumerator(type, &iter, &found)) > 0)
		add_part(layout, (struct part) {
			escaped(found.name), NULL, found.value, found.value,
			.is_signed = found.is_signed
		});
	layout->is_lost |= status == -EOVERFLOW || layout->size == -EOVERFLOW;
	return layout;
}

void layout_free(void *data)
{
	struct layout *layout = data;

	g_hash_table_unref(layout->by_path);
	g_ptr_array_unref(layout->parts);
	g_free(layout);
}

static bool parts_equal(const struct part *a, const struct part *b)
{
	return a && b && a->position_in_holder == b->position_in_holder && a->bits == b->bits &&
	       !g_strcmp0(a->type, b->type);
}

bool layouts_equal(const void *one, const void *other)
{
	const struct layout *a = one, *b = other;
	unsigned int i;

	for (i = 0; i < a->parts->len; i++) {
		const struct part *part = a->parts->pdata[i];

		if (!parts_equal(part, g_hash_table_lookup(b->by_path, part->path)))
			return false;
	}
	return a->size == b->size && a->parts->len == b->parts->len;
}

/* Namesakes are numbered apart in each file, so those that are alike pair off first. */
void drop_equal_pairs(GPtrArray *old, GPtrArray *new, bool (*equal)(const void *, const void *))
{
	unsigned int i, j;

	for (i = old->len; i--;) {
		for (j = 0; j < new->len; j++) {
			if (equal(old->pdata[i], new->pdata[j])) {
				g_ptr_array_remove_index(old, i);
				g_ptr_array_remove_index(new, j);
				break;
			}
		}
	}
}

/* Also frees @line. */
void put_line(const char *colour, char *line)
{
	put_coloured(colour, line, strlen(line));
	putchar('\n');
	g_free(line);
}

static void report_side(const struct differ *differ, json_object *change, const struct part *part,
			bool is_new)
{
	g_autofree char *position = NULL;
	json_object *side;

	if (!part)
		return;
	side = json_new_object();
	json_set(change, is_new ? "new" : "old", side);
	if (!part->type) {
		json_set_value(side, "value", part->position, part->is_signed);
		position = g_strdup_printf(part->is_signed ? "%lld" : "%llu", part->position);
	} else {
		json_set_string(side, "type", part->type);
		json_set_number(side, "bit_offset", part->position);
		json_set_number(side, "bit_size", part->bits);
		position = part->is_bitfield ?
			g_strdup_printf("%s at %llu:%llu, %llu bits", part->type,
					part->position / 8, part->position % 8, part->bits) :
			g_strdup_printf("%s at %llu, %llu bytes", part->type, part->position / 8,
					part->bits / 8);
	}
	if (!differ->as_json)
		put_line(is_new ? COLOUR_GREEN : COLOUR_RED,
			 g_strdup_printf("%c\t%s: %s", is_new ? '+' : '-', part->path, position));
}

/* What is inside a member that came or went is no news. */
static bool holder_is_in(const struct part *part, const struct layout *other)
{
	const char *dot = strrchr(part->path, '.');
	g_autofree char *holder = dot ? g_strndup(part->path, dot - part->path) : NULL;

	return !holder || g_hash_table_contains(other->by_path, holder);
}

void report_parts(const struct differ *differ, json_object *changes, const struct layout *old,
		  const struct layout *new)
{
	unsigned int i;

	for (i = 0; i < old->parts->len + new->parts->len; i++) {
		bool is_old = i < old->parts->len;
		const struct part *part = is_old ? old->parts->pdata[i] :
						   new->parts->pdata[i - old->parts->len];
		const struct part *other = g_hash_table_lookup((is_old ? new : old)->by_path,
							       part->path);
		json_object *change;

		/* A part that both sides have is reported once, from the old side. */
		if (other && (!is_old || parts_equal(part, other)))
			continue;
		if (!other && !holder_is_in(part, is_old ? new : old))
			continue;
		change = json_append_object(changes);
		json_set_string(change, "name", part->path);
		report_side(differ, change, is_old ? part : NULL, false);
		report_side(differ, change, is_old ? other : part, true);
	}
}
