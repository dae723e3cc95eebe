// SPDX-License-Identifier: GPL-2.0-or-later
/* Makes an archive from the build tree of a kernel that was compiled with -gctf. */

#include "builder.h"
#include "builder/write/write.h"

/* The build ID and the symbols stay unknown if the unit has not been linked. */
static struct dict_model model_of_unit(const struct unit *unit, struct btf *btf)
{
	struct kctf_error error;
	g_autoptr(GBytes) linked = file_try_read_regular(unit->linked, &error);
	struct dict_model model = module_model(linked ? bytes_of(linked) : (struct kctf_bytes) {},
					       btf);

	model.is_module = btf__base_btf(btf);
	return model;
}

static void add_module(struct merge *merge, struct archive_writer *writer,
		       const struct unit *unit, struct btf *vmlinux)
{
	struct btf *split = merge_unit(merge, unit, vmlinux);
	struct dict_model model = model_of_unit(unit, split);
	struct kctf_error error;

	if (archive_writer_has(writer, unit->name))
		complain("warning: skipped a second module named %s", unit->name);
	else if (archive_writer_add(writer, unit->name, &model, &error))
		complain("warning: skipped %s: %s", unit->name, error.text);
	symbol_table_free(model.symbols);
	btf__free(split);
}

void build_from_tree(const char *directory, const struct build *build)
{
	struct archive_writer *writer;
	struct origin origin = {};
	struct dict_model model;
	struct merge *merge;
	struct unit **units;
	struct btf *vmlinux;
	struct tree tree;
	u32 i;

	if (tree_is_shuffled(directory))
		die("%s: " SHUFFLED_BY_GCC, directory);
	tree_read(&tree, directory);
	units = (struct unit **)tree.units->pdata;
	merge = merge_new(units[0], units, tree.units->len);
	origin.target = merge_target(merge);
	origin.is_private = !file_is_public(units[0]->linked);
	g_strlcpy(origin.release, tree.release ?: "", sizeof(origin.release));

	vmlinux = merge_unit(merge, units[0], NULL);
	model = model_of_unit(units[0], vmlinux);
	writer = start_archive(build, &model, &(struct loaded_image) {}, &origin);
	symbol_table_free(model.symbols);
	for (i = 1; i < tree.units->len; i++)
		add_module(merge, writer, units[i], vmlinux);
	for (i = 0; i < tree.builtins->len; i++)
		archive_writer_add_builtin(writer, tree.builtins->pdata[i]);
	clear_progress();
	finish_archive(build, writer, &model);

	btf__free(vmlinux);
	merge_free(merge);
	tree_free(&tree);
}
