// SPDX-License-Identifier: GPL-2.0-or-later
/* ctftool install: the types of an out-of-tree module, in a file of their own. */

#include <fcntl.h>
#include <unistd.h>

#include "builder/read/binary.h"
#include "builder/read/btf_reader.h"
#include "builder/builder.h"
#include "input/read_file.h"
#include "input/running.h"

struct installation {
	const struct options *options;
	const char *path;
	struct kctf_bytes module;
	struct origin origin;
};

/* A module's BTF makes sense only on top of its own kernel's. */
static void read_kernel(const struct installation *job, struct btf_kernel *kernel)
{
	const char *release = job->origin.release;
	const char *named = job->options->image ?: job->options->btf;
	g_autofree char *image = g_strconcat("/boot/vmlinuz-", release, NULL);

	if (named)
		btf_kernel_read(kernel, named, false);
	else if (!strcmp(release, running_release()))
		btf_kernel_read_running(kernel, false);
	else if (!access(image, F_OK))
		btf_kernel_read(kernel, image, false);
	else
		die("%s: it is for Linux %s, which is neither running nor in /boot; name that kernel with --image",
		    job->path, release);
	if (*kernel->origin.release && strcmp(kernel->origin.release, release))
		die("%s: it was built for Linux %s, not %s", job->path, release,
		    kernel->origin.release);
}

static void write_types(const struct installation *job, const char *name,
			const struct module_btf *types, const char *output)
{
	struct dict_source source = module_source(job->module, types->btf);

	source.has_distilled_base = types->distilled_base;
	archive_write_module(name, &source, &job->origin, output);
	symbol_table_free(source.symbols);
}

static void write_from_btf(struct installation *job, const char *name, const char *output)
{
	struct btf_kernel kernel = {};
	struct module_btf types;
	struct kctf_error error;

	if (module_btf_needs_vmlinux(job->module))
		read_kernel(job, &kernel);
	if (module_btf_read(&types, job->module, kernel.btf, &error))
		die("%s: %s", job->path, error.text);
	job->origin.has_only_percpu_variables = true;
	write_types(job, name, &types, output);
	module_btf_free(&types);
	btf__free(kernel.btf);
}

static void write_from_ctf(const struct installation *job, const char *name, const char *output)
{
	struct module_btf types = { merge_module_ctf(name, job->path) };

	write_types(job, name, &types, output);
	module_btf_free(&types);
}

static bool is_one_file_name(const char *name)
{
	return name && *name && *name != '.' && !strchr(name, '/');
}

/* Return: true if the types went where the running kernel looks for them. */
static bool install_module(const struct options *options, const char *path)
{
	g_autoptr(GBytes) contents = file_unpack(path);
	struct installation job = { options, path, bytes_of(contents) };
	g_autofree char *name = module_info(job.module, "name");
	g_autofree char *release = module_release(job.module);
	g_autofree char *output = NULL;
	g_autofree char *directory = NULL;
	bool has_btf = binary_section(job.module, ".BTF").size;

	/* These go into a path, and come from the file. */
	if (!is_one_file_name(name) || !is_one_file_name(release))
		die("%s: not a kernel module", path);
	if (!has_btf && !binary_section(job.module, ".ctf").size)
		die("%s: it has neither BTF nor CTF; build it with KCFLAGS=-gctf", path);
	binary_target(job.module, &job.origin.target);
	g_strlcpy(job.origin.release, release, sizeof(job.origin.release));

	output = options->output ? g_strdup(options->output) : installed_types_path(release, name);
	directory = g_path_get_dirname(output);
	if (!options->output && g_mkdir_with_parents(directory, 0755))
		die("cannot make %s: %s", directory, strerror(errno));
	/* BTF first: ld merged the CTF, and can get the size of a struct wrong. */
	if (has_btf)
		write_from_btf(&job, name, output);
	else
		write_from_ctf(&job, name, output);
	return !options->output && !strcmp(release, running_release());
}

static void ask_for_rescan(void)
{
	int fd = open(KCTF_SYSFS "/rescan", O_WRONLY | O_CLOEXEC);

	/* When kctf is loaded later, it reads the files by itself. */
	if (fd < 0 && errno == ENOENT)
		return;
	if (fd < 0 || write(fd, "1", 1) != 1)
		die("the types are installed, but " KCTF_SYSFS "/rescan failed: %s",
		    strerror(errno));
	close(fd);
}

enum exit_status command_install(const struct invocation *invocation)
{
	char **path = invocation->args;

	if (invocation->options.output && path[1])
		die("-o takes the types of one module");
	for (; *path; path++) {
		if (install_module(&invocation->options, *path))
			ask_for_rescan();
	}
	return EXIT_ANSWERED;
}
