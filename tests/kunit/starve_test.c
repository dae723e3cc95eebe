// SPDX-License-Identifier: GPL-2.0-or-later
/* Fails each allocation in turn. The harness then has kmemleak look for leaks. */

#include <linux/list.h>

#include "trouble.h"

static void start_starving(unsigned int nth)
{
	current->fail_nth = nth;
	current->make_it_fail = true;
}

/* Return: whether an allocation was failed. */
static bool stop_starving(void)
{
	bool has_struck = !current->fail_nth;

	current->make_it_fail = false;
	current->fail_nth = 0;
	return has_struck;
}

/* @attempt gives a dict's idea of the size of struct list_head, or an error. */
static void starve(struct kunit *test, const char *module, s64 (*attempt)(const char *module))
{
	unsigned int nth, refusals = 0;
	bool has_struck = true;

	need_ctffs(test);
	for (nth = 1; has_struck; nth++) {
		s64 size;

		reclaim_dicts(test);
		start_starving(nth);
		size = attempt(module);
		has_struck = stop_starving();
		/* The allocator has fallbacks of its own, so a fault need not show. */
		if (has_struck && size == -ENOMEM) {
			refusals++;
			size = attempt(module);
		}
		KUNIT_ASSERT_EQ_MSG(test, size, sizeof(struct list_head), "allocation %u", nth);
	}
	reclaim_dicts(test);
	expect_state(test, module, "dormant");
	KUNIT_EXPECT_GE(test, refusals, 5);
	kunit_info(test, "%u faults, %u clean errors", nth - 2, refusals);
}

static s64 import(const char *module)
{
	struct kctf_dict *dict = kctf_dict_get(module);
	struct kctf_type type;
	s64 size;

	size = PTR_ERR_OR_ZERO(dict) ?: kctf_find_type(dict, "list_head", &type) ?:
	       kctf_type_size(type);
	kctf_dict_put(dict);
	return size;
}

static s64 compile_cast(const char *module)
{
	struct kctf_dict *dict = kctf_dict_get_for_address((unsigned long)kfree);
	struct kctf_accessor *accessor = NULL;
	struct kctf_type type;
	char expression[64];
	s64 size;

	snprintf(expression, sizeof(expression), "*(%s:list_head *)$", module);
	size = PTR_ERR_OR_ZERO(dict) ?: kctf_find_type(dict, "void *", &type);
	if (!size) {
		accessor = kctf_accessor_compile(type, expression, NULL);
		size = PTR_ERR_OR_ZERO(accessor) ?: kctf_type_size(kctf_accessor_type(accessor));
	}
	kctf_accessor_free(accessor);
	kctf_dict_put(dict);
	return size;
}

static void an_archived_dict(struct kunit *test)
{
	starve(test, "ext2", import);
}

static void a_translated_dict(struct kunit *test)
{
	starve(test, "illumos_v2_be32", import);
}

static void a_dict_with_arrays_to_repair(struct kunit *test)
{
	starve(test, KBUILD_MODNAME, import);
}

static void an_accessor(struct kunit *test)
{
	starve(test, "fat", compile_cast);
}

static struct kunit_case starve_cases[] = {
	KUNIT_CASE(an_archived_dict),
	KUNIT_CASE(a_translated_dict),
	KUNIT_CASE(a_dict_with_arrays_to_repair),
	KUNIT_CASE(an_accessor),
	{}
};

static struct kunit_suite starve_suite = {
	.name = "kctf_starve",
	.test_cases = starve_cases,
};
kunit_test_suite(starve_suite);
