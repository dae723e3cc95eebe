// SPDX-License-Identifier: GPL-2.0-or-later
/* Lists the modules that have types: those of the archive, and then those that were installed. */

#include <glob.h>

#include "source.h"

/* Takes over @name, which is NULL if it could not be allocated. */
static int add_module(struct source *source, char *name)
{
	if (!name)
		return -ENOMEM;
	source->modules[source->nr_modules++] = name;
	return 0;
}

static int add_archived(struct source *source)
{
	const struct kctf_archive *archive = &source->file->archive;
	u32 i, namesakes = 0;
	struct path name;
	int err = 0;

	for (i = 0; !err && i < archive->nr_entries; i++) {
		const struct kctf_entry *entry = &archive->entries[i];

		namesakes = i && !strcmp(entry[-1].name, entry->name) ? namesakes + 1 : 1;
		if (entry == archive->parent || entry == archive->vmlinux)
			continue;
		/* As ctf_file_find() takes them. */
		err = add_module(source, strdup(namesakes == 1 ? entry->name :
						path_format(&name, "%s#%u", entry->name, namesakes)));
	}
	return err;
}

static int add_installed(struct source *source, const glob_t *files)
{
	const struct kctf_archive *archive = &source->file->archive;
	int err = 0;
	size_t i;

	for (i = 0; !err && i < files->gl_pathc; i++) {
		const char *name = kctf_module_of_path(files->gl_pathv[i]);

		if (is_module_name(archive, name) && !kctf_archive_find(archive, name))
			err = add_module(source, strdup(name));
	}
	return err;
}

/* Return: 0 or -ENOMEM. */
int source_list_modules(struct source *source)
{
	struct path pattern;
	glob_t files = {};
	int err = -ENOMEM;

	kernel_installed_path(source->kernel.release, "*", &pattern);
	if (!source->has_kernel || glob(pattern.text, 0, NULL, &files) != GLOB_NOSPACE)
		source->modules = calloc(source->file->archive.nr_entries + files.gl_pathc,
					 sizeof(*source->modules));
	if (source->modules)
		err = add_archived(source) ?: add_installed(source, &files);
	globfree(&files);
	return err;
}

void source_free_modules(struct source *source)
{
	while (source->nr_modules)
		free(source->modules[--source->nr_modules]);
	free(source->modules);
}

int kctf_next_module(const struct kctf_dict *view, struct kctf_iter *iter, const char **name)
{
	const struct source *source = open_view_of(view)->source;

	if (iter->position[0] >= source->nr_modules)
		return 0;
	*name = source->modules[iter->position[0]++];
	return 1;
}
