// SPDX-License-Identifier: GPL-2.0-or-later
/* Chooses the file and dict to answer from, as kctf.ko would. */

#include <unistd.h>

#include "live_module.h"
#include "read_file.h"
#include "running.h"
#include "selection.h"

static struct ctf_file *open_path(const char *path)
{
	g_autoptr(GBytes) contents = file_unpack(path);
	struct kctf_error error;
	struct ctf_file *file;
	int err;

	file = ctf_file_open(path, contents, &err, &error);
	if (!file)
		die("%s: %s", path, error.text);
	return file;
}

static struct ctf_file *open_running_kernel(void)
{
	g_autofree char *path = modules_path(running_release(), ARCHIVE_IN_MODULES);
	struct kctf_build_id running;
	struct kctf_error error;
	struct ctf_file *file;

	if (!access(KCTF_SYSFS "/archive", F_OK))
		return open_path(KCTF_SYSFS "/archive");
	if (access(path, F_OK))
		die("kctf is not loaded and there is no %s; make it with ctftool build, or name a file with -f",
		    path);
	if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
		die("%s: not a regular file", path);
	file = open_path(path);
	running_build_id(&running);
	if (kctf_archive_check_kernel(&file->archive, running_release(), &running, &error))
		die("%s: %s; make it again with ctftool build", path, error.text);
	return file;
}

static const struct kctf_entry *default_entry(const struct ctf_file *file)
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

/* Whether kctf.ko would take the name for a module's, and choose its types. */
static bool is_live_module(const struct selection *selection, const struct kctf_archive *archive,
			   const char *name)
{
	const struct kctf_entry *entry = kctf_archive_find(archive, name);

	return selection->is_live && kctf_can_name_module(name) &&
	       strcmp(name, KCTF_VMLINUX_NAME) &&
	       !(entry && entry == archive->parent);
}

/* Installed types replace the selection's file. */
static int choose_entry(struct selection *selection, const char *module, struct kctf_error *error)
{
	struct live_types types;
	int err;

	if (!module || !strcmp(module, KCTF_VMLINUX_NAME)) {
		selection->entry = default_entry(selection->file);
		return 0;
	}
	if (!is_live_module(selection, &selection->file->archive, module)) {
		selection->entry = find_entry(&selection->file->archive, module);
		return selection->entry ? 0 : kctf_fail(error, -ENOENT, "no such module in %s",
							selection->file->path);
	}

	err = live_choose(selection->file, module, &types, error);
	selection->entry = types.archived;
	if (types.installed) {
		live_warn_if_unscanned(types.installed);
		types.installed->parent_file = selection->file;
		selection->file = types.installed;
		selection->entry = selection->file->archive.entries;
	}
	return err;
}

static void set_array_order(struct ctf_file *file, const char *order)
{
	if (strcmp(order, "c") && strcmp(order, "reversed"))
		die("--array-order is c or reversed, not %s", order);
	for (; file; file = file->parent_file) {
		if (!file->archive.format)
			file->archive.array_order = *order == 'c' ? KCTF_ARRAYS_IN_ORDER :
								    KCTF_ARRAYS_REVERSED;
	}
}

/* A file of one dict, such as a .ko, does not say which module it describes. */
static bool has_named_dicts(const struct kctf_archive *archive)
{
	return archive->nr_entries > 1 || kctf_can_name_module(archive->entries->name);
}

static int choose(struct selection *selection, const struct options *options,
		  struct kctf_error *error)
{
	int err;

	selection->is_live = !options->file;
	selection->file = selection->is_live ? open_running_kernel() : open_path(options->file);
	if (options->parent)
		selection->file->parent_file = open_path(options->parent);

	selection->module = options->module;
	if (options->pasted_module &&
	    (selection->is_live || has_named_dicts(&selection->file->archive)))
		selection->module = options->pasted_module;
	err = choose_entry(selection, selection->module, error);
	if (err)
		selection_close(selection);
	else if (options->array_order)
		set_array_order(selection->file, options->array_order);
	return err;
}

/* Opens no dict. Return: EXIT_ANSWERED, or the status if the module has no usable types. */
enum exit_status selection_choose(struct selection *selection, const struct options *options)
{
	struct kctf_error error;
	int err = choose(selection, options, &error);

	if (!err)
		return EXIT_ANSWERED;
	complain("%s: %s", selection->module, error.text);
	return err == -EBADMSG ? EXIT_TROUBLE : EXIT_NO_ANSWER;
}

static void open_view(struct selection *selection)
{
	struct kctf_error error;

	if (!selection->entry)
		die("%s has no parent dict; choose one of its dicts with -m",
		    selection->file->path);
	if (ctf_file_view(selection->file, selection->entry, &selection->view, &error))
		die("%s: %s", selection->file->path, error.text);
}

/* As selection_choose(), and then opens the view. */
enum exit_status selection_open(struct selection *selection, const struct options *options)
{
	enum exit_status status = selection_choose(selection, options);

	if (!status)
		open_view(selection);
	return status;
}

/* The same, but says nothing if the module has no usable types. Return: 0 or an errno. */
int selection_try_open(struct selection *selection, const struct options *options)
{
	struct kctf_error error;
	int err = choose(selection, options, &error);

	if (!err)
		open_view(selection);
	return err;
}

/* Visits a view that finds only the names that @entry's own dict defines. */
static void visit_own(struct ctf_file *file, const struct kctf_entry *entry, const char *module,
		      module_visitor *visit, void *data)
{
	struct kctf_dict view, own_names;
	struct kctf_error error;

	if (ctf_file_view(file, entry, &view, &error)) {
		complain("warning: %s: %s", file->path, error.text);
		return;
	}
	own_names = kctf_view_of_own_names(&view);
	visit(module, &own_names, data);
}

/* Stale types are left out. With @only_installed, so are the archive's. */
static void visit_live(struct ctf_file *archive, const char *module, bool only_installed,
		       module_visitor *visit, void *data)
{
	struct live_types types;
	struct kctf_error error;
	int err = live_choose(archive, module, &types, &error);

	if (err == -EBADMSG)
		complain("warning: %s: %s", module, error.text);
	else if (types.installed)
		visit_own(types.installed, types.installed->archive.entries, module, visit, data);
	else if (!err && !only_installed)
		visit_own(archive, types.archived, module, visit, data);
	ctf_file_free(types.installed);
}

/* Visits what each module itself defines. */
void selection_visit_modules(const struct selection *selection, module_visitor *visit, void *data)
{
	struct ctf_file *kernel_archive = selection->is_live ? selection->file->parent_file : NULL;
	struct ctf_file *file = kernel_archive ?: selection->file;
	g_autoptr(GTree) others = selection->is_live ? live_installed_modules() : NULL;
	const struct kctf_archive *archive = &file->archive;
	GTreeNode *node;
	u32 i;

	if (archive->parent)
		visit_own(file, archive->parent,
			  archive->vmlinux ? KCTF_VMLINUX_NAME : archive->parent->name, visit,
			  data);
	for (i = 0; i < archive->nr_entries; i++) {
		const struct kctf_entry *entry = &archive->entries[i];

		if (is_live_module(selection, archive, entry->name))
			visit_live(file, entry->name, false, visit, data);
		else if (entry != archive->parent)
			visit_own(file, entry, entry->name, visit, data);
	}
	for (node = others ? g_tree_node_first(others) : NULL; node; node = g_tree_node_next(node)) {
		const char *module = g_tree_node_key(node);

		if (!kctf_archive_find(archive, module) &&
		    is_live_module(selection, archive, module))
			visit_live(file, module, true, visit, data);
	}
}

/*
 * ld can leave "extern int a[];" in the parent, and the definition in a child. If the
 * user chose no dict and one child defines the variable, this moves to that child's view.
 */
void selection_follow_declaration(struct selection *selection, const char *name)
{
	const struct kctf_context *ctx = KCTF_UNLIMITED_CONTEXT(&selection->view);
	struct kctf_key key = kctf_key_of_string(name);
	const struct kctf_entry *definer = NULL;
	struct kctf_match declared, other;
	struct kctf_error error;
	struct kctf_dict view;
	u32 i;

	if (selection->module || selection->file->archive.vmlinux ||
	    kctf_look_up(ctx, &key, BIT(KCTF_CLASS_VARIABLE), &declared) ||
	    !kctf_match_is_unsized_array(ctx, &declared))
		return;
	for (i = 0; i < selection->file->archive.nr_entries; i++) {
		const struct kctf_entry *entry = &selection->file->archive.entries[i];

		if (ctf_file_view(selection->file, entry, &view, &error) ||
		    kctf_look_up(KCTF_UNLIMITED_CONTEXT(&view), &key, BIT(KCTF_CLASS_VARIABLE),
				 &other) ||
		    !kctf_match_completes_array(ctx, &other, declared))
			continue;
		if (definer) {
			complain("warning: this is a declaration of %s, which several dicts define; see ctftool find",
				 name);
			return;
		}
		definer = entry;
	}
	if (definer && !ctf_file_view(selection->file, definer, &selection->view, &error))
		selection->entry = definer;
}

void selection_close(struct selection *selection)
{
	ctf_file_free(g_steal_pointer(&selection->file));
}
