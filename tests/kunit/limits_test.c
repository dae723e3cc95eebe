// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Kills, and walks that must give up. The harness installs tests/host/hostile.py's
 * types as those of "hostile".
 */

#include <linux/sched/signal.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#include "trouble.h"

static void a_killed_task_gives_up_and_leaves_no_mark(struct kunit *test)
{
	struct kctf_dict *dict;
	ssize_t answered;
	char text[16];

	need_ctffs(test);
	reclaim_dicts(test);
	allow_signal(SIGKILL);
	send_sig(SIGKILL, current, 0);
	dict = kctf_dict_get("ext2");
	answered = read_text(TYPES "hostile/at/doubling+0", text, sizeof(text));
	flush_signals(current);

	KUNIT_EXPECT_PTR_EQ(test, dict, ERR_PTR(-EINTR));
	KUNIT_EXPECT_EQ(test, answered, -EINTR);
	kctf_dict_put(dict);
	expect_state(test, "ext2", "dormant");
	KUNIT_EXPECT_GT(test, read_text(TYPES "ext2/sizeof/ext2_inode", text, sizeof(text)), 0);
}

/* These walks cannot sleep. Under emulation, several in a row wake the watchdog. */
#define expect_cut_short(test, walk) do {		\
	KUNIT_EXPECT_EQ(test, walk, -E2BIG);		\
	cond_resched();					\
} while (0)

static void endless_walks_are_cut_short(struct kunit *test)
{
	struct kctf_type doubling = type_named(test, "doubling");
	struct kctf_type callback = kctf_type_resolve(type_named(test, "callback"));
	struct kctf_format only_what_is_set = { .skip_zeros = true };
	struct kctf_iter iter = { .flatten = true };
	struct kctf_member member;
	struct kctf_arg arg;

	expect_cut_short(test, kctf_find_member(doubling, "absent", &member));
	expect_cut_short(test, kctf_member_at(type_named(test, "hollow"), 0, &member));
	expect_cut_short(test, kctf_next_member(type_named(test, "hollow"), &iter, &member));
	expect_cut_short(test, kctf_type_align(doubling));
	expect_cut_short(test, kctf_type_declare(callback, "", NULL, 0));
	expect_cut_short(test, kctf_print(doubling, "set", &only_what_is_set, NULL, 0));
	expect_cut_short(test, kctf_find_arg(test->priv, "takes_doubling", "1", &arg));
}

#define without_preemption(call) ({	\
	typeof(call) result;		\
					\
	preempt_disable();		\
	result = call;			\
	preempt_enable();		\
	result;				\
})

static void the_limit_is_lower_without_preemption(struct kunit *test)
{
	struct kctf_type numbers = type_named(test, "int[100000]");
	void *zeros = vzalloc(kctf_type_size(numbers));
	const struct kctf_format all = { .max_elements = U16_MAX };
	char *text = vmalloc(SZ_1M);

	KUNIT_ASSERT_TRUE(test, zeros && text);
	KUNIT_EXPECT_GT(test, kctf_print(numbers, zeros, &all, text, SZ_1M), 3 * U16_MAX);
	KUNIT_EXPECT_EQ(test, without_preemption(kctf_print(numbers, zeros, &all, text, SZ_1M)), -E2BIG);
	/* All that would have fitted is there, so this is only a text that was cut short. */
	KUNIT_EXPECT_GE(test, without_preemption(kctf_print(numbers, zeros, &all, text, 9)), 9);
	KUNIT_EXPECT_STREQ(test, text, "{0, 0, 0");
	vfree(text);
	vfree(zeros);
}

static void a_long_string_is_only_cut_short(struct kunit *test)
{
	struct kctf_type string = type_named(test, "char[60000]");
	const struct kctf_format all = { .max_elements = U16_MAX };
	char *letters = kunit_kmalloc(test, 60000, GFP_KERNEL), text[5];

	KUNIT_ASSERT_NOT_NULL(test, letters);
	memset(letters, 'x', 60000);
	KUNIT_EXPECT_GE(test, without_preemption(kctf_print(string, letters, &all, text, 5)), 5);
	KUNIT_EXPECT_STREQ(test, text, "\"xxx");
}

/* The search for a module's function is dear, so the work runs short at some length. */
/* Prints ever more of @pointers, from the first that is not NULL, until one gets no name. */
static void print_until_unnamed(struct kunit *test, const unsigned long *pointers, unsigned int count,
				char *text)
{
	const struct kctf_format all = { .max_elements = U16_MAX };
	struct kctf_type array;
	char query[32];
	int len;

	do {
		snprintf(query, sizeof(query), "smp_call_func_t[%u]", ++count);
		array = type_named(test, query);
		len = without_preemption(kctf_print(array, pointers, &all, text, SZ_64K));
		KUNIT_ASSERT_TRUE(test, len > 0 || len == -E2BIG);
		cond_resched();
	} while (len > 0 && count < 1000 && strstr(text, "cut_short}"));
}

static void a_function_that_was_not_looked_up_is_marked(struct kunit *test)
{
	unsigned long *pointers = kunit_kcalloc(test, 1000, sizeof(long), GFP_KERNEL);
	char *text = kunit_kzalloc(test, SZ_64K, GFP_KERNEL);
	unsigned int nr_nulls;

	if (!__is_defined(MODULE))
		kunit_skip(test, "it needs a function that is in a module");
	KUNIT_ASSERT_TRUE(test, pointers && text);
	memset_l(pointers, (unsigned long)a_long_string_is_only_cut_short, 1000);
	/* A search may leave too little work for anything more. NULLs before it change what it leaves. */
	for (nr_nulls = 0; nr_nulls < 8 && !strstr(text, "<unresolved>}"); pointers[nr_nulls++] = 0)
		print_until_unnamed(test, pointers, nr_nulls, text);
	KUNIT_EXPECT_NOT_NULL(test, strstr(text, "<unresolved>}"));
}

static int get_hostile(struct kunit *test)
{
	return get_dict(test, "hostile");
}

static struct kunit_case limits_cases[] = {
	KUNIT_CASE(a_killed_task_gives_up_and_leaves_no_mark),
	KUNIT_CASE_SLOW(endless_walks_are_cut_short),
	KUNIT_CASE(the_limit_is_lower_without_preemption),
	KUNIT_CASE(a_long_string_is_only_cut_short),
	KUNIT_CASE_SLOW(a_function_that_was_not_looked_up_is_marked),
	{}
};

static struct kunit_suite limits_suite = {
	.name = "kctf_limits",
	.init = get_hostile,
	.exit = put_dict,
	.test_cases = limits_cases,
};
kunit_test_suite(limits_suite);
