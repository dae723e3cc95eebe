// SPDX-License-Identifier: GPL-2.0-or-later
/* Holds a dict for as long as it is loaded, as a tracer does. */

#include <linux/err.h>
#include <linux/kctf.h>
#include <linux/module.h>

static char *module = "vmlinux";
module_param(module, charp, 0);

static struct kctf_dict *dict;

static int __init holder_init(void)
{
	dict = kctf_dict_get(module);
	return PTR_ERR_OR_ZERO(dict);
}
module_init(holder_init);

static void __exit holder_exit(void)
{
	kctf_dict_put(dict);
}
module_exit(holder_exit);

MODULE_DESCRIPTION("Holds a kctf dict for the tests");
MODULE_LICENSE("GPL");
