// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Asks the API what a shell cannot. Write an address in hex to the parameter "at", or a name to
 * "constant", and read the answer from either.
 */

#include <linux/kctf.h>
#include <linux/module.h>

static char answer[512];

static int ask_at(const char *text, const struct kernel_param *unused)
{
	struct kctf_dict *view;
	struct kctf_type type;
	unsigned long address;
	int len, err = kstrtoul(text, 16, &address);

	if (err)
		return err;
	view = kctf_dict_get_for_address(address);
	err = PTR_ERR_OR_ZERO(view) ?: kctf_find_symbol_at(view, address, &type);
	if (!err) {
		len = scnprintf(answer, sizeof(answer) / 2, "%s: ", kctf_symbol_source(type));
		kctf_type_declare(type, "x", answer + len, sizeof(answer) - len);
	} else {
		snprintf(answer, sizeof(answer), "%s", err == -ENOTUNIQ ? "shared" : "unknown");
	}
	kctf_dict_put(view);
	return 0;
}

static int ask_constant(const char *name, const struct kernel_param *unused)
{
	struct kctf_dict *view = kctf_dict_get("vmlinux");
	struct kctf_constant found;
	int err = PTR_ERR_OR_ZERO(view) ?: kctf_find_constant(view, name, &found);

	if (!err)
		snprintf(answer, sizeof(answer), found.is_signed ? "%s %lld" : "%s %llu",
			 found.is_macro ? "macro" : "enumerator", found.value);
	kctf_dict_put(view);
	return err;
}

static int get_answer(char *buffer, const struct kernel_param *unused)
{
	return sysfs_emit(buffer, "%s\n", answer);
}

module_param_call(at, ask_at, get_answer, NULL, 0600);
module_param_call(constant, ask_constant, get_answer, NULL, 0600);

MODULE_DESCRIPTION("Asks kctf about addresses and constants");
MODULE_LICENSE("GPL");
