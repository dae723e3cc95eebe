/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Static functions and variables can share a name, and BTF keeps one type for them all.
 * Only a symbol table can tell: the running kernel's, or one that ctftool read when it
 * made the archive. Only kctf_nr_symbols_described() may sleep.
 */
#ifndef KCTF_SHARED_NAMES_H
#define KCTF_SHARED_NAMES_H

#include "lookup.h"

/* How many symbols have a name, in the module whose view it is and in vmlinux. */
struct kctf_symbol_counts {
	u32 in_module;
	u32 in_vmlinux;
};

bool kctf_get_archived_counts(const struct kctf_match *match, struct kctf_symbol_counts *counts);
bool kctf_match_is_modules_own(const struct kctf_match *match);
u32 kctf_nr_symbols_sharing(const struct kctf_match *match, struct kctf_symbol_counts counts);
u32 kctf_nr_symbols_described(const struct kctf_match *match);

/* Whether the archive lists every name that several of vmlinux's symbols share. */
static inline bool kctf_view_has_vmlinux_counts(const struct kctf_dict *view)
{
	return view->dicts[KCTF_ROLE_PARENT]->has_symbol_counts;
}

#endif /* KCTF_SHARED_NAMES_H */
