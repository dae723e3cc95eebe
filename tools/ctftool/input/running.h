/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What this machine says of its running kernel and loaded modules. */
#ifndef CTFTOOL_RUNNING_H
#define CTFTOOL_RUNNING_H

#include "ctftool.h"
#include "core/container/container.h"

#define KCTF_SYSFS		"/sys/kernel/ctf"
#define KCTF_TYPES		KCTF_SYSFS "/types"
#define RUNNING_BTF		"/sys/kernel/btf/vmlinux"
#define ARCHIVE_IN_MODULES	"kernel/vmlinux.ctfa"
#define RELOAD_COMMAND		"umount " KCTF_TYPES "; rmmod kctf; modprobe kctf"

struct loaded_module {
	struct kctf_build_id build_id;
	bool is_out_of_tree;
};

const char *running_release(void);
const char *running_version(void);
void running_build_id(struct kctf_build_id *id);
bool running_module(const char *name, struct loaded_module *loaded);
bool running_lists_builtin(const char *normal);
bool running_shows_module(const char *normal);
char *modules_path(const char *release, const char *name);
char *prepare_archive_path(const char *release);
void remark_if_loaded(void);
char *installed_types_path(const char *release, const char *module);

#endif /* CTFTOOL_RUNNING_H */
