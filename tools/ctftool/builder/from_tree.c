// SPDX-License-Identifier: GPL-2.0-or-later
/* Merges the objects of a kernel that was built with -gctf. */

#include "owners.h"
#include "packed_enums.h"
#include "to_btf.h"
#include "core/type.h"

/* Deduplicate this often, so that a large tree does not need gigabytes. */
#define TYPES_PER_BATCH (2U << 20)

struct merge {
	struct tree tree;
	struct owners *owners;
	GHashTable *packed_enums;
	struct target target;
	bool has_types;
};

static void survey_unit(struct merge *merge, const struct unit *unit)
{
	bool has_types = false;
	u32 i;

	for (i = 0; i < unit->objects->len; i++) {
		struct object object;

		object_open(&object, unit->objects->pdata[i]);
		owners_survey(merge->owners, unit, &object);
		packed_enums_survey(merge->packed_enums, &object);
		if (object.ctf && !merge->has_types) {
			merge->target = object.target;
			merge->has_types = true;
		}
		has_types |= !!object.ctf;
		object_close(&object);
	}
	if (!merge->has_types)
		die("no object of %s has CTF; build the kernel with KCFLAGS=-gctf", unit->name);
	if (!has_types)
		complain("warning: no object of %s has CTF", unit->name);
}

/* After "extern int a[]; int a[4];" a file has both types. The size tells which. */
static bool is_outdone(const struct object *object, const struct kctf_dict *dict,
		       const char *name, u32 type)
{
	const struct kctf_layer *layer = dict->layers[own_place(dict)];
	struct elf_symbol defined = object_symbol(object, name);
	u32 i;

	if (defined.linkage < LINKAGE_LOCAL || kctf_id_size(dict, type))
		return false;
	for (i = 0; i < layer->nr_symbols; i++) {
		if (!strcmp(layer->strings + layer->symbols[i].name, name) &&
		    kctf_id_size(dict, layer->symbols[i].type) > 0)
			return true;
	}
	return false;
}

/* Adds all of a dict, or with @only, just the symbol of that name. */
static void add_dict(struct merge *merge, struct btf *btf, const struct unit *unit,
		     const struct object *object, const struct kctf_dict *dict, const char *only)
{
	enum kctf_place place = own_place(dict);
	const struct kctf_layer *layer = dict->layers[place];
	struct converter converter;
	u32 i;

	converter_start(&converter, btf, dict, object->path, merge->packed_enums);
	for (i = 1; !only && i <= layer->nr_types; i++)
		converter_add_type(&converter, kctf_id_in(place, i));
	for (i = 0; i < layer->nr_symbols; i++) {
		const char *name = layer->strings + layer->symbols[i].name;
		u32 type = layer->symbols[i].type;

		if (!type || !*name ||
		    (only ? strcmp(name, only) : !owners_keep(merge->owners, unit, object, name)) ||
		    is_outdone(object, dict, name, type))
			continue;
		converter_add_symbol(&converter, name, type,
				     only || object_symbol(object, name).linkage != LINKAGE_ABSENT);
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

static struct btf *merge_unit(struct merge *merge, const struct unit *unit, struct btf *base)
{
	g_autoptr(GArray) loans = owners_loans(merge->owners, unit);
	struct btf *btf = base ? btf__new_empty_split(base) : btf__new_empty();
	u32 i, merged;

	if (!btf)
		die("out of memory");
	merged = btf__type_cnt(btf);
	for (i = 0; i < unit->objects->len; i++) {
		add_object(merge, btf, unit, unit->objects->pdata[i], NULL);
		if (btf__type_cnt(btf) - merged > TYPES_PER_BATCH) {
			deduplicate(btf, unit);
			merged = btf__type_cnt(btf);
		}
	}
	for (i = 0; i < loans->len; i++) {
		const struct loan *loan = &g_array_index(loans, struct loan, i);

		add_object(merge, btf, unit, loan->object, loan->name);
	}
	deduplicate(btf, unit);
	return btf;
}

void build_from_tree(const char *directory, const char *output)
{
	struct archive_writer *writer;
	struct merge merge = {};
	struct btf *vmlinux;
	GPtrArray *units;
	u32 i;

	tree_read(&merge.tree, directory);
	units = merge.tree.units;
	merge.owners = owners_new(units->pdata[0]);
	merge.packed_enums = packed_enums_new();
	for (i = 0; i < units->len; i++)
		survey_unit(&merge, units->pdata[i]);

	vmlinux = merge_unit(&merge, units->pdata[0], NULL);
	writer = archive_writer_new(vmlinux);
	for (i = 1; i < units->len; i++) {
		const struct unit *unit = units->pdata[i];
		struct btf *split = merge_unit(&merge, unit, vmlinux);

		if (!archive_writer_add(writer, unit->name, split))
			complain("warning: skipped a second module named %s", unit->name);
		btf__free(split);
	}
	for (i = 0; i < merge.tree.builtins->len; i++)
		archive_writer_add(writer, merge.tree.builtins->pdata[i], NULL);
	archive_writer_finish(writer, &merge.target, output);

	btf__free(vmlinux);
	g_hash_table_unref(merge.packed_enums);
	owners_free(merge.owners);
	tree_free(&merge.tree);
}
