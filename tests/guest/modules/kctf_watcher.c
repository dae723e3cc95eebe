// SPDX-License-Identifier: GPL-2.0-or-later
/* The parameter "opens" counts the files that the kernel opens, or reads, by itself. */

#include <linux/kprobes.h>
#include <linux/module.h>

static unsigned int opens;
module_param(opens, uint, 0444);

static int count_open(struct kprobe *probe, struct pt_regs *regs)
{
	opens++;
	return 0;
}

#define WATCH(function) (&(struct kprobe) { .symbol_name = function, .pre_handler = count_open })

static struct kprobe *probes[] = {
	WATCH("filp_open"), WATCH("file_open_root"), WATCH("dentry_open"),
	WATCH("kernel_read_file"), WATCH("__request_module"),
};

static int __init watcher_init(void)
{
	return register_kprobes(probes, ARRAY_SIZE(probes));
}
module_init(watcher_init);

static void __exit watcher_exit(void)
{
	unregister_kprobes(probes, ARRAY_SIZE(probes));
}
module_exit(watcher_exit);

MODULE_DESCRIPTION("Counts the kernel's own opens, for kctf's tests");
MODULE_LICENSE("GPL");
