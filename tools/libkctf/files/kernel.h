/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A kernel whose types are wanted, and what this machine says of it and of its modules. */
#ifndef LIBKCTF_KERNEL_H
#define LIBKCTF_KERNEL_H

#include "contents.h"

#define KCTF_SYSFS		"/sys/kernel/ctf"
#define KCTF_TYPES		KCTF_SYSFS "/types"
#define MODULES_DIRECTORY	"/lib/modules"
/* These two are in a release's directory there. */
#define ARCHIVE_IN_MODULES	"kernel/vmlinux.ctfa"
#define INSTALLED_IN_MODULES	"ctf"
#define INSTALLED_SUFFIX	".ctf"

struct kernel_facts {
	char release[KCTF_RELEASE_SIZE];
	struct kctf_build_id build_id;
	bool is_running;
	struct contents builtins;	/* their names, each ending in a NUL */
};

struct loaded_module {
	struct kctf_build_id build_id;
	bool is_out_of_tree;
};

int kernel_init(struct kernel_facts *kernel, const char *release,
		const struct kctf_build_id *build_id);
int kernel_init_running(struct kernel_facts *kernel);
void kernel_destroy(struct kernel_facts *kernel);
int kernel_find_archive(const struct kernel_facts *kernel, struct path *path,
			struct kctf_error *error);

/* In each of these, the module's name has no '-'. */
const char *kernel_installed_path(const char *release, const char *module, struct path *path);
bool kernel_lists_builtin(const struct kernel_facts *kernel, const char *module);
int kernel_loaded_module(const char *module, struct loaded_module *loaded);
bool kernel_shows_module(const char *module);

#endif /* LIBKCTF_KERNEL_H */
