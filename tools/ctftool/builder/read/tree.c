// SPDX-License-Identifier: GPL-2.0-or-later
/* Lists the objects of vmlinux and of each module, from the files that Kbuild leaves behind. */

#include <ar.h>

#include "input/input.h"
#include "tree.h"

#define THIN_MAGIC "!<thin>\n"

static void unit_free(void *data)
{
	struct unit *unit = data;

	g_ptr_array_unref(unit->objects);
	g_free(unit->linked);
	g_free(unit->name);
	g_free(unit);
}

static struct unit *add_unit(struct tree *tree, const char *name)
{
	struct unit *unit = g_new0(struct unit, 1);

	unit->name = g_strdup(name);
	unit->objects = g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_add(tree->units, unit);
	return unit;
}

static char *path_in(const char *directory, const char *name)
{
	return g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(directory, name, NULL);
}

static void add_if_present(struct unit *unit, const char *directory, const char *name)
{
	g_autofree char *path = path_in(directory, name);

	if (g_file_test(path, G_FILE_TEST_EXISTS))
		g_ptr_array_add(unit->objects, g_steal_pointer(&path));
}

/* A thin archive holds only a symbol table, at most, and its members' paths. */
static struct kctf_bytes thin_archive_names(const char *path, struct kctf_bytes archive)
{
	struct kctf_bytes header, body;
	u64 at = SARMAG;

	if (archive.size < SARMAG || memcmp(archive.data, THIN_MAGIC, SARMAG))
		die("%s: not a thin archive, as Kbuild makes", path);
	while (kctf_bytes_slice(archive, at, sizeof(struct ar_hdr), &header)) {
		const struct ar_hdr *member = (const void *)header.data;
		g_autofree char *size = g_strndup(member->ar_size, sizeof(member->ar_size));

		at += header.size;
		if (!kctf_bytes_slice(archive, at, strtoull(size, NULL, 10), &body))
			break;
		if (!memcmp(member->ar_name, "// ", 3))
			return body;
		at += body.size + body.size % 2;
	}
	die("%s: the archive lists no objects", path);
}

static void read_vmlinux(struct tree *tree, const char *directory)
{
	g_autofree char *path = path_in(directory, "vmlinux.a");
	struct unit *unit = add_unit(tree, KCTF_VMLINUX_NAME);
	g_autoptr(GBytes) contents = NULL;
	g_autofree char *text = NULL;
	g_auto(GStrv) members = NULL;
	struct kctf_bytes names;
	char **member;

	if (!g_file_test(path, G_FILE_TEST_EXISTS))
		die("%s has no vmlinux.a; --tree takes the output directory of a kernel, 6.1 or later, built with KCFLAGS=-gctf",
		    directory);
	contents = file_read(path);
	names = thin_archive_names(path, bytes_of(contents));
	text = g_strndup((const char *)names.data, names.size);
	members = g_strsplit(text, "/\n", -1);
	for (member = members; *member; member++) {
		if (*g_strstrip(*member))
			g_ptr_array_add(unit->objects, path_in(directory, *member));
	}
	unit->linked = path_in(directory, "vmlinux");
	/* Compiled last, and linked beside the archive. */
	add_if_present(unit, directory, "init/version-timestamp.o");
}

/* @listed is a line of modules.order: the module's .o, or its .ko before 6.2. */
static void read_module(struct tree *tree, const char *directory, char *listed)
{
	const char *dot = strrchr(listed, '.');
	g_autofree char *stem = g_strndup(listed, dot ? (size_t)(dot - listed) : strlen(listed));
	g_autofree char *list_name = g_strconcat(stem, ".mod", NULL);
	g_autofree char *glue_name = g_strconcat(stem, ".mod.o", NULL);
	g_autofree char *linked_name = g_strconcat(stem, ".ko", NULL);
	g_autofree char *list = path_in(directory, list_name);
	struct unit *unit = add_unit(tree, kctf_module_of_path(listed));
	g_auto(GStrv) objects = file_read_lines(list);
	char **object;

	for (object = objects; *object; object++)
		g_ptr_array_add(unit->objects, path_in(directory, *object));
	add_if_present(unit, directory, glue_name);
	unit->linked = path_in(directory, linked_name);
}

static char **read_optional_list(const char *directory, const char *name)
{
	g_autofree char *path = path_in(directory, name);

	return g_file_test(path, G_FILE_TEST_EXISTS) ? file_read_lines(path) : g_new0(char *, 1);
}

void tree_read(struct tree *tree, const char *directory)
{
	g_auto(GStrv) loadable = read_optional_list(directory, "modules.order");
	g_auto(GStrv) builtin = read_optional_list(directory, "modules.builtin");
	g_auto(GStrv) release = read_optional_list(directory, "include/config/kernel.release");
	char **line;

	tree->release = g_strdup(*release);
	tree->units = g_ptr_array_new_with_free_func(unit_free);
	tree->builtins = g_ptr_array_new_with_free_func(g_free);
	read_vmlinux(tree, directory);
	for (line = loadable; *line; line++)
		read_module(tree, directory, *line);
	for (line = builtin; *line; line++)
		g_ptr_array_add(tree->builtins, g_strdup(kctf_module_of_path(*line)));
}

void tree_free(struct tree *tree)
{
	g_ptr_array_unref(tree->units);
	g_ptr_array_unref(tree->builtins);
	g_free(tree->release);
}
