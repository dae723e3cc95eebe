// SPDX-License-Identifier: GPL-2.0-or-later
/* Tells where a producer has, or may have, lost the truth. */

#include "bad_layouts.h"
#include "warnings.h"

#define MAX_WARNINGS 3
/* What pahole puts, with 4 bytes, in place of an integer that BTF cannot hold. */
#define PAHOLE_STAND_IN "__SANITIZED_FAKE_INT__"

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

static bool warn_of_own_layout(const struct kctf_context *ctx, u32 id)
{
	json_object *faults = json_new_array(), *first;

	find_bad_layout(faults, ctx, id);
	first = json_object_array_get_idx(faults, 0);
	if (first)
		complain("warning: the answer may be wrong: in %s, %s; see ctftool check",
			 json_text(first, "type"), json_text(first, "message"));
	json_object_put(faults);
	return first;
}

static void warn_of_width(const struct kctf_context *ctx, struct kctf_cursor at,
			  const struct kctf_placement *placement)
{
	u32 id = element_id(ctx, kctf_type_of(ctx, placement->type));

	if (kctf_id_kind(ctx, id) == KCTF_K_SLICE)
		id = kctf_id_unalias(ctx, kctf_id_target(ctx, id));
	if (!strcmp(kctf_id_name(ctx, id), PAHOLE_STAND_IN))
		complain("warning: the width of %s may be wrong: pahole replaced its type, an integer that BTF cannot hold",
			 kctf_member_name(ctx, at));
	else if (placement->is_bitfield && kctf_id_producer(ctx->view, at.id)->is_from_btf &&
		 kctf_id_size(ctx, placement->type) * 8 > U8_MAX)
		complain("warning: bit-field %s may be wider by a multiple of 256 bits, which BTF cannot record",
			 kctf_member_name(ctx, at));
}

/* Looks at the type and all that it holds by value. Each struct is looked at once in a run. */
void warn_of_bad_layout(struct kctf_type type)
{
	static unsigned int nr_warnings;
	static GHashTable *seen;
	const struct kctf_context *ctx = KCTF_CONTEXT(type.dict);
	g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(u32));
	u32 id = element_id(ctx, type), i;

	seen = seen ?: g_hash_table_new(NULL, NULL);
	g_array_append_val(queue, id);
	for (i = 0; i < queue->len && nr_warnings < MAX_WARNINGS && !kctf_must_stop(ctx); i++) {
		struct kctf_cursor at = { g_array_index(queue, u32, i) };

		if (!kctf_kind_is_aggregate(kctf_id_kind(ctx, at.id)) ||
		    !g_hash_table_add(seen, (void *)kctf_id_record(ctx, at.id)))
			continue;
		nr_warnings += warn_of_own_layout(ctx, at.id);
		for (; at.position < kctf_id_count(ctx, at.id); at.position++) {
			struct kctf_placement placement = kctf_member_placement(ctx, at);

			warn_of_width(ctx, at, &placement);
			id = element_id(ctx, kctf_type_of(ctx, placement.type));
			g_array_append_val(queue, id);
		}
	}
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

/* For an answer that is made from the enumerators of @type. */
void warn_of_enum_values(struct kctf_type type)
{
	const struct kctf_context *ctx = KCTF_CONTEXT(type.dict);
	u32 id = element_id(ctx, type);

	if (kctf_id_kind(ctx, id) == KCTF_K_ENUM && !kctf_id_producer(ctx->view, id)->is_from_btf &&
	    !kctf_id_producer(ctx->view, id)->is_from_dwarf &&
	    kctf_id_size(ctx, id) > (s64)sizeof(int))
		complain("warning: CTF keeps only the low 32 bits of the constants of a 64-bit enum");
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
