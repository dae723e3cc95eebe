// SPDX-License-Identifier: GPL-2.0-or-later
/* Tells apart the functions and variables that share a name, from what the archive records. */

#include "source.h"

static int look_up(const struct kctf_context *ctx, const char *name, struct kctf_match *match)
{
	struct kctf_key key;

	if (!name)
		return -EINVAL;
	if (strnlen(name, KCTF_MAX_QUERY) == KCTF_MAX_QUERY)
		return -E2BIG;
	key = kctf_key_of_string(name);
	return kctf_look_up(ctx, &key, KCTF_ANY_SYMBOL, match);
}

int kctf_symbol_is_shared(const struct kctf_dict *view, const char *name)
{
	struct kctf_symbol_counts counts;
	struct kctf_match match;
	bool is_counted;
	int err;

	err = look_up(KCTF_CONTEXT(view), name, &match);
	if (err)
		return err;
	is_counted = kctf_get_archived_counts(&match, &counts);
	if (match.count > 1 || kctf_nr_symbols_sharing(&match, counts) > 1)
		return 1;
	return is_counted ? 0 : -ENODATA;
}

/* Return: how many sites of the name were passed, which is @index + 1 if @found was filled in. */
static u32 find_site(const struct kctf_context *ctx, const struct kctf_match *match, u32 index,
		     struct kctf_definition *found)
{
	struct kctf_site site;
	u32 passed = 0;

	kctf_seek_sites(ctx, match->role, match->key.text, match->key.len, &site);
	while (passed <= index &&
	       kctf_next_site(ctx, match->key.text, match->key.len, false, &site))
		passed++;
	if (passed > index)
		*found = (struct kctf_definition) {
			.type = kctf_site_type(&site),
			.anchor = kctf_site_text(&site, site.details->anchor),
			.distance = (s32)get_unaligned_le32(site.details->distance),
		};
	return passed;
}

static bool find_definition(const struct kctf_context *ctx, struct kctf_match *match, u32 index,
			    struct kctf_definition *found)
{
	u32 nr_sites = find_site(ctx, match, index, found);

	if (nr_sites)
		return nr_sites > index;
	while (index--) {
		if (!kctf_match_next(ctx, match))
			return false;
	}
	*found = (struct kctf_definition) { kctf_match_symbol_type(match), "" };
	return true;
}

int kctf_next_definition(const struct kctf_dict *view, const char *name, struct kctf_iter *iter,
			 struct kctf_definition *found)
{
	const struct kctf_context *ctx = KCTF_CONTEXT(view);
	struct kctf_definition next;
	struct kctf_match match;
	int err;

	err = look_up(ctx, name, &match);
	if (err)
		return err == -ENOENT ? 0 : err;
	/* NAME___2 is no symbol's name. */
	if (match.is_picked ||
	    (open_view_of(view)->is_of_module && !kctf_match_is_modules_own(&match)))
		return 0;
	if (!find_definition(ctx, &match, iter->position[0], &next) || kctf_out_of_work(ctx))
		return kctf_result_or_e2big(ctx, 0);
	iter->position[0]++;
	*found = next;
	return 1;
}
