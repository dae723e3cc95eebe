// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * An out-of-tree module with types of its own. Its parameters give its struct's
 * size, and what kctf said of that size while the module was starting.
 */

#include <linux/err.h>
#include <linux/kctf.h>
#include <linux/module.h>

struct described {
	struct list_head link;
	char payload[8];
	short grid[2][3];
};

static struct described described __used;

/* vmlinux has a function of this name too, with other parameters. */
static __used int vfs_readv(int number)
{
	return number;
}

static int size = sizeof(described);
module_param(size, int, 0444);

static int answer;
module_param(answer, int, 0444);

static int __init described_init(void)
{
	struct kctf_dict *dict = kctf_dict_get(KBUILD_MODNAME);
	struct kctf_type type;

	answer = PTR_ERR_OR_ZERO(dict) ?: kctf_find_type(dict, "described", &type) ?:
		 kctf_type_size(type);
	kctf_dict_put(dict);
	return 0;
}
module_init(described_init);

static void __exit described_exit(void)
{
}
module_exit(described_exit);

MODULE_DESCRIPTION("An out-of-tree module for kctf's tests");
MODULE_LICENSE("GPL");
