// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Kills, and walks that must give up. The harness installs tests/host/hostile.py's
 * types as those of "hostile".
 */

#include <linux/sched/signal.h>

#include "trouble.h"

static void a_killed_task_gives_up_and_leaves_no_mark(struct kunit *test)
{
	struct kctf_dict *dict;
	ssize_t answered;
	char text[16];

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

static int get_hostile(struct kunit *test)
{
	test->priv = kctf_dict_get("hostile");
	return PTR_ERR_OR_ZERO(test->priv);
}

static struct kunit_case limits_cases[] = {
	KUNIT_CASE(a_killed_task_gives_up_and_leaves_no_mark),
	KUNIT_CASE_SLOW(endless_walks_are_cut_short),
	{}
};

static struct kunit_suite limits_suite = {
	.name = "kctf_limits",
	.init = get_hostile,
	.exit = put_dict,
	.test_cases = limits_cases,
};
kunit_test_suite(limits_suite);
