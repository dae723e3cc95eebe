// SPDX-License-Identifier: GPL-2.0-or-later
/* Tells the value stage about the running kernel's modules, symbols and CPUs. */

#include <linux/cpumask.h>
#include <linux/percpu.h>
#include <linux/smp.h>

#include "load/load.h"
#include "target.h"

/* The work of finding a symbol of vmlinux. A module's costs a unit for each symbol that it has. */
#define SYMBOL_WORK 200

static int get_view(const struct kctf_target *target, const char *module, struct kctf_dict **view)
{
	*view = kctf_dict_get(module);
	return PTR_ERR_OR_ZERO(*view);
}

static enum kctf_module_state module_state(const struct kctf_target *target, const char *module)
{
	if (!kctf_registry_is_ready())
		return KCTF_MODULE_ABSENT;
	if (!strcmp(module, KCTF_VMLINUX_NAME) || kctf_module_is_builtin(module))
		return KCTF_MODULE_BUILT_IN;
	return kctf_module_is_loaded(module) ? KCTF_MODULE_LOADED : KCTF_MODULE_ABSENT;
}

static int find_variable(const struct kctf_target *target, const char *module, const char *name,
			 struct kctf_variable *found)
{
	return module ? kctf_find_in_module(module, name, found) : kctf_find_in_vmlinux(name, found);
}

static bool is_gone(const struct kctf_target *target, const struct kctf_presence *presence)
{
	/* Pairs with the barrier in end_presences(): whoever read reused memory sees NULL here. */
	smp_rmb();
	return !READ_ONCE(presence->mod);
}

static int running_task(const struct kctf_target *target, u64 *task)
{
	*task = (unsigned long)current;
	return 0;
}

/* A caller that can be preempted gets a CPU that it has just run on. */
static u32 this_cpu(const struct kctf_target *target)
{
	return raw_smp_processor_id();
}

static int next_cpu(const struct kctf_target *target, u32 cpu)
{
	if (cpu >= nr_cpu_ids)
		return -1;
	cpu = cpumask_next((int)cpu - 1, cpu_possible_mask);
	return cpu < nr_cpu_ids ? cpu : -1;
}

static u64 cpu_offset(const struct kctf_target *target, u32 cpu)
{
#ifdef CONFIG_SMP
	return per_cpu_offset(cpu);
#else
	return 0;
#endif
}

static void print_error(struct kctf_text *text, int err)
{
	kctf_text_format(text, "%pe", ERR_PTR(err));
}

static int print_symbol(const struct kctf_target *target, struct kctf_meter *meter,
			struct kctf_text *text, u64 address, bool is_code)
{
	struct kctf_running_symbol symbol;
	bool is_in_module;
	char buffer[160];
	int err;

	/* Which module has an address is known only after the search, so this assumes the largest. */
	if (!virt_addr_valid((void *)(unsigned long)address) &&
	    meter->work_left < kctf_module_symtab_size(NULL))
		return -E2BIG;
	err = kctf_running_symbol_at(address, buffer, sizeof(buffer), &symbol);
	is_in_module = err == -ENAMETOOLONG || (!err && strcmp(symbol.module, KCTF_VMLINUX_NAME));
	meter->work_left -= SYMBOL_WORK;
	if (is_in_module)
		meter->work_left -= kctf_module_symtab_size(err ? NULL : symbol.module);
	if (err == -ENOENT || (!is_code && is_in_module && (err || symbol.offset)))
		return -ENOENT;
	kctf_text_add(text, symbol.name);
	if (err)
		kctf_text_add(text, "...");
	else if (symbol.offset)
		kctf_text_format(text, "+%#lx", symbol.offset);
	return 0;
}

const struct kctf_target kctf_running_kernel = {
	.get_view = get_view,
	.module_state = module_state,
	.find_variable = find_variable,
	.release = kctf_presence_free,
	.is_gone = is_gone,
	.running_task = running_task,
	.this_cpu = this_cpu,
	.next_cpu = next_cpu,
	.cpu_offset = cpu_offset,
	.read_user = kctf_read_user,
	.read = kctf_read_ram,
	.print_error = print_error,
	.print_symbol = print_symbol,
};
