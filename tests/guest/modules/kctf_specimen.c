// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Variables for ctfvalues to show: ordinary ones, broken lists, and a device's registers. With
 * "churn", a thread keeps freeing the nodes of a list. It also logs hex dumps of "specimen".
 */

#include <linux/delay.h>
#include <linux/in6.h>
#include <linux/io.h>
#include <linux/kthread.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

/* The I/O APIC, or the serial port of QEMU's "virt" machine. */
#define REGISTERS	(IS_ENABLED(CONFIG_X86) ? 0xfec00000 : 0x09000000)
#define NR_NODES	4

int setting = 1;
module_param(setting, int, 0644);

static bool churn;
module_param(churn, bool, 0);

struct specimen {
	__be32 saddr;
	__be32 seq;
	__be16 port;
	umode_t mode;
	kuid_t uid;
	struct in6_addr peer;
	void *failure;
	short pair[2];
} specimen = {
	cpu_to_be32(0x7f000001), cpu_to_be32(70000), cpu_to_be16(8080), S_IFREG | 0644,
	.peer.s6_addr = { 0xfe, 0x80, [15] = 1 }, .failure = (void *)-ENOENT, .pair = { 1, -2 },
};

struct node {
	int number;
	struct list_head link;
};

struct node sound_nodes[NR_NODES], looped_nodes[NR_NODES], poisoned_nodes[NR_NODES];
struct list_head sound, looped, poisoned, busy;
struct node *own_pointer = looped_nodes;
DEFINE_PER_CPU(int, cpu_label);
int __percpu *cpu_square;
int __percpu *no_percpu;
void __iomem *registers;
const char *legacy_video;
void *unmapped;
/* On x86-64, the first lies in a large page outside the linear map. The second is no address. */
unsigned long *page_word;
int *not_canonical;

static struct task_struct *churner;

static void fill(struct list_head *head, struct node *nodes)
{
	unsigned int i;

	INIT_LIST_HEAD(head);
	for (i = 0; i < NR_NODES; i++) {
		nodes[i].number = i;
		list_add_tail(&nodes[i].link, head);
	}
}

static void free_first(void)
{
	struct node *node = list_first_entry(&busy, struct node, link);

	list_del(&node->link);
	kfree(node);
}

static int keep_churning(void *unused)
{
	int number;

	for (number = 0; !kthread_should_stop(); number++) {
		struct node *node = kmalloc(sizeof(*node), GFP_KERNEL | __GFP_NOFAIL);

		node->number = number;
		list_add_tail(&node->link, &busy);
		if (number >= 64)
			free_first();
		if (!(number % 256))
			usleep_range(100, 200);
	}
	while (!list_empty(&busy))
		free_first();
	return 0;
}

static void log_dumps(void)
{
	int group;

	for (group = 1; group <= 8; group *= 2) {
		char label[16];

		snprintf(label, sizeof(label), "dump%d: ", group);
		print_hex_dump(KERN_INFO, label,
			       group == 2 ? DUMP_PREFIX_ADDRESS : DUMP_PREFIX_OFFSET,
			       group == 8 ? 32 : 16, group, &specimen, sizeof(specimen), group < 4);
	}
}

static int __init specimen_init(void)
{
	int cpu;

	cpu_square = alloc_percpu(int);
	if (!cpu_square)
		return -ENOMEM;
	for_each_possible_cpu(cpu) {
		per_cpu(cpu_label, cpu) = 100 + cpu;
		*per_cpu_ptr(cpu_square, cpu) = (cpu + 2) * (cpu + 2);
	}
	fill(&sound, sound_nodes);
	fill(&looped, looped_nodes);
	looped_nodes[3].link.next = &looped_nodes[1].link;
	fill(&poisoned, poisoned_nodes);
	poisoned_nodes[1].link.next = LIST_POISON1;
	INIT_LIST_HEAD(&busy);
	if (churn)
		churner = kthread_run(keep_churning, NULL, "churner");

	registers = ioremap(REGISTERS, PAGE_SIZE);
	legacy_video = IS_ENABLED(CONFIG_X86) ? phys_to_virt(0xb8000) : NULL;
	/* The guard page after it. */
	unmapped = vzalloc(PAGE_SIZE) + PAGE_SIZE;
	page_word = &vmalloc_to_page(unmapped - PAGE_SIZE)->private;
	*page_word = 4242;
	not_canonical = (void *)((unsigned long)&setting & ~BIT(BITS_PER_LONG - 2));
	log_dumps();
	return 0;
}
module_init(specimen_init);

static void __exit specimen_exit(void)
{
	if (!IS_ERR_OR_NULL(churner))
		kthread_stop(churner);
	*page_word = 0;
	vfree(unmapped - PAGE_SIZE);
	iounmap(registers);
	free_percpu(cpu_square);
}
module_exit(specimen_exit);

MODULE_DESCRIPTION("Variables for the tests of kctf's values");
MODULE_LICENSE("GPL");
