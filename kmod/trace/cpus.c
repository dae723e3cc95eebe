// SPDX-License-Identifier: GPL-2.0-or-later
/* Tells the value stage about the running task and the CPUs. */

#include <linux/cpumask.h>
#include <linux/percpu.h>
#include <linux/smp.h>

#include "core/value/value.h"

int kctf_hook_current(u64 *task)
{
	*task = (unsigned long)current;
	return 0;
}

/* A caller that can be preempted gets a CPU that it has just run on. */
u32 kctf_hook_this_cpu(void)
{
	return raw_smp_processor_id();
}

int kctf_hook_next_cpu(u32 cpu)
{
	if (cpu >= nr_cpu_ids)
		return -1;
	cpu = cpumask_next((int)cpu - 1, cpu_possible_mask);
	return cpu < nr_cpu_ids ? cpu : -1;
}

u64 kctf_hook_cpu_offset(u32 cpu)
{
#ifdef CONFIG_SMP
	return per_cpu_offset(cpu);
#else
	return 0;
#endif
}
