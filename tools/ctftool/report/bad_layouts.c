// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the layouts that cannot be true. */

#include "bad_layouts.h"
#include "libkctf/files/files.h"

struct extent {
	u64 start;	/* in bits */
	u64 end;
	struct kctf_cursor at;
};

static int compare_extents(const void *a, const void *b)
{
	const struct extent *left = a, *right = b;

	return (left->start > right->start) - (left->start < right->start);
}

static char *describe_member(const struct kctf_context *ctx, const struct extent *extent)
{
	g_autofree char *name = escaped(kctf_member_name(ctx, extent->at));

	return g_strdup_printf("%s (bits %llu to %llu)", *name ? name : "anonymous member",
			       extent->start, extent->end);
}

/* The member overlaps @other, or if that is NULL, lies outside its struct. */
static void add_fault(json_object *faults, const struct kctf_context *ctx,
		      const struct extent *extent, const struct extent *other)
{
	const struct kctf_record *record = kctf_id_record(ctx, extent->at.id);
	g_autofree char *name = *kctf_id_name(ctx, extent->at.id) ?
				escaped(kctf_id_name(ctx, extent->at.id)) :
				g_strdup_printf("%#x", kctf_id_as_stored(extent->at.id));
	g_autofree char *type = g_strdup_printf("%s %s", kctf_keyword_of(record), name);
	g_autofree char *member = describe_member(ctx, extent);
	g_autofree char *victim = other ? describe_member(ctx, other) : NULL;
	json_object *fault = json_append_object(faults);
	g_autofree char *message = NULL;

	if (other)
		message = g_strdup_printf("%s overlaps %s", member, victim);
	else
		message = g_strdup_printf("%s lies outside its %llu bytes", member,
					  kctf_record_size(record));
	json_set_string(fault, "type", type);
	json_set_name(fault, "member", kctf_member_name(ctx, extent->at));
	json_set_string(fault, "fault", other ? "overlap" : "outside");
	json_set_string(fault, "message", message);
}

/* Members may be listed out of order. One of unknown size counts as empty. */
static GArray *sorted_extents(const struct kctf_context *ctx, u32 id)
{
	GArray *extents = g_array_new(FALSE, FALSE, sizeof(struct extent));
	struct kctf_cursor at = { .id = id };

	for (; at.position < kctf_id_count(ctx, id); at.position++) {
		struct kctf_extent bits = kctf_member_extent(ctx, at);
		struct extent extent = { bits.start, bits.end, at };

		g_array_append_val(extents, extent);
	}
	g_array_sort(extents, compare_extents);
	return extents;
}

/* Adds an object to the array @faults for each fault of struct or union @id. */
void find_bad_layout(json_object *faults, const struct kctf_context *ctx, u32 id)
{
	g_autoptr(GArray) extents = sorted_extents(ctx, id);
	const struct extent *furthest = NULL;
	unsigned int i;

	for (i = 0; i < extents->len; i++) {
		const struct extent *extent = &g_array_index(extents, struct extent, i);

		if (DIV_ROUND_UP(extent->end, 8) > kctf_record_size(kctf_id_record(ctx, id)))
			add_fault(faults, ctx, extent, NULL);
		if (extent->start == extent->end || kctf_id_kind(ctx, id) == KCTF_K_UNION)
			continue;
		if (furthest && extent->start < furthest->end)
			add_fault(faults, ctx, extent, furthest);
		if (!furthest || extent->end > furthest->end)
			furthest = extent;
	}
}
