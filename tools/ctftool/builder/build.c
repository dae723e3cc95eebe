// SPDX-License-Identifier: GPL-2.0-or-later

#include <libelf.h>

#include "tree.h"

enum exit_status command_build(const struct invocation *invocation)
{
	const struct options *options = &invocation->options;

	if (!options->tree)
		die("usage: ctftool build --tree DIR [-o FILE]");
	elf_version(EV_CURRENT);
	build_from_tree(options->tree, options->output ?: "vmlinux.ctfa");
	return EXIT_ANSWERED;
}
