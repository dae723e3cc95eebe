// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads from a kernel's memory which CPUs it may have, and where each has its variables. */

#include "kernel.h"

/* More than any configuration allows, and an end to a count that is corrupt. */
#define MAX_CPUS 65536U

/* Reads an element of a variable that is an array of @size-byte numbers. */
static int read_element(struct kernel_target *kernel, const char *name, u32 index, u8 size,
			u64 *value)
{
	const struct kctf_target *target = &kernel->target;
	struct kctf_variable variable;

	return target->find_variable(target, NULL, name, &variable) ?:
	       kctf_scalar_load(target, NULL, (struct kctf_scalar) { .bits = 8 * size },
				variable.address + (u64)index * size, value);
}

/* A kernel for one CPU has no table of offsets. */
static int read_cpu(struct kernel_target *kernel, u32 number, struct cpu *cpu)
{
	u8 size = kctf_dict_pointer_size(kernel->view);
	int err = read_element(kernel, "__per_cpu_offset", number, size, &cpu->offset);
	u64 mask = 0;

	if (!err || err == -ENOENT)
		err = read_element(kernel, "__cpu_possible_mask", number / (8 * size), size, &mask);
	cpu->is_possible = mask >> number % (8 * size) & 1;
	return err;
}

/* The count is no variable if the configuration fixes it. The table of offsets then shows it. */
static u32 count_cpus(struct kernel_target *kernel)
{
	struct kctf_ksym offsets;
	u64 count;
	int err = read_element(kernel, "nr_cpu_ids", 0, sizeof(u32), &count);

	if (err != -ENOENT)
		return err ? 0 : min(count, MAX_CPUS);
	if (kctf_find_data_ksym(&kernel->symbols->table, "__per_cpu_offset", &offsets))
		return 1;
	return min(offsets.size / kctf_dict_pointer_size(kernel->view), MAX_CPUS);
}

/* It leaves no CPUs if the symbols do not lead to them. Return: 0 or -ENOMEM. */
int read_cpus(struct kernel_target *kernel)
{
	u32 i, count = count_cpus(kernel);

	kernel->cpus = calloc(count + 1, sizeof(*kernel->cpus));
	if (!kernel->cpus)
		return -ENOMEM;
	for (i = 0; i < count; i++) {
		if (read_cpu(kernel, i, &kernel->cpus[i]))
			return 0;
	}
	kernel->nr_cpus = count;
	return 0;
}

int next_cpu(const struct kctf_target *target, u32 cpu)
{
	for (; cpu < kernel_of(target)->nr_cpus; cpu++) {
		if (kernel_of(target)->cpus[cpu].is_possible)
			return cpu;
	}
	return -1;
}

u64 cpu_offset(const struct kctf_target *target, u32 cpu)
{
	return kernel_of(target)->cpus[min(cpu, kernel_of(target)->nr_cpus)].offset;
}
