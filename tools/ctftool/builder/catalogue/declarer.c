// SPDX-License-Identifier: GPL-2.0-or-later
/* Takes vmlinux, and then each module, through the user's declarations and the catalogue. */

#include "catalogue.h"
#include "unit.h"

struct declarer {
	const char *catalogue;			/* NULL for ctftool's own */
	bool no_catalogue;
	struct declarations *declarations;	/* NULL if there are none */
	struct entries entries;			/* empty unless the catalogue applies */
	GHashTable *owners;			/* the set of the modules that it covers */
	struct standing standing;
	struct origin *origin;
	struct linked_unit vmlinux;		/* has no name unless there is anything to add */
	bool has_flat_arrays;
};

/* Reads the user's files at once, so that a mistake in one is not found after minutes of work. */
struct declarer *declarer_new(const struct options *options)
{
	struct declarer *declarer = g_new0(struct declarer, 1);

	declarer->catalogue = options->catalogue;
	declarer->no_catalogue = options->no_catalogue;
	declarer->owners = g_hash_table_new(g_str_hash, g_str_equal);
	if (options->declare)
		declarer->declarations = declarations_read(options->declare);
	return declarer;
}

static void open_catalogue(struct declarer *declarer)
{
	struct entries *entries = &declarer->entries;
	char **owner;
	u32 i;

	entries_read(entries, declarer->catalogue);
	if (!find_standing(entries, declarer->origin, &declarer->standing)) {
		entries_free(entries);
		*entries = (struct entries) {};
		return;
	}
	declarer->origin->sources |= KCTF_DETAILS_FROM_CATALOGUE;
	for (i = 0; i < entries->files->len; i++) {
		for (owner = ((struct source_file *)entries->files->pdata[i])->owners; *owner; owner++)
			g_hash_table_add(declarer->owners, *owner);
	}
}

/* @unit has its name and its objects, which this frees. It is left with its resolver. */
static void declare_unit(struct declarer *declarer, struct linked_unit *unit, struct dict_model *model)
{
	resolver_init(&unit->resolver, model, model->is_module ? &declarer->vmlinux.resolver : NULL);
	unit->types = g_hash_table_new(g_str_hash, g_str_equal);
	unit->added = g_hash_table_new(g_str_hash, g_str_equal);
	/* Only GCC spells it so. */
	unit->is_from_clang = !model->is_module &&
			      !btf_index_next(unit->resolver.index, "long unsigned int", 0);
	if (declarer->declarations && declarations_apply(declarer->declarations, unit))
		declarer->origin->sources |= KCTF_DETAILS_FROM_DECLARED;
	if (unit->is_catalogued)
		add_catalogued_variables(unit, &declarer->entries, &declarer->standing);
	if (declarer->entries.text && declarer->has_flat_arrays)
		add_catalogued_rows(unit, &declarer->entries, &declarer->standing);
	g_hash_table_unref(unit->added);
	g_hash_table_unref(unit->types);
	objects_free(&unit->objects);
}

/* @vmlinux and @origin must last until declarer_finish(). */
void declarer_add_kernel(struct declarer *declarer, struct dict_model *vmlinux,
			 const struct loaded_image *image, struct origin *origin)
{
	const struct linked_symbols *symbols = symbol_table_linked(vmlinux->symbols);

	declarer->origin = origin;
	if (!symbols && declarer->declarations)
		die("--declare needs the addresses of the kernel's symbols; name its image with --image, or run this as root");
	if (symbols && !declarer->no_catalogue)
		open_catalogue(declarer);
	if (!declarer->entries.text && !declarer->declarations)
		return;
	declarer->has_flat_arrays = origin->sources & KCTF_DETAILS_FROM_BTF && !has_rows(vmlinux->tagged);
	declarer->vmlinux.name = KCTF_VMLINUX_NAME;
	objects_of_kernel(&declarer->vmlinux.objects, symbols, image, &origin->target);
	declarer->vmlinux.is_catalogued = declarer->entries.text;
	declare_unit(declarer, &declarer->vmlinux, vmlinux);
}

/* The catalogue knows only the kernel's own modules. */
static bool is_catalogued(const struct declarer *declarer, const char *name, bool is_in_tree)
{
	return is_in_tree && g_hash_table_contains(declarer->owners, name);
}

/* @model's BTF is split from vmlinux's, here and below. */
void declarer_add_module(struct declarer *declarer, const char *name, struct dict_model *model,
			 struct kctf_bytes module)
{
	g_autofree char *in_tree = module_info(module, "intree");
	struct linked_unit unit = { name, .is_catalogued = is_catalogued(declarer, name, in_tree) };

	if (!unit.is_catalogued && !declarer->declarations)
		return;
	objects_of_module(&unit.objects, module);
	declare_unit(declarer, &unit, model);
	resolver_destroy(&unit.resolver);
}

void declarer_add_dumped_module(struct declarer *declarer, struct dict_model *model,
				const struct dumped_module *module)
{
	struct linked_unit unit = {
		module->name, .is_catalogued = is_catalogued(declarer, module->name, !module->is_out_of_tree),
	};

	if (!unit.is_catalogued && !declarer->declarations)
		return;
	objects_of_loaded_module(&unit.objects, module);
	declare_unit(declarer, &unit, model);
	resolver_destroy(&unit.resolver);
}

void declarer_finish(struct declarer *declarer)
{
	if (declarer->vmlinux.name)
		resolver_destroy(&declarer->vmlinux.resolver);
	if (declarer->declarations)
		declarations_finish(declarer->declarations);
	if (declarer->entries.text)
		entries_free(&declarer->entries);
	g_hash_table_unref(declarer->owners);
	g_free(declarer);
}
