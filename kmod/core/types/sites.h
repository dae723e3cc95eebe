/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A site is one function or variable in the linked code, where its name alone is not enough: it
 * has namesakes, or it is a clone such as "foo.isra.0". Only DWARF gives sites.
 */
#ifndef KCTF_SITES_H
#define KCTF_SITES_H

#include "lookup.h"

/* Set in the symbol of a struct kctf_type that came from a site. Its index is then the site's. */
#define KCTF_SYMBOL_IS_SITE BIT(KCTF_ID_ROLE_SHIFT - 1)

static_assert(KCTF_MAX_DICT_SIZE < KCTF_SYMBOL_IS_SITE, "no index may reach the flag");

/* A position in an iteration over the sites of one name. */
struct kctf_site {
	const struct kctf_dict *view;
	const struct kctf_site_details *details;	/* NULL before the first */
	u32 position;					/* of the next */
	u8 role;
};

struct kctf_location {
	u64 value;
	enum kctf_location_kind kind;
};

void kctf_seek_sites(const struct kctf_context *ctx, enum kctf_role role, const char *name,
		     size_t len, struct kctf_site *site);
bool kctf_next_site(const struct kctf_context *ctx, const char *name, size_t len, bool with_clones,
		    struct kctf_site *site);
bool kctf_next_site_of_match(const struct kctf_context *ctx, const struct kctf_match *match,
			     struct kctf_site *site);
bool kctf_site_has_type(const struct kctf_context *ctx, const struct kctf_site *site, u32 id,
			bool ignores_typedefs);
struct kctf_type kctf_site_type(const struct kctf_site *site);
const struct kctf_site_details *kctf_site_of(struct kctf_type symbol);
u32 kctf_symbol_index(struct kctf_type symbol);
const char *kctf_symbol_name(struct kctf_type symbol);
struct kctf_location kctf_location_of(struct kctf_type function, unsigned int index);

/* @word is a field of @site's details. */
static inline const char *kctf_site_text(const struct kctf_site *site, const u8 *word)
{
	return kctf_details_name(site->view->dicts[site->role], word);
}

#endif /* KCTF_SITES_H */
