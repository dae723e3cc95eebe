// SPDX-License-Identifier: GPL-2.0-or-later
/* The value stage's hooks for the CPUs, and for the running task, which is this program. */

#include <sched.h>

#include "addresses.h"
#include "kcore.h"
#include "memory.h"

#define POSSIBLE_CPUS "/sys/devices/system/cpu/possible"

/* The program stays on it from then on, so that what it reads of "this CPU" is its own. */
u32 kctf_hook_this_cpu(void)
{
	int cpu = sched_getcpu();
	cpu_set_t *set = CPU_ALLOC(cpu + 1);

	if (!set)
		die_of_no_memory();
	CPU_ZERO_S(CPU_ALLOC_SIZE(cpu + 1), set);
	CPU_SET_S(cpu, CPU_ALLOC_SIZE(cpu + 1), set);
	if (sched_setaffinity(0, CPU_ALLOC_SIZE(cpu + 1), set))
		die("cannot stay on one CPU: %s", strerror(errno));
	CPU_FREE(set);
	return cpu;
}

/* The file holds ranges, such as "0-3,8". */
int kctf_hook_next_cpu(u32 cpu)
{
	static char **ranges;
	char **range;

	if (!ranges) {
		g_auto(GStrv) lines = file_read_lines(POSSIBLE_CPUS);

		ranges = g_strsplit(*lines ?: "", ",", -1);
	}
	for (range = ranges; *range; range++) {
		unsigned int first, last;
		int count = sscanf(*range, "%u-%u", &first, &last);

		if (count > 0 && cpu <= (count == 2 ? last : first))
			return max(cpu, first);
	}
	return -1;
}

/* A kernel for one CPU has no table of offsets. */
u64 kctf_hook_cpu_offset(u32 cpu)
{
	static struct kctf_variable table;
	unsigned long offset;
	int err = table.address ? 0 : addresses_find(NULL, "__per_cpu_offset", &table);

	if (err == -ENOENT)
		return 0;
	if (err || kcore_read(&offset, table.address + cpu * sizeof(offset), sizeof(offset)))
		die("cannot find the data of CPU %u: /proc/kallsyms does not lead to it", cpu);
	return offset;
}

/* Where "current" is kept depends on the machine, but every scheduler knows what it runs. */
int kctf_hook_current(u64 *task)
{
	static u64 own_task;
	struct kctf_accessor *accessor;
	struct kctf_blame blame;
	int err = 0;

	if (!own_task) {
		accessor = memory_compile(NULL, "this_cpu_read(runqueues).curr", &err, &blame);
		if (!accessor)
			die("cannot find current in runqueues: %s", blame.reason);
		err = kctf_read(accessor, 0, &own_task);
		memory_free_accessor(accessor);
	}
	*task = own_task;
	return err;
}
