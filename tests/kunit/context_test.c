// SPDX-License-Identifier: GPL-2.0-or-later
/* Lookups, reads, printing and arguments, from where tracers run. */

#include <linux/delay.h>
#include <linux/irq_work.h>
#include <linux/kprobes.h>
#ifdef CONFIG_X86_LOCAL_APIC
#include <asm/apic.h>
#include <asm/nmi.h>
#endif

#include "fixtures.h"

static struct {
	const struct kctf_dict *dict;
	const struct kctf_accessor *accessor;
	const struct kctf_accessor *range;
	struct kctf_member member;
	u64 value;
	char item[32];
	char text[64];
	int err;
	int fault;
	bool in_hardirq;
	bool in_nmi;
	bool is_done;
} seen;

static void use_a_walk(void)
{
	struct kctf_walk walk = { (unsigned long)&fixture_first };

	while (kctf_walk_next(seen.range, &walk) > 0)
		kctf_read_text(walk.accessor, walk.item, &(struct kctf_format) { .readable = true },
			       seen.item, sizeof(seen.item));
}

static void use_everything(void)
{
	struct kctf_enumerator enumerator;
	struct kctf_type type;
	u64 unused;

	seen.in_hardirq = in_hardirq();
	seen.in_nmi = in_nmi();
	seen.fault = kctf_read(seen.accessor, 0xdead000000000122, &unused);
	seen.err = kctf_find_symbol(seen.dict, "init_task", &type) ?:
		   kctf_find_member(type, "pid_links[2].pprev", &seen.member) ?:
		   kctf_find_enumerator(seen.dict, "PIDTYPE_SID", &enumerator) ?:
		   kctf_read(seen.accessor, (unsigned long)&fixture_first, &seen.value) ?:
		   kctf_find_type(seen.dict, "struct fixture", &type);
	kctf_print(type, &fixture_second, &(struct kctf_format) { .skip_zeros = true }, seen.text,
		   sizeof(seen.text));
	use_a_walk();
	/* Pairs with the acquire in expect_right_values(). */
	smp_store_release(&seen.is_done, true);
}

static void prepare(struct kunit *test)
{
	memset(&seen, 0, sizeof(seen));
	seen.dict = test->priv;
	seen.accessor = compiled(test, "fixture *", "next->text[1]");
	seen.range = compiled_in(test, "fixture *", "next[0..0].{small}");
}

static void expect_right_values(struct kunit *test)
{
	unsigned int waited;

	/* Pairs with the release in use_everything(). */
	for (waited = 0; !smp_load_acquire(&seen.is_done) && waited < 500; waited++)
		msleep(20);
	KUNIT_EXPECT_EQ(test, seen.err, 0);
	KUNIT_EXPECT_EQ(test, seen.fault, -EFAULT);
	KUNIT_EXPECT_EQ(test, seen.member.bit_offset / 8,
			offsetof(struct task_struct, pid_links[2].pprev));
	KUNIT_EXPECT_EQ(test, seen.value, fixture_second.text[1]);
	KUNIT_EXPECT_STREQ(test, seen.item, "{.small = 2}");
	KUNIT_EXPECT_STREQ(test, seen.text, "{.small = 2, .text = \"second\"}");
}

#ifdef CONFIG_X86_LOCAL_APIC
static int on_nmi(unsigned int reason, struct pt_regs *regs)
{
	use_everything();
	return NMI_HANDLED;
}

static void from_an_nmi(struct kunit *test)
{
	prepare(test);
	KUNIT_ASSERT_EQ(test, register_nmi_handler(NMI_LOCAL, on_nmi, 0, "kctf"), 0);
	apic->send_IPI_mask(cpumask_of(get_cpu()), NMI_VECTOR);
	put_cpu();
	expect_right_values(test);
	unregister_nmi_handler(NMI_LOCAL, "kctf");
	KUNIT_EXPECT_TRUE(test, seen.in_nmi);
}
#else
static void from_an_nmi(struct kunit *test)
{
	kunit_skip(test, "it raises its NMI with x86's APIC");
}
#endif

static void on_irq(struct irq_work *work)
{
	use_everything();
}

static void from_a_hard_irq(struct kunit *test)
{
	static struct irq_work work = IRQ_WORK_INIT_HARD(on_irq);

	prepare(test);
	irq_work_queue(&work);
	expect_right_values(test);
	irq_work_sync(&work);
	KUNIT_EXPECT_TRUE(test, seen.in_hardirq && !seen.in_nmi);
}

static int on_kprobe(struct kprobe *probe, struct pt_regs *regs)
{
	use_everything();
	return 0;
}

static void from_a_kprobe(struct kunit *test)
{
	struct kprobe probe = { .symbol_name = "fixture_returns_big", .pre_handler = on_kprobe };

	need_kprobes(test);
	prepare(test);
	KUNIT_ASSERT_EQ(test, register_kprobe(&probe), 0);
	fixture_returns_big(0);
	unregister_kprobe(&probe);
	expect_right_values(test);
}

static struct {
	struct kctf_arg arg;
	struct kctf_accessor *accessor;
	bool is_result;
	u64 value;
	int err;
} watched;

static int read_watched(struct pt_regs *regs, bool is_result)
{
	struct kctf_arg_copy copy;
	u64 root;

	if (is_result == watched.is_result)
		watched.err = kctf_arg_read(&watched.arg, regs, &copy, &root) ?:
			      kctf_read(watched.accessor, root, &watched.value);
	return 0;
}

static int on_entry(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	return read_watched(regs, false);
}

static int on_return(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	return read_watched(regs, true);
}

static void expect_arg(struct kunit *test, const char *function, const char *which,
		       const char *expression, s64 expected)
{
	struct kretprobe probe = {
		.kp.symbol_name = function, .entry_handler = on_entry, .handler = on_return,
	};

	KUNIT_ASSERT_EQ(test, kctf_find_arg(test->priv, function, which, &watched.arg), 0);
	watched.accessor = kctf_accessor_compile(watched.arg.type, expression, NULL);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, watched.accessor);
	watched.is_result = !strcmp(which, "retval");
	watched.err = -EAGAIN;

	KUNIT_EXPECT_EQ(test, register_kretprobe(&probe), 0);
	fixture_many(-1, 2, 3, 4, 5, KERNEL_SOCKPTR((void *)6), -7,
		     (struct fixture_big) { { 0, 0, 8 } }, -9);
	fixture_returns_big(10);
	fixture_returns_pair(&fixture_first);
	fixture_takes_crossing((struct fixture_crossing) { 11, 0xabcde, 13 }, (void *)64);
	unregister_kretprobe(&probe);
	kctf_accessor_free(watched.accessor);
	KUNIT_EXPECT_EQ_MSG(test, watched.err, 0, "%s $%s", function, which);
	KUNIT_EXPECT_EQ_MSG(test, (s64)watched.value, expected, "%s $%s", function, which);
}

/* On x86-64, the pair does not fit the last register, which the seventh argument then takes. */
static void arguments_follow_the_calling_convention(struct kunit *test)
{
	need_kprobes(test);
	expect_arg(test, "fixture_many", "1", "$", -1);
	expect_arg(test, "fixture_many", "5", "$", 5);
	expect_arg(test, "fixture_many", "6", "kernel", 6);
	expect_arg(test, "fixture_many", "7", "$", -7);
	expect_arg(test, "fixture_many", "8", "words[2]", 8);
	expect_arg(test, "fixture_many", "9", "$", -9);
	expect_arg(test, "fixture_many", "retval", "$", -10);
	expect_arg(test, "fixture_returns_big", "1", "$", 10);
	/* Elsewhere it takes kctf_result_read(), which the guest's test of arguments covers. */
	if (IS_ENABLED(CONFIG_X86_64))
		expect_arg(test, "fixture_returns_big", "retval", "words[2]", 10);
	expect_arg(test, "fixture_returns_pair", "retval", "is_kernel", 1);
	expect_arg(test, "fixture_takes_crossing", "1", "second", 0xabcde);
	expect_arg(test, "fixture_takes_crossing", "2", "&marker[5]",
		   64 + offsetof(struct fixture_marked, marker) + 5 * sizeof(short));
}

static void uncertain_arguments_are_refused(struct kunit *test)
{
	struct kctf_arg arg;

	KUNIT_EXPECT_EQ(test, kctf_find_arg(test->priv, "fixture_takes_packed", "1", &arg), 0);
	KUNIT_EXPECT_EQ(test, kctf_find_arg(test->priv, "fixture_takes_packed", "3", &arg),
			-EOPNOTSUPP);
	KUNIT_EXPECT_EQ(test, kctf_find_arg(test->priv, "vfs_read.isra.0", "1", &arg), -EOPNOTSUPP);
	KUNIT_EXPECT_EQ(test, kctf_find_arg(test->priv, "vfs_read", "0", &arg), -ERANGE);
	KUNIT_EXPECT_EQ(test, kctf_find_arg(test->priv, "snprintf", "4", &arg), -ERANGE);
	KUNIT_EXPECT_EQ(test, kctf_find_arg(test->priv, "vfs_read", "nosuch", &arg), -ENOENT);
	KUNIT_EXPECT_EQ(test, kctf_find_arg(test->priv, "kfree", "retval", &arg), -ENODATA);
	KUNIT_EXPECT_EQ(test, kctf_find_arg(test->priv, "jiffies", "1", &arg), -EINVAL);
}

static void each_refusal_has_its_reason(struct kunit *test)
{
	static const struct {
		const char *function, *which, *reason;
	} refusals[] = {
		{ "fixture_takes_packed", "3", "is packed" }, { "vfs_read.isra.0", "1", "clone" },
		{ "vfs_read", "0", "numbered from 1" }, { "vfs_read", "5", "fewer parameters" },
		{ "vfs_read", "file", "use a number" }, { "kfree", "retval", "returns nothing" },
		{ "jiffies", "1", "a variable" }, { "nosuch", "1", "no function" },
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(refusals); i++) {
		const char *reason = kctf_explain_arg(test->priv, refusals[i].function,
						      refusals[i].which);

		KUNIT_EXPECT_TRUE_MSG(test, reason && strstr(reason, refusals[i].reason),
				      "%s $%s: %s",
				      refusals[i].function, refusals[i].which, reason);
	}
	KUNIT_EXPECT_NULL(test, kctf_explain_arg(test->priv, "vfs_read", "1"));
}

static struct kunit_case context_cases[] = {
	KUNIT_CASE(from_an_nmi),
	KUNIT_CASE(from_a_hard_irq),
	KUNIT_CASE(from_a_kprobe),
	KUNIT_CASE(arguments_follow_the_calling_convention),
	KUNIT_CASE(uncertain_arguments_are_refused),
	KUNIT_CASE(each_refusal_has_its_reason),
	{}
};

static struct kunit_suite context_suite = {
	.name = "kctf_contexts",
	.init = get_fixtures,
	.exit = put_dict,
	.test_cases = context_cases,
};
kunit_test_suite(context_suite);
