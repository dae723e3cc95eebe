// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds macros. They are the same for every module, and so are in the parent's details. */

#include "macros.h"

/* The macros are in order of name. Return: false once @position is past them. */
bool kctf_macro_at(const struct kctf_dict *view, u32 position, struct kctf_macro *macro)
{
	const struct kctf_ctf_dict *parent = view->dicts[KCTF_ROLE_PARENT];
	const struct kctf_macro_details *stored = kctf_table_entries(parent, KCTF_TABLE_MACROS);

	if (position >= kctf_table_length(parent, KCTF_TABLE_MACROS, sizeof(*stored)))
		return false;
	stored += position;
	*macro = (struct kctf_macro) {
		.name = kctf_details_name(parent, stored->name),
		.value = get_unaligned_le64(stored->value),
		.size = stored->size,
		.is_signed = stored->flags & KCTF_MACRO_SIGNED,
		.is_alias = stored->flags & KCTF_MACRO_ALIAS,
	};
	return true;
}

bool kctf_find_macro(const struct kctf_context *ctx, const char *name, size_t len,
		     struct kctf_macro *macro)
{
	u32 position = kctf_seek_name(ctx->view->dicts[KCTF_ROLE_PARENT], ctx->meter,
				      KCTF_TABLE_MACROS, sizeof(struct kctf_macro_details), name,
				      len);

	return kctf_macro_at(ctx->view, position, macro) && !strncmp(macro->name, name, len) &&
	       !macro->name[len];
}
