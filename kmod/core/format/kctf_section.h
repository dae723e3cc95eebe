/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The .kctf section, in which ctftool keeps the "details": what CTF v3 cannot hold.
 *
 * The section is a struct kctf_details_section_header and then an archive in CTF's own layout.
 * That archive has an entry for each dict, under the same name, which holds the dict's
 * details. Every number is little-endian, and nothing need be aligned.
 */
#ifndef KCTF_KCTF_SECTION_H
#define KCTF_KCTF_SECTION_H

#include "core/port.h"

#define KCTF_DETAILS_SECTION	".kctf"
#define KCTF_DETAILS_MAGIC	"kctf"
#define KCTF_DETAILS_VERSION	1

/* The archive was made from BTF, which has no variables but the per-CPU ones. */
#define KCTF_DETAILS_FROM_BTF	0x1
/* ctftool read the symbol tables, so a name that no appendix lists is not shared. */
#define KCTF_DETAILS_SYMBOL_COUNTS	0x2

#define KCTF_RELEASE_SIZE	68

struct kctf_details_section_header {
	char magic[4];
	u8 version[4];
	u8 flags[4];
	char release[KCTF_RELEASE_SIZE];	/* of the kernel; empty if unknown */
};

#define KCTF_BUILD_ID_MAX	35

struct kctf_build_id {
	u8 size;	/* 0 if unknown */
	u8 bytes[KCTF_BUILD_ID_MAX];
};

/*
 * A dict's details start with this. Unless @tables_size is 0, a zlib stream follows, which
 * inflates to the tables. An appendix may follow the stream; readers that do not know of
 * it pass it over.
 */
struct kctf_dict_details_header {
	struct kctf_build_id build_id;	/* of the module; in the parent, of the kernel */
	u8 tables_size[4];
};

/*
 * The tables are these counts, and then:
 * - the enums whose enumerators are not their 32-bit values sign-extended, or that
 *   are signed without a negative one, in order of type index;
 * - those enums' values, 64 bits each;
 * - a word for each entry of the variable section: KCTF_SYMBOL_PERCPU, or the
 *   offset of a function's parameter names, or 0;
 * - the names, each ending in a NUL, after an empty one.
 */
struct kctf_tables_header {
	u8 nr_enums[4];
	u8 nr_values[4];
	u8 nr_symbols[4];
};

struct kctf_enum_details {
	u8 type_index[4];
	u8 first_value[4];
	u8 is_signed[4];
};

#define KCTF_SYMBOL_PERCPU	0x80000000U

/*
 * The appendix is these counts, and then:
 * - the forwards whose size is known, in order of type index;
 * - the counts of symbols, each a word and then a name that ends in a NUL. A name is
 *   listed if several of the module's symbols have it, or if the module has a symbol of
 *   that name for which the dict has no type.
 */
struct kctf_appendix_header {
	u8 nr_forwards[4];
	u8 nr_counts[4];
};

struct kctf_forward_details {
	u8 type_index[4];
	u8 size[4];
};

#endif /* KCTF_KCTF_SECTION_H */
