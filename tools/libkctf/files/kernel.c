// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads the build IDs and the modules of a kernel, and finds where its types are kept. */

#include <sys/utsname.h>
#include <unistd.h>

#include "kernel.h"

/* Leaves @contents empty if the file cannot be read. Return: 0 or -ENOMEM. */
static int read_if_present(const char *path, struct contents *contents)
{
	struct kctf_error unused;

	return contents_read(path, contents, &unused) == -ENOMEM ? -ENOMEM : 0;
}

static int read_build_id(const char *notes_path, struct kctf_build_id *id)
{
	struct contents notes;
	int err = read_if_present(notes_path, &notes);

	*id = (struct kctf_build_id) {};
	if (notes.bytes.size)
		kctf_build_id_of_notes(notes.bytes, KCTF_BIG_ENDIAN, id);
	contents_release(&notes);
	return err;
}

/* Each line is a path, which is cut down in place to the module's name. */
static int read_builtins(struct kernel_facts *kernel)
{
	char *start, *end, *line, *rest;
	struct path path;
	int err;

	err = read_if_present(path_format(&path, MODULES_DIRECTORY "/%s/modules.builtin",
					  kernel->release), &kernel->builtins);
	start = contents_text(&kernel->builtins);
	if (!start)
		return err;
	end = start;
	for (line = strtok_r(start, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
		const char *name = kctf_module_of_path(line);
		size_t size = strlen(name) + 1;

		memmove(end, name, size);
		end += size;
	}
	kernel->builtins.bytes.size = end - start;
	return 0;
}

/* For a kernel that need not be running, such as a dump's. Return: 0 or -ENOMEM. */
int kernel_init(struct kernel_facts *kernel, const char *release,
		const struct kctf_build_id *build_id)
{
	*kernel = (struct kernel_facts) { .build_id = *build_id };
	snprintf(kernel->release, sizeof(kernel->release), "%s", release);
	return read_builtins(kernel);
}

/* Return: 0 or -ENOMEM. */
int kernel_init_running(struct kernel_facts *kernel)
{
	struct kctf_build_id build_id;
	struct utsname system;
	int err;

	uname(&system);
	err = read_build_id("/sys/kernel/notes", &build_id) ?:
	      kernel_init(kernel, system.release, &build_id);
	kernel->is_running = true;
	return err;
}

void kernel_destroy(struct kernel_facts *kernel)
{
	contents_release(&kernel->builtins);
}

/* Return: 1 for the archive that kctf.ko has loaded, and so checked; 0 for a file; or -ENOENT. */
int kernel_find_archive(const struct kernel_facts *kernel, struct path *path,
			struct kctf_error *error)
{
	if (kernel->is_running && !access(path_format(path, KCTF_SYSFS "/archive"), F_OK))
		return 1;
	path_format(path, MODULES_DIRECTORY "/%s/" ARCHIVE_IN_MODULES, kernel->release);
	if (!access(path->text, F_OK))
		return 0;
	return kctf_fail(error, -ENOENT, "%sthere is no %s; make it with ctftool build",
			 kernel->is_running ? "kctf is not loaded and " : "", path->text);
}

const char *kernel_installed_path(const char *release, const char *module, struct path *path)
{
	return path_format(path, MODULES_DIRECTORY "/%s/" INSTALLED_IN_MODULES "/%s" INSTALLED_SUFFIX,
			   release, module);
}

bool kernel_lists_builtin(const struct kernel_facts *kernel, const char *module)
{
	const char *name;
	size_t at;

	for (at = 0; (name = kctf_bytes_name(kernel->builtins.bytes, at)); at += strlen(name) + 1) {
		if (!strcmp(name, module))
			return true;
	}
	return false;
}

/* Asks the running kernel. Return: 1 if it has loaded a module of that name; 0; or -ENOMEM. */
int kernel_loaded_module(const char *module, struct loaded_module *loaded)
{
	struct contents taint;
	struct path path;
	int err = read_if_present(path_format(&path, "/sys/module/%s/taint", module), &taint);

	/* A built-in module has no such file. */
	if (!contents_text(&taint))
		return err;
	loaded->is_out_of_tree = strchr(contents_text(&taint), 'O');
	contents_release(&taint);
	path_format(&path, "/sys/module/%s/notes/.note.gnu.build-id", module);
	return read_build_id(path.text, &loaded->build_id) ?: 1;
}

/* Whether it is in /sys/module, as a module that is loaded or is built in may be. */
bool kernel_shows_module(const char *module)
{
	struct path path;

	return !access(path_format(&path, "/sys/module/%s", module), F_OK);
}
