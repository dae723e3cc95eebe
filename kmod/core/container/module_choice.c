// SPDX-License-Identifier: GPL-2.0-or-later
/* Chooses between a module's dict in the archive and its installed file. */

#include "module_choice.h"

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
	if (facts->archived.exists || facts->installed.exists)
		return KCTF_CHOICE_STALE;
	return KCTF_CHOICE_NONE;
}
