// SPDX-License-Identifier: GPL-2.0-or-later
/* Stores each node once. Any thread may add to the graph, and a node never changes. */

#include "graph.h"

/* Enough that threads seldom want the same one. */
#define NR_SHARDS 64

struct graph {
	struct shard {
		GMutex lock;
		GHashTable *nodes;
	} shards[NR_SHARDS];
};

static guint hash_node(const void *node)
{
	return ((const struct node *)node)->hash / NR_SHARDS;
}

static gboolean nodes_equal(const void *a, const void *b)
{
	const struct node *left = a, *right = b;

	return left->nr_bytes == right->nr_bytes && !memcmp(left, right, left->nr_bytes);
}

struct graph *graph_new(void)
{
	struct graph *graph = g_new0(struct graph, 1);
	unsigned int i;

	for (i = 0; i < NR_SHARDS; i++) {
		g_mutex_init(&graph->shards[i].lock);
		graph->shards[i].nodes =
			g_hash_table_new_full(hash_node, nodes_equal, g_free, NULL);
	}
	return graph;
}

void graph_free(struct graph *graph)
{
	unsigned int i;

	for (i = 0; i < NR_SHARDS; i++) {
		g_hash_table_unref(graph->shards[i].nodes);
		g_mutex_clear(&graph->shards[i].lock);
	}
	g_free(graph);
}

static struct node *assemble(GByteArray *scratch, const struct node *head, const char *name,
			     const struct draft_part *parts)
{
	size_t size = sizeof(*head) + head->nr_parts * sizeof(struct part) + strlen(name) + 1;
	struct node *node;
	char *names, *next;
	u32 i;

	for (i = 0; i < head->nr_parts; i++)
		size += strlen(parts[i].name) + 1;
	g_byte_array_set_size(scratch, size);
	node = memcpy(scratch->data, head, sizeof(*head));
	names = (char *)node_name(node);
	next = stpcpy(names, name) + 1;
	for (i = 0; i < head->nr_parts; i++) {
		node->parts[i] = parts[i].part;
		node->parts[i].name = next - names;
		next = stpcpy(next, parts[i].name) + 1;
	}
	node->nr_bytes = size;
	node->hash = kctf_key_of((const char *)node, size).hash;
	return node;
}

/* @scratch is the calling thread's. Return: the one node that has these contents. */
const struct node *graph_intern(struct graph *graph, GByteArray *scratch, const struct node *head,
				const char *name, const struct draft_part *parts)
{
	const struct node *draft = assemble(scratch, head, name, parts);
	struct shard *shard = &graph->shards[draft->hash % NR_SHARDS];
	struct node *node;

	g_mutex_lock(&shard->lock);
	node = g_hash_table_lookup(shard->nodes, draft);
	if (!node) {
		node = g_memdup2(draft, draft->nr_bytes);
		g_hash_table_add(shard->nodes, node);
	}
	g_mutex_unlock(&shard->lock);
	return node;
}
