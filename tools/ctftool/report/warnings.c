// SPDX-License-Identifier: GPL-2.0-or-later
/* Tells where a producer may have lost the truth, though the file cannot show whether it has. */

#include "output.h"
#include "paths.h"
#include "warnings.h"

/* Whether an answer could depend on an order of dimensions that is not known. */
bool has_doubtful_arrays(const struct kctf_dict *view)
{
	const struct kctf_context *ctx = KCTF_UNLIMITED_CONTEXT(view);
	u32 id;

	if (!kctf_view_has_unknown_array_order(view))
		return false;
	kctf_for_each_id(id, view) {
		if (kctf_id_producer(view, id)->array_order == KCTF_ARRAYS_UNKNOWN &&
		    kctf_id_kind(ctx, id) == KCTF_K_ARRAY &&
		    kctf_id_kind(ctx, kctf_id_target(ctx, id)) == KCTF_K_ARRAY)
			return true;
	}
	return false;
}

/* Whether C text has an array of arrays, whose order of dimensions may be in doubt. */
bool shows_nested_arrays(const char *text, size_t len)
{
	return memmem(text, len, "][", 2);
}

void warn_of_array_order(const struct kctf_dict *view)
{
	static bool has_warned;

	if (has_warned || !has_doubtful_arrays(view))
		return;
	complain("warning: " DOUBTFUL_ARRAYS "; settle it with --array-order");
	has_warned = true;
}

/* Looks through typedefs and arrays. Return: 0 for a pointer that a query made. */
static u32 element_id(const struct kctf_context *ctx, struct kctf_type type)
{
	u64 length;

	if (!type.dict)
		return 0;
	while (kctf_type_enter_array(ctx, &type, &length))
		;
	return kctf_type_record_id(__kctf_type_resolve(ctx, type));
}

/* For a header, which holds other types too. */
void warn_of_omission(struct kctf_type type, const char *part)
{
	const char *name = kctf_type_name(type);

	complain("warning: left out %s of %s: %s", part, *name ? name : "a type with no name",
		 kctf_explain_loss(KCTF_CONTEXT(type.dict), type.id));
}

/* For an answer that is the size of @type, or is made from it. */
void warn_of_enum_size(struct kctf_type type)
{
	const struct kctf_context *ctx = KCTF_CONTEXT(type.dict);
	u32 id = element_id(ctx, type);

	if (kctf_id_kind(ctx, id) == KCTF_K_ENUM && kctf_id_producer(ctx->view, id)->is_libctf &&
	    kctf_id_size(ctx, id) == sizeof(int))
		complain("warning: ld gives every enum 4 bytes, which is wrong for a packed or a 64-bit one");
}

/* For an answer that has no room for a comment. */
void warn_if_shared(const struct selection *selection, const struct kctf_match *match)
{
	u32 nr_sharing = kctf_nr_symbols_sharing(match, count_symbols_named(selection, match));

	if (nr_sharing > kctf_nr_symbols_described(match))
		complain("warning: the name %s is shared by %u symbols, which may have other types",
			 kctf_match_name(match), nr_sharing);
}

void warn_if_root_is_shared(const struct selection *selection, const char *query,
			    struct kctf_type root)
{
	g_autofree char *name = first_word(query);
	struct kctf_key key = kctf_key_of_string(name);
	struct kctf_match match;

	if (root.symbol &&
	    !kctf_look_up(KCTF_CONTEXT(&selection->view), &key, BIT(KCTF_CLASS_VARIABLE), &match))
		warn_if_shared(selection, &match);
}
