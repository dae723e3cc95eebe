// SPDX-License-Identifier: GPL-2.0-or-later
/* Locates the arguments of a function that has a convention of its own, from its site. */

#include "convention.h"

/* Whether an argument would be found alike at both sites. */
static bool sites_agree(const struct kctf_site_details *a, const struct kctf_site_details *b)
{
	return !((a->flags | b->flags) & KCTF_SITE_HAS_LOCATIONS) &&
	       !memcmp(a->parameters, b->parameters, sizeof(a->parameters));
}

/* Sets @search->function to the clone that has the @len bytes of @name. */
int kctf_find_clone(struct kctf_arg_search *search, const char *name, size_t len)
{
	struct kctf_site site;

	/* A module's clone may have the name of one of vmlinux's, so only one dict is searched. */
	kctf_seek_sites(search->ctx, kctf_nearest_role(search->ctx->view), name, len, &site);
	if (!kctf_next_site(search->ctx, name, len, false, &site))
		return kctf_refuse_arg(search, -EOPNOTSUPP,
				       "it is a compiler's clone, whose arguments may differ from the source's; only an archive from DWARF has them");
	if (site.details->flags & KCTF_SITE_SHARED)
		return kctf_refuse_arg(search, -ENOTUNIQ, KCTF_SEVERAL_FUNCTIONS);
	search->function = kctf_site_type(&site);
	return 0;
}

/*
 * If @search->function was found by a name that has sites, this replaces it with its site's type.
 */
int kctf_choose_site(struct kctf_arg_search *search)
{
	const struct kctf_context *ctx = search->ctx;
	const struct kctf_site_details *first = NULL;
	struct kctf_site site;
	const char *name;
	size_t len;

	if (!search->function.symbol || kctf_site_of(search->function))
		return 0;
	name = kctf_symbol_name(search->function);
	len = strlen(name);
	kctf_seek_sites(ctx, kctf_id_role(search->function.symbol), name, len, &site);
	while (kctf_next_site(ctx, name, len, false, &site)) {
		if (!kctf_site_has_type(ctx, &site, search->function.id, true))
			continue;
		if (first && !sites_agree(first, site.details))
			return kctf_refuse_arg(search, -ENOTUNIQ, KCTF_SEVERAL_FUNCTIONS);
		first = site.details;
		search->function = kctf_site_type(&site);
	}
	if (!first && (site.details || kctf_next_site(ctx, name, len, true, &site)))
		return kctf_refuse_arg(search, -EOPNOTSUPP,
				       "the compiler has left only clones of it; name the clone");
	return 0;
}

/* A struct kctf_arg holds all that a read needs, and has room for only 32 bits. */
static int build_in(struct kctf_arg_search *search, u64 value, s64 size)
{
	if (size > sizeof(u32) && value != (u32)value && value != (s32)value)
		return kctf_refuse_arg(search, -EOPNOTSUPP,
				       "the compiler has built it in, as a constant of over 32 bits");
	search->arg.location = value == (u32)value ? KCTF_BUILT_IN : KCTF_BUILT_IN_NEGATIVE;
	search->arg.offset = value;
	return 0;
}

/* Fills in the type, location and offset of @search->arg. */
int kctf_locate_in_site(struct kctf_arg_search *search, unsigned int index)
{
	struct kctf_location location = kctf_location_of(search->function, index);
	s64 size;

	if (location.kind == KCTF_LOCATION_USUAL)
		return kctf_locate_parameter(search, index);
	if (location.kind == KCTF_LOCATION_GONE)
		return kctf_refuse_arg(search, -EOPNOTSUPP,
				       "the compiler has removed it, or passes only what it points to");
	size = kctf_examine_parameter(search, index);
	if (size < 0)
		return size;
	if (size <= KCTF_WORD && location.kind == KCTF_LOCATION_CONSTANT)
		return build_in(search, location.value, size);
	if (size <= KCTF_WORD &&
	    (location.kind == KCTF_LOCATION_REGISTER || location.kind == KCTF_LOCATION_STACK) &&
	    kctf_machine_location(location, &search->arg))
		return 0;
	return kctf_refuse_arg(search, -EOPNOTSUPP,
			       "the compiler may have changed how it is passed, and DWARF does not settle where it is on entry");
}
