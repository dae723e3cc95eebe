// SPDX-License-Identifier: GPL-2.0-or-later
/* Lists the running kernel's installed types, and warns if kctf.ko has not read the latest. */

#include <unistd.h>

#include "installed.h"
#include "read_file.h"
#include "running.h"

void warn_if_unscanned(const struct ctf_file *installed)
{
	struct kctf_bytes used = installed->contents.bytes;
	g_autoptr(GBytes) before = g_bytes_new_static(used.data, used.size);
	struct kctf_error error;
	g_autoptr(GBytes) now = file_try_read_regular(installed->path, &error);

	if (!now || !g_bytes_equal(now, before))
		complain("warning: %s has changed since kctf read it; " RESCAN_ADVICE,
			 installed->path);
	else if (!ctffs_is_mounted() && !access(KCTF_SYSFS, F_OK))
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
GTree *installed_modules(void)
{
	g_autofree char *directory = modules_path(running_release(), INSTALLED_IN_MODULES);
	GTree *modules = g_tree_new_full(compare_keys, NULL, g_free, NULL);

	add_modules(modules, directory, INSTALLED_SUFFIX);
	add_modules(modules, KCTF_TYPES, "");
	return modules;
}
