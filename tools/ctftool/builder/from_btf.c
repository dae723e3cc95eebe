// SPDX-License-Identifier: GPL-2.0-or-later
/* Makes an archive from the BTF of a kernel and its modules. */

#include "builder.h"
#include "modules.h"

static int add_module(struct archive_writer *writer, struct btf_kernel *kernel,
		      const struct folder *folder, const char *path, struct kctf_error *error)
{
	g_autofree char *name = module_name_of(path);
	g_autoptr(GBytes) contents = NULL;
	struct dict_model model;
	struct module_btf types;
	int err;

	if (archive_writer_has(writer, name))
		return 0;
	contents = read_module_for(&kernel->origin, path, error);
	if (!contents)
		return -EBADMSG;
	err = module_btf_read(&types, bytes_of(contents), kernel->btf, error);
	if (err)
		return err;

	/* Raw BTF does not say what machine it is for, but its modules do. */
	if (!kernel->origin.target.machine)
		binary_target(bytes_of(contents), &kernel->origin.target);
	model = module_model(bytes_of(contents), types.btf);
	model.has_distilled_base = types.distilled_base;
	if (btf__base_btf(types.btf) == kernel->btf)
		model.originals = folder_find_originals(folder, types.btf);
	err = archive_writer_add(writer, name, &model, error);
	g_free(model.originals);
	symbol_table_free(model.symbols);
	module_btf_free(&types);
	return err;
}

static void add_modules(struct archive_writer *writer, struct btf_kernel *kernel,
			const struct btf *parent, const char *directory)
{
	g_autoptr(GPtrArray) paths = find_modules(directory);
	struct folder *folder = folder_new(parent);
	struct kctf_error error;
	u32 i;

	for (i = 0; i < paths->len; i++) {
		const char *path = paths->pdata[i];

		show_progress("modules", i, paths->len);
		if (add_module(writer, kernel, folder, path, &error))
			complain("warning: skipped %s: %s", path, error.text);
	}
	clear_progress();
	folder_free(folder);
}

/* The modules' BTF counts on the kernel's as it is, so the headers add to a copy. */
static struct btf *copy_of(const struct btf *btf)
{
	u32 size;
	const void *raw = btf__raw_data(btf, &size);
	struct btf *copy = raw ? btf__new(raw, size) : NULL;

	if (!copy)
		die_of_no_memory();
	return copy;
}

void build_from_btf(struct btf_kernel *kernel, const struct build *build)
{
	struct btf *copy = build->headers ? copy_of(kernel->btf) : NULL;
	struct dict_model vmlinux = {
		copy ?: kernel->btf, kernel->symbols, kernel->build_id, .tagged = kernel->btf,
	};
	struct archive_writer *writer = start_archive(build, &vmlinux, &kernel->origin);

	symbol_table_free(g_steal_pointer(&kernel->symbols));
	if (build->modules) {
		add_modules(writer, kernel, vmlinux.btf, build->modules);
		add_builtin_modules(writer, build->modules);
	}
	archive_writer_finish(writer, build->output);
	btf__free(copy);
}
