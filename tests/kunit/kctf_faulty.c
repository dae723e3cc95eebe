// SPDX-License-Identifier: GPL-2.0-or-later
/* Leaks or oopses on purpose, to show that the harness notices. */

#include <linux/module.h>
#include <linux/slab.h>

static bool oops;
module_param(oops, bool, 0);

static int *lost;

static int __init faulty_init(void)
{
	if (oops)
		WRITE_ONCE(*READ_ONCE(lost), 1);
	WRITE_ONCE(lost, kvmalloc(64, GFP_KERNEL));
	return -EINVAL;
}
module_init(faulty_init);

MODULE_DESCRIPTION("Faults for kctf's test harness to catch");
MODULE_LICENSE("GPL");
