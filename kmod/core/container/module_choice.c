// SPDX-License-Identifier: GPL-2.0-or-later
/* Chooses between a module's dict in the archive and its installed file. */

#include "module_choice.h"
#include "core/dict/dict.h"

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

	if (archived == FIT_ASSUMED && facts->is_loaded && facts->is_out_of_tree)
		archived = FIT_NONE;
	/* The code that runs under that name is in vmlinux. */
	if (facts->is_builtin && !facts->is_loaded)
		installed = FIT_NONE;
	if (archived > installed)
		return KCTF_CHOICE_ARCHIVED;
	if (installed != FIT_NONE)
		return KCTF_CHOICE_INSTALLED;
	return facts->archived.exists || facts->installed.exists ? KCTF_CHOICE_STALE : KCTF_CHOICE_NONE;
}

/* Not so for ld's per-file children, nor for a name that would drive a terminal. */
bool kctf_can_name_module(const char *name)
{
	const u8 *c;

	for (c = (const u8 *)name; *c; c++) {
		if (*c < ' ' || *c == 0x7f || strchr("/.#", *c))
			return false;
	}
	return *name && strlen(name) < MAX_MODULE_NAME;
}

/* Whether a file can be a module's installed types. Return: 0, or why not. */
int kctf_check_installed(const struct kctf_archive *file, struct kctf_error *error)
{
	struct kctf_layer *layer = NULL;
	int err;

	if (file->nr_entries > 1)
		return kctf_corrupt(error, "the file has several dicts; merge them with ctftool install");
	/* Nothing shows that a child in a file was made for the archive's parent. */
	err = kctf_layer_open(file, file->entries, NULL, &layer, error);
	kctf_layer_close(layer);
	return err;
}
