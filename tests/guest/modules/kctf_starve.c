// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Helps the kernel's fault injection, for tasks that have make-it-fail set:
 * - once their fail-nth has struck, kvmalloc() may not fall back on vmalloc();
 * - vmalloc() does not log its failure, which the harness would take for a fault;
 * - with the parameter "nth", that allocation of a module's init function fails.
 */

#include <linux/kprobes.h>
#include <linux/module.h>

static unsigned int nth;
module_param(nth, uint, 0644);

static int fail_fallback(struct kprobe *probe, struct pt_regs *regs)
{
	gfp_t flags = (__force gfp_t)regs_get_kernel_argument(regs, 4);

	if (current->make_it_fail && !current->fail_nth && flags & __GFP_NOWARN)
		regs->di = LONG_MAX;
	return 0;
}

static int keep_quiet(struct kprobe *probe, struct pt_regs *regs)
{
	if (current->make_it_fail)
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
};

static int __init starve_init(void)
{
	return register_kprobes(probes, ARRAY_SIZE(probes));
}
module_init(starve_init);

static void __exit starve_exit(void)
{
	unregister_kprobes(probes, ARRAY_SIZE(probes));
}
module_exit(starve_exit);

MODULE_DESCRIPTION("Fault injection for kctf's tests");
MODULE_LICENSE("GPL");
