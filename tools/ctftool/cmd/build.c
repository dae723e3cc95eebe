// SPDX-License-Identifier: GPL-2.0-or-later
/* ctftool build: chooses the source of an archive, and where to write it. */

#include <unistd.h>

#include "builder/builder.h"
#include "cmd.h"

#define DEFAULT_OUTPUT "vmlinux.ctfa"

/* By default this writes where kctf.ko looks. */
static void build_for_running_kernel(const struct options *options)
{
	g_autofree char *modules = modules_path(running_release(), NULL);
	g_autofree char *default_path = modules_path(running_release(), ARCHIVE_IN_MODULES);
	g_autofree char *directory = g_path_get_dirname(default_path);
	bool has_modules = !access(modules, F_OK);
	struct btf_kernel kernel;

	btf_kernel_read_running(&kernel, true);
	if (!options->output && (g_mkdir_with_parents(directory, 0755) || access(directory, W_OK)))
		die("cannot write %s: %s; run as root, or name another file with -o", default_path,
		    strerror(errno));
	if (!options->modules && !has_modules)
		complain("warning: there is no %s, so the archive has no modules", modules);
	build_from_btf(&kernel, options->modules ?: has_modules ? modules : NULL,
		       options->output ?: default_path);
	btf__free(kernel.btf);
}

enum exit_status command_build(const struct invocation *invocation)
{
	const struct options *options = &invocation->options;
	struct btf_kernel kernel;

	if (!!options->tree + !!options->image + !!options->btf > 1)
		die("give only one of --tree, --image and --btf");
	if (options->tree && options->modules)
		die("--modules does not go with --tree, which finds the modules itself");

	if (options->tree) {
		build_from_tree(options->tree, options->output ?: DEFAULT_OUTPUT);
	} else if (options->image || options->btf) {
		btf_kernel_read(&kernel, options->image ?: options->btf, true);
		build_from_btf(&kernel, options->modules, options->output ?: DEFAULT_OUTPUT);
		btf__free(kernel.btf);
	} else {
		build_for_running_kernel(options);
	}
	return EXIT_ANSWERED;
}
