// SPDX-License-Identifier: GPL-2.0-or-later
/* Makes an archive from the BTF of a kernel and its modules, which is deduplicated already. */

#include <fts.h>
#include <sys/stat.h>
#include <unistd.h>

#include "builder.h"
#include "builder/write/write.h"

static bool is_module_file(const char *name)
{
	return g_str_has_suffix(name, ".ko") || g_str_has_suffix(name, ".ko.xz") ||
	       g_str_has_suffix(name, ".ko.zst") || g_str_has_suffix(name, ".ko.gz");
}

/* By name, for the same bytes each time; but updates/ first, as modprobe has it. */
static int compare_files(const FTSENT **a, const FTSENT **b)
{
	return !strcmp((*b)->fts_name, "updates") - !strcmp((*a)->fts_name, "updates") ?:
	       strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Links to directories, such as build/, are not followed. */
static GPtrArray *find_modules(const char *directory)
{
	char *roots[2] = { (char *)directory };
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_files);
	const FTSENT *found;

	while (walk && (found = fts_read(walk))) {
		bool failed = found->fts_info == FTS_DNR || found->fts_info == FTS_ERR ||
			      found->fts_info == FTS_NS;

		if (!found->fts_level && (failed || !S_ISDIR(found->fts_statp->st_mode)))
			die("%s: %s", directory, strerror(failed ? found->fts_errno : ENOTDIR));
		if (failed)
			complain("warning: skipped %s: %s", found->fts_path,
				 strerror(found->fts_errno));
		else if ((found->fts_info == FTS_F || found->fts_info == FTS_SL) &&
			 is_module_file(found->fts_name))
			g_ptr_array_add(paths, g_strdup(found->fts_path));
	}
	if (!walk || fts_close(walk))
		die("%s: %s", directory, strerror(errno));
	return paths;
}

static int add_module(struct archive_writer *writer, struct btf_kernel *kernel,
		      const char *path, struct kctf_error *error)
{
	g_autofree char *path_copy = g_strdup(path);
	const char *name = kctf_module_of_path(path_copy);
	g_autoptr(GBytes) packed = NULL;
	g_autoptr(GBytes) contents = NULL;
	g_autofree char *release = NULL;
	struct dict_model model;
	struct module_btf types;
	int err;

	if (archive_writer_has(writer, name))
		return 0;
	packed = file_try_read_regular(path, error);
	contents = packed ? unpack(packed, error) : NULL;
	if (!contents)
		return -EBADMSG;
	release = module_release(bytes_of(contents));
	if (release && *kernel->origin.release && strcmp(release, kernel->origin.release))
		return kctf_fail(error, -ESTALE, "it was built for Linux %s, not %s", release,
				 kernel->origin.release);
	err = module_btf_read(&types, bytes_of(contents), kernel->btf, error);
	if (err)
		return err;

	/* Raw BTF does not say what machine it is for, but its modules do. */
	if (!kernel->origin.target.machine)
		binary_target(bytes_of(contents), &kernel->origin.target);
	model = module_model(bytes_of(contents), types.btf);
	model.has_distilled_base = types.distilled_base;
	err = archive_writer_add(writer, name, &model, error);
	symbol_table_free(model.symbols);
	module_btf_free(&types);
	return err;
}

static void add_modules(struct archive_writer *writer, struct btf_kernel *kernel,
			const char *directory)
{
	g_autoptr(GPtrArray) paths = find_modules(directory);
	struct kctf_error error;
	u32 i;

	for (i = 0; i < paths->len; i++) {
		const char *path = paths->pdata[i];

		show_progress("modules", i, paths->len);
		if (add_module(writer, kernel, path, &error))
			complain("warning: skipped %s: %s", path, error.text);
	}
	clear_progress();
}

/* The list is at the top of /lib/modules/RELEASE, but users also name its kernel/. */
static void add_builtin_modules(struct archive_writer *writer, const char *directory)
{
	static const char *const places[] = { "modules.builtin", "../modules.builtin" };
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(places); i++) {
		g_autofree char *path = g_build_filename(directory, places[i], NULL);
		g_auto(GStrv) lines = access(path, F_OK) ? NULL : file_read_lines(path);
		char **line;

		for (line = lines; line && *line; line++)
			archive_writer_add_builtin(writer, kctf_module_of_path(*line));
		if (lines)
			return;
	}
}

/* @modules, a directory, may be NULL. */
void build_from_btf(struct btf_kernel *kernel, const char *modules, const char *output)
{
	struct dict_model vmlinux = { kernel->btf, kernel->symbols, kernel->build_id };
	struct archive_writer *writer = archive_writer_new(&vmlinux, &kernel->origin);

	symbol_table_free(g_steal_pointer(&kernel->symbols));
	if (modules) {
		add_modules(writer, kernel, modules);
		add_builtin_modules(writer, modules);
	}
	archive_writer_finish(writer, output);
}
