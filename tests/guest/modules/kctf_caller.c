// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Calls the functions of signatures.h, which the test generates, with known values. Reading
 * /proc/kctf_caller gives a line for each argument and result: whether kctf found that value.
 */

#include <linux/kctf.h>
#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>
#include <linux/sockptr.h>

/* Place 0 is the result. */
#define NR_PLACES	13
#define LARGEST		64

#define VALUE(type, place) (*(type *)values[place])

struct signature {
	const char *name;
	void *callee;
	void (*call)(void);
	u8 sizes[NR_PLACES];	/* 0 after the last */
};

static u8 values[NR_PLACES][LARGEST] __aligned(LARGEST);

#include "signatures.h"

static struct {
	struct kctf_arg arg;
	struct kctf_arg_copy copy;
	const char *verdict;
	bool is_located;
	u8 size;
} places[NR_PLACES];

static void judge(unsigned int place, int err, u64 root)
{
	struct kctf_type type = kctf_type_resolve(places[place].arg.type);
	enum kctf_kind kind = kctf_type_kind(type);
	bool is_by_value = (kind == KCTF_INTEGER || kind == KCTF_POINTER) && kctf_type_size(type) <= 8;
	u8 found[LARGEST];

	if (!err)
		err = copy_from_kernel_nofault(found, is_by_value ? &root : (void *)root,
					       places[place].size);
	places[place].verdict = err || memcmp(found, values[place], places[place].size) ?
				"wrong" : "right";
}

static int on_entry(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	unsigned int place;
	u64 root = 0;
	int err;

	kctf_result_prepare(regs, &places[0].copy);
	for (place = 1; place < NR_PLACES; place++) {
		if (!places[place].is_located)
			continue;
		err = kctf_arg_read(&places[place].arg, regs, &places[place].copy, &root);
		judge(place, err, root);
	}
	return 0;
}

static int on_return(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	u64 root = 0;
	int err;

	if (places[0].is_located) {
		err = kctf_result_read(&places[0].arg, regs, &places[0].copy, &root);
		judge(0, err, root);
	}
	return 0;
}

static void try_signature(struct seq_file *seq, const struct kctf_dict *view,
			  const struct signature *signature)
{
	unsigned int place;
	char which[8];

	memset(places, 0, sizeof(places));
	for (place = 0; place < NR_PLACES && signature->sizes[place]; place++) {
		int err;

		snprintf(which, sizeof(which), "%u", place);
		err = kctf_find_arg(view, signature->name, place ? which : "retval",
				    &places[place].arg);
		places[place].is_located = !err;
		places[place].verdict = err == -EOPNOTSUPP ? "refused" : "missed";
		places[place].size = signature->sizes[place];
	}
	signature->call();
	for (place = 0; place < NR_PLACES && signature->sizes[place]; place++)
		seq_printf(seq, "%td %u %s\n", signature - signatures, place, places[place].verdict);
}

static struct kretprobe probes[ARRAY_SIZE(signatures)], *all_probes[ARRAY_SIZE(signatures)];

static int caller_show(struct seq_file *seq, void *unused)
{
	struct kctf_dict *view = kctf_dict_get(KBUILD_MODNAME);
	unsigned int i;

	if (IS_ERR(view))
		return PTR_ERR(view);
	for (i = 0; i < ARRAY_SIZE(signatures); i++)
		try_signature(seq, view, &signatures[i]);
	kctf_dict_put(view);
	return 0;
}

static int __init caller_init(void)
{
	unsigned int i;
	int err;

	get_random_bytes(values, sizeof(values));
	for (i = 0; i < ARRAY_SIZE(signatures); i++) {
		probes[i].kp.addr = signatures[i].callee;
		probes[i].entry_handler = on_entry;
		probes[i].handler = on_return;
		all_probes[i] = &probes[i];
	}
	err = register_kretprobes(all_probes, ARRAY_SIZE(all_probes));
	if (err)
		return err;
	if (proc_create_single(KBUILD_MODNAME, 0400, NULL, caller_show))
		return 0;
	unregister_kretprobes(all_probes, ARRAY_SIZE(all_probes));
	return -ENOMEM;
}
module_init(caller_init);

MODULE_DESCRIPTION("Known arguments, for kctf's tests");
MODULE_LICENSE("GPL");
