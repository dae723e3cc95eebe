// SPDX-License-Identifier: GPL-2.0-or-later
/* Chooses the file and dict to answer from, as kctf.ko would. */

#include <unistd.h>

#include "file.h"
#include "running.h"
#include "source.h"

static struct input *open_path(const char *path)
{
	g_autoptr(GBytes) contents = file_unpack(path);
	struct kctf_error error;
	struct input *file;
	int err;

	file = input_open(path, contents, &err, &error);
	if (!file)
		die("%s: %s", path, error.text);
	return file;
}

static struct input *open_running_kernel(void)
{
	g_autofree char *installed = modules_path(running_release(), ARCHIVE_IN_MODULES);
	struct kctf_build_id running;
	struct kctf_error error;
	struct input *file;

	if (!access(KCTF_SYSFS "/archive", F_OK))
		return open_path(KCTF_SYSFS "/archive");
	if (access(installed, F_OK))
		die("kctf is not loaded and there is no %s; make it with ctftool build, or name a file with -f",
		    installed);
	file = open_path(installed);
	running_build_id(&running);
	if (kctf_archive_check_kernel(&file->archive, running_release(), &running, &error))
		die("%s: %s; make it again with ctftool build", installed, error.text);
	return file;
}

static const struct kctf_entry *default_entry(const struct input *file)
{
	return file->archive.vmlinux ?: file->archive.parent;
}

/* ld names children after source paths, and may use one twice; NAME#2 is the second. */
static const struct kctf_entry *find_entry(const struct kctf_archive *archive, const char *name)
{
	u32 i, namesakes = 0;

	for (i = 0; i < archive->nr_entries; i++) {
		const struct kctf_entry *entry = &archive->entries[i];
		g_autofree char *numbered = NULL;

		if (!g_str_has_prefix(name, entry->name))
			continue;
		namesakes = i && !strcmp(entry[-1].name, entry->name) ? namesakes + 1 : 1;
		numbered = g_strdup_printf("%s#%u", entry->name, namesakes);
		if (!strcmp(name, entry->name) || !strcmp(name, numbered))
			return entry;
	}
	return kctf_archive_find(archive, name);
}

static enum kctf_fit fit_of(const struct kctf_entry *entry, const char *module, bool is_in_tree)
{
	const struct kctf_build_id *id = kctf_entry_build_id(entry);
	struct loaded_module loaded;

	if (!entry)
		return KCTF_FIT_NONE;
	if (!running_module(module, &loaded))
		return KCTF_FIT_ASSUMED;
	if (id->size)
		return kctf_build_ids_equal(id, &loaded.build_id) ? KCTF_FIT_PROVEN : KCTF_FIT_NONE;
	return is_in_tree && loaded.is_out_of_tree ? KCTF_FIT_NONE : KCTF_FIT_ASSUMED;
}

/* Return: 0, -ENOENT or -ESTALE. Installed types replace the source's file. */
static int choose_live_entry(struct source *source, const char *module,
			     const struct kctf_entry **entry)
{
	g_autofree char *path = installed_types_path(running_release(), module);
	bool is_builtin = running_has_builtin(module);
	struct input *own = is_builtin || access(path, F_OK) ? NULL : open_path(path);
	enum kctf_fit installed = fit_of(own ? own->archive.entries : NULL, module, false);

	*entry = kctf_archive_find(&source->file->archive, module);
	if (!*entry && is_builtin)
		*entry = default_entry(source->file);
	if (fit_of(*entry, module, true) > installed) {
		input_close(own);
		return 0;
	}
	if (!own)
		return *entry ? -ESTALE : -ENOENT;
	own->parent_file = source->file;
	source->file = own;
	*entry = own->archive.entries;
	return installed == KCTF_FIT_NONE ? -ESTALE : 0;
}

static int choose_entry(struct source *source, const char *module,
			const struct kctf_entry **entry)
{
	if (!module || !strcmp(module, KCTF_VMLINUX_NAME)) {
		*entry = default_entry(source->file);
		return 0;
	}
	if (source->is_live && !strchr(module, '/'))
		return choose_live_entry(source, module, entry);
	*entry = find_entry(&source->file->archive, module);
	return *entry ? 0 : -ENOENT;
}

static void set_array_order(struct input *file, const char *order)
{
	if (strcmp(order, "c") && strcmp(order, "reversed"))
		die("--array-order is c or reversed, not %s", order);
	for (; file; file = file->parent_file) {
		if (!file->archive.from_ctftool)
			file->archive.array_order = *order == 'c' ? KCTF_ARRAYS_IN_ORDER :
								    KCTF_ARRAYS_REVERSED;
	}
}

/* Opens no dict. Return: EXIT_ANSWERED, or EXIT_NO_ANSWER if the module has no types. */
enum exit_status source_choose(struct source *source, const struct options *options)
{
	int err;

	source->is_live = !options->file;
	source->file = source->is_live ? open_running_kernel() : open_path(options->file);
	if (options->parent)
		source->file->parent_file = open_path(options->parent);

	err = choose_entry(source, options->module, &source->entry);
	if (err == -ESTALE)
		complain("%s: stale: the loaded module is not the build that its types describe; run ctftool install on its .ko",
			 options->module);
	else if (err)
		complain("%s: no such module in %s", options->module, source->file->path);
	if (err) {
		source_close(source);
		return EXIT_NO_ANSWER;
	}
	if (options->array_order)
		set_array_order(source->file, options->array_order);
	return EXIT_ANSWERED;
}

/* As source_choose(), and then opens the view. */
enum exit_status source_open(struct source *source, const struct options *options)
{
	enum exit_status status = source_choose(source, options);
	struct kctf_error error;

	if (status)
		return status;
	if (!source->entry)
		die("%s has no parent dict; choose one of its dicts with -m", source->file->path);
	if (input_view(source->file, source->entry, &source->dict, &error))
		die("%s: %s", source->file->path, error.text);
	return EXIT_ANSWERED;
}

/* A view that finds names in its own layer alone. */
static void visit_own(struct input *file, const struct kctf_entry *entry, const char *module,
		      own_dict_fn *visit, void *data)
{
	struct kctf_error error;
	struct kctf_dict dict;

	if (input_view(file, entry, &dict, &error)) {
		complain("warning: %s: %s", file->path, error.text);
		return;
	}
	dict.nearest[0] = own_place(&dict);
	dict.nr_layers = 1;
	visit(module, &dict, data);
}

static void visit_installed(own_dict_fn *visit, void *data)
{
	g_autofree char *directory = modules_path(running_release(), "ctf");
	g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
	const char *name;

	while (listing && (name = g_dir_read_name(listing))) {
		g_autofree char *path = g_build_filename(directory, name, NULL);
		g_autofree char *module = g_strndup(name, strcspn(name, "."));
		struct kctf_error error;
		g_autoptr(GBytes) contents = file_try_read(path, &error);
		struct input *file = NULL;
		int err;

		if (contents && g_str_has_suffix(name, ".ctf"))
			file = input_open(path, contents, &err, &error);
		if (file && fit_of(file->archive.entries, module, false) != KCTF_FIT_NONE)
			visit_own(file, file->archive.entries, module, visit, data);
		input_close(file);
	}
}

/* Visits what each module itself defines. On the live kernel, stale types are left out. */
void source_visit_modules(const struct source *source, own_dict_fn *visit, void *data)
{
	struct input *file = source->is_live ? source->file->parent_file ?: source->file :
					       source->file;
	const struct kctf_archive *archive = &file->archive;
	u32 i;

	if (archive->parent)
		visit_own(file, archive->parent,
			  archive->vmlinux ? KCTF_VMLINUX_NAME : archive->parent->name, visit, data);
	for (i = 0; i < archive->nr_entries; i++) {
		const struct kctf_entry *entry = &archive->entries[i];

		if (entry != archive->parent &&
		    (!source->is_live || fit_of(entry, entry->name, true) != KCTF_FIT_NONE))
			visit_own(file, entry, entry->name, visit, data);
	}
	if (source->is_live)
		visit_installed(visit, data);
}

void source_close(struct source *source)
{
	input_close(g_steal_pointer(&source->file));
}
