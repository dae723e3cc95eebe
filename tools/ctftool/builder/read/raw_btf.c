// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Looks at the bytes of BTF before libbpf does, so that the outcome is the same with every
 * libbpf. A kernel is often newer than the library.
 *
 * BTF is a header, types and strings. Since Linux 7.1 the header may be longer, and then a
 * layout section may follow the types. It gives the size of each kind of record, so that
 * libbpf 1.8 can step over kinds that it does not know. A step over a type would be a guess.
 */

#include "raw_btf.h"

/* The fields that every header has. The system's struct btf_header may have more. */
#define SHORT_HEADER_SIZE	(offsetof(struct btf_header, str_len) + sizeof(u32))

/* Linux has widened both fields, and the system's macros may cut them short. */
#define KIND_OF(info)		((info) >> 24 & 0x7f)
#define COUNT_OF(info)		((info) & 0xffffff)

/* The bytes that follow a record of each kind that ctftool knows. */
static const struct {
	u8 fixed;
	u8 for_each_part;
} tails[BTF_KIND_ENUM64 + 1] = {
	[BTF_KIND_INT] = { sizeof(u32) },
	[BTF_KIND_ARRAY] = { sizeof(struct btf_array) },
	[BTF_KIND_STRUCT] = { 0, sizeof(struct btf_member) },
	[BTF_KIND_UNION] = { 0, sizeof(struct btf_member) },
	[BTF_KIND_ENUM] = { 0, sizeof(struct btf_enum) },
	[BTF_KIND_FUNC_PROTO] = { 0, sizeof(struct btf_param) },
	[BTF_KIND_VAR] = { sizeof(struct btf_var) },
	[BTF_KIND_DATASEC] = { 0, sizeof(struct btf_var_secinfo) },
	[BTF_KIND_DECL_TAG] = { sizeof(struct btf_decl_tag) },
	[BTF_KIND_ENUM64] = { 0, sizeof(struct btf_enum64) },
};

struct sections {
	bool big_endian;
	struct kctf_bytes header;
	struct kctf_bytes types;
	struct kctf_bytes strings;
};

/* Return: false unless @btf starts with a header whose sections lie within it. */
static bool find_sections(struct kctf_bytes btf, struct sections *found)
{
	struct kctf_bytes body;

	if (btf.size < SHORT_HEADER_SIZE || !kctf_bytes_start_with(btf, sizeof(u16), BTF_MAGIC))
		return false;
	found->big_endian = btf.data[0] == BTF_MAGIC >> 8;
#define FIELD(name) kctf_read_uint(btf.data + offsetof(struct btf_header, name), 4, found->big_endian)
	return FIELD(hdr_len) >= SHORT_HEADER_SIZE &&
	       kctf_bytes_slice(btf, 0, FIELD(hdr_len), &found->header) &&
	       kctf_bytes_from(btf, FIELD(hdr_len), &body) &&
	       kctf_bytes_slice(body, FIELD(type_off), FIELD(type_len), &found->types) &&
	       kctf_bytes_slice(body, FIELD(str_off), FIELD(str_len), &found->strings);
#undef FIELD
}

static const u8 *end_of(struct kctf_bytes bytes)
{
	return bytes.data + bytes.size;
}

/* Return: the BTF that starts @bytes, or nothing if its header makes no sense. */
struct kctf_bytes raw_btf_at(struct kctf_bytes bytes)
{
	struct sections btf;

	if (!find_sections(bytes, &btf) || btf.types.data != end_of(btf.header) ||
	    btf.strings.data < end_of(btf.types) || !btf.strings.size || end_of(btf.strings)[-1])
		return (struct kctf_bytes) {};
	/* Only a longer header can describe a section between the two. */
	if (btf.header.size == SHORT_HEADER_SIZE && btf.strings.data != end_of(btf.types))
		return (struct kctf_bytes) {};
	return (struct kctf_bytes) { bytes.data, end_of(btf.strings) - bytes.data };
}

/* Only BTF that stands alone starts its strings with the empty one. */
bool raw_btf_is_split(struct kctf_bytes btf)
{
	struct sections found;

	return find_sections(btf, &found) && (!found.strings.size || found.strings.data[0]);
}

/* Refuses a record that ctftool or libbpf would misread. Other damage is left to libbpf. */
int raw_btf_check_kinds(struct kctf_bytes btf, struct kctf_error *error)
{
	struct kctf_bytes record;
	struct sections found;
	u64 at = 0;

	if (!find_sections(btf, &found))
		return 0;
	while (kctf_bytes_slice(found.types, at, sizeof(struct btf_type), &record)) {
		u32 info = kctf_read_uint(record.data + offsetof(struct btf_type, info), 4,
					  found.big_endian);
		u32 kind = KIND_OF(info), count = COUNT_OF(info);
		const struct btf_type type = { .info = info };

		if (!kind || kind >= ARRAY_SIZE(tails))
			return kctf_fail(error, -EOPNOTSUPP,
					 "its BTF has a type of kind %u, which this ctftool does not know",
					 kind);
		at += record.size + tails[kind].fixed + (u64)count * tails[kind].for_each_part;
		if (at <= found.types.size && count != btf_vlen(&type))
			return kctf_fail(error, -EOPNOTSUPP,
					 "its BTF has a type with %u members, too many for this libbpf",
					 count);
	}
	return 0;
}

/*
 * libbpf before 1.8 refuses a longer header in the other byte order. It does not mind a gap
 * before the strings, so the layout section can stay.
 *
 * Return: @btf, or a copy with a header of the first size. @btf must outlive it.
 */
GBytes *raw_btf_with_short_header(struct kctf_bytes btf)
{
	struct sections found;
	GByteArray *copy;
	u32 size;

	if (!find_sections(btf, &found) || found.header.size == SHORT_HEADER_SIZE)
		return g_bytes_new_static(btf.data, btf.size);
	size = found.big_endian ? GUINT32_TO_BE(SHORT_HEADER_SIZE) : GUINT32_TO_LE(SHORT_HEADER_SIZE);
	copy = g_byte_array_new();
	g_byte_array_append(copy, btf.data, SHORT_HEADER_SIZE);
	memcpy(copy->data + offsetof(struct btf_header, hdr_len), &size, sizeof(size));
	g_byte_array_append(copy, end_of(found.header), btf.size - found.header.size);
	return g_byte_array_free_to_bytes(copy);
}
