// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds a kernel's modules, loadable and built in, and reads their files. */

#include <fts.h>
#include <sys/stat.h>
#include <unistd.h>

#include "builder/read/read.h"
#include "modules.h"

static bool is_module_file(const char *name)
{
	return g_str_has_suffix(name, ".ko") || g_str_has_suffix(name, ".ko.xz") ||
	       g_str_has_suffix(name, ".ko.zst") || g_str_has_suffix(name, ".ko.gz") ||
	       g_str_has_suffix(name, ".ko.debug");
}

/* By name, for the same bytes each time; but updates/ first, as modprobe has it. */
static int compare_files(const FTSENT **a, const FTSENT **b)
{
	return !strcmp((*b)->fts_name, "updates") - !strcmp((*a)->fts_name, "updates") ?:
	       strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Links to directories, such as build/, are not followed. */
GPtrArray *find_modules(const char *directory)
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

/* Return: for g_free(). */
char *module_name_of(const char *path)
{
	g_autofree char *copy = g_strdup(path);

	return g_strdup(kctf_module_of_path(copy));
}

/* Return: the module, unpacked; or NULL if it cannot be read, or is for another kernel. */
GBytes *read_module_for(const struct origin *origin, const char *path, struct kctf_error *error)
{
	g_autoptr(GBytes) packed = file_try_read_regular(path, error);
	g_autoptr(GBytes) contents = packed ? unpack(packed, error) : NULL;
	g_autofree char *release = contents ? module_release(bytes_of(contents)) : NULL;

	if (!release || !*origin->release || !strcmp(release, origin->release))
		return g_steal_pointer(&contents);
	kctf_error_set(error, "it was built for Linux %s, not %s", release, origin->release);
	return NULL;
}

/* The list is at the top of /lib/modules/RELEASE, but users also name its kernel/. */
void add_builtin_modules(struct archive_writer *writer, const char *directory)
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
