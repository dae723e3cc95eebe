// SPDX-License-Identifier: GPL-2.0-or-later
/* Walks, and all else that kctf_accessor_compile_in() adds but variables. */

#include <linux/percpu.h>

#include "fixtures.h"

#define NR_NODES 5

struct world {
	struct fixture_lists lists;
	struct fixture_node nodes[NR_NODES];
};

static struct world *make_world(struct kunit *test)
{
	struct world *world = kunit_kzalloc(test, sizeof(*world), GFP_KERNEL);
	unsigned int i;

	KUNIT_ASSERT_NOT_NULL(test, world);
	INIT_LIST_HEAD(&world->lists.all);
	for (i = 0; i < NR_NODES; i++) {
		atomic_set(&world->nodes[i].number, i - 1);
		list_add_tail(&world->nodes[i].link, &world->lists.all);
		hlist_add_head(&world->nodes[i].hashed, &world->lists.buckets[i % 2 * 199]);
	}
	world->lists.nodes = world->nodes;
	return world;
}

/* Reads up to @count items, and then gives what the walk says next. */
static int take_items(struct kunit *test, const struct kctf_accessor *accessor,
		      struct kctf_walk *walk, const s64 *expected, unsigned int count)
{
	unsigned int i = 0;
	int status;
	u64 value;

	while ((status = kctf_walk_next(accessor, walk)) == -EAGAIN || (status > 0 && i < count)) {
		if (status < 0)
			continue;
		KUNIT_EXPECT_EQ(test, kctf_read(walk->accessor, walk->item, &value), 0);
		KUNIT_EXPECT_EQ(test, (s64)value, expected[i++]);
	}
	KUNIT_EXPECT_EQ(test, i, count);
	return status;
}

#define EXPECT_WALK(expression, walk, ending, ...) do {					\
	const s64 expected[] = { __VA_ARGS__ };						\
											\
	KUNIT_EXPECT_EQ(test, take_items(test, compiled_in(test, "fixture_lists *", expression), \
					 walk, expected, ARRAY_SIZE(expected)), ending);	\
} while (0)

#define FROM(world, ...) (&(struct kctf_walk) { (unsigned long)&(world)->lists, __VA_ARGS__ })
#define ALL	"list(all, fixture_node, link)->number"
#define HASHED	"hlist(buckets[..], fixture_node, hashed)->number"

static void loops_give_every_item(struct kunit *test)
{
	struct world *world = make_world(test);

	EXPECT_WALK(ALL, FROM(world), 0, -1, 0, 1, 2, 3);
	EXPECT_WALK(HASHED, FROM(world), 0, 3, 1, -1, 2, 0);
	EXPECT_WALK("nodes[FIXTURE_GREEN..3].number", FROM(world), 0, 0, 1, 2);
	EXPECT_WALK("(u8)nodes->number", FROM(world), 0, 255);
	EXPECT_WALK(ALL, FROM(world, .limit = 2), -E2BIG, -1, 0);
	EXPECT_WALK(ALL, FROM(world, .limit = NR_NODES), 0, -1, 0, 1, 2, 3);
}

static void indexes_are_given_at_read_time(struct kunit *test)
{
	struct world *world = make_world(test);

	EXPECT_WALK("nodes[?].number", FROM(world, { 4 }), 0, 3);
	EXPECT_WALK("hlist(buckets[?], fixture_node, hashed)[?].number", FROM(world, { 199, 1 }), 0,
		    3, 1);
	EXPECT_WALK("buckets[?].first", FROM(world, { 200 }), -ERANGE);
	EXPECT_WALK("nodes[?].number", FROM(world, { -1 }), -ERANGE);
}

static void broken_lists_end_the_walk(struct kunit *test)
{
	struct world *world = make_world(test);

	world->nodes[3].link.next = &world->nodes[1].link;
	EXPECT_WALK(ALL, FROM(world), -EUCLEAN, -1, 0, 1, 2);
	world->nodes[1].link.next = NULL;
	EXPECT_WALK(ALL, FROM(world), -EUCLEAN, -1, 0);
	world->nodes[2].hashed.next = &world->nodes[4].hashed;
	EXPECT_WALK(HASHED, FROM(world), -EUCLEAN, 3, 1);
	EXPECT_WALK(ALL, &(struct kctf_walk) {}, -EFAULT);
}

static void expect_broken_after(struct kunit *test, const char *expression, unsigned int count,
				void (*change)(struct world *world))
{
	const struct kctf_accessor *accessor = compiled_in(test, "fixture_lists *", expression);
	struct world *world = make_world(test);
	struct kctf_walk *walk = FROM(world);
	unsigned int steps = 0;
	int status;

	while (count--)
		KUNIT_ASSERT_EQ(test, kctf_walk_next(accessor, walk), 1);
	change(world);
	do
		status = kctf_walk_next(accessor, walk);
	while (status > 0 && ++steps < 4 * NR_NODES);
	KUNIT_EXPECT_EQ(test, status, -EUCLEAN);
	KUNIT_EXPECT_EQ(test, kctf_walk_next(accessor, walk), 0);
}

static void unlink_first(struct world *world)
{
	list_del_init(&world->nodes[0].link);
	hlist_del_init(&world->nodes[4].hashed);
}

static void move_first(struct world *world)
{
	list_move_tail(&world->nodes[0].link, &world->lists.all);
	hlist_del(&world->nodes[4].hashed);
	hlist_add_head(&world->nodes[4].hashed, &world->lists.buckets[1]);
}

static void unlink_head(struct world *world)
{
	list_del_init(&world->lists.all);
}

static void a_list_that_changes_is_noticed(struct kunit *test)
{
	expect_broken_after(test, ALL, 1, unlink_first);
	expect_broken_after(test, HASHED, 1, unlink_first);
	expect_broken_after(test, ALL, 1, move_first);
	expect_broken_after(test, HASHED, 1, move_first);
	expect_broken_after(test, ALL, 2, unlink_head);
}

static void per_cpu_members(struct kunit *test)
{
	const struct kctf_accessor *each =
		compiled_in(test, "fixture_lists *", "each_cpu(*counts)");
	struct world *world = make_world(test);
	struct kctf_walk *walk = FROM(world);
	u64 value;
	int cpu;

	EXPECT_WALK("each_cpu(*counts)", FROM(world), -EFAULT);
	world->lists.counts = alloc_percpu(long);
	KUNIT_ASSERT_NOT_NULL(test, (__force void *)world->lists.counts);
	for_each_possible_cpu(cpu) {
		*per_cpu_ptr(world->lists.counts, cpu) = 50 + cpu;
		EXPECT_WALK("*per_cpu_ptr(counts, ?)", FROM(world, { cpu }), 0, 50 + cpu);
		KUNIT_EXPECT_EQ(test, kctf_walk_next(each, walk), 1);
		KUNIT_EXPECT_EQ(test, kctf_read(walk->accessor, walk->item, &value), 0);
		KUNIT_EXPECT_EQ(test, value, 50 + cpu);
	}
	KUNIT_EXPECT_EQ(test, kctf_walk_next(each, walk), 0);
	EXPECT_WALK("*per_cpu_ptr(counts, ?)", FROM(world, { nr_cpu_ids }), -ERANGE);
	free_percpu(world->lists.counts);
}

static void the_short_form_has_the_whole_grammar(struct kunit *test)
{
	u64 value;

	KUNIT_EXPECT_TRUE(test, kctf_accessor_is_sequence(compiled(test, "fixture_lists *", ALL)));
	KUNIT_EXPECT_EQ(test, kctf_read(compiled(test, "fixture_lists *", "current"), 0, &value), 0);
	KUNIT_EXPECT_EQ(test, value, (unsigned long)current);
}

static void only_a_walk_reads_a_sequence(struct kunit *test)
{
	const struct kctf_accessor *accessor = compiled_in(test, "fixture_lists *", ALL);
	u64 root = (unsigned long)&make_world(test)->lists, value;
	char text[32];

	KUNIT_EXPECT_TRUE(test, kctf_accessor_is_sequence(accessor));
	KUNIT_EXPECT_STREQ(test, kctf_type_name(kctf_accessor_type(accessor)), "atomic_t");
	KUNIT_EXPECT_EQ(test, kctf_read(accessor, root, &value), -EINVAL);
	KUNIT_EXPECT_EQ(test, kctf_read_bytes(accessor, root, text, sizeof(text)), -EINVAL);
	KUNIT_EXPECT_EQ(test, kctf_read_string(accessor, root, text, sizeof(text)), -EINVAL);
	KUNIT_EXPECT_EQ(test, kctf_read_text(accessor, root, NULL, text, sizeof(text)), -EINVAL);

	accessor = compiled_in(test, "fixture_lists *", "current");
	KUNIT_EXPECT_FALSE(test, kctf_accessor_is_sequence(accessor));
	KUNIT_EXPECT_EQ(test, kctf_read(accessor, 0, &value), 0);
	KUNIT_EXPECT_EQ(test, value, (unsigned long)current);
}

static struct kunit_case walk_cases[] = {
	KUNIT_CASE(loops_give_every_item),
	KUNIT_CASE(indexes_are_given_at_read_time),
	KUNIT_CASE(broken_lists_end_the_walk),
	KUNIT_CASE(a_list_that_changes_is_noticed),
	KUNIT_CASE(per_cpu_members),
	KUNIT_CASE(the_short_form_has_the_whole_grammar),
	KUNIT_CASE(only_a_walk_reads_a_sequence),
	{}
};

static struct kunit_suite walk_suite = {
	.name = "kctf_walks",
	.init = get_fixtures,
	.exit = put_dict,
	.test_cases = walk_cases,
};
kunit_test_suite(walk_suite);
