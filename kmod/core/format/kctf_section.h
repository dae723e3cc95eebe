/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The .kctf section, in which ctftool keeps what CTF v3 cannot hold: a header,
 * then an archive whose members are named as the dicts are. All is little-endian,
 * and none of it need be aligned.
 */
#ifndef KCTF_NOTES_H
#define KCTF_NOTES_H

#include "core/container/build_id.h"

#define KCTF_NOTES_SECTION	".kctf"
#define KCTF_NOTES_MAGIC	"kctf"
#define KCTF_NOTES_VERSION	1

/* The source, as BTF is, had no variables but the per-CPU ones. */
#define KCTF_NOTES_PERCPU_ONLY	0x1
/* The symbol tables were read, so a name that no appendix counts is not shared. */
#define KCTF_NOTES_SYMBOL_COUNTS	0x2

#define KCTF_RELEASE_SIZE	68

struct kctf_notes_header {
	char magic[4];
	u8 version[4];
	u8 flags[4];
	char release[KCTF_RELEASE_SIZE];	/* of the kernel; empty if unknown */
};

/*
 * A member is this, and then a zlib stream unless it has no details. An appendix may
 * follow the stream; readers that do not know of it pass it over.
 */
struct kctf_dict_notes {
	struct kctf_build_id build_id;	/* of the module; in the parent, of the kernel */
	u8 details_size[4];
};

/*
 * The details are these counts, and then:
 * - the enums whose constants are not their 32-bit values sign-extended, or that
 *   are signed without a negative one, in order of type index;
 * - those enums' values, 64 bits each;
 * - a word for each entry of the variable section: KCTF_SYMBOL_PERCPU, or the
 *   offset of a function's parameter names, or 0;
 * - the names, each ending in a NUL, after an empty one.
 */
struct kctf_details_header {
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
 *   listed if several of the module's symbols have it, or if one does that the dict
 *   does not describe.
 */
struct kctf_appendix_header {
	u8 nr_forwards[4];
	u8 nr_counts[4];
};

struct kctf_forward_details {
	u8 type_index[4];
	u8 size[4];
};

#endif /* KCTF_NOTES_H */
