// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A tracer that gets, uses and puts dicts without a break, and warns of a wrong
 * answer. The parameter "rounds" counts its rounds.
 */

#include <linux/kctf.h>
#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/random.h>

#include "../../kunit/members.h"

static unsigned long rounds;
module_param(rounds, ulong, 0444);

static struct task_struct *thread;

static void check_member(const struct kctf_dict *dict)
{
	const struct known_member *known =
		&known_members[get_random_u32() % ARRAY_SIZE(known_members)];
	struct kctf_member member;
	struct kctf_type type;
	int err;

	err = kctf_find_type(dict, known->type, &type) ?: kctf_find_member(type, known->path, &member);
	WARN(err || member.bit_offset != known->offset * 8, "%s.%s: %d\n", known->type, known->path,
	     err);
}

/* The accessor is left as the only holder of its dicts. */
static void check_accessor(struct kctf_dict *dict)
{
	struct kctf_accessor *accessor = NULL;
	struct kctf_type type;
	u64 pid;

	if (!kctf_find_type(dict, "void *", &type))
		accessor = kctf_accessor_compile(type, "((ext2:task_struct *)$)->pid", NULL);
	kctf_dict_put(dict);
	cond_resched();
	WARN_ON(IS_ERR_OR_NULL(accessor) || kctf_read(accessor, (unsigned long)current, &pid) ||
		pid != current->pid);
	kctf_accessor_free(accessor);
}

static int race(void *unused)
{
	static const char *const modules[] = { "vmlinux", "fat", "loop", "msdos" };

	while (!kthread_should_stop()) {
		struct kctf_dict *dict = kctf_dict_get(modules[get_random_u32() % ARRAY_SIZE(modules)]);

		if (WARN(IS_ERR(dict), "kctf_dict_get(): %pe\n", dict))
			continue;
		check_member(dict);
		check_accessor(dict);
		WRITE_ONCE(rounds, rounds + 1);
	}
	return 0;
}

static int __init racer_init(void)
{
	thread = kthread_run(race, NULL, KBUILD_MODNAME);
	return PTR_ERR_OR_ZERO(thread);
}
module_init(racer_init);

static void __exit racer_exit(void)
{
	kthread_stop(thread);
}
module_exit(racer_exit);

MODULE_DESCRIPTION("A busy tracer, for kctf's tests");
MODULE_LICENSE("GPL");
