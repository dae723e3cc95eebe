// SPDX-License-Identifier: GPL-2.0-or-later
/* The one rule for whether a symbol's type may really be that of another symbol of its name. */

#include "shared_names.h"
#include "sites.h"

/* Return: the module's own dict; NULL if the view is vmlinux's. */
static const struct kctf_ctf_dict *module_dict(const struct kctf_dict *view)
{
	const struct kctf_ctf_dict *dict = view->dicts[KCTF_ROLE_CHILD] ?:
					 view->dicts[KCTF_ROLE_STANDALONE];

	return dict && !dict->is_vmlinux ? dict : NULL;
}

/* Whether the module's dict describes the symbol, rather than vmlinux's or the parent. */
bool kctf_match_is_modules_own(const struct kctf_match *match)
{
	return match->view->dicts[match->role] == module_dict(match->view);
}

/*
 * Gives the counts that the archive records.
 *
 * Return: false if they may be too low, so that the caller should ask a symbol table too.
 */
bool kctf_get_archived_counts(const struct kctf_match *match, struct kctf_symbol_counts *counts)
{
	const struct kctf_ctf_dict *parent = match->view->dicts[KCTF_ROLE_PARENT];
	const struct kctf_ctf_dict *module = module_dict(match->view);

	counts->in_module = module ? kctf_details_symbol_count(module, kctf_match_name(match)) : 0;
	counts->in_vmlinux = kctf_details_symbol_count(parent, kctf_match_name(match));
	/* ctftool leaves out the names that occur once, so in its parent, 0 means 1. */
	if (!counts->in_vmlinux && parent->from_ctftool)
		counts->in_vmlinux = 1;
	return (!module || module->has_symbol_counts) &&
	       (kctf_match_is_modules_own(match) || parent->has_symbol_counts);
}

/*
 * A module that has a symbol, but no type for it, sees the type of vmlinux's namesake.
 *
 * Return: how many symbols the match's definitions could be meant for.
 */
u32 kctf_nr_symbols_sharing(const struct kctf_match *match, struct kctf_symbol_counts counts)
{
	return counts.in_module + (kctf_match_is_modules_own(match) ? 0 : counts.in_vmlinux);
}

/* Return: how many of those are known to have one of the match's definitions. */
u32 kctf_nr_symbols_described(const struct kctf_match *match)
{
	const struct kctf_context *ctx = KCTF_SLEEPING_CONTEXT(match->view);
	struct kctf_site site;
	u32 count = 0;

	kctf_seek_sites(ctx, match->role, match->key.text, match->key.len, &site);
	while (kctf_next_site(ctx, match->key.text, match->key.len, false, &site))
		count++;
	return count ?: match->count;
}
