// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads the release, the build IDs and the modules of the running kernel. */

#include <sys/utsname.h>
#include <unistd.h>

#include "read_file.h"
#include "running.h"

const char *running_release(void)
{
	static struct utsname system;

	uname(&system);
	return system.release;
}

const char *running_version(void)
{
	static struct utsname system;

	uname(&system);
	return system.version;
}

char *modules_path(const char *release, const char *name)
{
	return g_build_filename("/lib/modules", release, name, NULL);
}

/*
 * Return: where kctf.ko looks for that kernel's archive, for g_free(). Exits unless it can be
 * written.
 */
char *prepare_archive_path(const char *release)
{
	char *path = modules_path(release, ARCHIVE_IN_MODULES);
	g_autofree char *directory = g_path_get_dirname(path);

	if (g_mkdir_with_parents(directory, 0755) || access(directory, W_OK))
		die("cannot write %s: %s; run as root, or name another file with -o", path,
		    strerror(errno));
	return path;
}

/* Call after replacing the running kernel's archive. */
void remark_if_loaded(void)
{
	if (!access(KCTF_SYSFS "/archive", F_OK))
		complain("kctf answers from its old archive until it is loaded again: %s",
			 RELOAD_COMMAND);
}

char *installed_types_path(const char *release, const char *module)
{
	g_autofree char *name = kctf_normalise_module_name(g_strdup_printf("ctf/%s.ctf", module));

	return modules_path(release, name);
}

static void read_build_id(const char *notes_path, struct kctf_build_id *id)
{
	struct kctf_error error;
	g_autoptr(GBytes) notes = file_try_read_regular(notes_path, &error);

	*id = (struct kctf_build_id) {};
	if (notes)
		kctf_build_id_of_notes(bytes_of(notes), KCTF_BIG_ENDIAN, id);
}

void running_build_id(struct kctf_build_id *id)
{
	read_build_id("/sys/kernel/notes", id);
}

/* Return: false if no module of that name is loaded. */
bool running_module(const char *name, struct loaded_module *loaded)
{
	g_autofree char *normal = kctf_normalise_module_name(g_strdup(name));
	g_autofree char *taint_path = g_strdup_printf("/sys/module/%s/taint", normal);
	g_autofree char *notes = g_strdup_printf("/sys/module/%s/notes/.note.gnu.build-id", normal);
	g_autofree char *taint = NULL;

	/* A built-in module has no such file. */
	if (!g_file_get_contents(taint_path, &taint, NULL, NULL))
		return false;
	loaded->is_out_of_tree = strchr(taint, 'O');
	read_build_id(notes, &loaded->build_id);
	return true;
}

/* The modules in modules.builtin, which is read once. */
static GHashTable *listed_builtins(void)
{
	static GHashTable *names;
	g_autofree char *path = NULL;
	g_auto(GStrv) lines = NULL;
	char **line;

	if (names)
		return names;
	names = g_hash_table_new(g_str_hash, g_str_equal);
	path = modules_path(running_release(), "modules.builtin");
	if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && !access(path, R_OK))
		lines = file_read_lines(path);
	for (line = lines; line && *line; line++)
		g_hash_table_add(names, g_strdup(kctf_module_of_path(*line)));
	return names;
}

/* @normal has no '-'. */
bool running_lists_builtin(const char *normal)
{
	return g_hash_table_contains(listed_builtins(), normal);
}

/* Whether it is in /sys/module, as a module that is loaded or is built in may be. */
bool running_shows_module(const char *normal)
{
	g_autofree char *path = g_build_filename("/sys/module", normal, NULL);

	return !access(path, F_OK);
}
