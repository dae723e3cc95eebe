// SPDX-License-Identifier: GPL-2.0-or-later

#include <linux/slab.h>

#include "fixtures.h"

/* Only so that the compiler describes its type. */
struct fixture_lists *fixture_any_lists;

struct fixture fixture_second = { .small = 2, .text = "second" };

struct fixture fixture_first = {
	.small = -5,
	.colour = FIXTURE_BLUE,
	.flags = FIXTURE_READ | FIXTURE_SYNC | 0x40,
	.low = 1,
	.high = 2,
	.leaf = { { { 1, 2 }, { 0, -4 } }, { 'f', 'u', 'l', 'l' }, { 0xff, 0, 7 }, true },
	.bits = { 5, -0x123456789abcdef, -3 },
	.text = "a \"b\"\n\033",
	.next = &fixture_second,
	.opaque = &fixture_second,
	.release = kfree,
	.link.next = &fixture_second.link,
};

noinline long fixture_many(s8 first, long second, long third, long fourth, long fifth,
			   sockptr_t pair, int late, struct fixture_big big, short last)
{
	return first + last;
}

noinline struct fixture_big fixture_returns_big(int first)
{
	return (struct fixture_big) { { 0, 0, first } };
}

noinline sockptr_t fixture_returns_pair(struct fixture *fixture)
{
	return KERNEL_SOCKPTR(fixture);
}

noinline void fixture_takes_packed(int before, struct fixture_packed_arg packed, int after)
{
}

noinline long fixture_takes_crossing(struct fixture_crossing crossing,
				     struct fixture_marked *marked)
{
	return crossing.second + (long)marked;
}

static void free_accessor(void *accessor)
{
	kctf_accessor_free(accessor);
}

/* The accessor is freed when the test ends. */
static struct kctf_accessor *keep(struct kunit *test, struct kctf_accessor *accessor,
				  const char *expression, const struct kctf_blame *blame)
{
	KUNIT_ASSERT_FALSE_MSG(test, IS_ERR(accessor), "%s: %s", expression, blame->reason);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, free_accessor, accessor), 0);
	return accessor;
}

struct kctf_accessor *compiled(struct kunit *test, const char *root, const char *expression)
{
	struct kctf_blame blame = {};

	return keep(test, kctf_accessor_compile(type_named(test, root), expression, &blame),
		    expression, &blame);
}

struct kctf_accessor *compiled_in(struct kunit *test, const char *root, const char *expression)
{
	const struct kctf_scope scope = { .root = type_named(test, root), .nr_indexes = 2 };
	struct kctf_blame blame = {};

	return keep(test, kctf_accessor_compile_in(&scope, expression, &blame), expression, &blame);
}
