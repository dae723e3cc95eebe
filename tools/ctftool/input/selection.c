// SPDX-License-Identifier: GPL-2.0-or-later
/* Chooses the file and dict to answer from, as kctf.ko would. */

#include "dump.h"
#include "installed.h"
#include "read_file.h"
#include "running.h"
#include "selection.h"

static struct ctf_file *open_path(const char *path)
{
	g_autoptr(GBytes) contents = file_unpack(path);
	struct kctf_error error;
	struct ctf_file *file;
	int err;

	if (looks_like_dump(bytes_of(contents)))
		die("%s: this is a dump; make an archive of it with ctftool build --core", path);
	file = ctf_file_open(path, contents, &err, &error);
	if (!file)
		die("%s: %s", path, error.text);
	return file;
}

static struct ctf_file *open_running_kernel(void)
{
	const struct kernel_facts *kernel = running_kernel();
	struct kctf_error error;
	struct ctf_file *file;
	struct path path;
	int is_loaded = kernel_find_archive(kernel, &path, &error);

	if (is_loaded < 0)
		die("%s, or name a file with -f", error.text);
	if (!g_file_test(path.text, G_FILE_TEST_IS_REGULAR))
		die("%s: not a regular file", path.text);
	file = open_path(path.text);
	if (!is_loaded &&
	    kctf_archive_check_kernel(&file->archive, kernel->release, &kernel->build_id, &error))
		die("%s: %s; make it again with ctftool build", path.text, error.text);
	return file;
}

static int choose_types(const struct ctf_file *archive, const char *module, bool is_live,
			struct module_types *types, struct kctf_error *error)
{
	const struct module_question question = {
		.module = module,
		.archive = archive,
		.kernel = is_live ? running_kernel() : NULL,
		.may_ask_ctffs = is_live,
	};
	int err = choose_module_types(&question, types, error);

	die_if_no_memory(err);
	if (err && err != -ENOENT && err != -ESTALE && err != -EBADMSG)
		die("%s", error->text);
	return err;
}

/* Installed types replace the selection's file. */
static int choose_entry(struct selection *selection, const char *module, struct kctf_error *error)
{
	struct module_types types;
	int err = choose_types(selection->file, module, selection->is_live, &types, error);

	selection->entry = types.entry;
	if (types.installed) {
		warn_if_unscanned(types.installed);
		types.installed->parent_file = selection->file;
		selection->file = types.installed;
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

/* Takes over an archive that no option named, and opens vmlinux's view. */
void selection_adopt(struct selection *selection, struct ctf_file *file)
{
	*selection = (struct selection) { file, ctf_file_default(file) };
	open_view(selection);
}

/* As selection_open(), but says nothing if the module has no usable types. Return: 0 or an errno. */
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
	struct module_types types;
	struct kctf_error error;
	int err = choose_types(archive, module, true, &types, &error);

	if (err == -EBADMSG)
		complain("warning: %s: %s", module, error.text);
	else if (types.installed)
		visit_own(types.installed, types.entry, module, visit, data);
	else if (!err && !only_installed)
		visit_own(archive, types.entry, module, visit, data);
	ctf_file_free(types.installed);
}

/* Visits what each module itself defines. */
void selection_visit_modules(const struct selection *selection, module_visitor *visit, void *data)
{
	struct ctf_file *kernel_archive = selection->is_live ? selection->file->parent_file : NULL;
	struct ctf_file *file = kernel_archive ?: selection->file;
	g_autoptr(GTree) others = selection->is_live ? installed_modules() : NULL;
	const struct kctf_archive *archive = &file->archive;
	GTreeNode *node;
	u32 i;

	if (archive->parent)
		visit_own(file, archive->parent,
			  archive->vmlinux ? KCTF_VMLINUX_NAME : archive->parent->name, visit,
			  data);
	for (i = 0; i < archive->nr_entries; i++) {
		const struct kctf_entry *entry = &archive->entries[i];

		if (selection->is_live && is_module_name(archive, entry->name))
			visit_live(file, entry->name, false, visit, data);
		else if (entry != archive->parent)
			visit_own(file, entry, entry->name, visit, data);
	}
	for (node = others ? g_tree_node_first(others) : NULL; node; node = g_tree_node_next(node)) {
		const char *module = g_tree_node_key(node);

		if (!kctf_archive_find(archive, module) && is_module_name(archive, module))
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
