// SPDX-License-Identifier: GPL-2.0-or-later
/* Makes an archive from the best that is installed: a kernel's debug files, and its headers. */

#include <unistd.h>

#include "builder.h"
#include "debug_files.h"

void build_from_best(struct btf_kernel *kernel, struct build build)
{
	const char *release = kernel->origin.release;
	g_autofree char *headers = modules_path(release, "build");
	g_autofree char *makefile = g_build_filename(headers, "Makefile", NULL);
	g_autofree char *vmlinux = find_debug_kernel(release, &kernel->build_id);
	struct kctf_error error;
	int err;

	if (!build.headers && *release && !access(makefile, F_OK)) {
		build.headers = headers;
		build.headers_are_optional = true;
	}
	err = vmlinux ? build_from_dwarf(vmlinux, kernel, &build, &error) : -ENOENT;
	if (!err)
		return;
	/* BTF is made from the DWARF, and so is as false. */
	if (vmlinux && (!kernel->btf || err == -EOPNOTSUPP))
		die("%s: %s", vmlinux, error.text);
	if (!kernel->btf)
		die("Linux %s has no BTF, and its debug files are not installed; install them, or name a source with --dwarf or --tree",
		    *release ? release : "of unknown release");
	if (vmlinux)
		complain("warning: using BTF rather than %s: %s", vmlinux, error.text);
	build_from_btf(kernel, &build);
}
