// SPDX-License-Identifier: GPL-2.0-or-later
/* Chooses between a module's dict in the archive and its installed file, and handles its name. */

#include "module_choice.h"

/* The kernel's MODULE_NAME_LEN on a 32-bit machine, where it is largest. */
#define MAX_MODULE_NAME 60

/* How surely some types describe a module, from worst to best. */
enum fit {
	FIT_NONE,
	FIT_ASSUMED,
	FIT_PROVEN,
};

static enum fit fit_of(const struct kctf_candidate *candidate, bool is_loaded)
{
	if (!candidate->exists)
		return FIT_NONE;
	if (!is_loaded || !candidate->has_build_id)
		return FIT_ASSUMED;
	return candidate->is_loaded_build ? FIT_PROVEN : FIT_NONE;
}

enum kctf_choice kctf_choose_types(const struct kctf_module_facts *facts)
{
	enum fit archived = fit_of(&facts->archived, facts->is_loaded);
	enum fit installed = fit_of(&facts->installed, facts->is_loaded);

	/* The archive describes the kernel's own module, which an out-of-tree one has replaced. */
	if (archived == FIT_ASSUMED && facts->is_loaded && facts->is_out_of_tree)
		archived = FIT_NONE;
	/* The code that runs under that name is in vmlinux. */
	if (facts->is_builtin && !facts->is_loaded)
		installed = FIT_NONE;
	if (archived > installed)
		return KCTF_CHOICE_ARCHIVED;
	if (installed != FIT_NONE)
		return KCTF_CHOICE_INSTALLED;
	return facts->archived.exists ||
	       facts->installed.exists ? KCTF_CHOICE_STALE : KCTF_CHOICE_NONE;
}

/* False for the names that ld gives to children, which are paths, and for control characters. */
bool kctf_can_name_module(const char *name)
{
	const u8 *c;

	for (c = (const u8 *)name; *c; c++) {
		if (*c < ' ' || *c == 0x7f || strchr("/.#", *c))
			return false;
	}
	return *name && strlen(name) < MAX_MODULE_NAME;
}

/* As strcmp(), but with '-' and '_' equal. */
int kctf_module_name_cmp(const char *a, const char *b)
{
	for (;; a++, b++) {
		u8 left = *a == '-' ? '_' : *a;
		u8 right = *b == '-' ? '_' : *b;

		if (left != right || !left)
			return left - right;
	}
}

/* Cuts "kernel/fs/nls/nls_iso8859-1.ko.xz" down to "nls_iso8859_1", in place. */
char *kctf_module_of_path(char *path)
{
	char *name = strrchr(path, '/'), *c;

	name = name ? name + 1 : path;
	for (c = name; *c && *c != '.'; c++) {
		if (*c == '-')
			*c = '_';
	}
	*c = '\0';
	return name;
}
