/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The decode stage: turns a dict of any dialect into records of GNU CTF v3 in our own byte
 * order, and repairs the known faults of producers. No later stage knows about dialects.
 */
#ifndef KCTF_DECODE_H
#define KCTF_DECODE_H

#include "core/c_words.h"
#include "core/container/container.h"

/* What is known of the program that wrote a dict, and so of what it may have got wrong. */
struct kctf_producer {
	const char *dialect;
	enum kctf_array_order array_order;	/* as stored, before any repair */
	u16 magic;
	bool is_big_endian;
	bool overlaps_child_ids;	/* it has too many types to be a parent */
	bool lacks_slices;		/* it describes a bit-field as a narrow integer */
	bool is_libctf;			/* which, as in ld, gives every enum 4 bytes */
	bool is_from_btf;
	bool is_from_dwarf;
};

/* What decoding may have had to allocate, where the file cannot be read in place. */
enum kctf_buffer {
	KCTF_BUF_BODY,
	KCTF_BUF_TYPES,
	KCTF_BUF_SYMBOLS,
	KCTF_BUF_LABELS,
	KCTF_NR_BUFFERS
};

/*
 * The contents of one dict. Decoding does not validate them, and leaves @offsets and
 * @nr_types for the next stage to fill in.
 */
struct kctf_records {
	const char *strings;
	const u32 *types;
	u32 *offsets;		/* of each type in @types, by its index; indexes start at 1 */
	const struct kctf_symbol *symbols;
	const struct kctf_symbol *labels;
	const struct kctf_records *parent;	/* NULL unless this is a child */
	u32 strings_size;
	u32 nr_type_words;
	u32 nr_types;
	u32 nr_symbols;
	u32 nr_labels;
	bool is_child;
	struct kctf_producer producer;
	void *buffers[KCTF_NR_BUFFERS];
};

int kctf_decode(struct kctf_records *records, const struct kctf_archive *archive,
		struct kctf_bytes dict, const struct kctf_records *parent,
		struct kctf_error *error);
void kctf_records_free(struct kctf_records *records);

/* The repairs follow references, so the records must have been validated first. */
int kctf_repair_arrays(struct kctf_records *records, struct kctf_error *error);
#ifdef KCTF_NATIVE_ONLY
static inline void kctf_repair_base_types(struct kctf_records *records) {}
#else
void kctf_repair_base_types(struct kctf_records *records);
#endif

static inline const struct kctf_record *kctf_record_at(const struct kctf_records *records,
						       u32 index)
{
	return (const void *)(records->types + records->offsets[index]);
}

/* Return: the ID by which these records refer to their own type number @index. */
static inline u32 kctf_stored_id(const struct kctf_records *records, u32 index)
{
	return records->is_child ? index | KCTF_ID_CHILD : index;
}

/* The reverse. Return: 0 if @id is not one of these records' own types. */
static inline u32 kctf_own_index(const struct kctf_records *records, u32 id)
{
	u32 index = records->is_child ? id ^ KCTF_ID_CHILD : id;

	return index & KCTF_ID_CHILD ? 0 : index;
}

#endif /* KCTF_DECODE_H */
