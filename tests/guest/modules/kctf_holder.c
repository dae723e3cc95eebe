// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Holds a dict for as long as it is loaded, as a tracer does. Reading the
 * parameter "size" looks up the parameter "type" in it, and "is_shared" asks
 * about "symbol", and "is_stale" about the dict. "first_arg" locates that
 * function's first argument. Writing "expression" compiles that on the type.
 */

#include <linux/err.h>
#include <linux/kctf.h>
#include <linux/module.h>

static char *module = "vmlinux";
module_param(module, charp, 0);

static char *type = "int";
module_param(type, charp, 0);

static char *symbol;
module_param(symbol, charp, 0);

static struct kctf_dict *dict;

static int get_size(char *buffer, const struct kernel_param *parameter)
{
	struct kctf_type found;

	return kctf_find_type(dict, type, &found) ?:
	       sysfs_emit(buffer, "%lld\n", kctf_type_size(found));
}
module_param_call(size, NULL, get_size, NULL, 0444);

static int get_is_shared(char *buffer, const struct kernel_param *parameter)
{
	return sysfs_emit(buffer, "%d\n", kctf_symbol_is_shared(dict, symbol));
}
module_param_call(is_shared, NULL, get_is_shared, NULL, 0444);

static int get_first_arg(char *buffer, const struct kernel_param *parameter)
{
	struct kctf_arg arg;
	unsigned long flags;
	int err;

	local_irq_save(flags);
	err = kctf_find_arg(dict, symbol, "1", &arg);
	local_irq_restore(flags);
	return sysfs_emit(buffer, "%s\n", err == -ENOTUNIQ ? "shared" : err ? "failed" : "found");
}
module_param_call(first_arg, NULL, get_first_arg, NULL, 0444);

static int get_is_stale(char *buffer, const struct kernel_param *parameter)
{
	return sysfs_emit(buffer, "%d\n", kctf_dict_is_stale(dict));
}
module_param_call(is_stale, NULL, get_is_stale, NULL, 0444);

static int set_expression(const char *text, const struct kernel_param *parameter)
{
	struct kctf_accessor *accessor;
	struct kctf_type root;
	int err = kctf_find_type(dict, type, &root);

	if (err)
		return err;
	accessor = kctf_accessor_compile(root, text, NULL);
	kctf_accessor_free(accessor);
	return PTR_ERR_OR_ZERO(accessor);
}
module_param_call(expression, set_expression, NULL, NULL, 0200);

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
