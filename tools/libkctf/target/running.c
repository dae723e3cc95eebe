// SPDX-License-Identifier: GPL-2.0-or-later
/* The running kernel as a target. Its running task is the thread that asks. */

#include <sched.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <unistd.h>

#include "kcore.h"
#include "kernel.h"

#define TASK_ATTEMPTS 100

struct running {
	struct kernel_target kernel;	/* first, so that the two have one address */
	struct kcore kcore;
	struct kctf_accessor *task;	/* NULL until it is needed */
};

static struct running *running_of(const struct kctf_target *target)
{
	return (struct running *)target;
}

static int read_kcore(const struct kctf_target *target, struct kctf_meter *meter, void *buffer,
		      u64 address, size_t size)
{
	const struct kcore *kcore = &running_of(target)->kcore;
	struct kernel_target *kernel = kernel_of(target);
	u64 page = address & -(u64)getpagesize();
	int err = kcore_read(kcore, buffer, address, size);

	if (!err && !kernel->blank_page && kernel->module_variable - page >= getpagesize() &&
	    !memchr_inv(buffer, 0, size) && kcore_may_be_hole(kcore, page))
		kernel->blank_page = page;
	return err;
}

static int read_own_memory(const struct kctf_target *target, u8 *byte, u64 address)
{
	struct iovec to = { byte, 1 }, from = { (void *)(uintptr_t)address, 1 };

	return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1 ? 0 : -EFAULT;
}

/* sysfs also shows the modules that are built in, which no list in memory has. */
static enum kctf_module_state module_state(const struct kctf_target *target, const char *module)
{
	const struct source *source = open_view_of(kernel_of(target)->view)->source;
	struct loaded_module loaded;
	char normal[NAME_MAX];

	if (!strcmp(module, KCTF_VMLINUX_NAME))
		return KCTF_MODULE_BUILT_IN;
	if (snprintf(normal, sizeof(normal), "%s", module) >= sizeof(normal) ||
	    !kctf_can_name_module(kctf_normalise_module_name(normal)))
		return KCTF_MODULE_ABSENT;
	/* If memory is short, the search for its variable will say so. */
	if (kernel_loaded_module(normal, &loaded))
		return KCTF_MODULE_LOADED;
	return kernel_lists_builtin(&source->kernel, normal) || kernel_shows_module(normal) ?
	       KCTF_MODULE_BUILT_IN : KCTF_MODULE_ABSENT;
}

static u32 this_cpu(const struct kctf_target *target)
{
	return sched_getcpu();
}

static long count_switches(void)
{
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_nvcsw + usage.ru_nivcsw;
}

/*
 * Where "current" is kept depends on the machine, but every scheduler knows what it runs. That is
 * this thread, unless it has left the CPU meanwhile.
 */
static int running_task(const struct kctf_target *target, u64 *task)
{
	struct running *running = running_of(target);
	int attempt;

	if (!running->task)
		running->task = kctf_target_compile(&running->kernel.target, NULL,
						    "this_cpu_read(runqueues).curr", NULL);
	for (attempt = 0; running->task && attempt < TASK_ATTEMPTS; attempt++) {
		long switches = count_switches();
		int err = kctf_read(running->task, 0, task);

		if (count_switches() == switches)
			return err;
	}
	return -EFAULT;
}

static void close_running(struct kernel_target *kernel)
{
	struct running *running = running_of(&kernel->target);

	kctf_accessor_free(running->task);
	kcore_close(&running->kcore);
	free(running);
}

struct kctf_target *kctf_target_open(const struct kctf_dict *view)
{
	struct running *running;
	struct kctf_error error;
	int err;

	if (!open_view_of(view)->source->kernel.is_running)
		return conclude_open(kctf_fail(&error, -EINVAL, "the view was not opened for the running kernel"),
				     NULL, &error, NULL);
	running = calloc(1, sizeof(*running));
	if (!running)
		return conclude_open(kctf_no_memory(&error), NULL, &error, NULL);
	running->kernel.close = close_running;
	running->kernel.target = (struct kctf_target) {
		.module_state = module_state, .running_task = running_task, .this_cpu = this_cpu,
		.read_user = read_own_memory, .read = read_kcore,
	};
	err = kcore_open(&running->kcore, &error);
	if (!err && kernel_target_init(&running->kernel, view, running->kcore.vmcoreinfo))
		err = kctf_no_memory(&error);
	if (!err)
		return conclude_open(0, NULL, NULL, running);
	kctf_target_close(&running->kernel.target);
	return conclude_open(err, KCORE, &error, NULL);
}
