// SPDX-License-Identifier: GPL-2.0-or-later
/* Merges the objects of a kernel that was built with -gctf. */

#include "builder/read/binary.h"
#include "builder.h"
#include "report/warnings.h"
#include "input/read_file.h"
#include "builder/read/owners.h"
#include "builder/read/packed_enums.h"
#include "builder/read/to_btf.h"
#include "core/types/type.h"

/* Deduplicate this often, so that a large tree does not need gigabytes. */
#define TYPES_PER_BATCH (2U << 20)

struct merge {
	struct owners *owners;
	GHashTable *packed_enums;
	struct origin origin;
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
		packed_enums_survey(merge->packed_enums, &object);
		if (object.ctf && !merge->has_types) {
			merge->origin.target = object.target;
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

static struct btf *merge_unit(struct merge *merge, const struct unit *unit, struct btf *base)
{
	g_autoptr(GArray) loans = owners_loans(merge->owners, unit);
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
	for (i = 0; i < loans->len; i++) {
		const struct loan *loan = &g_array_index(loans, struct loan, i);

		add_object(merge, btf, unit, loan->object, loan->name);
	}
	deduplicate(btf, unit);
	return btf;
}

/* The build ID and the symbols stay unknown if the unit has not been linked. */
static struct dict_source source_of(const struct unit *unit, const struct btf *btf)
{
	struct kctf_error error;
	g_autoptr(GBytes) linked = file_try_read_found(unit->linked, &error);
	struct dict_source source = module_source(linked ? bytes_of(linked) : (struct kctf_bytes) {}, btf);

	source.is_module = btf__base_btf(btf);
	return source;
}

static void add_module(struct merge *merge, struct archive_writer *writer,
		       const struct unit *unit, struct btf *vmlinux)
{
	struct btf *split = merge_unit(merge, unit, vmlinux);
	struct dict_source source = source_of(unit, split);
	struct kctf_error error;

	if (archive_writer_has(writer, unit->name))
		complain("warning: skipped a second module named %s", unit->name);
	else if (archive_writer_add(writer, unit->name, &source, &error))
		complain("warning: skipped %s: %s", unit->name, error.text);
	symbol_table_free(source.symbols);
	btf__free(split);
}

void build_from_tree(const char *directory, const char *output)
{
	struct archive_writer *writer;
	struct dict_source source;
	struct merge merge = {};
	struct unit **units;
	struct btf *vmlinux;
	struct tree tree;
	u32 i;

	tree_read(&tree, directory);
	units = (struct unit **)tree.units->pdata;
	merge.owners = owners_new(units[0]);
	merge.packed_enums = packed_enums_new();
	for (i = 0; i < tree.units->len; i++)
		merge.nr_objects += units[i]->objects->len;
	for (i = 0; i < tree.units->len; i++)
		survey_unit(&merge, units[i]);

	g_strlcpy(merge.origin.release, tree.release ?: "", sizeof(merge.origin.release));
	vmlinux = merge_unit(&merge, units[0], NULL);
	source = source_of(units[0], vmlinux);
	writer = archive_writer_new(&source, &merge.origin);
	symbol_table_free(source.symbols);
	for (i = 1; i < tree.units->len; i++)
		add_module(&merge, writer, units[i], vmlinux);
	for (i = 0; i < tree.builtins->len; i++)
		archive_writer_add_builtin(writer, tree.builtins->pdata[i]);
	clear_progress();
	archive_writer_finish(writer, output);

	btf__free(vmlinux);
	g_hash_table_unref(merge.packed_enums);
	owners_free(merge.owners);
	tree_free(&tree);
}

/* Return: the types in the .ctf section of a linked module, and its own symbols. */
struct btf *merge_module_ctf(const char *name, const char *path)
{
	g_autoptr(GPtrArray) objects = g_ptr_array_new();
	struct unit module = { .name = (char *)name, .objects = objects }, kernel = {};
	struct merge merge = {
		.owners = owners_new(&kernel),
		.packed_enums = packed_enums_new(),
		.nr_objects = 1,
	};
	struct btf *btf;

	g_ptr_array_add(objects, (void *)path);
	survey_unit(&merge, &module);
	btf = merge_unit(&merge, &module, NULL);
	clear_progress();
	g_hash_table_unref(merge.packed_enums);
	owners_free(merge.owners);
	return btf;
}
