// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The headers that are compiled: those of the core kernel and its common subsystems, which can
 * all be included together. Each brings in many more. A kernel need not have them all.
 */

#include "probe.h"

static const struct {
	const char *folder;
	const char *names;
} groups[] = {
	/* The core, and tasks */
	{ "linux", "kernel module init init_task sched cred capability kthread kmod binfmts" },
	{ "linux", "pid_namespace user_namespace nsproxy utsname ipc_namespace time_namespace" },
	{ "linux", "ptrace seccomp signal futex resource prctl personality reboot panic" },
	{ "linux", "panic_notifier kallsyms kexec vmcore_info console kmsg_dump syslog sysrq" },
	{ "linux", "sysctl kdebug nmi version auxvec elf errno limits sizes magic major wait" },
	{ "linux", "workqueue delayacct acct audit" },
	{ "linux/sched", "signal task mm stat loadavg clock coredump cputime debug isolation rt" },
	{ "linux/sched", "deadline sysctl topology task_stack" },
	/* CPUs, interrupts and time */
	{ "linux", "cpu cpuhotplug cpuset cpufreq cpuidle smp interrupt irq irqdomain irq_work" },
	{ "linux", "kernel_stat jiffies hrtimer tick clocksource clockchips timex timerfd" },
	{ "linux", "posix-timers rcupdate srcu suspend freezer pm_runtime random" },
	/* Memory */
	{ "linux", "mm mman gfp slab vmalloc vmstat swap swapops pagemap page-flags memblock" },
	{ "linux", "memory memcontrol mempolicy hugetlb huge_mm khugepaged ksm compaction" },
	{ "linux", "migrate oom rmap shmem_fs highmem mmu_notifier userfaultfd_k" },
	{ "linux", "kernel-page-flags poison dma-mapping swiotlb iommu zswap" },
	/* Files and block devices */
	{ "linux", "fs fcntl stat statfs file fdtable filelock fs_struct fs_context dcache" },
	{ "linux", "namei mount xattr posix_acl quota falloc fadvise poll eventpoll eventfd" },
	{ "linux", "pipe_fs_i splice inotify fanotify fsnotify_backend proc_fs seq_file sysfs" },
	{ "linux", "kernfs debugfs exportfs writeback backing-dev buffer_head iomap blkdev" },
	{ "linux", "blk-mq bio ioprio aio_abi io_uring_types msg sem shm mqueue" },
	/* Devices */
	{ "linux", "device platform_device cdev miscdevice tty serial_core ioport pci acpi efi" },
	{ "linux", "dmi virtio virtio_config virtio_ring" },
	/* Security, cgroups and tracing */
	{ "linux", "security securebits key keyctl cgroup psi perf_event ftrace kprobes uprobes" },
	{ "linux", "tracepoint trace_events bpf filter btf" },
	/* Networks */
	{ "linux", "socket net skbuff netdevice etherdevice if_arp if_vlan if_packet if_bridge" },
	{ "linux", "inetdevice in in6 ip ipv6 tcp udp icmp icmpv6 igmp sockios netlink" },
	{ "linux", "rtnetlink netfilter netfilter_ipv4 netfilter_ipv6" },
	{ "net", "sock net_namespace af_unix ip ipv6 tcp udp raw icmp route ip_fib ip6_route" },
	{ "net", "addrconf arp ndisc neighbour dst protocol inet_common genetlink sch_generic" },
	{ "net", "pkt_sched xdp hotdata" },
	/* The machine */
	{ "asm", "unistd sections setup processor cpufeature tlbflush irq msr-index apic desc" },
	{ "asm", "tsc trap_pf esr" },
};

/* Return: names such as "linux/fs.h". */
GPtrArray *list_headers(void)
{
	GPtrArray *headers = g_ptr_array_new_with_free_func(g_free);
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(groups); i++) {
		g_auto(GStrv) names = g_strsplit(groups[i].names, " ", -1);
		char **name;

		for (name = names; *name; name++)
			g_ptr_array_add(headers, g_strdup_printf("%s/%s.h", groups[i].folder, *name));
	}
	return headers;
}
