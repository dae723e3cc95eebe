// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Helps the kernel's fault injection, for tasks that have make-it-fail set:
 * - once their fail-nth has struck, kvmalloc() may not fall back on vmalloc();
 * - vmalloc() does not log its failure, which the harness would take for a fault;
 * - with the parameter "nth", that allocation of a module's init function fails;
 * - the sanitisers' own allocations, which always have a fallback, are not counted;
 * - what a kernel thread allocates for kctf counts as that task's, which is waiting for it.
 *   The parameter "faults_in_workers" says how many of those were failed.
 *
 * Load it before kctf.
 */

#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/sched/signal.h>
#include <linux/stacktrace.h>

#define MAX_FRAMES	48
/* What gfp_nested_mask() adds. */
#define NESTED		(__GFP_NORETRY | __GFP_NOMEMALLOC | __GFP_NOWARN)

static unsigned int nth;
module_param(nth, uint, 0644);

static unsigned int faults_in_workers;
module_param(faults_in_workers, uint, 0444);

static unsigned long kctf_text, kctf_text_size;

static int follow_kctf(struct notifier_block *block, unsigned long state, void *data)
{
	const struct module *module = data;

	if (!strcmp(module->name, "kctf")) {
		WRITE_ONCE(kctf_text, (unsigned long)module->mem[MOD_TEXT].base);
		WRITE_ONCE(kctf_text_size,
			   state == MODULE_STATE_GOING ? 0 : module->mem[MOD_TEXT].size);
	}
	return NOTIFY_DONE;
}

static bool is_called_by_kctf(void)
{
	unsigned long frames[MAX_FRAMES];
	unsigned int count = stack_trace_save(frames, ARRAY_SIZE(frames), 0);

	while (count--) {
		if (frames[count] - READ_ONCE(kctf_text) < READ_ONCE(kctf_text_size))
			return true;
	}
	return false;
}

/* Call under RCU. Return: the task with make-it-fail for which this code runs, or NULL. */
static struct task_struct *starved_task(void)
{
	struct task_struct *task;

	if (!in_task())
		return NULL;
	if (current->make_it_fail)
		return current;
	if (!(current->flags & PF_KTHREAD))
		return NULL;
	for_each_process(task) {
		if (task->make_it_fail)
			return is_called_by_kctf() ? task : NULL;
	}
	return NULL;
}

static int share_count(struct kprobe *probe, struct pt_regs *regs)
{
	struct task_struct *task;

	guard(rcu)();
	task = starved_task();
	if (task && task != current && task->fail_nth && !--task->fail_nth) {
		current->fail_nth = 1;
		faults_in_workers++;
	}
	return 0;
}

static int spare_sanitisers(struct kprobe *probe, struct pt_regs *regs)
{
	if (((__force gfp_t)regs->si & NESTED) == NESTED)
		regs->si |= (__force unsigned long)__GFP_NOFAIL;
	return 0;
}

static int fail_fallback(struct kprobe *probe, struct pt_regs *regs)
{
	gfp_t flags = (__force gfp_t)regs_get_kernel_argument(regs, 4);
	struct task_struct *task;

	guard(rcu)();
	task = starved_task();
	if (task && !task->fail_nth && flags & __GFP_NOWARN)
		regs->di = LONG_MAX;
	return 0;
}

static int keep_quiet(struct kprobe *probe, struct pt_regs *regs)
{
	guard(rcu)();
	if (starved_task())
		regs->di |= (__force unsigned long)__GFP_NOWARN;
	return 0;
}

static int start_counting(struct kprobe *probe, struct pt_regs *regs)
{
	if (current->make_it_fail && nth)
		current->fail_nth = nth;
	return 0;
}

static struct kprobe *probes[] = {
	&(struct kprobe) { .symbol_name = "__vmalloc_node_range_noprof", .pre_handler = fail_fallback },
	&(struct kprobe) { .symbol_name = "warn_alloc", .pre_handler = keep_quiet },
	&(struct kprobe) { .symbol_name = "do_one_initcall", .pre_handler = start_counting },
	&(struct kprobe) { .symbol_name = "should_fail_ex", .pre_handler = share_count },
	&(struct kprobe) { .symbol_name = "should_failslab", .pre_handler = spare_sanitisers },
};

static struct notifier_block notifier = { .notifier_call = follow_kctf };

static int __init starve_init(void)
{
	int err = register_kprobes(probes, ARRAY_SIZE(probes));

	if (!err)
		register_module_notifier(&notifier);
	return err;
}
module_init(starve_init);

static void __exit starve_exit(void)
{
	unregister_module_notifier(&notifier);
	unregister_kprobes(probes, ARRAY_SIZE(probes));
}
module_exit(starve_exit);

MODULE_DESCRIPTION("Fault injection for kctf's tests");
MODULE_LICENSE("GPL");
