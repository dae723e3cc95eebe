// SPDX-License-Identifier: GPL-2.0-or-later
/* Counts imports with kprobes, so that kctf needs no hook for the test. */

#include <linux/delay.h>
#include <linux/kprobes.h>
#include <linux/workqueue.h>

#include "with_dict.h"

/* No other suite may use this module: its first import is under test. */
#define MODULE_UNDER_TEST	"vfat"
#define NR_GETTERS		2

struct getter {
	struct work_struct work;
	struct kctf_dict *dict;
};

static atomic_t getters_started, imports;

static void run_getter(struct work_struct *work)
{
	atomic_inc(&getters_started);
	while (atomic_read(&getters_started) < NR_GETTERS)
		cond_resched();
	container_of(work, struct getter, work)->dict = kctf_dict_get(MODULE_UNDER_TEST);
}

/* Keeps the import open until the other CPU has had time to ask too. */
static int stall_import(struct kprobe *probe, struct pt_regs *regs)
{
	atomic_inc(&imports);
	mdelay(300);
	return 0;
}

static void two_first_users_import_once(struct kunit *test)
{
	struct kprobe probe = { .symbol_name = "kctf_open_dict", .pre_handler = stall_import };
	struct getter getters[NR_GETTERS];
	int i;

	need_kprobes(test);
	if (num_online_cpus() < NR_GETTERS)
		kunit_skip(test, "it needs two CPUs");
	KUNIT_ASSERT_EQ(test, register_kprobe(&probe), 0);
	for (i = 0; i < NR_GETTERS; i++) {
		INIT_WORK_ONSTACK(&getters[i].work, run_getter);
		schedule_work_on(i, &getters[i].work);
	}
	for (i = 0; i < NR_GETTERS; i++) {
		flush_work(&getters[i].work);
		destroy_work_on_stack(&getters[i].work);
	}
	unregister_kprobe(&probe);

	KUNIT_EXPECT_EQ(test, atomic_read(&imports), 1);
	KUNIT_EXPECT_NOT_ERR_OR_NULL(test, getters[0].dict);
	KUNIT_EXPECT_PTR_EQ(test, getters[0].dict, getters[1].dict);
	for (i = 0; i < NR_GETTERS; i++)
		kctf_dict_put(getters[i].dict);
}

static struct kunit_case import_cases[] = {
	KUNIT_CASE(two_first_users_import_once),
	{}
};

/* Holding vmlinux keeps its own import out of the count. */
static struct kunit_suite import_suite = {
	.name = "kctf_import",
	.init = get_vmlinux,
	.exit = put_dict,
	.test_cases = import_cases,
};
kunit_test_suite(import_suite);
