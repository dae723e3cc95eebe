// SPDX-License-Identifier: GPL-2.0-or-later
/* The one rule for whether a symbol's type may be that of a namesake. */

#include "shared_names.h"

/* Return: NULL in vmlinux's own view, unless the module is built in. */
static const struct kctf_layer *module_layer(const struct kctf_dict *dict)
{
	const struct kctf_layer *layer = dict->layers[KCTF_PLACE_OWN] ?:
					 dict->layers[KCTF_PLACE_STANDALONE];

	return layer && !layer->is_vmlinux ? layer : NULL;
}

/* Whether the module's dict describes the symbol, rather than vmlinux's or the parent. */
bool kctf_match_is_modules_own(const struct kctf_match *match)
{
	return match->dict->layers[match->place] == module_layer(match->dict);
}

/* Return: false if the counts may be too low, so that a symbol table would do better. */
bool kctf_recorded_counts(const struct kctf_match *match, struct kctf_symbol_counts *counts)
{
	const struct kctf_layer *parent = match->dict->layers[KCTF_PLACE_PARENT];
	const struct kctf_layer *module = module_layer(match->dict);

	counts->in_module = module ? kctf_recorded_count(module, kctf_match_name(match)) : 0;
	counts->in_vmlinux = kctf_recorded_count(parent, kctf_match_name(match));
	/* ctftool puts nothing but vmlinux in the parent. */
	if (!counts->in_vmlinux && !parent->may_declare)
		counts->in_vmlinux = 1;
	return (!module || module->has_symbol_counts) &&
	       (kctf_match_is_modules_own(match) || parent->has_symbol_counts);
}

/*
 * A module that has a symbol, but no type for it, sees the type of vmlinux's namesake.
 *
 * Return: how many symbols the match's definitions could be meant for.
 */
u32 kctf_count_sharers(const struct kctf_match *match, struct kctf_symbol_counts counts)
{
	return counts.in_module + (kctf_match_is_modules_own(match) ? 0 : counts.in_vmlinux);
}

/* Adds a comment, unless each of the symbols has a definition of its own. */
void kctf_print_sharers(struct kctf_text *text, const struct kctf_match *match,
			struct kctf_symbol_counts counts)
{
	u32 sharers = kctf_count_sharers(match, counts);

	if (sharers <= match->count)
		return;
	kctf_text_format(text, "/* This name is shared by %u symbols. ", sharers);
	if (counts.in_module && !kctf_match_is_modules_own(match))
		kctf_text_add(text, "The type is vmlinux's; the module's may differ. */\n");
	else
		kctf_text_add(text, "The others may have other types. */\n");
}
