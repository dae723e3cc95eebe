// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Logs seeded numbers in the kernel's own words and in kctf's, and seeded bytes as the kernel dumps
 * them. It also holds a mutex for ever, which whoever reads /proc/kctf_judge waits for.
 */

#include <linux/kctf.h>
#include <linux/kthread.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/prandom.h>
#include <linux/proc_fs.h>

#define ROUNDS 100

DEFINE_MUTEX(contended);
static struct rnd_state seed;
static char text[2048];

static int wait_for_mutex(struct seq_file *file, void *unused)
{
	mutex_lock(&contended);
	mutex_unlock(&contended);
	return 0;
}

static int hold_mutex(void *unused)
{
	mutex_lock(&contended);
	for (;;)
		schedule_timeout_interruptible(MAX_SCHEDULE_TIMEOUT);
	return 0;
}

/* With interrupts off, the call has the limit on work that it has in an NMI. */
static const char *ours(const struct kctf_dict *view, const char *what, u64 number)
{
	int len;

	local_irq_disable();
	len = kctf_print_flags(view, what, number, text, sizeof(text));
	local_irq_enable();
	return len < 0 ? "failed" : text;
}

static unsigned long sparse_bits(void)
{
	unsigned long first, second;

	prandom_bytes_state(&seed, &first, sizeof(first));
	prandom_bytes_state(&seed, &second, sizeof(second));
	return first & second;
}

static void log_flags(const struct kctf_dict *view)
{
	static const gfp_t usual[] = { 0, GFP_KERNEL, GFP_ATOMIC, GFP_NOFS, GFP_HIGHUSER_MOVABLE };
	int i;

	for (i = 0; i < ROUNDS; i++) {
		gfp_t gfp = usual[i % ARRAY_SIZE(usual)] | (sparse_bits() & __GFP_BITS_MASK);
		unsigned long bits = sparse_bits();

		pr_info("judge gfp_t %pGg %s\n", &gfp, ours(view, "gfp_t", gfp));
		pr_info("judge vm_flags %pGv %s\n", &bits, ours(view, "vm_area_struct.vm_flags", bits));
		pr_info("judge page %pGp %s\n", &bits, ours(view, "page.flags", bits));
	}
	for (i = 1; i < 540; i = i == 140 ? 510 : i + 1)
		pr_info("judge errno %pe %s\n", ERR_PTR(-i), ours(view, "errno", -i));
}

static int __init judge_init(void)
{
	struct kctf_dict *view = kctf_dict_get("vmlinux");
	static u8 bytes[48];
	int i;

	if (IS_ERR(view))
		return PTR_ERR(view);
	prandom_seed_state(&seed, 28);
	log_flags(view);
	kctf_dict_put(view);
	for (i = 0; i < 24; i++) {
		prandom_bytes_state(&seed, bytes, sizeof(bytes));
		pr_info("dump of %*phN\n", (int)sizeof(bytes), bytes);
		print_hex_dump(KERN_INFO, "", i % 3, 16, 1 << i / 3 % 4, bytes, sizeof(bytes), i < 12);
		pr_info("end of the dump\n");
	}
	proc_create_single("kctf_judge", 0444, NULL, wait_for_mutex);
	return PTR_ERR_OR_ZERO(kthread_run(hold_mutex, NULL, "holder"));
}
module_init(judge_init);

MODULE_DESCRIPTION("The kernel's own words for flags, and a contended mutex");
MODULE_LICENSE("GPL");
