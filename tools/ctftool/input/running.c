// SPDX-License-Identifier: GPL-2.0-or-later
/* Describes the running kernel, and gives the paths that a kernel's types are written to. */

#include <sys/utsname.h>
#include <unistd.h>

#include "running.h"

const struct kernel_facts *running_kernel(void)
{
	static struct kernel_facts kernel;

	if (!kernel.is_running)
		die_if_no_memory(kernel_init_running(&kernel));
	return &kernel;
}

const char *running_release(void)
{
	return running_kernel()->release;
}

const char *running_version(void)
{
	static struct utsname system;

	uname(&system);
	return system.version;
}

char *modules_path(const char *release, const char *name)
{
	return g_build_filename(MODULES_DIRECTORY, release, name, NULL);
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

/* Whether it is where kctf.ko looks, in this system or in one that is being put together. */
bool is_archive_path(const char *path)
{
	return g_str_has_suffix(path, "/" ARCHIVE_IN_MODULES);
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
	g_autofree char *name = kctf_normalise_module_name(g_strdup(module));
	struct path path;

	return g_strdup(kernel_installed_path(release, name, &path));
}
