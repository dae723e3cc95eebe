// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Measures the API beside the kernel's BTF, and logs "sample WORK WHO VALUE" lines. It
 * calls functions that are not exported: only for a guest.
 */

#include <linux/btf.h>
#include <linux/kctf.h>
#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/random.h>
#include <linux/sched/signal.h>
#include <linux/uaccess.h>

#define ROUNDS		27
#define READS		50000
#define MAX_NAMES	32768
#define TAG		"struct "

static char *part = "scan";
module_param(part, charp, 0);
MODULE_PARM_DESC(part, "scan or sorted, as the kernel searches its BTF; hold, to measure nothing");

struct question {
	char name[120];
	u32 size;
};

static struct kctf_dict *vmlinux;

static struct btf *(*get_btf)(void);
static s32 (*find_in_btf)(const struct btf *btf, const char *name, u8 kind);
static const struct btf_type *(*btf_record)(const struct btf *btf, u32 id);

static void *address_of(const char *function)
{
	struct kprobe probe = { .symbol_name = function };

	if (register_kprobe(&probe))
		return NULL;
	unregister_kprobe(&probe);
	return probe.addr;
}

static void report(const char *work, const char *who, u64 start, u32 times)
{
	u64 tenths = div_u64((ktime_get_ns() - start) * 10, times);

	pr_info("sample %s %s %llu.%llu\n", work, who, tenths / 10, tenths % 10);
}

/* Return: how many unambiguous structs there are. They come out shuffled. */
static u32 list_structs(const struct kctf_dict *dict, struct question *questions)
{
	struct kctf_type listed, found;
	struct kctf_iter iter = {};
	u32 count = 0;

	while (count < MAX_NAMES && kctf_next_type(dict, &iter, &listed)) {
		snprintf(questions[count].name, sizeof(questions->name), TAG "%s", kctf_type_name(listed));
		if (kctf_type_kind(listed) != KCTF_STRUCT ||
		    kctf_find_type(dict, questions[count].name, &found))
			continue;
		questions[count].size = kctf_type_size(found);
		count++;
	}
	for (u32 left = count; left > 1; left--) {
		u32 other = get_random_u32() % left;

		swap(questions[other], questions[left - 1]);
	}
	return count;
}

/* In each round, kctf is asked for all the names, and BTF for one in every @stride. */
static int measure_lookups(const char *work, const struct kctf_dict *dict,
			   struct question *questions, u32 stride)
{
	u32 count = list_structs(dict, questions), round, i, done;
	const struct btf *btf = get_btf();
	struct kctf_type type;
	u64 start;

	if (IS_ERR_OR_NULL(btf))
		return -ENOENT;
	for (i = 0; i < count; i++) {
		s32 id = find_in_btf(btf, questions[i].name + strlen(TAG), BTF_KIND_STRUCT);

		if (id < 0 || btf_record(btf, id)->size != questions[i].size)
			return -EBADMSG;
		cond_resched();
	}
	pr_info("sample %s names %u\n", work, count);
	for (round = 0; round < ROUNDS; round++) {
		start = ktime_get_ns();
		for (i = 0; i < count; i++) {
			if (kctf_find_type(dict, questions[i].name, &type))
				return -ENOENT;
		}
		report(work, "kctf", start, count);

		start = ktime_get_ns();
		for (i = round % stride, done = 0; i < count; i += stride, done++) {
			if (find_in_btf(btf, questions[i].name + strlen(TAG), BTF_KIND_STRUCT) < 0)
				return -ENOENT;
		}
		report(work, "btf", start, done);
		cond_resched();
	}
	return 0;
}

static noinline int read_by_hand(const struct task_struct *task, u64 *value)
{
	struct task_struct *parent;
	struct signal_struct *signal;
	int threads;

	if (get_kernel_nofault(parent, (struct task_struct *const __force *)&task->real_parent) ||
	    get_kernel_nofault(signal, &parent->signal) ||
	    get_kernel_nofault(threads, &signal->nr_threads))
		return -EFAULT;
	*value = threads;
	return 0;
}

static int measure_accessor(const struct kctf_accessor *accessor)
{
	u64 start, value, expected = get_nr_threads(unrcu_pointer(current->real_parent));
	u32 round, i;

	for (round = 0; round < ROUNDS; round++) {
		start = ktime_get_ns();
		for (i = 0; i < READS; i++) {
			if (kctf_read(accessor, (unsigned long)current, &value) || value != expected)
				return -EBADMSG;
		}
		report("accessor", "kctf", start, READS);

		start = ktime_get_ns();
		for (i = 0; i < READS; i++) {
			if (read_by_hand(current, &value) || value != expected)
				return -EBADMSG;
		}
		report("accessor", "manual", start, READS);
		cond_resched();
	}
	return 0;
}

static int measure(const struct kctf_dict *dict, struct question *questions)
{
	struct kctf_accessor *accessor;
	struct kctf_type task;
	int err;

	if (!strcmp(part, "hold"))
		return 0;
	if (!strcmp(part, "sorted"))
		return measure_lookups("kernel-sorted", dict, questions, 1);

	/* The scan is so slow that its rounds share the names out. */
	err = measure_lookups("kernel", dict, questions, ROUNDS) ?:
	      kctf_find_type(dict, "struct task_struct *", &task);
	if (err)
		return err;
	accessor = kctf_accessor_compile(task, "real_parent->signal->nr_threads", NULL);
	err = PTR_ERR_OR_ZERO(accessor) ?: measure_accessor(accessor);
	kctf_accessor_free(accessor);
	return err;
}

static int __init bench_init(void)
{
	struct question *questions = kvcalloc(MAX_NAMES, sizeof(*questions), GFP_KERNEL);
	int err = -ENOENT;

	vmlinux = kctf_dict_get("vmlinux");
	get_btf = address_of("bpf_get_btf_vmlinux");
	find_in_btf = address_of("btf_find_by_name_kind");
	btf_record = address_of("btf_type_by_id");
	if (questions && !IS_ERR(vmlinux) && get_btf && find_in_btf && btf_record)
		err = measure(vmlinux, questions);
	if (err)
		kctf_dict_put(vmlinux);
	kvfree(questions);
	return err;
}
module_init(bench_init);

static void __exit bench_exit(void)
{
	kctf_dict_put(vmlinux);
}
module_exit(bench_exit);

MODULE_DESCRIPTION("kctf's benchmark");
MODULE_LICENSE("GPL");
