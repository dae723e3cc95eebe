// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads a dict's header, and tells the dialects from each other and from files that are not CTF. */

#include "dialect.h"

#define PREAMBLE_SIZE	4

#define ALL_SECTIONS	(BIT(KCTF_NR_SECTIONS) - 1)
#define OLD_SECTIONS	(ALL_SECTIONS & ~(BIT(KCTF_SEC_OBJECT_NAMES) | BIT(KCTF_SEC_FUNCTION_NAMES)))
#define SUN_SECTIONS	(OLD_SECTIONS & ~BIT(KCTF_SEC_VARIABLES))

#define SHORT_ID_CHILD		0x8000
#define SHORT_ID_LONG_STRUCT	8192

const struct kctf_dialect kctf_gnu_v3 = {
	"GNU v3", KCTF_GNU_MAGIC, KCTF_GNU_V3, KCTF_F_KNOWN, ALL_SECTIONS,
	.has_unit_name = true, .width = 4, .pads_parameters = true,
	.child_bit = KCTF_ID_CHILD, .long_struct = KCTF_LONG_STRUCT,
};

static const struct kctf_dialect other_dialects[] = {
	{
		"GNU v2", KCTF_GNU_MAGIC, 3, KCTF_F_COMPRESSED, OLD_SECTIONS,
		.width = 4, .pads_parameters = true,
		.child_bit = KCTF_ID_CHILD, .long_struct = KCTF_LONG_STRUCT,
	}, {
		"GNU v1, upgraded", KCTF_GNU_MAGIC, 2, KCTF_F_COMPRESSED, OLD_SECTIONS,
		.width = 4, .pads_parameters = true,
		.child_bit = SHORT_ID_CHILD, .long_struct = KCTF_LONG_STRUCT,
	}, {
		"GNU v1", KCTF_GNU_MAGIC, 1, KCTF_F_COMPRESSED, OLD_SECTIONS,
		.width = 2, .pads_parameters = true, .has_type_before_offset = true,
		.child_bit = SHORT_ID_CHILD, .long_struct = SHORT_ID_LONG_STRUCT,
	}, {
		"illumos v2", KCTF_SUN_MAGIC, 2, KCTF_F_COMPRESSED, SUN_SECTIONS,
		.width = 2, .pads_parameters = true, .has_type_before_offset = true,
		.child_bit = SHORT_ID_CHILD, .long_struct = SHORT_ID_LONG_STRUCT,
	}, {
		"FreeBSD v3", KCTF_SUN_MAGIC, 3, KCTF_F_COMPRESSED, SUN_SECTIONS,
		.width = 4, .has_type_before_offset = true,
		.child_bit = KCTF_ID_CHILD, .long_struct = KCTF_LONG_STRUCT,
	},
};

static int refuse_lookalike(struct kctf_bytes data, struct kctf_error *error)
{
	static const char trace_metadata[] = "/* CTF ";

	if (kctf_bytes_start_with(data, 2, 0xeb9f))
		return kctf_corrupt(error, "this is BTF, or the unreleased CTFv4; convert BTF with ctftool build --btf");
	if (kctf_bytes_start_with(data, 4, 0xc1fc1fc1) ||
	    kctf_bytes_start_with(data, 4, 0x75d11d57) ||
	    (data.size >= strlen(trace_metadata) &&
	     !memcmp(data.data, trace_metadata, strlen(trace_metadata))))
		return kctf_corrupt(error, "this is Common Trace Format, which is unrelated to C types; read it with babeltrace");
	if (kctf_bytes_start_with(data, 4, 0xfeedface) ||
	    kctf_bytes_start_with(data, 4, 0xfeedfacf))
		return kctf_corrupt(error, "this is a Mach-O file, and Apple's CTF is not supported; read it with Apple's ctfdump");
	return kctf_corrupt(error, "not CTF: expected an ELF file, a CTF archive or a CTF dict");
}

static int refuse_version(u16 magic, u8 version, struct kctf_error *error)
{
	if (magic == KCTF_SUN_MAGIC && version == 4)
		return kctf_corrupt(error, "this is Apple's CTF, which is not supported; read it with Apple's ctfdump");
	if (magic == KCTF_SUN_MAGIC && version == 1)
		return kctf_corrupt(error, "this is Sun's CTF version 1, which is not supported; make it again with a later ctfconvert");
	return kctf_corrupt(error, "unknown CTF version byte %u; the file is damaged, or needs a newer kctf",
			    version);
}

/* Fills in what the first four bytes say. */
static int identify_dialect(struct kctf_bytes dict, struct kctf_raw_dict *raw,
			    struct kctf_error *error)
{
	u16 magic = kctf_starts_gnu_dict(dict) ? KCTF_GNU_MAGIC : KCTF_SUN_MAGIC;
	unsigned int i;

	if (!dict.size)
		return kctf_corrupt(error, "truncated: the dict lies outside the archive");
	if (!kctf_bytes_start_with(dict, 2, magic))
		return refuse_lookalike(dict, error);
	if (dict.size < PREAMBLE_SIZE)
		return kctf_corrupt(error, "truncated: the dict's header is incomplete");

	*raw = (struct kctf_raw_dict) {
		.big_endian = dict.data[0] == magic >> 8,
		.flags = dict.data[3],
	};
	for (i = 0; i <= ARRAY_SIZE(other_dialects); i++) {
		const struct kctf_dialect *dialect = i ? &other_dialects[i - 1] : &kctf_gnu_v3;

		if (dialect->magic == magic && dialect->version == dict.data[2])
			raw->dialect = dialect;
	}
	if (!raw->dialect)
		return refuse_version(magic, dict.data[2], error);
	if (raw->flags & ~raw->dialect->known_flags)
		return kctf_corrupt(error, "unknown CTF flags %#x; the file is damaged, or needs a newer kctf",
				    raw->flags & ~raw->dialect->known_flags);
	return 0;
}

static bool take_word(struct kctf_bytes *rest, bool big_endian, u32 *word)
{
	if (rest->size < sizeof(*word))
		return false;
	*word = kctf_read_uint(rest->data, sizeof(*word), big_endian);
	return kctf_bytes_from(*rest, sizeof(*word), rest);
}

/* Gives where each section starts, and where the last ends. A missing one is empty. */
static int read_header(struct kctf_raw_dict *raw, struct kctf_bytes *rest,
		       u32 start[KCTF_NR_SECTIONS + 1], struct kctf_error *error)
{
	unsigned int sections = raw->dialect->sections, i;
	bool big = raw->big_endian, complete;
	u32 unit_name, strings_size;
	u64 size;

	complete = kctf_bytes_from(*rest, PREAMBLE_SIZE, rest) &&
		   take_word(rest, big, &raw->parent_label) &&
		   take_word(rest, big, &raw->parent_name) &&
		   (!raw->dialect->has_unit_name || take_word(rest, big, &unit_name));
	for (i = 0; complete && i < KCTF_NR_SECTIONS; i++)
		complete = !(sections & BIT(i)) || take_word(rest, big, &start[i]);
	if (!complete || !take_word(rest, big, &strings_size))
		return kctf_corrupt(error, "truncated: the dict's header is incomplete");

	for (i = KCTF_SEC_STRINGS; i--;) {
		if (!(sections & BIT(i)))
			start[i] = start[i + 1];
		if (start[i] > start[i + 1])
			return kctf_corrupt(error, "the dict's sections are out of order");
		if ((start[i] | start[i + 1]) % raw->dialect->width)
			return kctf_corrupt(error, "a section of the dict is misaligned");
	}
	size = (u64)start[KCTF_SEC_STRINGS] + strings_size;
	if (size > KCTF_MAX_DICT_SIZE)
		return kctf_fail(error, -E2BIG, "the dict claims %llu bytes; the limit is %u",
				 size, KCTF_MAX_DICT_SIZE);
	start[KCTF_NR_SECTIONS] = size;
	return 0;
}

static bool index_fits(const struct kctf_raw_dict *raw, enum kctf_dict_section names,
		       enum kctf_dict_section types)
{
	return !raw->sections[names].size || raw->sections[names].size == raw->sections[types].size;
}

static int check_symbol_sections(struct kctf_raw_dict *raw, struct kctf_error *error)
{
	/* Before this flag, GNU v3's function section had a form that was never finished. */
	if (raw->dialect == &kctf_gnu_v3 && !(raw->flags & KCTF_F_NEW_FUNC_INFO)) {
		raw->sections[KCTF_SEC_FUNCTIONS].size = 0;
		raw->sections[KCTF_SEC_FUNCTION_NAMES].size = 0;
	}
	if (!index_fits(raw, KCTF_SEC_OBJECT_NAMES, KCTF_SEC_OBJECTS) ||
	    !index_fits(raw, KCTF_SEC_FUNCTION_NAMES, KCTF_SEC_FUNCTIONS))
		return kctf_corrupt(error, "a symbol section and its index differ in length");
	if (raw->sections[KCTF_SEC_VARIABLES].size % sizeof(struct kctf_symbol))
		return kctf_corrupt(error, "the variable section ends inside an entry");
	return 0;
}

/* Takes one dict from @rest. Even after a failure, the caller frees raw->owned_body. */
int kctf_raw_dict_read(struct kctf_raw_dict *raw, struct kctf_bytes *rest, struct kctf_error *error)
{
	u32 start[KCTF_NR_SECTIONS + 1];
	struct kctf_bytes body;
	unsigned int i;
	int err;

	raw->owned_body = NULL;
	err = identify_dialect(*rest, raw, error);
	if (err)
		return err;
	err = read_header(raw, rest, start, error);
	if (err)
		return err;

	body = (struct kctf_bytes) { rest->data, start[KCTF_NR_SECTIONS] };
	raw->body_size = body.size;
	if (raw->flags & KCTF_F_COMPRESSED) {
		err = kctf_inflate(rest, body.size, &raw->owned_body, error);
		if (err)
			return err;
		body.data = raw->owned_body;
	} else if (!kctf_bytes_from(*rest, body.size, rest)) {
		return kctf_corrupt(error, "truncated: the dict has %zu of its %zu bytes",
				    rest->size, body.size);
	}
	for (i = 0; i < KCTF_NR_SECTIONS; i++)
		kctf_bytes_slice(body, start[i], start[i + 1] - start[i], &raw->sections[i]);
	return check_symbol_sections(raw, error);
}
