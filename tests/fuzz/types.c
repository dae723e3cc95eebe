// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Fuzzes queries and printers on strange types. The input is a recipe for a parent
 * and two children whose references are in bounds, so nearly all of them open. Names
 * are few, so that they often clash and forwards often resolve.
 */

#include "fuzz.h"

#define MAX_TYPES	24
#define MAX_PARTS	31
#define MAX_SYMBOLS	3
#define NR_DICTS	3

static const char strings[] = "\0a\0b\0c\0d\0int\0char\0a___1\0x y\033\0vmlinux\0mod\0shared_ctf";
static const u8 names[] = { 0, 0, 1, 3, 5, 7, 9, 13, 18, 24 };
static const u8 dict_names[NR_DICTS] = { 41, 29, 37 };

struct writer {
	struct kctf_bytes recipe;
	u32 *next;
	u32 nr_in_parent;
	u32 nr_types;
	u32 last_number;	/* the ID of the latest integer or enum, for slices */
	bool is_child;
};

static u32 take(struct writer *w, u32 choices)
{
	const u8 *byte = w->recipe.data;

	return kctf_bytes_from(w->recipe, 1, &w->recipe) ? *byte % choices : 0;
}

/* Mostly small; now and then next to a power of two. */
static u64 take_number(struct writer *w)
{
	u32 choice = take(w, 256);

	return choice < 192 ? choice : (1ULL << (choice - 192)) - take(w, 2);
}

static void put(struct writer *w, u32 word)
{
	*w->next++ = word;
}

/* A type that is already written, so that only forwards make cycles; or void. */
static u32 take_type(struct writer *w)
{
	u32 all = w->nr_in_parent + w->nr_types, number = all - take(w, all + 1);

	return w->is_child && number > w->nr_in_parent ?
	       (number - w->nr_in_parent) | KCTF_ID_CHILD : number;
}

static u32 take_name(struct writer *w)
{
	return names[take(w, ARRAY_SIZE(names))];
}

static void put_member(struct writer *w, u64 holder_size)
{
	u64 bit_offset = take_number(w) & S64_MAX;

	put(w, take_name(w));
	put(w, holder_size < KCTF_LONG_STRUCT ? bit_offset : bit_offset >> 32);
	put(w, take_type(w));
	if (holder_size >= KCTF_LONG_STRUCT)
		put(w, bit_offset);
}

static void put_data(struct writer *w, enum kctf_record_kind kind, u32 count, u64 size)
{
	u32 i;

	if (kind == KCTF_K_INTEGER || kind == KCTF_K_FLOAT) {
		u32 format = take(w, 8);

		put(w, take(w, 4) ? KCTF_ENCODING(format, 0, size * 8) : format << 24 | take_number(w));
	}
	if (kind == KCTF_K_ARRAY || kind == KCTF_K_SLICE) {
		put(w, kind == KCTF_K_SLICE && take(w, 64) ? w->last_number : take_type(w));
		if (kind == KCTF_K_ARRAY)
			put(w, 0);
		put(w, kind == KCTF_K_ARRAY ? take_number(w) : take(w, 130) << 16 | take(w, 70));
	}
	for (i = 0; kind == KCTF_K_FUNCTION && i < count + count % 2; i++)
		put(w, take_type(w));
	for (i = 0; kctf_kind_is_aggregate(kind) && i < count; i++)
		put_member(w, size);
	for (i = 0; kind == KCTF_K_ENUM && i < count; i++) {
		put(w, take_name(w));
		put(w, take_number(w));
	}
}

static void put_type(struct writer *w)
{
	enum kctf_record_kind kind = take(w, KCTF_NR_KINDS);
	bool refers = kind == KCTF_K_POINTER || kind == KCTF_K_FUNCTION || kctf_kind_is_alias(kind);
	bool has_parts = kind >= KCTF_K_FUNCTION && kind <= KCTF_K_ENUM;
	u32 count = has_parts ? take(w, take(w, 8) ? 5 : MAX_PARTS + 1) : 0;
	u64 size = refers ? take_type(w) : take_number(w);

	put(w, take_name(w));
	put(w, kctf_info(kind, true, count));
	if (size >= KCTF_LONG_SIZE) {
		put(w, KCTF_LONG_SIZE);
		put(w, size >> 32);
	}
	put(w, size);
	put_data(w, kind, count, size);
	w->nr_types++;
	if (kind == KCTF_K_INTEGER || kind == KCTF_K_ENUM)
		w->last_number = w->nr_types | (w->is_child ? KCTF_ID_CHILD : 0);
}

static void put_dict(struct writer *w)
{
	struct kctf_header *header = (void *)w->next;
	u32 *body = (u32 *)(header + 1), *symbols_end, count = take(w, MAX_TYPES);
	u32 *types = body + take(w, MAX_SYMBOLS + 1) * KCTF_WORDS(struct kctf_symbol), *end;

	for (w->next = types; w->nr_types < count;)
		put_type(w);
	end = w->next;
	for (w->next = body, symbols_end = types; w->next < symbols_end; put(w, take_type(w)))
		put(w, take_name(w));
	*header = (struct kctf_header) {
		KCTF_GNU_MAGIC, KCTF_GNU_V3, .parent_name = w->is_child ? dict_names[0] : 0,
		.start[KCTF_SEC_TYPES] = (types - body) * sizeof(u32),
		.start[KCTF_SEC_STRINGS] = (end - body) * sizeof(u32),
		.strings_size = sizeof(strings),
	};
	memcpy(end, strings, sizeof(strings));
	w->next = end + DIV_ROUND_UP(sizeof(strings), sizeof(u32));
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static u32 words[NR_DICTS * (MAX_TYPES + 1) * (MAX_PARTS + 2) * 4];
	struct writer w = { .recipe = { data, size }, .next = words };
	struct kctf_archive archive = { .array_order = take(&w, 3) };
	struct kctf_ctf_dict *dicts[NR_DICTS] = {};
	struct kctf_error error;
	int i, err = 0;

	/* Most random layouts are impossible, and a file may deny that. */
	archive.flags = take(&w, 2) * KCTF_DETAILS_SOUND_LAYOUTS;
	for (i = 0; !err && i < NR_DICTS; i++) {
		struct kctf_entry entry = { strings + dict_names[i], { (const u8 *)w.next } };

		/* The module may also stand alone, as an out-of-tree one does. */
		w.is_child = i == 1 || (i == 2 && take(&w, 4));
		w.nr_in_parent = i == 1 ? w.nr_types : w.is_child * w.nr_in_parent;
		w.nr_types = 0;
		w.last_number = 0;
		put_dict(&w);
		entry.dict.size = (const u8 *)w.next - entry.dict.data;
		err = kctf_open_dict(&archive, &entry, dicts[0], &dicts[i], &error);
	}
	if (!err) {
		struct kctf_dict view;

		kctf_view_init(&view, dicts[2], dicts[0], dicts[1]);
		exercise_all(&view);
	}
	count_input(!err);
	while (i--)
		kctf_close_dict(dicts[i]);
	return 0;
}
