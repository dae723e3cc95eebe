/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The types of every unit that has been read, each stored once.
 *
 * A kernel's DWARF repeats most types thousands of times, so they are merged as they are read.
 * That is simple because the graph has no cycles: behind a pointer or in a prototype, a type that
 * has a tag is only a NODE_TAG. Two nodes are then the same type just if their bytes are equal.
 * links.c later decides which definition each tag stands for.
 */
#ifndef CTFTOOL_GRAPH_H
#define CTFTOOL_GRAPH_H

#include "debuginfo.h"

enum node_kind {
	NODE_UNKNOWN,
	NODE_INTEGER,
	NODE_FLOAT,
	NODE_STRUCT,
	NODE_UNION,
	NODE_ENUM,
	NODE_TAG,
	/* The rest are derived from their target. */
	NODE_POINTER,
	NODE_CONST,
	NODE_VOLATILE,
	NODE_RESTRICT,
	NODE_ATOMIC,
	NODE_TYPEDEF,
	NODE_ARRAY,
	NODE_FUNCTION,
};

/* A member, an enumerator, a parameter, or an array's index. A NULL type is void, or "...". */
struct part {
	const struct node *type;
	u64 value;		/* a member's offset in bits, or an enumerator's value */
	u32 name;		/* see part_name() */
	u16 bits;		/* of a bit-field */
	u16 attribute;		/* the alignment byte of an aligned attribute, or 0 */
};

/* Its parts follow it, and then its name and theirs. There is no padding to upset memcmp(). */
struct node {
	u32 hash;
	u32 nr_bytes;
	u64 size;
	u64 length;		/* of an array */
	union {
		const struct node *target;	/* of a definition: its tag, if it has one */
		u64 room_for_target;
	};
	u32 nr_parts;
	u8 kind;
	u8 encoding;		/* BTF_INT_*; of a tag, the kind that it stands for */
	u8 alignment;		/* an alignment byte; 0 if the type is incomplete */
	u8 attribute;		/* as in a part */
	struct part parts[];
};

/* A part of a node that is being made. */
struct draft_part {
	struct part part;
	const char *name;
};

const struct node *graph_intern(struct graph *graph, GByteArray *scratch, const struct node *head,
				const char *name, const struct draft_part *parts);

static inline const char *node_name(const struct node *node)
{
	return (const char *)(node->parts + node->nr_parts);
}

static inline const char *part_name(const struct node *node, u32 position)
{
	return node_name(node) + node->parts[position].name;
}

static inline bool node_is_aggregate(const struct node *node)
{
	return node->kind == NODE_STRUCT || node->kind == NODE_UNION;
}

static inline bool node_is_derived(const struct node *node)
{
	return node->kind >= NODE_POINTER;
}

/* Looks through typedefs and qualifiers. Return: NULL for void. */
static inline const struct node *node_unaliased(const struct node *node)
{
	while (node && node->kind > NODE_POINTER && node->kind <= NODE_TYPEDEF)
		node = node->target;
	return node;
}

static inline bool node_is_array(const struct node *node)
{
	node = node_unaliased(node);
	return node && node->kind == NODE_ARRAY;
}

/* Return: the tag that the node defines, or NULL. */
static inline const struct node *node_tag(const struct node *node)
{
	return node_is_derived(node) ? NULL : node->target;
}

#endif /* CTFTOOL_GRAPH_H */
