// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds the type of the symbol at an address.
 *
 * Where symbols share a name, the address at which each was linked does not say which is which:
 * KASLR moves vmlinux, and each section of a module moves by itself. So each site records how far
 * it is from its "anchor", a symbol of its section that has no namesake.
 */

#include "registry.h"
#include "symbols.h"

#define BY_NAME 1

struct search {
	struct kctf_running_symbol symbol;
	unsigned long start;		/* of the symbol */
	char text[KSYM_SYMBOL_LEN];
	char anchor_text[KSYM_SYMBOL_LEN];
};

static bool is_at_site(struct search *search, const struct kctf_site *site)
{
	const char *name = kctf_site_text(site, site->details->anchor);
	long distance = (s32)get_unaligned_le32(site->details->distance);
	struct kctf_running_symbol anchor;

	if (!(site->details->flags & KCTF_SITE_SHARED))
		return true;
	return !kctf_running_symbol_at(search->start - distance, search->anchor_text,
				       sizeof(search->anchor_text), &anchor) &&
	       !anchor.offset && !strcmp(anchor.module, search->symbol.module) &&
	       kctf_source_name_length(anchor.name) == strlen(name) &&
	       !strncmp(anchor.name, name, strlen(name));
}

/* Return: 0, BY_NAME if the name has no sites, or an errno. */
static int find_site(const struct kctf_dict *view, struct search *search, struct kctf_type *type)
{
	const struct kctf_context *ctx = KCTF_SLEEPING_CONTEXT(view);
	const char *name = search->symbol.name;
	size_t len = kctf_source_name_length(name);
	bool is_in_vmlinux = !strcmp(search->symbol.module, KCTF_VMLINUX_NAME);
	struct kctf_site site;
	int err;

	kctf_seek_sites(ctx, is_in_vmlinux ? KCTF_ROLE_PARENT : kctf_own_role(view), name, len,
			&site);
	while (kctf_next_site(ctx, name, len, false, &site)) {
		if (is_at_site(search, &site)) {
			*type = kctf_site_type(&site);
			return 0;
		}
	}
	if (site.details)
		err = -ENOTUNIQ;
	else /* If only clones have sites, the type of that name is theirs. */
		err = kctf_next_site(ctx, name, len, true, &site) ? -ENOENT : BY_NAME;
	if (kctf_must_stop(ctx))
		return kctf_yield() ? -EINTR : -E2BIG;
	return err;
}

static int find_by_name(const struct kctf_dict *view, const struct kctf_running_symbol *symbol,
			struct kctf_type *type)
{
	struct kctf_symbol_counts counts;
	struct kctf_match match;
	int err;

	err = kctf_count_symbols_named(KCTF_UNLIMITED_CONTEXT(view), symbol->name, KCTF_ANY_SYMBOL,
				       &match, &counts);
	if (err)
		return err;
	if (match.count > 1 || kctf_nr_symbols_sharing(&match, counts) > 1)
		return -ENOTUNIQ;
	/* The symbol is a module's, and only its namesake in vmlinux has a type. */
	if (!kctf_match_is_modules_own(&match) && counts.in_vmlinux &&
	    strcmp(symbol->module, KCTF_VMLINUX_NAME))
		return -ENOTUNIQ;
	*type = kctf_match_symbol_type(&match);
	return 0;
}

static int find_symbol_at(const struct kctf_dict *view, unsigned long address,
			  struct search *search, struct kctf_type *type)
{
	struct kctf_type found;
	s64 size;
	int err;

	if (kctf_running_symbol_at(address, search->text, sizeof(search->text), &search->symbol))
		return -ENOENT;
	search->start = address - search->symbol.offset;
	if (kctf_module_name_cmp(search->symbol.module, kctf_view_module(view)))
		return -EINVAL;
	err = find_site(view, search, &found);
	if (err == BY_NAME)
		err = find_by_name(view, &search->symbol, &found);
	if (err)
		return err;
	/* To kallsyms, a symbol reaches to the next address, even if it is empty. */
	size = kctf_type_size(found);
	if (size >= 0 && search->symbol.offset >= size)
		return -ENOENT;
	*type = found;
	return 0;
}

int kctf_find_symbol_at(const struct kctf_dict *view, unsigned long address, struct kctf_type *type)
{
	struct search *search = kmalloc(sizeof(*search), GFP_KERNEL);
	int err = search ? find_symbol_at(view, address, search, type) : -ENOMEM;

	kfree(search);
	return err;
}
EXPORT_SYMBOL_GPL(kctf_find_symbol_at);
