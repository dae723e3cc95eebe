// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Runs the loops of an accessor: lists, ranges, CPUs, and indexes that are given at read time.
 *
 * No lock keeps a list still, so each step checks that this node still links back to the one
 * before, and the next one to this. A node that was freed or moved fails that, and so does any
 * cycle that the walk runs into. If the nodes were all moved to another head, the walk goes round
 * that list until Brent's algorithm notices.
 */

#include "value.h"

/* Steps in one call, which bounds its work where no item turns up. */
#define STEPS_PER_CALL	64
/* Another CPU may be between the two stores that link a node. */
#define LINK_ATTEMPTS	4

static int read_link(const struct kctf_accessor *part, u64 node, bool is_back, u64 *link)
{
	u8 size = part->result.type.dict->pointer_size;

	return kctf_scalar_load(part->target, NULL, (struct kctf_scalar) { .bits = 8 * size },
				node + (is_back ? size : 0), link);
}

static bool is_end(const struct kctf_accessor *part, const struct kctf_walk_level *level, u64 node)
{
	if (part->loop.kind == KCTF_LOOP_LIST)
		return node == level->start;
	return part->loop.kind == KCTF_LOOP_HLIST ? !node : node & 1;
}

static bool links_back(const struct kctf_accessor *part, u64 node, u64 previous)
{
	u64 link;

	return !read_link(part, node, true, &link) && link == previous;
}

/* Return: 1 for a node, 0 at the end, or an error. */
static int find_next_node(const struct kctf_accessor *part, const struct kctf_walk_level *level,
			  u64 *next)
{
	u64 node = level->node;

	if (read_link(part, node, false, next))
		return level->count ? -EUCLEAN : -EFAULT;
	if (level->count && !links_back(part, node, level->previous))
		return -EUCLEAN;
	if (part->loop.kind != KCTF_LOOP_LIST && is_end(part, level, *next))
		return 0;
	if (!links_back(part, *next, node))
		return -EUCLEAN;
	if (is_end(part, level, *next))
		return 0;
	return *next == node || *next == level->mark ? -EUCLEAN : 1;
}

static int step_in_list(const struct kctf_accessor *part, struct kctf_walk_level *level, u64 *item)
{
	int status = -EUCLEAN, attempt;
	u64 next;

	if (!level->count)
		level->node = level->start;
	for (attempt = 0; attempt < LINK_ATTEMPTS && status == -EUCLEAN; attempt++)
		status = find_next_node(part, level, &next);
	if (status <= 0)
		return status;
	level->previous = level->node;
	level->node = next;
	if (!(level->count & (level->count - 1)))
		level->mark = next;
	*item = next - part->loop.size;
	return 1;
}

static int step_to_cpu(const struct kctf_target *target, struct kctf_walk_level *level, u64 *item)
{
	int cpu = target->next_cpu(target, level->node);

	if (cpu < 0)
		return 0;
	level->node = cpu + 1;
	*item = level->start + target->cpu_offset(target, cpu);
	return 1;
}

static int step_to_index(const struct kctf_accessor *part, u64 start, u64 index, u64 *item)
{
	const struct kctf_target *target = part->target;
	const struct kctf_loop *loop = &part->loop;

	if (loop->kind == KCTF_LOOP_INDEX ? index > loop->highest : !kctf_cpu_exists(target, index))
		return -ERANGE;
	*item = start + (loop->kind == KCTF_LOOP_INDEX ? index * loop->size :
			 target->cpu_offset(target, index));
	return 1;
}

/* In [0..count - 1], a count of 0 gives -1, whether or not it is signed. */
static bool is_minus_one(const struct kctf_accessor *bound, u64 value)
{
	if (bound->number.is_signed)
		return value == U64_MAX;
	return bound->nr_hops && bound->hops[bound->nr_hops - 1].arithmetic == KCTF_SUBTRACT &&
	       value == kctf_narrow(bound->number, U64_MAX);
}

/* Return: 1; 0 if the range is empty; or an error. */
static int read_bounds(const struct kctf_accessor *part, u64 root, u64 *first, u64 *last)
{
	const struct kctf_accessor *of_first = part->bounds[0], *of_last = part->bounds[1];

	*first = part->loop.first;
	*last = part->loop.last;
	if ((of_first && kctf_read_number(of_first, root, first)) ||
	    (of_last && kctf_read_number(of_last, root, last)))
		return -EFAULT;
	if (of_last && is_minus_one(of_last, *last))
		return 0;
	if (*last > part->loop.highest || (s64)*first < 0)
		return -ERANGE;
	return *first <= *last;
}

/* The level's node is the index, and its mark the last. */
static int step_in_range(const struct kctf_accessor *part, const struct kctf_walk *walk,
			 struct kctf_walk_level *level, u64 *item)
{
	int status = level->count ? level->node++ < level->mark :
				    read_bounds(part, walk->root, &level->node, &level->mark);

	*item = level->start + level->node * part->loop.size;
	return status;
}

/* Return: 1 for an item, 0 at the loop's end, or an error. */
static int step(const struct kctf_accessor *part, const struct kctf_walk *walk,
		struct kctf_walk_level *level, u64 *item)
{
	const struct kctf_loop *loop = &part->loop;

	switch (loop->kind) {
	case KCTF_LOOP_RANGE:
		return step_in_range(part, walk, level, item);
	case KCTF_LOOP_EACH_CPU:
		return step_to_cpu(part->target, level, item);
	case KCTF_LOOP_INDEX:
	case KCTF_LOOP_CPU_INDEX:
		return level->count ? 0 :
		       step_to_index(part, level->start, walk->indexes[loop->first], item);
	default:
		return step_in_list(part, level, item);
	}
}

static const struct kctf_accessor *part_at(const struct kctf_accessor *part, unsigned int depth)
{
	while (depth--)
		part = part->next;
	return part;
}

/* Gives the next root for the part at the walk's depth. Return: as step(). */
static int advance(const struct kctf_accessor *first, struct kctf_walk *walk, u64 *item)
{
	struct kctf_walk_level *level;
	int status;

	if (!walk->depth) {
		*item = walk->root;
		status = !walk->has_begun;
		walk->has_begun = true;
		return status;
	}
	level = &walk->levels[walk->depth - 1];
	status = step(part_at(first, walk->depth - 1), walk, level, item);
	if (status > 0 && walk->steps++ == (walk->limit ?: KCTF_WALK_LIMIT))
		status = -E2BIG;
	level->count++;
	if (!status || status == -EFAULT)
		walk->depth--;
	else if (status < 0)
		walk->depth = 0;
	return status;
}

static int find_item(const struct kctf_accessor *first, struct kctf_walk *walk)
{
	unsigned int steps;

	for (steps = 0; steps < STEPS_PER_CALL; steps++) {
		const struct kctf_accessor *part = part_at(first, walk->depth);
		bool is_outermost = !walk->depth;
		u64 item;
		int status = advance(first, walk, &item);

		if (status < 0 || (!status && is_outermost))
			return status;
		if (!status)
			continue;
		if (!part->next) {
			walk->accessor = part;
			walk->item = item;
			return 1;
		}
		if (kctf_run_hops(part, item, &item))
			return -EFAULT;
		walk->levels[walk->depth++] = (struct kctf_walk_level) { .start = item };
	}
	return -EAGAIN;
}

int kctf_walk_next(const struct kctf_accessor *accessor, struct kctf_walk *walk)
{
	bool is_over = walk->has_begun && !walk->depth;
	int status = find_item(accessor, walk);

	if (is_over || !kctf_accessor_is_stale(accessor))
		return status;
	walk->depth = 0;
	return -ESTALE;
}
EXPORT_SYMBOL_GPL(kctf_walk_next);

bool kctf_accessor_is_sequence(const struct kctf_accessor *accessor)
{
	for (; accessor->next; accessor = accessor->next) {
		if (accessor->loop.kind < KCTF_LOOP_INDEX)
			return true;
	}
	return false;
}
EXPORT_SYMBOL_GPL(kctf_accessor_is_sequence);
