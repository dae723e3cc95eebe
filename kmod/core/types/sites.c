// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the sites of a name, and what is known of the site that a type came from. */

#include "namesakes.h"
#include "sites.h"
#include "type.h"

static const struct kctf_site_details *site_at(const struct kctf_ctf_dict *dict, u32 position)
{
	const struct kctf_site_details *sites = kctf_table_entries(dict, KCTF_TABLE_SITES);

	if (position >= kctf_table_length(dict, KCTF_TABLE_SITES, sizeof(*sites)))
		return NULL;
	return &sites[position];
}

/* Starts an iteration over the sites in one dict. Pass the same name to kctf_next_site(). */
void kctf_seek_sites(const struct kctf_context *ctx, enum kctf_role role, const char *name,
		     size_t len, struct kctf_site *site)
{
	*site = (struct kctf_site) {
		.view = ctx->view,
		.role = role,
		.position = kctf_seek_name(ctx->view->dicts[role], ctx->meter, KCTF_TABLE_SITES,
					   sizeof(*site->details), name, len),
	};
}

/* Clones come after their originals. Return: false at the end, or if the work has run out. */
bool kctf_next_site(const struct kctf_context *ctx, const char *name, size_t len, bool with_clones,
		    struct kctf_site *site)
{
	const struct kctf_site_details *next;

	while ((next = site_at(ctx->view->dicts[site->role], site->position))) {
		const char *found = kctf_site_text(site, next->name);

		kctf_charge(ctx, 2 + kctf_name_work(len));
		/* A '$' is the one character of a name that sorts before the dot. */
		if (kctf_must_stop(ctx) || strncmp(found, name, len) ||
		    (u8)found[len] > (with_clones ? '.' : '\0'))
			break;
		site->position++;
		if (!found[len] || found[len] == '.') {
			site->details = next;
			return true;
		}
	}
	return false;
}

/* Whether the site has type @id. */
noinline_for_stack bool kctf_site_has_type(const struct kctf_context *ctx,
					   const struct kctf_site *site, u32 id,
					   bool ignores_typedefs)
{
	struct kctf_comparison sides = { ctx, ctx, KCTF_MAX_NAME_STEPS, ignores_typedefs };

	return kctf_ids_identical(&sides, id, kctf_site_type(site).id);
}

/* Iterates over the sites, clones too, of a function's or variable's current definition. */
bool kctf_next_site_of_match(const struct kctf_context *ctx, const struct kctf_match *match,
			     struct kctf_site *site)
{
	if (!site->view)
		kctf_seek_sites(ctx, match->role, match->key.text, match->key.len, site);
	while (kctf_next_site(ctx, match->key.text, match->key.len, true, site)) {
		if (match->count == 1 || kctf_site_has_type(ctx, site, kctf_match_id(match), false))
			return true;
	}
	return false;
}

/* The type remembers its site. */
struct kctf_type kctf_site_type(const struct kctf_site *site)
{
	struct kctf_type type = kctf_type_of_symbol(site->view, site->role,
						    get_unaligned_le32(site->details->symbol));

	type.symbol = kctf_make_id(site->role, KCTF_SYMBOL_IS_SITE | site->position);
	return type;
}

/* A type's symbol is kept in the form of an ID, counted from 1, so that 0 can mean none. */
static u32 position_of(struct kctf_type symbol)
{
	return (symbol.symbol & (KCTF_SYMBOL_IS_SITE - 1)) - 1;
}

/* Return: NULL unless the type came from a site. */
const struct kctf_site_details *kctf_site_of(struct kctf_type symbol)
{
	if (!(symbol.symbol & KCTF_SYMBOL_IS_SITE))
		return NULL;
	return site_at(kctf_id_dict(symbol.dict, symbol.symbol), position_of(symbol));
}

/* The type must have come from a symbol or a site. Return: its entry in the variable section. */
u32 kctf_symbol_index(struct kctf_type symbol)
{
	const struct kctf_site_details *site = kctf_site_of(symbol);

	return site ? get_unaligned_le32(site->symbol) : position_of(symbol);
}

/* The type must have come from a symbol or a site. Return: the name in the source. */
const char *kctf_symbol_name(struct kctf_type symbol)
{
	const struct kctf_records *records = &kctf_id_dict(symbol.dict, symbol.symbol)->records;

	return records->strings + records->symbols[kctf_symbol_index(symbol)].name;
}

/* @function came from a site. Return: where its parameter @index is on entry. */
struct kctf_location kctf_location_of(struct kctf_type function, unsigned int index)
{
	const struct kctf_site_details *site = kctf_site_of(function);
	const struct kctf_location_details *stored =
		kctf_table_entries(kctf_id_dict(function.dict, function.symbol),
				   KCTF_TABLE_LOCATIONS);

	if (index >= get_unaligned_le32(site->nr_locations))
		return (struct kctf_location) { .kind = KCTF_LOCATION_UNKNOWN };
	stored += get_unaligned_le32(site->first_location) + index;
	return (struct kctf_location) { get_unaligned_le64(stored->value), stored->kind };
}

const char *kctf_symbol_source(struct kctf_type symbol)
{
	const struct kctf_site_details *site = kctf_site_of(symbol);

	if (!site)
		return "";
	return kctf_details_name(kctf_id_dict(symbol.dict, symbol.symbol), site->source);
}
EXPORT_SYMBOL_GPL(kctf_symbol_source);
