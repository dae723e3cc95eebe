/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A layer is one CTF dict, decoded, validated and indexed. It never changes
 * once open, and everything in it is known to be in bounds.
 */
#ifndef KCTF_LAYER_H
#define KCTF_LAYER_H

#include "core/container/archive.h"
#include "details.h"
#include "core/format/ctf_v3.h"
#include "name_index.h"
#include "core/yield.h"
#include "core/decode/spelling.h"

enum kctf_namespace {
	KCTF_NS_TYPES,
	KCTF_NS_SYMBOLS,
	KCTF_NS_ENUMERATORS,
	KCTF_NR_NAMESPACES
};

/* What a layer may have had to allocate, where it cannot read the file in place. */
enum kctf_buffer {
	KCTF_BUF_BODY,
	KCTF_BUF_TYPES,
	KCTF_BUF_SYMBOLS,
	KCTF_BUF_LABELS,
	KCTF_BUF_DETAILS,
	KCTF_NR_BUFFERS
};

/* What the hash tables must have room for. */
struct kctf_census {
	u32 named_types;
	u32 enumerators;
	u32 fields;		/* of large structs */
};

/* Below this many members, a scan is as fast as a hash table. */
#define KCTF_LARGE_STRUCT 24

struct kctf_layer {
	const char *strings;
	const u32 *types;
	u32 *offsets;		/* in words, by type index; indexes start at 1 */
	const struct kctf_symbol *symbols;
	struct kctf_index names[KCTF_NR_NAMESPACES];
	u32 *fields;		/* hash table of the members of large structs */
	u8 *signed_enums;	/* a bit for each type index */
	struct kctf_census census;
	u32 nr_field_slots;
	u32 strings_size;
	u32 nr_type_words;
	u32 nr_types;
	u32 nr_symbols;
	u8 pointer_size;
	bool is_child;
	bool is_vmlinux;	/* the child of that name */
	/* Its variables may be mere declarations; ctftool writes a definition if there is one. */
	bool may_declare;
	/* The details say which of its symbols' names are shared. */
	bool has_symbol_counts;

	/* What the file was like. Only a child's decoding and reports look at these. */
	u16 magic;
	enum kctf_array_order stored_array_order;
	const char *dialect;
	const struct kctf_symbol *labels;
	u32 nr_labels;
	bool overlaps_child_ids;	/* it has so many types that no child could name them */
	bool is_from_btf;
	bool is_from_libctf;		/* which, as in ld, gives every enum 4 bytes */

	const struct kctf_layer *parent;
	struct kctf_details details;
	void *buffers[KCTF_NR_BUFFERS];
	/* The name under which this producer stores each of C's own types. */
	u32 spellings[KCTF_NR_SPELLINGS];
};

int kctf_layer_open(const struct kctf_archive *archive,
		    const struct kctf_entry *entry,
		    const struct kctf_layer *parent,
		    struct kctf_layer **opened, struct kctf_error *error);
void kctf_layer_close(struct kctf_layer *layer);

/* The stages of opening, in order. */
int kctf_layer_decode(struct kctf_layer *layer, const struct kctf_archive *archive,
		      struct kctf_bytes dict, const struct kctf_layer *parent,
		      struct kctf_error *error);
int kctf_layer_locate_types(struct kctf_layer *layer, struct kctf_error *error);
int kctf_layer_check_references(const struct kctf_layer *layer,
				struct kctf_error *error);
int kctf_layer_check_chains(const struct kctf_layer *layer,
			    struct kctf_error *error);
int kctf_layer_reorder_arrays(struct kctf_layer *layer, struct kctf_error *error);
int kctf_layer_add_details(struct kctf_layer *layer, struct kctf_bytes notes,
			   struct kctf_error *error);
int kctf_layer_note_signs(struct kctf_layer *layer, struct kctf_error *error);
int kctf_layer_index_names(struct kctf_layer *layer, struct kctf_error *error);
int kctf_layer_index_fields(struct kctf_layer *layer, struct kctf_error *error);

int kctf_check_strings(struct kctf_bytes table, struct kctf_error *error);

static inline const struct kctf_record *kctf_layer_record(const struct kctf_layer *layer,
							  u32 index)
{
	return (const void *)(layer->types + layer->offsets[index]);
}

static inline u32 kctf_layer_id(const struct kctf_layer *layer, u32 index)
{
	return layer->is_child ? index | KCTF_ID_CHILD : index;
}

/* Return: the index of the layer's own type @id; 0 for any other type. */
static inline u32 kctf_layer_own_index(const struct kctf_layer *layer, u32 id)
{
	if (layer->is_child != !!(id & KCTF_ID_CHILD))
		return 0;
	return id & ~KCTF_ID_CHILD;
}

/*
 * The work that filling a hash table may take. Real dicts need about two units for
 * each word; the rest is slack. It stops one that was built to be quadratic.
 */
static inline s64 kctf_layer_budget(const struct kctf_layer *layer)
{
	u64 words = layer->nr_type_words + layer->strings_size / sizeof(u32) +
		    layer->nr_symbols * KCTF_WORDS(struct kctf_symbol);

	return 32 * words + KCTF_MAX_WORK;
}

#endif /* KCTF_LAYER_H */
