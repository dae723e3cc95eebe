/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * GNU CTF version 3 and its archives. A dict's type records are also the form
 * in which kctf keeps types in memory.
 */
#ifndef KCTF_CTF_V3_H
#define KCTF_CTF_V3_H

#include "core/port.h"

#define KCTF_ARCHIVE_MAGIC	0x8b47f2a4d7623eebULL
#define KCTF_MODEL_ILP32	1
#define KCTF_MODEL_LP64		2

/* An archive is always little-endian. An entry for each dict follows this header. */
struct kctf_archive_header {
	__le64 magic;
	__le64 model;
	__le64 nr_dicts;
	__le64 names;
	__le64 dicts;
};

struct kctf_archive_entry {
	__le64 name;	/* offset from the header's @names */
	__le64 dict;	/* offset from @dicts of a size that counts itself, then the dict */
};

#define KCTF_PARENT_NAME	"shared_ctf"
#define KCTF_VMLINUX_NAME	"vmlinux"

#define KCTF_GNU_MAGIC		0xdff2
#define KCTF_GNU_V3		4	/* the version byte; 2 went to an upgraded v1 */

#define KCTF_F_COMPRESSED	0x01
#define KCTF_F_NEW_FUNC_INFO	0x02
#define KCTF_F_INDEX_SORTED	0x04
#define KCTF_F_DYNSTR		0x08
#define KCTF_F_ARRAYS_IN_ORDER	0x10
#define KCTF_F_KNOWN		0x1f

enum kctf_dict_section {
	KCTF_SEC_LABELS,
	KCTF_SEC_OBJECTS,
	KCTF_SEC_FUNCTIONS,
	KCTF_SEC_OBJECT_NAMES,
	KCTF_SEC_FUNCTION_NAMES,
	KCTF_SEC_VARIABLES,
	KCTF_SEC_TYPES,
	KCTF_SEC_STRINGS,
	KCTF_NR_SECTIONS
};

struct kctf_header {
	u16 magic;
	u8 version;
	u8 flags;
	u32 parent_label;
	u32 parent_name;
	u32 unit_name;
	u32 start[KCTF_NR_SECTIONS];	/* from the end of the header */
	u32 strings_size;
};

enum kctf_record_kind {
	KCTF_K_UNKNOWN,
	KCTF_K_INTEGER,
	KCTF_K_FLOAT,
	KCTF_K_POINTER,
	KCTF_K_ARRAY,
	KCTF_K_FUNCTION,
	KCTF_K_STRUCT,
	KCTF_K_UNION,
	KCTF_K_ENUM,
	KCTF_K_FORWARD,
	KCTF_K_TYPEDEF,
	KCTF_K_VOLATILE,
	KCTF_K_CONST,
	KCTF_K_RESTRICT,
	KCTF_K_SLICE,
	KCTF_NR_KINDS
};

/* CTF has no kind for _Atomic, so ctftool writes a volatile record with this name. */
#define KCTF_ATOMIC_NAME	"_Atomic"

/* Set in the IDs of a child's own types. */
#define KCTF_ID_CHILD		0x80000000U

#define KCTF_INFO_KIND_SHIFT	26
#define KCTF_INFO_ROOT		0x02000000U	/* "visible by name"; kctf ignores it */
#define KCTF_INFO_COUNT		0x00ffffffU

/* In place of a size: two words follow, the high one first. */
#define KCTF_LONG_SIZE		0xffffffffU
/* From this size up, a struct's members are struct kctf_long_member. */
#define KCTF_LONG_STRUCT	(1U << 29)

struct kctf_record {
	u32 name;
	u32 info;
	union {
		u32 size;
		u32 type;	/* of a forward: the kind that it stands for */
	};
};

/* The word that follows the record of an integer or a float. */
#define KCTF_ENCODING(format, offset, bits) \
	((u32)(format) << 24 | (offset) << 16 | (bits))
#define KCTF_ENCODING_FORMAT(word)	((word) >> 24)
#define KCTF_ENCODING_OFFSET(word)	((word) >> 16 & 0xff)
#define KCTF_ENCODING_BITS(word)	((word) & 0xffff)

#define KCTF_INT_SIGNED		0x1
#define KCTF_INT_CHAR		0x2
#define KCTF_INT_BOOL		0x4

enum kctf_float_format {
	KCTF_FP_SINGLE = 1,
	KCTF_FP_DOUBLE,
	KCTF_FP_COMPLEX,
	KCTF_FP_DOUBLE_COMPLEX,
	KCTF_FP_LONG_DOUBLE_COMPLEX,
	KCTF_FP_LONG_DOUBLE,
};

struct kctf_array {
	u32 element;
	u32 index;
	u32 length;
};

struct kctf_slice {
	u32 type;
	u16 bit_offset;
	u16 bits;
};

struct kctf_stored_member {
	u32 name;
	u32 bit_offset;
	u32 type;
};

struct kctf_long_member {
	struct kctf_stored_member member;	/* its offset is the high word */
	u32 bit_offset_low;
};

struct kctf_stored_enumerator {
	u32 name;
	s32 value;
};

struct kctf_symbol {
	u32 name;
	u32 type;
};

#define KCTF_WORDS(type) (sizeof(type) / sizeof(u32))

static inline u32 kctf_info(enum kctf_record_kind kind, bool root, u32 count)
{
	return (u32)kind << KCTF_INFO_KIND_SHIFT | (root ? KCTF_INFO_ROOT : 0) |
	       count;
}

static inline enum kctf_record_kind kctf_record_kind(const struct kctf_record *record)
{
	return record->info >> KCTF_INFO_KIND_SHIFT;
}

/* How many members, enumerators or parameters the type has. */
static inline u32 kctf_record_count(const struct kctf_record *record)
{
	return record->info & KCTF_INFO_COUNT;
}

static inline u64 kctf_record_size(const struct kctf_record *record)
{
	const u32 *words = (const u32 *)(record + 1);

	if (record->size == KCTF_LONG_SIZE)
		return (u64)words[0] << 32 | words[1];
	return record->size;
}

/* What follows the record: its members, enumerators, parameters, encoding and so on. */
static inline const void *kctf_record_data(const struct kctf_record *record)
{
	return (const u32 *)(record + 1) + (record->size == KCTF_LONG_SIZE ? 2 : 0);
}

static inline bool kctf_kind_is_aggregate(enum kctf_record_kind kind)
{
	return kind == KCTF_K_STRUCT || kind == KCTF_K_UNION;
}

static inline bool kctf_kind_is_qualifier(enum kctf_record_kind kind)
{
	return kind >= KCTF_K_VOLATILE && kind <= KCTF_K_RESTRICT;
}

/* Whether the kind is only another name for the type that it refers to. */
static inline bool kctf_kind_is_alias(enum kctf_record_kind kind)
{
	return kind >= KCTF_K_TYPEDEF && kind <= KCTF_K_RESTRICT;
}

/* Some producers leave a forward's kind at 0, which means a struct. */
static inline enum kctf_record_kind kctf_forward_kind(const struct kctf_record *record)
{
	if (record->type == KCTF_K_UNION || record->type == KCTF_K_ENUM)
		return record->type;
	return KCTF_K_STRUCT;
}

static inline size_t kctf_member_words(const struct kctf_record *record)
{
	if (kctf_record_size(record) >= KCTF_LONG_STRUCT)
		return KCTF_WORDS(struct kctf_long_member);
	return KCTF_WORDS(struct kctf_stored_member);
}

static inline const struct kctf_stored_member *kctf_record_member(const struct kctf_record *record,
								  u32 position)
{
	const u32 *words = kctf_record_data(record);

	return (const void *)(words + position * kctf_member_words(record));
}

static inline u64 kctf_member_bit_offset(const struct kctf_record *record,
					 const struct kctf_stored_member *member)
{
	const struct kctf_long_member *wide = (const void *)member;

	if (kctf_record_size(record) >= KCTF_LONG_STRUCT)
		return (u64)member->bit_offset << 32 | wide->bit_offset_low;
	return member->bit_offset;
}

#endif /* KCTF_CTF_V3_H */
