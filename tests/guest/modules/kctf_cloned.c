// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Writing "ADDRESS TYPE callee_N..." to its parameter, as /proc/kallsyms has it, probes that
 * function and calls each file's callee_N with known values. Reading the parameter then gives
 * a line for each argument: whether kctf found its value by the address, by the name, and by
 * the numbered name of its prototype, such as callee_7___2.
 */

#include <linux/kctf.h>
#include <linux/kprobes.h>
#include <linux/module.h>

#include "kctf_cloned.h"

enum route { BY_ADDRESS, BY_NAME, BY_NUMBER, NR_ROUTES };

static struct {
	struct kctf_arg arg;
	int err;
	u64 value;
} arguments[MAX_PARAMETERS][NR_ROUTES];

static const struct known_call *calling, *called;
static char report[PAGE_SIZE], name[KSYM_NAME_LEN], numbered[KSYM_NAME_LEN];

static int on_call(struct kprobe *kprobe, struct pt_regs *regs)
{
	struct kctf_arg_copy copy;
	unsigned int i, route;

	called = calling;
	for (i = 0; i < MAX_PARAMETERS; i++) {
		for (route = 0; route < NR_ROUTES; route++) {
			typeof(**arguments) *argument = &arguments[i][route];

			if (!argument->err)
				argument->err = kctf_arg_read(&argument->arg, regs, &copy,
							      &argument->value);
		}
	}
	return 0;
}

static const char *verdict(unsigned int i, enum route route)
{
	int err = arguments[i][route].err;

	if (err)
		return err == -EOPNOTSUPP || route != BY_ADDRESS ? "refused" : "missed";
	return arguments[i][route].value == called->values[i] ? "right" : "wrong";
}

static int call_all(unsigned long address, unsigned int number)
{
	const struct known_call *files[] = { calls_of_first, calls_of_second, calls_of_untracked,
					     calls_of_viewless, calls_of_clang };
	struct kprobe *probe = kzalloc(sizeof(*probe), GFP_KERNEL);
	unsigned int i;
	int err;

	if (!probe)
		return -ENOMEM;
	probe->addr = (void *)address;
	probe->pre_handler = on_call;
	called = NULL;
	err = register_kprobe(probe);
	for (i = 0; !err && i < ARRAY_SIZE(files); i++) {
		calling = &files[i][number];
		calling->call();
	}
	if (!err)
		unregister_kprobe(probe);
	kfree(probe);
	return err ?: called ? 0 : -ESRCH;
}

/* Leaves a name that finds nothing for a short prototype, which a namesake may well have too. */
static void number_name(const struct kctf_dict *view, struct kctf_type function,
			unsigned int number)
{
	struct kctf_type other;
	unsigned int i = 0;

	do
		snprintf(numbered, sizeof(numbered), "callee_%u___%u", number, ++i);
	while (!kctf_find_symbol(view, numbered, &other) &&
	       (kctf_function_arity(function, NULL) < 4 || !kctf_types_same(function, other)));
}

static int try_function(const struct kctf_dict *view, unsigned long address, unsigned int number)
{
	struct kctf_type function;
	unsigned int i, len = 0;
	int err = kctf_find_symbol_at(view, address + 1, &function);
	const char *source = err ? "" : kbasename(kctf_symbol_source(function));

	if (!err)
		number_name(view, function, number);
	for (i = 0; !err && i < MAX_PARAMETERS; i++) {
		char which[8];

		snprintf(which, sizeof(which), "p%u", i);
		arguments[i][BY_ADDRESS].err =
			kctf_find_arg_of(function, which, &arguments[i][BY_ADDRESS].arg, NULL);
		arguments[i][BY_NAME].err =
			kctf_find_arg(view, name, which, &arguments[i][BY_NAME].arg);
		arguments[i][BY_NUMBER].err =
			kctf_find_arg(view, numbered, which, &arguments[i][BY_NUMBER].arg);
	}
	err = err ?: call_all(address, number);
	for (i = 0; !err && i < called->nr_parameters; i++)
		len += scnprintf(report + len, sizeof(report) - len, "%s %s p%u %s %s %s\n", name,
				 called->source, i,
				 strcmp(source, called->source) ? "misplaced" :
								  verdict(i, BY_ADDRESS),
				 verdict(i, BY_NAME), verdict(i, BY_NUMBER));
	return err;
}

static int set_function(const char *line, const struct kernel_param *unused)
{
	struct kctf_dict *view;
	unsigned long address;
	unsigned int number;
	int err;

	*report = '\0';
	if (sscanf(line, "%lx %*s %127s", &address, name) != 2 ||
	    sscanf(name, "callee_%u", &number) != 1)
		return -EINVAL;
	view = kctf_dict_get_for_address(address);
	err = PTR_ERR_OR_ZERO(view) ?: try_function(view, address, number);
	kctf_dict_put(view);
	return err;
}

static int get_report(char *buffer, const struct kernel_param *unused)
{
	return scnprintf(buffer, PAGE_SIZE, "%s", report);
}

module_param_call(function, set_function, get_report, NULL, 0600);

MODULE_DESCRIPTION("Calls cloned functions with known values");
MODULE_LICENSE("GPL");
