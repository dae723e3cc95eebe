// SPDX-License-Identifier: GPL-2.0-or-later
/* Locates the arguments of a function that has a convention of its own, from its site's places. */

#include "convention.h"

/* Whether an argument would be found alike at both sites. */
static bool sites_agree(const struct kctf_site_details *a, const struct kctf_site_details *b)
{
	return !((a->flags | b->flags) & KCTF_SITE_HAS_PLACES) &&
	       !memcmp(a->parameters, b->parameters, sizeof(a->parameters));
}

/*
 * @search->function is the function of that name, or zeroed if the name is a clone's. If the
 * name has a site, this replaces the type with the site's.
 */
int kctf_choose_site(struct kctf_arg_search *search, const char *name, size_t len)
{
	const struct kctf_context *ctx = search->ctx;
	const struct kctf_site_details *first = NULL;
	bool is_clone = !search->function.dict;
	struct kctf_site site;

	/* A module's clone may have the name of one of vmlinux's, so only one dict is searched. */
	kctf_seek_sites(ctx, is_clone ? kctf_nearest_role(ctx->view) :
			kctf_id_role(search->function.symbol), name, len, &site);
	while (kctf_next_site(ctx, name, len, false, &site)) {
		if (first ? !sites_agree(first, site.details) :
			    is_clone && site.details->flags & KCTF_SITE_SHARED)
			return kctf_refuse_arg(search, -ENOTUNIQ, KCTF_SEVERAL_FUNCTIONS);
		first = site.details;
		search->function = kctf_site_type(&site);
	}
	if (first)
		return 0;
	if (is_clone)
		return kctf_refuse_arg(search, -EOPNOTSUPP,
				       "it is a compiler's clone, whose arguments may differ from the source's; only an archive from DWARF has them");
	if (kctf_next_site(ctx, name, len, true, &site))
		return kctf_refuse_arg(search, -EOPNOTSUPP,
				       "the compiler has left only clones of it; name the clone");
	return 0;
}

/* Fills in the type, place and offset of @search->arg. */
int kctf_locate_in_site(struct kctf_arg_search *search, unsigned int index)
{
	u32 place_id = kctf_place_id(search->function, index);
	struct kctf_place place = kctf_place_at(search->ctx->view, place_id);
	s64 size = kctf_examine_parameter(search, index);

	if (place.kind == KCTF_PLACE_USUAL)
		return kctf_locate_parameter(search, index);
	if (place.kind == KCTF_PLACE_GONE)
		return kctf_refuse_arg(search, -EOPNOTSUPP,
				       "the compiler has removed it, or passes only what it points to");
	if (size < 0)
		return size;
	if (size <= KCTF_WORD && place.kind == KCTF_PLACE_CONSTANT) {
		search->arg.place = KCTF_BUILT_IN;
		search->arg.offset = place_id;
		return 0;
	}
	if (size <= KCTF_WORD &&
	    (place.kind == KCTF_PLACE_REGISTER || place.kind == KCTF_PLACE_STACK) &&
	    kctf_machine_place(place, &search->arg))
		return 0;
	return kctf_refuse_arg(search, -EOPNOTSUPP,
			       "the compiler has changed how it is passed, and DWARF does not say where it is on entry");
}
