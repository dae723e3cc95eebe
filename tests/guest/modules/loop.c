// SPDX-License-Identifier: GPL-2.0-or-later
/* An out-of-tree replacement for a module that the archive describes. */

#include <linux/module.h>

struct loop_device {
	char replaced[3];
};

static struct loop_device device __used;

MODULE_DESCRIPTION("A stand-in for the loop module, for kctf's tests");
MODULE_LICENSE("GPL");
