/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How each dialect lays out a dict. This is private to the decode stage. */
#ifndef KCTF_DIALECT_H
#define KCTF_DIALECT_H

#include "decode.h"

#define KCTF_SUN_MAGIC 0xcff1

/* Set in a name that lies in the ELF file's string table. */
#define KCTF_NAME_EXTERNAL 0x80000000U

struct kctf_dialect {
	const char *name;
	u16 magic;
	u8 version;
	u8 known_flags;
	/* A bit for each enum kctf_dict_section that the header gives the start of. */
	u8 sections;
	bool has_unit_name;
	/* Bytes in a type ID, an info word and a short size. */
	u8 width;
	bool pads_parameters;
	bool has_type_before_offset;	/* in a member */
	u32 child_bit;
	u32 long_struct;		/* the size from which members are long */
};

extern const struct kctf_dialect kctf_gnu_v3;

/* A dict with its header read and its body inflated. */
struct kctf_raw_dict {
	const struct kctf_dialect *dialect;
	struct kctf_bytes sections[KCTF_NR_SECTIONS];
	void *owned_body;			/* what the sections point into, or NULL */
	u32 body_size;
	u32 parent_label;
	u32 parent_name;
	u8 flags;
	bool big_endian;
};

int kctf_raw_dict_read(struct kctf_raw_dict *raw, struct kctf_bytes *rest, struct kctf_error *error);

#ifdef KCTF_NATIVE_ONLY
static inline int kctf_translate_dict(struct kctf_records *records,
				      const struct kctf_archive *archive,
				      struct kctf_raw_dict *raw, struct kctf_bytes rest,
				      struct kctf_error *error)
{
	return kctf_corrupt(error, "this kctf reads only single dicts of GNU v3 in its own byte order; build it with CONFIG_KCTF_ALL_DIALECTS or KCTF_DIALECTS=all");
}
#else
int kctf_translate_dict(struct kctf_records *records, const struct kctf_archive *archive,
			struct kctf_raw_dict *raw, struct kctf_bytes rest,
			struct kctf_error *error);
#endif

#endif /* KCTF_DIALECT_H */
