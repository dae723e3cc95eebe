// SPDX-License-Identifier: GPL-2.0-or-later

#include <sys/utsname.h>
#include <unistd.h>

#include "file.h"
#include "source.h"

#define LIVE_ARCHIVE "/sys/kernel/ctf/archive"

static struct input *open_path(const char *path)
{
	g_autoptr(GBytes) contents = file_read(path);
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
	g_autofree char *installed = NULL;
	struct utsname system;

	if (!access(LIVE_ARCHIVE, F_OK))
		return open_path(LIVE_ARCHIVE);
	uname(&system);
	installed = g_strdup_printf("/lib/modules/%s/kernel/vmlinux.ctfa", system.release);
	if (access(installed, F_OK))
		die("kctf is not loaded and there is no %s; make it with ctftool build, or name a file with -f",
		    installed);
	return open_path(installed);
}

static bool is_builtin(const char *module)
{
	g_autofree char *path = NULL;
	g_auto(GStrv) lines = NULL;
	struct utsname system;
	char **line;

	uname(&system);
	path = g_strdup_printf("/lib/modules/%s/modules.builtin", system.release);
	if (access(path, R_OK))
		return false;
	lines = file_read_lines(path);
	for (line = lines; *line; line++) {
		if (!kctf_module_name_cmp(kctf_module_of_path(*line), module))
			return true;
	}
	return false;
}

static const struct kctf_entry *choose_entry(const struct source *source, const char *module)
{
	const struct kctf_archive *archive = &source->file->archive;
	const struct kctf_entry *entry = NULL;

	if (module && strcmp(module, KCTF_VMLINUX_NAME)) {
		entry = kctf_archive_find(archive, module);
		if (entry || !source->is_live || !is_builtin(module))
			return entry;
	}
	entry = archive->vmlinux ?: archive->parent;
	if (!entry)
		die("%s has no parent dict; choose one of its dicts with -m", source->file->path);
	return entry;
}

/* Return: EXIT_ANSWERED, or EXIT_NO_ANSWER if there is no such module. */
enum exit_status source_open(struct source *source, const struct options *options)
{
	const struct kctf_entry *entry;
	struct kctf_error error;

	source->is_live = !options->file;
	source->file = source->is_live ? open_running_kernel() : open_path(options->file);
	if (options->parent)
		source->file->parent_file = open_path(options->parent);

	entry = choose_entry(source, options->module);
	if (!entry) {
		complain("%s: no such module in %s", options->module, source->file->path);
		source_close(source);
		return EXIT_NO_ANSWER;
	}
	if (input_view(source->file, entry, &source->dict, &error))
		die("%s: %s", source->file->path, error.text);
	return EXIT_ANSWERED;
}

void source_close(struct source *source)
{
	input_close(g_steal_pointer(&source->file));
}
