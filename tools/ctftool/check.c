// SPDX-License-Identifier: GPL-2.0-or-later
/* ctftool check: opening a dict validates it; this adds the layouts that cannot be true. */

#include "inspect.h"
#include "core/fields.h"
#include "core/print.h"
#include "core/type.h"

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

static void put_member(const struct kctf_dict *dict, const struct extent *extent)
{
	const char *name = kctf_field_name(dict, extent->at);

	put_name(*name ? name : "anonymous member");
	printf(" (bits %llu to %llu)", extent->start, extent->end);
}

static void start_report(const char *name, const struct kctf_dict *dict,
			 const struct extent *extent)
{
	u32 id = extent->at.id;

	printf("%s: %s ", name, kctf_tag_of(kctf_id_record(dict, id)));
	if (*kctf_id_name(dict, id))
		put_name(kctf_id_name(dict, id));
	else
		printf("%#x", stored_id(id));
	fputs(": ", stdout);
	put_member(dict, extent);
}

/* Members may be listed out of order. One of unknown size counts as empty. */
static GArray *sorted_extents(const struct kctf_dict *dict, u32 id)
{
	GArray *extents = g_array_new(FALSE, FALSE, sizeof(struct extent));
	struct kctf_cursor at = { .id = id };

	for (; at.position < kctf_field_count(dict, id); at.position++) {
		struct kctf_placement placement = kctf_field_place(dict, at);
		s64 bits = kctf_placement_bits(dict, &placement);
		struct extent extent = { placement.bit_offset, placement.bit_offset + max(bits, 0), at };

		g_array_append_val(extents, extent);
	}
	g_array_sort(extents, compare_extents);
	return extents;
}

/* Return: the number of faults. */
static unsigned int check_layout(const char *name, const struct kctf_dict *dict, u32 id)
{
	g_autoptr(GArray) extents = sorted_extents(dict, id);
	u64 size = kctf_record_size(kctf_id_record(dict, id));
	const struct extent *furthest = NULL;
	unsigned int i, faults = 0;

	for (i = 0; i < extents->len; i++) {
		const struct extent *extent = &g_array_index(extents, struct extent, i);

		if (DIV_ROUND_UP(extent->end, 8) > size) {
			start_report(name, dict, extent);
			printf(" lies outside its %llu bytes\n", size);
			faults++;
		}
		if (extent->start == extent->end || kctf_id_kind(dict, id) == KCTF_K_UNION)
			continue;
		if (furthest && extent->start < furthest->end) {
			start_report(name, dict, extent);
			fputs(" overlaps ", stdout);
			put_member(dict, furthest);
			putchar('\n');
			faults++;
		}
		if (!furthest || extent->end > furthest->end)
			furthest = extent;
	}
	return faults;
}

static enum exit_status check_dict(const char *name, const struct kctf_dict *dict)
{
	enum kctf_place place = own_place(dict);
	unsigned int faults = 0;
	u32 index;

	for (index = 1; index <= dict->layers[place]->nr_types; index++) {
		if (kctf_kind_is_aggregate(kctf_id_kind(dict, kctf_id_in(place, index))))
			faults += check_layout(name, dict, kctf_id_in(place, index));
	}
	if (has_doubtful_arrays(dict->layers[place]))
		complain("warning: %s: " DOUBTFUL_ARRAYS, name);
	return faults ? EXIT_NO_ANSWER : EXIT_ANSWERED;
}

enum exit_status command_check(const struct invocation *invocation)
{
	enum exit_status status = inspect_dicts(&invocation->options, check_dict);

	if (status == EXIT_ANSWERED)
		puts("no faults");
	return status;
}
