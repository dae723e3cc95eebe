// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds the definition that a forward, such as "struct inode;", stands for.
 *
 * That depends on the view: a forward in the parent resolves to the definition that the
 * asking module sees. If the view has several that differ, it stays a forward.
 */

#include "namesakes.h"
#include "type.h"

/*
 * With @in_other_dicts, definitions in the forward's own dict do not count. With a @size,
 * only definitions of that size do.
 *
 * Return: the view's one definition of @forward's tag, or 0.
 */
static noinline_for_stack u32 sole_definition(const struct kctf_context *ctx, u32 forward,
					      bool in_other_dicts, u32 size)
{
	unsigned int class = BIT(kctf_class_of_record(kctf_id_record(ctx, forward)));
	struct kctf_match match = {
		.view = ctx->view,
		.key = kctf_key_of_string(kctf_id_name(ctx, forward)),
	};
	struct kctf_comparison comparison = {
		ctx, ctx, KCTF_MAX_NAME_STEPS, .ignores_typedefs = true
	};
	u32 definition = 0;
	unsigned int i;

	kctf_charge(ctx, KCTF_SEARCH_WORK + kctf_name_work(match.key.len));
	for (i = 0; i < ctx->view->nr_searched; i++) {
		enum kctf_role role = ctx->view->search_order[i];

		if ((in_other_dicts && role == kctf_id_role(forward)) ||
		    !kctf_look_up_in_dict(ctx, &match, role, class, false))
			continue;
		do {
			u32 id = kctf_match_id(&match);

			if (size && kctf_record_size(kctf_id_record(ctx, id)) != size)
				continue;
			if (definition && !kctf_ids_identical(&comparison, definition, id))
				return 0;
			if (!definition || comparison.second_is_fuller)
				definition = id;
			comparison.second_is_fuller = false;
		} while (kctf_match_next(ctx, &match));
	}
	return kctf_out_of_work(ctx) ? 0 : definition;
}

/* Return: the view's one definition of @forward, or else @forward. */
u32 kctf_complete_forward(const struct kctf_context *ctx, u32 forward)
{
	u32 size, definition;

	if (ctx->view->vmlinux_is_corrupt || kctf_out_of_work(ctx))
		return forward;
	/*
	 * A module with a distilled BTF base has a forward, with a size, for each type that it
	 * takes from the kernel. If the kernel has namesakes, the size tells them apart.
	 */
	size = kctf_forward_size(kctf_id_dict(ctx->view, forward), forward & KCTF_ID_INDEX);
	definition = sole_definition(ctx, forward, size != 0, 0);
	if (!definition && size)
		definition = sole_definition(ctx, forward, true, size);
	return definition ?: forward;
}
