// SPDX-License-Identifier: GPL-2.0-or-later
/* Rewrites the types of a dict of any dialect as GNU v3 in our own byte order. */

#include "translate.h"

#define SHORT_INFO_KIND_SHIFT	11
#define SHORT_INFO_ROOT		0x400
#define SHORT_INFO_COUNT	0x3ff
#define SHORT_LONG_SIZE		0xffff
#define SHORT_MAX_ID		0xffff

#define FIRST_ROOM		4096

/* An offset with this bit set is past the end of any string table. */
#define BAD_NAME_BIT		BIT(30)
static_assert(BAD_NAME_BIT >= KCTF_MAX_DICT_SIZE, "a bad name must be out of bounds");

static bool make_room(struct kctf_translator *t, struct kctf_output *output, size_t size)
{
	size_t room = output->room ?: FIRST_ROOM;
	u8 *data;

	if (size > KCTF_MAX_DICT_SIZE - output->size)
		kctf_translator_fail(t, -E2BIG, "translated, the dict is over %u bytes",
				     KCTF_MAX_DICT_SIZE);
	if (t->err || output->size + size <= output->room)
		return !t->err;

	while (room < output->size + size)
		room *= 2;
	data = kctf_alloc(room, 1);
	if (!data) {
		kctf_translator_fail(t, -ENOMEM, "out of memory");
		return false;
	}
	if (output->size)
		memcpy(data, output->data, output->size);
	kctf_free(output->data);
	output->data = data;
	output->room = room;
	return true;
}

static void put_bytes(struct kctf_translator *t, struct kctf_output *output, const void *bytes,
		      size_t size)
{
	if (!size || !make_room(t, output, size))
		return;
	memcpy(output->data + output->size, bytes, size);
	output->size += size;
}

void kctf_put(struct kctf_translator *t, struct kctf_output *output, u32 word)
{
	put_bytes(t, output, &word, sizeof(word));
	if (kctf_yield_periodically(output->size / sizeof(word)))
		kctf_translator_fail(t, -EINTR, KCTF_KILLED);
}

/* Return: the string's offset in the new string table. */
u32 kctf_put_string(struct kctf_translator *t, const char *string)
{
	u32 offset = t->strings.size;

	put_bytes(t, &t->strings, string, strlen(string) + 1);
	return offset;
}

u32 kctf_take(struct kctf_translator *t, struct kctf_bytes *section, size_t width)
{
	const u8 *at = section->data;

	if (!kctf_bytes_from(*section, width, section))
		kctf_translator_fail(t, -EBADMSG, "a record runs past the end of its section");
	return t->err ? 0 : kctf_read_uint(at, width, t->raw->big_endian);
}

u32 kctf_translate_id(const struct kctf_translator *t, u32 id)
{
	u32 child_bit = t->raw->dialect->child_bit;

	/* In upgraded v1, a child's IDs start at the child bit and run on past it. */
	if (t->raw->parent_name && id >= child_bit)
		return (id - child_bit) | KCTF_ID_CHILD;
	return id ? id + t->first_index : 0;
}

u32 kctf_take_id(struct kctf_translator *t, struct kctf_bytes *section)
{
	return kctf_translate_id(t, kctf_take(t, section, t->raw->dialect->width));
}

u32 kctf_take_name(struct kctf_translator *t, struct kctf_bytes *section)
{
	u32 name = kctf_take(t, section, sizeof(name));
	const char *external;

	if (!name)
		return 0;
	if (name < t->raw->sections[KCTF_SEC_STRINGS].size)
		return t->first_string + name;
	external = name & KCTF_NAME_EXTERNAL ?
		   kctf_bytes_name(t->elf->strings, name & ~KCTF_NAME_EXTERNAL) : NULL;
	/* A name that is nowhere gets an offset out of bounds, for validation to explain. */
	return external ? kctf_put_string(t, external) : name | BAD_NAME_BIT;
}

struct kctf_type_info kctf_take_info(struct kctf_translator *t, struct kctf_bytes *section)
{
	u32 info = kctf_take(t, section, t->raw->dialect->width);

	if (t->raw->dialect->width == 2)
		return (struct kctf_type_info) {
			info >> SHORT_INFO_KIND_SHIFT, info & SHORT_INFO_COUNT, info & SHORT_INFO_ROOT
		};
	return (struct kctf_type_info) {
		info >> KCTF_INFO_KIND_SHIFT, info & KCTF_INFO_COUNT, info & KCTF_INFO_ROOT
	};
}

static void put_record(struct kctf_translator *t, u32 name, struct kctf_type_info info, u64 size)
{
	kctf_put(t, &t->types, name);
	kctf_put(t, &t->types, kctf_info(info.kind, info.is_root, info.count));
	if (size >= KCTF_LONG_SIZE) {
		kctf_put(t, &t->types, KCTF_LONG_SIZE);
		kctf_put(t, &t->types, size >> 32);
	}
	kctf_put(t, &t->types, size);
	t->nr_types++;
}

static void translate_parameters(struct kctf_translator *t, struct kctf_bytes *section, u32 count)
{
	u32 i;

	for (i = 0; !t->err && i < count; i++)
		kctf_put(t, &t->types, kctf_take_id(t, section));
	if (count % 2)
		kctf_put(t, &t->types, 0);
}

/* Adds a type for the return type and parameters that come next. Return: its ID. */
u32 kctf_translate_function(struct kctf_translator *t, struct kctf_bytes *section, u32 count)
{
	put_record(t, 0, (struct kctf_type_info) { KCTF_K_FUNCTION, count },
		   kctf_take_id(t, section));
	translate_parameters(t, section, count);
	return t->raw->parent_name ? t->nr_types | KCTF_ID_CHILD : t->nr_types;
}

static void translate_member(struct kctf_translator *t, struct kctf_bytes *section, u64 size)
{
	const struct kctf_dialect *dialect = t->raw->dialect;
	bool is_long = size >= dialect->long_struct;
	u32 name = kctf_take_name(t, section), type;
	u64 offset;

	if (dialect->has_type_before_offset) {
		type = kctf_take_id(t, section);
		if (is_long && dialect->width == 2)
			kctf_take(t, section, 2);
		offset = kctf_take(t, section, is_long ? 4 : dialect->width);
	} else {
		offset = kctf_take(t, section, 4);
		type = kctf_take_id(t, section);
	}
	if (is_long)
		offset = offset << 32 | kctf_take(t, section, 4);

	if (size < KCTF_LONG_STRUCT && offset > U32_MAX)
		kctf_translator_fail(t, -EBADMSG, "a member is at an impossible offset");
	kctf_put(t, &t->types, name);
	kctf_put(t, &t->types, size < KCTF_LONG_STRUCT ? offset : offset >> 32);
	kctf_put(t, &t->types, type);
	if (size >= KCTF_LONG_STRUCT)
		kctf_put(t, &t->types, offset);
}

static void translate_slice(struct kctf_translator *t, struct kctf_bytes *section)
{
	struct kctf_slice slice = { .type = kctf_take_id(t, section) };

	slice.bit_offset = kctf_take(t, section, 2);
	slice.bits = kctf_take(t, section, 2);
	put_bytes(t, &t->types, &slice, sizeof(slice));
}

static void translate_data(struct kctf_translator *t, struct kctf_bytes *section,
			   struct kctf_type_info info, u64 size)
{
	u32 i;

	switch (info.kind) {
	case KCTF_K_ARRAY:
		kctf_put(t, &t->types, kctf_take_id(t, section));
		kctf_put(t, &t->types, kctf_take_id(t, section));
		fallthrough;
	case KCTF_K_INTEGER:
	case KCTF_K_FLOAT:
		kctf_put(t, &t->types, kctf_take(t, section, 4));
		break;
	case KCTF_K_FUNCTION:
		translate_parameters(t, section, info.count);
		if (info.count % 2 && t->raw->dialect->pads_parameters)
			kctf_take_id(t, section);
		break;
	case KCTF_K_STRUCT:
	case KCTF_K_UNION:
		for (i = 0; !t->err && i < info.count; i++)
			translate_member(t, section, size);
		break;
	case KCTF_K_ENUM:
		for (i = 0; !t->err && i < info.count; i++) {
			kctf_put(t, &t->types, kctf_take_name(t, section));
			kctf_put(t, &t->types, kctf_take(t, section, 4));
		}
		break;
	case KCTF_K_SLICE:
		translate_slice(t, section);
		break;
	default:
		break;
	}
}

static void translate_type(struct kctf_translator *t, struct kctf_bytes *section)
{
	const struct kctf_dialect *dialect = t->raw->dialect;
	u32 name = kctf_take_name(t, section);
	struct kctf_type_info info = kctf_take_info(t, section);
	u64 size = kctf_take(t, section, dialect->width);
	bool is_sun = dialect->magic == KCTF_SUN_MAGIC;

	if (info.kind > (is_sun ? KCTF_K_RESTRICT : KCTF_K_SLICE))
		kctf_translator_fail(t, -EBADMSG, "type %u is of unknown kind %u",
				     t->nr_types + 1, info.kind);
	if (info.kind == KCTF_K_POINTER || info.kind == KCTF_K_FUNCTION ||
	    kctf_kind_is_alias(info.kind)) {
		size = kctf_translate_id(t, size);
	} else if (size == (dialect->width == 2 ? SHORT_LONG_SIZE : KCTF_LONG_SIZE)) {
		size = (u64)kctf_take(t, section, 4) << 32;
		size |= kctf_take(t, section, 4);
	}

	/* The converters write "enum e;" as an enum with no enumerators. */
	if (is_sun && info.kind == KCTF_K_ENUM && name && !info.count) {
		info.kind = KCTF_K_FORWARD;
		size = KCTF_K_ENUM;
	}
	put_record(t, name, info, size);
	translate_data(t, section, info, size);
}

/* A producer that runs out of IDs lets them wrap, and they then name the wrong types. */
static void check_type_count(struct kctf_translator *t)
{
	const struct kctf_dialect *dialect = t->raw->dialect;
	u32 count = t->nr_types - t->first_index;
	u32 limit = dialect->width == 2 ? SHORT_MAX_ID : U32_MAX;

	t->overlaps_child_ids = count >= dialect->child_bit;
	if (t->raw->parent_name)
		limit -= dialect->child_bit;
	if (count > limit)
		kctf_translator_fail(t, -EBADMSG, "the dict has %u types, but its IDs can name only %u",
				     count, limit);
}

static void translate_dict(struct kctf_translator *t, const struct kctf_archive *archive)
{
	struct kctf_bytes types = t->raw->sections[KCTF_SEC_TYPES];
	struct kctf_bytes labels = t->raw->sections[KCTF_SEC_LABELS];
	struct kctf_bytes strings = t->raw->sections[KCTF_SEC_STRINGS];

	if (t->raw->dialect->magic == KCTF_SUN_MAGIC)
		t->elf = archive->prefers_dynsym ? &archive->dynsym : &archive->symtab;
	else
		t->elf = t->raw->flags & KCTF_F_DYNSTR ? &archive->dynsym : &archive->symtab;
	t->first_index = t->nr_types;
	t->first_string = t->strings.size;
	put_bytes(t, &t->strings, strings.data, strings.size);
	kctf_put_string(t, "");

	while (!t->err && labels.size) {
		kctf_put(t, &t->labels, kctf_take_name(t, &labels));
		kctf_put(t, &t->labels, kctf_take(t, &labels, 4));
	}
	while (!t->err && types.size)
		translate_type(t, &types);
	check_type_count(t);
	kctf_translate_symbols(t);
}

/* gold and lld know nothing of CTF, and only put the inputs' dicts end to end. */
static void translate_concatenated(struct kctf_translator *t, const struct kctf_archive *archive,
				   struct kctf_raw_dict *raw, struct kctf_bytes rest)
{
	u64 inflated = 0;

	while (!t->err && kctf_starts_gnu_dict(rest)) {
		bool was_child = raw->parent_name;

		kctf_free(raw->owned_body);
		t->err = kctf_raw_dict_read(raw, &rest, t->error);
		if (!t->err && (was_child || raw->parent_name))
			kctf_translator_fail(t, -EBADMSG, "a child dict is joined to another dict");
		inflated += t->err ? 0 : raw->body_size;
		if (inflated > KCTF_MAX_DICT_SIZE)
			kctf_translator_fail(t, -E2BIG, "the joined dicts are over %u bytes",
					     KCTF_MAX_DICT_SIZE);
		if (!t->err)
			translate_dict(t, archive);
		if (kctf_yield())
			kctf_translator_fail(t, -EINTR, KCTF_KILLED);
	}
	if (kctf_starts_archive(rest))
		kctf_translator_fail(t, -EBADMSG, KCTF_JOINED_ARCHIVE);
}

/* @rest is what follows @raw, which this may replace with a later dict. */
int kctf_translate_dict(struct kctf_records *records, const struct kctf_archive *archive,
			struct kctf_raw_dict *raw, struct kctf_bytes rest,
			struct kctf_error *error)
{
	struct kctf_translator t = {
		.raw = raw,
		.is_joined = kctf_starts_gnu_dict(rest),
		.error = error,
	};

	translate_dict(&t, archive);
	translate_concatenated(&t, archive, raw, rest);

	records->buffers[KCTF_BUF_BODY] = t.strings.data;
	records->buffers[KCTF_BUF_TYPES] = t.types.data;
	records->buffers[KCTF_BUF_SYMBOLS] = t.symbols.data;
	records->buffers[KCTF_BUF_LABELS] = t.labels.data;
	if (t.err)
		return t.err;

	records->strings = (const char *)t.strings.data;
	records->strings_size = t.strings.size;
	records->types = (const void *)t.types.data;
	records->nr_type_words = t.types.size / sizeof(*records->types);
	records->symbols = (const void *)t.symbols.data;
	records->nr_symbols = t.symbols.size / sizeof(*records->symbols);
	records->labels = (const void *)t.labels.data;
	records->nr_labels = t.labels.size / sizeof(*records->labels);
	records->producer.overlaps_child_ids = t.overlaps_child_ids;
	return 0;
}
