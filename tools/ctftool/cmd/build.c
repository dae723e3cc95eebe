// SPDX-License-Identifier: GPL-2.0-or-later
/* ctftool build: chooses the source of an archive, and where to write it. */

#include <glob.h>
#include <unistd.h>

#include "builder/builder.h"
#include "cmd.h"

#define DEFAULT_OUTPUT "vmlinux.ctfa"

/* By default this writes where kctf.ko looks. */
static void build_for_running_kernel(struct build build)
{
	g_autofree char *modules = modules_path(running_release(), NULL);
	g_autofree char *default_path = NULL;
	struct btf_kernel kernel;

	btf_kernel_read_running(&kernel, NEEDS_SYMBOLS);
	if (!build.output) {
		default_path = prepare_archive_path(running_release());
		build.output = default_path;
	}
	if (!build.modules && !access(modules, F_OK))
		build.modules = modules;
	if (!build.modules && kernel.btf)
		complain("warning: there is no %s, so the archive has no modules", modules);
	build_from_best(&kernel, build);
	if (default_path)
		remark_if_loaded();
	btf_kernel_free(&kernel);
}

static void build_for_image(const struct options *options, struct build build)
{
	struct btf_kernel kernel;

	build.dump = options->core ? dump_open(options->core) : NULL;
	if (build.dump)
		btf_kernel_read_dump(&kernel, build.dump, options->image, NEEDS_BTF);
	else
		btf_kernel_read(&kernel, options->image ?: options->btf,
				NEEDS_SYMBOLS | (options->best ? 0 : NEEDS_BTF));
	if (options->best)
		build_from_best(&kernel, build);
	else
		build_from_btf(&kernel, &build);
	btf_kernel_free(&kernel);
	dump_close(build.dump);
}

/* The installed archive must keep what kctf-setup put in it. */
static struct declarer *declarer_of_this_machine(struct options options)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new();
	struct declarer *declarer;
	glob_t found = {};
	size_t i;

	glob(DECLARATIONS_DIRECTORY "/*.h", 0, NULL, &found);
	for (i = 0; i < found.gl_pathc; i++)
		g_ptr_array_add(paths, found.gl_pathv[i]);
	options.declare = paths->len ? paths : NULL;
	declarer = declarer_new(&options);
	globfree(&found);
	return declarer;
}

enum exit_status command_build(const struct invocation *invocation)
{
	const struct options *options = &invocation->options;
	int nr_sources = !!options->tree + (options->image || options->core) + !!options->btf +
			 !!options->dwarf;
	struct build build = {
		.output = options->output,
		.modules = options->modules,
		.headers = options->headers,
		.uncompressed = options->uncompressed,
	};
	struct kctf_error error;

	if (nr_sources > 1)
		die("give only one of --tree, --image, --btf and --dwarf; --core goes only with --image");
	if (options->tree && options->modules)
		die("--modules does not go with --tree, which finds the modules itself");
	if (options->best && (options->tree || options->dwarf || options->core))
		die("--best does not go with --%s; add the headers with --headers",
		    options->tree ? "tree" : options->core ? "core" : "dwarf");

	if (options->catalogue && options->no_catalogue)
		die("give only one of --catalogue and --no-catalogue");

	if (nr_sources && !build.output)
		build.output = DEFAULT_OUTPUT;
	file_reserve_for_output(build.output);
	build.declarer = nr_sources || options->declare ? declarer_new(options) :
							  declarer_of_this_machine(*options);
	if (options->tree)
		build_from_tree(options->tree, &build);
	else if (options->image || options->btf || options->core)
		build_for_image(options, build);
	else if (!options->dwarf)
		build_for_running_kernel(build);
	else if (build_from_dwarf(options->dwarf, NULL, &build, &error))
		die("%s: %s", options->dwarf, error.text);
	return EXIT_ANSWERED;
}
