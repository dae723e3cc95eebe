// SPDX-License-Identifier: GPL-2.0-or-later
/* A kernel in a dump as a target. Its running task, and this CPU, are those that crashed. */

#include "kernel.h"

struct dumped {
	struct kernel_target kernel;	/* first, so that the two have one address */
	const struct dumped_memory *memory;
	u32 crashed_cpu;
	u64 crashed_task;
};

static const struct dumped *dumped_of(const struct kctf_target *target)
{
	return (const struct dumped *)target;
}

static int read_dump(const struct kctf_target *target, struct kctf_meter *meter, void *buffer,
		     u64 address, size_t size)
{
	const struct dumped_memory *memory = dumped_of(target)->memory;

	return memory->read(memory, buffer, address, size) ? -EFAULT : 0;
}

/* Dumps seldom have a process's pages. */
static int read_no_user(const struct kctf_target *target, u8 *byte, u64 address)
{
	return -EFAULT;
}

static enum kctf_module_state module_state(const struct kctf_target *target, const char *module)
{
	struct kctf_variable unused;

	if (!strcmp(module, KCTF_VMLINUX_NAME))
		return KCTF_MODULE_BUILT_IN;
	return find_in_module(kernel_of(target), module, "", &unused) == -ENODEV ? KCTF_MODULE_ABSENT :
										   KCTF_MODULE_LOADED;
}

/* A loaded module whose build is not known must prove itself, as one from outside the tree does. */
static int get_loaded_view(const struct kctf_target *target, const char *module,
			   struct kctf_dict **view)
{
	const struct dumped_memory *memory = dumped_of(target)->memory;
	const struct kctf_build *build = memory->module_build ? memory->module_build(memory, module) : NULL;
	const struct kctf_build unknown = { .is_out_of_tree = true };

	if (!build && memory->module_build && module_state(target, module) == KCTF_MODULE_LOADED)
		build = &unknown;
	*view = kctf_dict_open_module(kernel_of(target)->view, module, build);
	return *view ? 0 : -errno;
}

static u32 crashed_cpu(const struct kctf_target *target)
{
	return dumped_of(target)->crashed_cpu;
}

static int crashed_task(const struct kctf_target *target, u64 *task)
{
	*task = dumped_of(target)->crashed_task;
	return *task ? 0 : -EFAULT;
}

static int evaluate(struct kctf_target *target, const char *expression, u64 *value)
{
	struct kctf_accessor *accessor = kctf_target_compile(target, NULL, expression, NULL);
	int err = accessor ? kctf_read(accessor, 0, value) : -errno;

	kctf_accessor_free(accessor);
	return err;
}

/* A hypervisor can dump a kernel that has not crashed. The target then has neither. */
static void find_crash(struct dumped *dumped)
{
	struct kctf_target *target = &dumped->kernel.target;
	u64 cpu;

	if (evaluate(target, "*(int *)&panic_cpu", &cpu) || !kctf_cpu_exists(target, cpu))
		return;
	dumped->crashed_cpu = cpu;
	target->this_cpu = crashed_cpu;
	target->running_task = crashed_task;
	evaluate(target, "this_cpu_read(*(struct rq *)&runqueues).curr", &dumped->crashed_task);
}

static void close_dumped(struct kernel_target *kernel)
{
	free(kernel);
}

/* Return: the target, for kctf_target_close(); or NULL if memory is short. */
struct kctf_target *target_of_dump(const struct kctf_dict *view, const struct dumped_memory *memory)
{
	struct dumped *dumped = calloc(1, sizeof(*dumped));

	if (!dumped)
		return NULL;
	dumped->memory = memory;
	dumped->kernel.close = close_dumped;
	dumped->kernel.target = (struct kctf_target) {
		.module_state = module_state, .read_user = read_no_user, .read = read_dump,
	};
	if (kernel_target_init(&dumped->kernel, view, memory->vmcoreinfo)) {
		kctf_target_close(&dumped->kernel.target);
		return NULL;
	}
	dumped->kernel.target.get_view = get_loaded_view;
	find_crash(dumped);
	return &dumped->kernel.target;
}
