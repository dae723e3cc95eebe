// SPDX-License-Identifier: GPL-2.0-or-later
/* The comments after a function's or variable's definition, which say whose it is. */

#include "print.h"

/* Any other byte could end the comment, or drive a terminal. */
static void print_path(struct kctf_text *text, const char *path)
{
	for (; *path; path++) {
		if (kctf_is_word_char(*path) || strchr("./-+,@~ ", *path))
			kctf_text_char(text, *path);
		else
			kctf_text_hex_byte(text, *path);
	}
}

static void print_site(struct kctf_text *text, const struct kctf_site *site, unsigned int style)
{
	const char *section = kctf_site_text(site, site->details->section);

	kctf_text_add(text, "/* ");
	print_path(text, kctf_site_text(site, site->details->name));
	kctf_text_add(text, " in ");
	print_path(text, kctf_site_text(site, site->details->source));
	if (style & KCTF_STYLE_ADDRESSES) {
		kctf_text_add(text, ", at ");
		print_path(text, section);
		kctf_text_format(text, "%s0x%llx", *section ? "+" : "",
				 (u64)get_unaligned_le64(site->details->address));
	}
	kctf_text_add(text, " */\n");
}

/* Adds a line for each site of the current definition of @match. */
noinline_for_stack int kctf_print_sites(const struct kctf_context *ctx, struct kctf_text *text,
					const struct kctf_match *match, unsigned int style)
{
	struct kctf_site site = {};

	while (kctf_next_site_of_match(ctx, match, &site)) {
		print_site(text, &site, style);
		if (kctf_print_must_stop(ctx, text))
			return -E2BIG;
	}
	return kctf_result_or_e2big(ctx, 0);
}

/* Adds a comment if some symbol of @match's name may have none of its definitions. May sleep. */
void kctf_print_shared_warning(struct kctf_text *text, const struct kctf_match *match,
			       struct kctf_symbol_counts counts)
{
	u32 nr_symbols = kctf_nr_symbols_sharing(match, counts);

	if (nr_symbols <= kctf_nr_symbols_described(match))
		return;
	kctf_text_format(text, "/* This name is shared by %u symbols. ", nr_symbols);
	if (counts.in_module && !kctf_match_is_modules_own(match))
		kctf_text_add(text, "The type is vmlinux's; the module's may differ. */\n");
	else
		kctf_text_add(text, "The others may have other types. */\n");
}
