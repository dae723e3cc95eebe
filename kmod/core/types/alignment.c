// SPDX-License-Identifier: GPL-2.0-or-later
/* Works out a type's alignment, which CTF does not record, from all that it holds. */

#include "members.h"
#include "type.h"

#define MAX_SCALAR_ALIGN 16

struct level {
	struct kctf_cursor at;
	u8 align;
	bool is_packed;
};

/* Looks through typedefs and arrays. */
static u32 element_of(const struct kctf_dict *dict, u32 id, struct kctf_makeup *makeup)
{
	for (;;) {
		enum kctf_record_kind kind;

		id = kctf_id_resolve(dict, id);
		kind = kctf_id_kind(dict, id);
		if (kind != KCTF_K_ARRAY && kind != KCTF_K_SLICE)
			return id;
		makeup->has_empty_array |= !kctf_array_length(kctf_type_of(dict, id));
		id = kctf_id_target(dict, id);
	}
}

static int scalar_align(const struct kctf_dict *dict, u32 id, struct kctf_makeup *makeup)
{
	struct probe { char c; long long value; };
	s64 size = kctf_id_size(dict, id);

	if (size <= 0)
		return -ENODATA;
	if (kctf_id_kind(dict, id) == KCTF_K_FLOAT) {
		makeup->has_float = true;
		if (!strncmp(kctf_id_name(dict, id), "complex", strlen("complex")))
			size = max(size / 2, 1LL);
	}
	/* On i386 that is 4. */
	if (size == sizeof(long long))
		return offsetof(struct probe, value);
	size &= -size;
	return size < MAX_SCALAR_ALIGN ? size : MAX_SCALAR_ALIGN;
}

static void add_member(const struct kctf_dict *dict, struct level *level, u8 align)
{
	struct kctf_placement placement = kctf_field_place(dict, level->at);

	if (!placement.is_bitfield && placement.bit_offset & (align * 8 - 1))
		level->is_packed = true;
	level->align = max(level->align, align);
	level->at.position++;
}

static u8 finish_level(const struct kctf_dict *dict, const struct level *level,
		       struct kctf_makeup *makeup)
{
	u64 size = kctf_record_size(kctf_id_record(dict, level->at.id));

	if (!level->is_packed && !(size & (level->align - 1)))
		return level->align;
	makeup->is_packed = true;
	return 1;
}

static noinline_for_stack int walk(const struct kctf_dict *dict, u32 id, struct kctf_makeup *makeup)
{
	struct level levels[KCTF_MAX_NESTING];
	unsigned int depth = 0;

	while (!makeup->align && !kctf_dict_is_spent(dict)) {
		struct level *top;
		int align = 0;

		id = element_of(dict, id, makeup);
		if (!kctf_kind_is_aggregate(kctf_id_kind(dict, id)))
			align = scalar_align(dict, id, makeup);
		else if (depth < KCTF_MAX_NESTING)
			levels[depth++] = (struct level) { .at.id = id, .align = 1 };
		else
			break;
		if (align < 0)
			return align;

		for (; depth; depth--) {
			top = &levels[depth - 1];
			if (align)
				add_member(dict, top, align);
			if (top->at.position < kctf_field_count(dict, top->at.id))
				break;
			align = finish_level(dict, top, makeup);
		}
		if (depth)
			id = kctf_field_place(dict, levels[depth - 1].at).type;
		else
			makeup->align = align;
	}
	return makeup->align ? 0 : -E2BIG;
}

int kctf_type_makeup(struct kctf_type type, struct kctf_makeup *makeup)
{
	struct kctf_meter meter;

	if (!type.dict)
		return -ENODATA;
	*makeup = (struct kctf_makeup) { .align = type.pointers ? type.dict->pointer_size : 0 };
	type.dict = kctf_meter_start(&meter, type.dict);
	return kctf_unless_spent(type.dict, walk(type.dict, type.id, makeup));
}

int kctf_type_align(struct kctf_type type)
{
	struct kctf_makeup makeup;

	return kctf_type_makeup(type, &makeup) ?: makeup.align;
}
EXPORT_SYMBOL_GPL(kctf_type_align);
