// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Merges the CTF of many objects into one model for vmlinux and one for each module. It takes
 * two passes: a survey of every object, and then the merging of each unit.
 */

#include "merge.h"
#include "symbol_owners.h"
#include "report/report.h"
#include "ctf_to_model.h"

/* Deduplicate this often, so that a large tree does not need gigabytes. */
#define TYPES_PER_BATCH (2U << 20)

struct merge {
	struct owners *owners;
	struct target target;
	bool has_types;
	u32 nr_opened;		/* each object is opened twice */
	u32 nr_objects;
};

static void survey_unit(struct merge *merge, const struct unit *unit)
{
	bool has_types = false;
	u32 i;

	for (i = 0; i < unit->objects->len; i++) {
		struct object object;

		show_progress("objects", merge->nr_opened++ / 2, merge->nr_objects);
		object_open(&object, unit->objects->pdata[i]);
		owners_survey(merge->owners, unit, &object);
		if (object.ctf && !merge->has_types) {
			merge->target = object.target;
			merge->has_types = true;
		}
		if (object.nr_views && has_doubtful_arrays(object.views))
			complain("warning: %s: " DOUBTFUL_ARRAYS, object.path);
		has_types |= !!object.ctf;
		object_close(&object);
	}
	if (!merge->has_types)
		die("no object of %s has CTF; build the kernel with KCFLAGS=-gctf", unit->name);
	if (!has_types)
		complain("warning: no object of %s has CTF", unit->name);
}

/*
 * After "extern int a[]; int a[4];" an object has a symbol for each.
 *
 * Return: whether this one is the first sort, and the object has the second too.
 */
static bool has_sized_twin(const struct object *object, const struct kctf_context *ctx,
			   const char *name, u32 type)
{
	const char *other_name;
	u32 i, other_type;

	if (object_symbol(object, name).linkage < LINKAGE_LOCAL || kctf_id_size(ctx, type))
		return false;
	for (i = 0; kctf_own_symbol(ctx->view, i, &other_name, &other_type); i++) {
		if (!strcmp(other_name, name) && kctf_id_size(ctx, other_type) > 0)
			return true;
	}
	return false;
}

/* Adds all of a view's own dict, or with @only, just the symbol of that name. */
static void add_dict(struct merge *merge, struct btf *btf, const struct unit *unit,
		     const struct object *object, const struct kctf_dict *view, const char *only)
{
	const struct kctf_context *ctx = KCTF_UNLIMITED_CONTEXT(view);
	struct converter converter;
	const char *name;
	u32 i, type;

	converter_start(&converter, btf, ctx, object->path);
	if (!only) {
		kctf_for_each_own_id(type, view)
			converter_add_type(&converter, type);
	}
	for (i = 0; kctf_own_symbol(view, i, &name, &type); i++) {
		if (!type || !*name ||
		    (only ? strcmp(name, only) : !owners_keep(merge->owners, unit, object, name)) ||
		    has_sized_twin(object, ctx, name, type))
			continue;
		converter_add_symbol(&converter, name, type, object_symbol(object, name));
	}
	converter_finish(&converter);
}

static void add_object(struct merge *merge, struct btf *btf, const struct unit *unit,
		       const char *path, const char *only)
{
	struct object object;
	u32 i;

	object_open(&object, path);
	for (i = 0; i < object.nr_views; i++)
		add_dict(merge, btf, unit, &object, &object.views[i], only);
	object_close(&object);
}

static void deduplicate(struct btf *btf, const struct unit *unit)
{
	if (btf__dedup(btf, NULL))
		die("cannot merge the types of %s: %s", unit->name, strerror(errno));
}

/* Return: the unit's types, deduplicated, and split from @base unless that is NULL. */
struct btf *merge_unit(struct merge *merge, const struct unit *unit, struct btf *base)
{
	g_autoptr(GArray) outside = owners_outside_declarations(merge->owners, unit);
	struct btf *btf = base ? btf__new_empty_split(base) : btf__new_empty();
	u32 i, merged;

	if (!btf)
		die_of_no_memory();
	merged = btf__type_cnt(btf);
	for (i = 0; i < unit->objects->len; i++) {
		show_progress("objects", merge->nr_opened++ / 2, merge->nr_objects);
		add_object(merge, btf, unit, unit->objects->pdata[i], NULL);
		if (btf__type_cnt(btf) - merged > TYPES_PER_BATCH) {
			deduplicate(btf, unit);
			merged = btf__type_cnt(btf);
		}
	}
	for (i = 0; i < outside->len; i++) {
		const struct outside_declaration *declaration =
			&g_array_index(outside, struct outside_declaration, i);

		add_object(merge, btf, unit, declaration->object, declaration->name);
	}
	deduplicate(btf, unit);
	return btf;
}

/* Surveys @units, of which vmlinux is one unless @vmlinux has no objects. */
struct merge *merge_new(const struct unit *vmlinux, struct unit **units, u32 nr_units)
{
	struct merge *merge = g_new0(struct merge, 1);
	u32 i;

	merge->owners = owners_new(vmlinux);
	for (i = 0; i < nr_units; i++)
		merge->nr_objects += units[i]->objects->len;
	for (i = 0; i < nr_units; i++)
		survey_unit(merge, units[i]);
	return merge;
}

/* Return: the machine that the objects were compiled for. */
struct target merge_target(const struct merge *merge)
{
	return merge->target;
}

void merge_free(struct merge *merge)
{
	owners_free(merge->owners);
	g_free(merge);
}

/* Return: the types in the .ctf section of a linked module, and its own symbols. */
struct btf *merge_module_ctf(const char *name, const char *path)
{
	g_autoptr(GPtrArray) objects = g_ptr_array_new();
	struct unit module = { .name = (char *)name, .objects = objects }, no_kernel = {};
	struct merge *merge;
	struct btf *btf;

	g_ptr_array_add(objects, (void *)path);
	merge = merge_new(&no_kernel, (struct unit *[]) { &module }, 1);
	btf = merge_unit(merge, &module, NULL);
	clear_progress();
	merge_free(merge);
	return btf;
}
