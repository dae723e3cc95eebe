// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Chooses a module's types as kctf.ko does. Where ctffs is mounted, kctf.ko is asked: only
 * it knows what it read at its last rescan. Elsewhere the rule that it uses is applied to
 * the files as they are now.
 */

#include <unistd.h>

#include "live_module.h"
#include "read_file.h"
#include "running.h"

#define FAILED "failed: "
#define RESCAN "write 1 to " KCTF_SYSFS "/rescan"

/* An older kctf.ko, whose ctffs has no file "installed", may still be loaded. */
static bool can_ask_kernel(void)
{
	return !access(KCTF_TYPES "/" KCTF_VMLINUX_NAME "/installed", F_OK);
}

/* Return: NULL if there is no such file. */
static GBytes *read_from_ctffs(const char *module, const char *name)
{
	g_autofree char *path = g_build_filename(KCTF_TYPES, module, name, NULL);

	return access(path, F_OK) ? NULL : file_read_regular(path);
}

static int refuse_as_stale(struct kctf_error *error)
{
	return kctf_fail(error, -ESTALE, "stale: the loaded module is not the build that its types describe; run ctftool install on its .ko");
}

/* Accepts just what kctf.ko does, so a compressed file is not unpacked. */
static struct ctf_file *open_installed(const char *path, GBytes *contents, struct kctf_error *error)
{
	struct ctf_file *file = NULL;
	int err = 0;

	if (g_bytes_get_size(contents) > KCTF_MAX_ARCHIVE_SIZE)
		kctf_error_set(error, "the file is over %u MiB", KCTF_MAX_ARCHIVE_SIZE >> 20);
	else
		file = ctf_file_open(path, contents, &err, error);
	if (file)
		err = kctf_check_installed(&file->archive, error);
	die_if_no_memory(err);
	if (!err)
		return file;
	ctf_file_free(file);
	return NULL;
}

/* Return: 0 if the module's state in ctffs lets it be answered. */
static int check_state(const char *module, const char *path, struct kctf_error *error)
{
	g_autoptr(GBytes) contents = read_from_ctffs(module, "state");
	g_autofree char *state = contents ? g_strchomp(text_of(contents)) : NULL;

	if (!state && !access(path, F_OK))
		return kctf_fail(error, -ENOENT,
				 "kctf has not read its installed types yet; " RESCAN);
	if (!state)
		return kctf_fail(error, -ENOENT, "no such module in " KCTF_TYPES);
	if (g_str_has_prefix(state, FAILED))
		return kctf_corrupt(error, "%s", state);
	return strcmp(state, "stale") ? 0 : refuse_as_stale(error);
}

static int ask_kernel(const char *module, const char *path, struct live_types *types,
		      struct kctf_error *error)
{
	g_autoptr(GBytes) contents = read_from_ctffs(module, "installed");

	if (!contents || !g_bytes_get_size(contents))
		return types->archived ? 0 : kctf_fail(error, -ENOENT,
						       "its types have just been removed");
	types->archived = NULL;
	types->installed = open_installed(path, contents, error);
	return types->installed ? 0 : -EBADMSG;
}

static struct kctf_candidate candidate_of(bool exists, const struct kctf_entry *entry,
					  const struct loaded_module *loaded)
{
	const struct kctf_build_id *id = kctf_entry_build_id(entry);

	return (struct kctf_candidate) { exists, id->size, kctf_build_ids_equal(id, &loaded->build_id) };
}

static int choose_from_files(const struct ctf_file *archive, const char *module, const char *path,
			     struct live_types *types, struct kctf_error *error)
{
	struct kctf_error cause;
	g_autoptr(GBytes) contents = file_try_read_regular(path, &cause);
	struct ctf_file *installed = contents ? open_installed(path, contents, &cause) : NULL;
	struct loaded_module loaded = {};
	bool is_loaded = running_module(module, &loaded);
	const struct kctf_module_facts facts = {
		.archived = candidate_of(types->archived, types->archived, &loaded),
		.installed = candidate_of(contents || g_file_test(path, G_FILE_TEST_EXISTS) ||
					  g_file_test(path, G_FILE_TEST_IS_SYMLINK),
					  installed ? installed->archive.entries : NULL, &loaded),
		.is_builtin = running_lists_builtin(module) ||
			      (!is_loaded && running_shows_module(module)),
		.is_loaded = is_loaded,
		.is_out_of_tree = loaded.is_out_of_tree,
	};
	enum kctf_choice choice = kctf_choose_types(&facts);

	if (choice == KCTF_CHOICE_INSTALLED) {
		*types = (struct live_types) { .installed = installed };
		return installed ? 0 : kctf_corrupt(error, FAILED "%s", cause.text);
	}
	ctf_file_free(installed);
	if (choice == KCTF_CHOICE_NONE)
		return kctf_fail(error, -ENOENT, "no such module in %s", archive->path);
	return choice == KCTF_CHOICE_STALE ? refuse_as_stale(error) : 0;
}

/* Return: 0, -ENOENT, -ESTALE or -EBADMSG. */
int live_choose(const struct ctf_file *archive, const char *module, struct live_types *types,
		struct kctf_error *error)
{
	g_autofree char *normal = kctf_normalise_module_name(g_strdup(module));
	g_autofree char *path = installed_types_path(running_release(), normal);
	int err = 0;

	*types = (struct live_types) { kctf_archive_find(&archive->archive, normal) };
	if (!types->archived && running_lists_builtin(normal))
		types->archived = archive->archive.vmlinux ?: archive->archive.parent;
	if (!access(KCTF_TYPES "/" KCTF_VMLINUX_NAME, F_OK))
		err = check_state(normal, path, error);
	if (err)
		return err;
	return can_ask_kernel() ? ask_kernel(normal, path, types, error) :
				  choose_from_files(archive, normal, path, types, error);
}

void live_warn_if_unscanned(const struct ctf_file *installed)
{
	struct kctf_error error;
	g_autoptr(GBytes) now = file_try_read_regular(installed->path, &error);

	if (!now || !g_bytes_equal(now, installed->contents))
		complain("warning: %s has changed since kctf read it; " RESCAN, installed->path);
	else if (!can_ask_kernel() && !access(KCTF_SYSFS, F_OK))
		complain("warning: kctf may not have read %s; with ctffs mounted on " KCTF_TYPES ", ctftool could tell",
			 installed->path);
}

static void add_modules(GTree *modules, const char *directory, const char *suffix)
{
	g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
	const char *name;

	while (listing && (name = g_dir_read_name(listing))) {
		char *module = g_strndup(name, strlen(name) - min(strlen(name), strlen(suffix)));

		if (g_str_has_suffix(name, suffix) && kctf_can_name_module(module))
			g_tree_insert(modules, kctf_normalise_module_name(module), NULL);
		else
			g_free(module);
	}
}

/* Return: a set of names that has every module with installed types. */
GTree *live_installed_modules(void)
{
	g_autofree char *directory = modules_path(running_release(), "ctf");
	GTree *modules = g_tree_new_full(compare_keys, NULL, g_free, NULL);

	add_modules(modules, directory, ".ctf");
	add_modules(modules, KCTF_TYPES, "");
	return modules;
}
