// SPDX-License-Identifier: GPL-2.0-or-later
/* Leaks copies of some bytes, for kmemleak to report. A stale pointer may hide any one of them. */

#include <linux/module.h>
#include <linux/slab.h>

static u8 bytes[32];
module_param_array(bytes, byte, NULL, 0);

static int __init leaker_init(void)
{
	int i;

	for (i = 0; i < 4; i++) {
		if (!kmemdup(bytes, sizeof(bytes), GFP_KERNEL))
			return -ENOMEM;
	}
	return 0;
}
module_init(leaker_init);

MODULE_DESCRIPTION("A leak for kmemleak to find");
MODULE_LICENSE("GPL");
