// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Makes an archive from the DWARF of a kernel and its modules. Threads read the modules, and the
 * caller's adds them in order, so that the archive is the same each time.
 */

#include "builder.h"
#include "builder/debuginfo/debuginfo.h"
#include "debug_files.h"
#include "modules.h"

/* More would gain little, and each holds a file's DWARF in memory. */
#define MAX_THREADS 8U

struct kernel {
	const char *path;
	struct graph *graph;
	struct origin origin;
	struct debug_model *model;
	struct archive_writer *writer;
	GHashTable *debug_modules;
	GAsyncQueue *finished;
	u32 nr_foreign_units;
	/* The kernel's own, or NULL. Only BTF says which functions are kfuncs. */
	struct btf *btf;
	struct btf_index *index;	/* once a module has only BTF */
};

struct job {
	const char *path;
	bool is_finished;
	struct debug_file *file;
	GBytes *contents;	/* of the module itself, if its BTF may be needed */
	int err;		/* -ENODATA if there is no DWARF to be had */
	struct kctf_error error;
};

static unsigned int count_threads(void)
{
	return min(g_get_num_processors(), MAX_THREADS);
}

/* A module that has been stripped may have a debug file. */
static void read_module(void *data, void *shared)
{
	struct kernel *kernel = shared;
	struct job *job = data;
	g_autoptr(GBytes) contents = read_module_for(&kernel->origin, job->path, &job->error);
	g_autofree char *name = module_name_of(job->path);
	const char *debug_path = g_hash_table_lookup(kernel->debug_modules, name);
	bool has_dwarf = contents && binary_has_dwarf(bytes_of(contents));
	struct kctf_build_id id;

	job->err = contents ? -ENODATA : -EBADMSG;
	if (contents && !has_dwarf && debug_path) {
		binary_build_id(bytes_of(contents), &id);
		has_dwarf = is_debug_file_of(debug_path, &id);
		if (has_dwarf)
			job->path = debug_path;
	}
	if (has_dwarf)
		job->file = debug_file_read(kernel->graph, job->path, 1, &job->err, &job->error);
	if (contents && (job->err || module_has_kfuncs(bytes_of(contents))))
		job->contents = g_steal_pointer(&contents);
	g_async_queue_push(kernel->finished, job);
}

static int read_module_btf(const struct kernel *kernel, struct job *job, struct module_btf *types)
{
	struct kctf_bytes module = bytes_of(job->contents);

	if (!binary_section(module, ".BTF").size)
		return kctf_fail(&job->error, -ENODATA, "it has neither DWARF nor BTF");
	if (!kernel->btf && module_btf_needs_vmlinux(module))
		return kctf_fail(&job->error, -ENODATA, "it has no DWARF, and the kernel's file has no BTF to go with its own");
	return module_btf_read(types, module, kernel->btf, &job->error);
}

/* As for a module that DKMS built, and stripped. */
static int add_from_btf(struct kernel *kernel, const char *name, struct job *job)
{
	struct btf *base = debug_model_dict(kernel->model)->btf, *moved = NULL;
	struct dict_model model;
	struct module_btf types;
	int err = read_module_btf(kernel, job, &types);

	if (err)
		return err;
	if (kernel->btf && btf__base_btf(types.btf) == kernel->btf) {
		kernel->index = kernel->index ?: btf_index_new(base);
		moved = btf_moved_to_base(types.btf, base, kernel->index);
	}
	model = module_model(bytes_of(job->contents), moved ?: types.btf);
	model.has_distilled_base = types.distilled_base;
	model.tagged = types.btf;
	kernel->origin.sources |= KCTF_DETAILS_FROM_BTF;
	err = archive_writer_add(kernel->writer, name, &model, &job->error);
	symbol_table_free(model.symbols);
	btf__free(moved);
	module_btf_free(&types);
	return err;
}

static int add_module(struct kernel *kernel, struct job *job)
{
	g_autofree char *name = module_name_of(job->path);
	struct module_btf types = {};
	struct debug_model *model;
	int err;

	if (archive_writer_has(kernel->writer, name))
		return 0;
	if (job->err)
		return job->err == -ENODATA ? add_from_btf(kernel, name, job) : job->err;
	kernel->nr_foreign_units += debug_file_identity(job->file)->nr_foreign_units;
	kernel->origin.sources |= debug_file_identity(job->file)->origin.sources;
	debug_file_warn_of_limits(job->file);
	model = debug_model_new(job->file, kernel->model);
	if (job->contents && !read_module_btf(kernel, job, &types))
		debug_model_dict(model)->tagged = types.btf;
	err = archive_writer_add(kernel->writer, name, debug_model_dict(model), &job->error);
	debug_model_free(model);
	module_btf_free(&types);
	return err;
}

static void add_modules(struct kernel *kernel, const char *directory)
{
	g_autoptr(GPtrArray) paths = find_modules(directory);
	g_autoptr(GHashTable) debug_modules = list_debug_modules(kernel->origin.release);
	g_autoptr(GAsyncQueue) finished = g_async_queue_new();
	g_autofree struct job *jobs = g_new0(struct job, paths->len);
	g_autoptr(GError) failure = NULL;
	GThreadPool *pool = g_thread_pool_new(read_module, kernel, count_threads(), TRUE, &failure);
	u32 i, nr_started = 0;

	if (failure)
		die("%s", failure->message);
	kernel->debug_modules = debug_modules;
	kernel->finished = finished;
	for (i = 0; i < paths->len; i++) {
		/* Reading is kept only a little ahead, since what has been read takes memory. */
		for (; nr_started < min(paths->len, i + 8 * MAX_THREADS); nr_started++) {
			jobs[nr_started].path = paths->pdata[nr_started];
			g_thread_pool_push(pool, &jobs[nr_started], NULL);
		}
		show_progress("modules", i, paths->len);
		while (!jobs[i].is_finished)
			((struct job *)g_async_queue_pop(finished))->is_finished = true;
		if (add_module(kernel, &jobs[i]))
			complain("warning: skipped %s: %s", jobs[i].path, jobs[i].error.text);
		debug_file_free(jobs[i].file);
		g_clear_pointer(&jobs[i].contents, g_bytes_unref);
	}
	g_thread_pool_free(pool, FALSE, TRUE);
	clear_progress();
	add_builtin_modules(kernel->writer, directory);
}

/* Return: NULL if the file has none that can be read. */
static struct btf *read_own_btf(const char *path)
{
	g_autoptr(GBytes) contents = file_unpack(path);
	struct kctf_bytes btf = binary_section(bytes_of(contents), ".BTF");
	struct kctf_error error;

	return btf.size && !raw_btf_is_split(btf) ? btf_read(btf, NULL, &error) : NULL;
}

/* A file of only DWARF does not give its release, so @image, unless it is NULL, does. */
int build_from_dwarf(const char *path, const struct btf_kernel *image, const struct build *build,
		     struct kctf_error *error)
{
	struct kernel kernel = { path, graph_new() };
	struct btf *own_btf;
	int err;
	struct debug_file *file = debug_file_read(kernel.graph, path, count_threads(), &err, error);

	clear_progress();
	if (!file) {
		graph_free(kernel.graph);
		return err;
	}
	kernel.origin = image ? image->origin : debug_file_identity(file)->origin;
	kernel.origin.sources = debug_file_identity(file)->origin.sources;
	kernel.origin.path = path;
	kernel.origin.is_private |= !file_is_public(path);
	kernel.nr_foreign_units = debug_file_identity(file)->nr_foreign_units;
	debug_file_warn_of_limits(file);
	own_btf = image && image->btf ? NULL : read_own_btf(path);
	kernel.btf = own_btf ?: image ? image->btf : NULL;
	kernel.model = debug_model_new(file, NULL);
	debug_model_dict(kernel.model)->tagged = kernel.btf;
	kernel.writer = start_archive(build, debug_model_dict(kernel.model),
				      &(struct loaded_image) {}, &kernel.origin);
	if (build->modules)
		add_modules(&kernel, build->modules);
	remark_on_reduced_dwarf(&kernel.origin);
	remark_on_foreign_units(kernel.nr_foreign_units);
	finish_archive(build, kernel.writer, debug_model_dict(kernel.model));

	btf_index_free(kernel.index);
	btf__free(own_btf);
	debug_model_free(kernel.model);
	debug_file_free(file);
	graph_free(kernel.graph);
	return 0;
}
