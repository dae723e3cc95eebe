// SPDX-License-Identifier: GPL-2.0-or-later
/* ctftool diff: how layouts changed from one file to another. */

#include "cmd.h"
#include "report/report.h"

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

struct layout {
	s64 size;
	GPtrArray *parts;
	GHashTable *by_path;
};

struct differ {
	struct selection selections[2];
	json_object *changes;	/* one for each type that differs */
	bool is_deep;		/* named types within a type count too */
	bool as_json;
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

	if (strlen(prefix) > KCTF_MAX_QUERY)
		die("a type is too deeply nested to compare");
	while (kctf_next_member(type, &iter, &member) > 0) {
		g_autofree char *name = escaped(member.name);
		g_autofree char *inner = g_strconcat(prefix, name, ".", NULL);

		if (!*name)
			continue;
		add_part(layout, (struct part) {
			g_strconcat(prefix, name, NULL), declaration_of(member.type, NULL),
			base + member.bit_offset, member.bit_offset, member.bit_size, member.is_bitfield
		});
		if (is_deep || !*kctf_type_name(member.type))
			add_members(layout, member.type, inner, base + member.bit_offset, is_deep);
	}
}

static struct layout *layout_of(struct kctf_type type, bool is_deep)
{
	struct layout *layout = g_new(struct layout, 1);
	struct kctf_enumerator found;
	struct kctf_iter iter = {};

	*layout = (struct layout) {
		kctf_type_size(type), g_ptr_array_new_with_free_func(part_free),
		g_hash_table_new(g_str_hash, g_str_equal)
	};
	add_members(layout, type, "", 0, is_deep);
	while (kctf_next_enumerator(type, &iter, &found) > 0)
		add_part(layout, (struct part) {
			escaped(found.name), NULL, found.value, found.value, .is_signed = found.is_signed
		});
	return layout;
}

static void layout_free(void *data)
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

static bool layouts_equal(const struct layout *a, const struct layout *b)
{
	unsigned int i;

	for (i = 0; i < a->parts->len; i++) {
		const struct part *part = a->parts->pdata[i];

		if (!parts_equal(part, g_hash_table_lookup(b->by_path, part->path)))
			return false;
	}
	return a->size == b->size && a->parts->len == b->parts->len;
}

static void put_line(const char *colour, char *line)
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

static void report_parts(const struct differ *differ, json_object *changes,
			 const struct layout *old, const struct layout *new)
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

/* One of @old and @new may be NULL. */
static void report_type(struct differ *differ, const char *title, const struct layout *old,
			const struct layout *new)
{
	json_object *change = json_append_object(differ->changes);

	json_set_string(change, "name", title);
	json_set_string(change, "change", !old ? "added" : !new ? "removed" : "changed");
	if (old)
		json_set_number(change, "old_size", old->size);
	if (new)
		json_set_number(change, "new_size", new->size);

	if (!differ->as_json && (!old || !new))
		put_line(old ? COLOUR_RED : COLOUR_GREEN,
			 g_strdup_printf("%c%s: %lld bytes", old ? '-' : '+', title,
					 (old ?: new)->size));
	else if (!differ->as_json && old->size == new->size)
		printf("%s: %lld bytes\n", title, old->size);
	else if (!differ->as_json)
		printf("%s: %lld -> %lld bytes\n", title, old->size, new->size);
	if (old && new)
		report_parts(differ, json_add_array(change, "members"), old, new);
}

/* Namesakes are numbered apart in each file, so those that are alike pair off first. */
static void compare_sets(struct differ *differ, const char *title, GPtrArray *old, GPtrArray *new)
{
	unsigned int i, j;

	for (i = old->len; i--;) {
		for (j = 0; j < new->len; j++) {
			if (layouts_equal(old->pdata[i], new->pdata[j])) {
				g_ptr_array_remove_index(old, i);
				g_ptr_array_remove_index(new, j);
				break;
			}
		}
	}
	for (i = 0; i < max(old->len, new->len); i++)
		report_type(differ, title, i < old->len ? old->pdata[i] : NULL,
			    i < new->len ? new->pdata[i] : NULL);
}

/* Return: whether either file defines it. */
static bool compare_name(struct differ *differ, const char *name, enum kctf_class class)
{
	g_autoptr(GPtrArray) old = g_ptr_array_new_with_free_func(layout_free);
	g_autoptr(GPtrArray) new = g_ptr_array_new_with_free_func(layout_free);
	g_autofree char *safe = escaped(name);
	g_autofree char *title = g_strconcat(class_names[class], " ", safe, NULL);
	struct kctf_match *match;
	unsigned int side;
	bool is_defined = false;

	for (side = 0; side < 2; side++) {
		g_autoptr(GArray) found = definitions_named(&differ->selections[side].view, name,
							    BIT(class));

		for_each_definition(match, found) {
			struct kctf_type type = definition_type(match);

			/* A typedef of a tagged type would only repeat that type's changes. */
			if (kctf_type_size(type) < 0 ||
			    (class == KCTF_CLASS_TYPEDEF && !differ->is_deep &&
			     kctf_type_kind(kctf_type_resolve(type)) >= KCTF_STRUCT &&
			     *kctf_type_name(kctf_type_resolve(type))))
				continue;
			g_ptr_array_add(side ? new : old, layout_of(type, differ->is_deep));
			warn_of_bad_layout(type);
			is_defined = true;
		}
	}
	compare_sets(differ, title, old, new);
	return is_defined;
}

static void compare_everything(struct differ *differ)
{
	g_autoptr(GTree) names = g_tree_new((GCompareFunc)g_strcmp0);
	struct kctf_match *match;
	unsigned int side, class;
	GTreeNode *node;

	for (side = 0; side < 2; side++) {
		g_autoptr(GArray) all = definitions_in(&differ->selections[side].view,
						       KCTF_ANY_TYPE);

		for_each_definition(match, all)
			g_tree_insert(names, (void *)kctf_match_name(match), NULL);
	}
	for (node = g_tree_node_first(names); node; node = g_tree_node_next(node)) {
		for (class = 0; class <= KCTF_CLASS_ENUM; class++)
			compare_name(differ, g_tree_node_key(node), class);
	}
}

static bool compare_named(struct differ *differ, const char *name, unsigned int classes)
{
	bool is_defined = false;
	unsigned int class;

	for (class = 0; class <= KCTF_CLASS_ENUM; class++)
		is_defined |= classes & BIT(class) && compare_name(differ, name, class);
	if (!is_defined)
		explain_missing(&differ->selections[1], name, classes);
	return is_defined;
}

enum exit_status command_diff(const struct invocation *invocation)
{
	char **names = invocation->args + 2;
	struct differ differ = { .is_deep = *names, .as_json = invocation->options.json };
	struct options options = invocation->options;
	bool ok = true, differs;
	unsigned int side;

	for (side = 0; side < 2; side++) {
		options.file = invocation->args[side];
		ok = ok && !selection_open(&differ.selections[side], &options);
	}
	differ.changes = json_new_array();
	if (ok && !*names)
		compare_everything(&differ);
	while (ok && *names) {
		unsigned int classes;
		g_autofree char *name = take_tagged_name(&names, KCTF_ANY_TYPE, &classes);

		ok = compare_named(&differ, name, classes);
	}

	differs = json_object_array_length(differ.changes);
	if (ok && differ.as_json)
		json_print(differ.changes);
	else
		json_object_put(differ.changes);
	for (side = 0; side < 2; side++)
		selection_close(&differ.selections[side]);
	return !ok ? EXIT_TROUBLE : differs ? EXIT_FOUND_SOMETHING : EXIT_ANSWERED;
}
