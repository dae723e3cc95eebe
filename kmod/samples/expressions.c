// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The expressions of a probe: finds the arguments that they name, compiles them and prints them.
 *
 * To kctf, an argument is either the root, "$", or an index that is given at read time, "?".
 * It is an index if it follows '[' or ',', as in "fd[$1]" and "per_cpu(runqueues, $cpu)".
 */

#include <linux/ctype.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "tracer.h"

/* For each expression, since a handler runs with preemption off. */
#define MAX_STEPS	256
#define MAX_ITEMS	16

static bool readable;
module_param(readable, bool, 0600);
MODULE_PARM_DESC(readable,
		 "Print ports, IP addresses, modes and error pointers as people read them");

#define for_each_arg(arg, all) \
	for (arg = (all)->args; arg < (all)->args + (all)->nr_args; arg++)

static void describe_arg(struct arg *arg, const char *dollar)
{
	const char *before = dollar;

	arg->name = dollar + 1;
	while (isalnum(arg->name[arg->name_len]) || arg->name[arg->name_len] == '_')
		arg->name_len++;
	arg->is_result = arg->name_len == strlen("retval") && str_has_prefix(arg->name, "retval");
	while (before > arg->user->text && before[-1] == ' ')
		before--;
	arg->is_index = before > arg->user->text && (before[-1] == '[' || before[-1] == ',');
}

/* @text must outlive @all. */
int expressions_add(struct expressions *all, const char *text)
{
	struct expression *expression = &all->each[all->count];
	const char *dollar;

	if (all->count == MAX_EXPRESSIONS) {
		pr_err("%s: give up to %d expressions\n", text, MAX_EXPRESSIONS);
		return -EINVAL;
	}
	all->count++;
	expression->text = text;
	for (dollar = strchr(text, '$'); dollar; dollar = strchr(dollar + 1, '$')) {
		struct arg *arg = &all->args[all->nr_args];

		if (all->nr_args == MAX_ARGS) {
			pr_err("%s: a probe can use $ up to %d times\n", text, MAX_ARGS);
			return -EINVAL;
		}
		all->nr_args++;
		arg->user = expression;
		describe_arg(arg, dollar);
		all->needs_result |= arg->is_result;
	}
	return 0;
}

static int find_arg(struct arg *arg, const struct function *function)
{
	char *which = kstrndup(arg->name, arg->name_len, GFP_KERNEL);
	const char *reason;
	int err;

	if (!which)
		return -ENOMEM;
	if (function->is_shared)
		err = kctf_find_arg_of(function->type, which, &arg->place, &reason);
	else
		err = kctf_find_arg(function->view, function->name, which, &arg->place);
	if (err)
		pr_err("%s: $%s: %s\n", function->name, which, function->is_shared ? reason :
		       kctf_explain_arg(function->view, function->name, which));
	kfree(which);
	return err;
}

/* Puts "$" or "?" for the argument in @text. Spaces keep the blame's offsets right. */
static int add_to_scope(struct kctf_scope *scope, const struct arg *arg, char *text)
{
	char *name = text + (arg->name - arg->user->text);

	if (arg->is_index ? kctf_type_encoding(arg->place.type) < 0 : !!scope->root.dict) {
		pr_err("%s: an expression starts from one argument, and may use integer ones as indexes\n",
		       arg->user->text);
		return -EINVAL;
	}
	memset(name, ' ', arg->name_len);
	if (arg->is_index) {
		name[-1] = '?';
		scope->nr_indexes++;
	} else {
		scope->root = arg->place.type;
	}
	return 0;
}

static int compile(struct expressions *all, struct expression *expression,
		   const struct function *function)
{
	struct kctf_scope scope = { .module = function->module };
	char *text = kstrdup(expression->text, GFP_KERNEL);
	int err = text ? 0 : -ENOMEM;
	struct kctf_blame blame;
	struct arg *arg;

	for_each_arg(arg, all) {
		if (!err && arg->user == expression)
			err = find_arg(arg, function) ?: add_to_scope(&scope, arg, text);
	}
	if (!err) {
		expression->accessor = kctf_accessor_compile_in(&scope, text, &blame);
		err = PTR_ERR_OR_ZERO(expression->accessor);
		if (err)
			pr_err("%s: at \"%.*s\": %s\n", expression->text, blame.length,
			       expression->text + blame.start, blame.reason);
	}
	kfree(text);
	return err;
}

int expressions_compile(struct expressions *all, const struct function *function)
{
	unsigned int i;
	int err = 0;

	for (i = 0; !err && i < all->count; i++)
		err = compile(all, &all->each[i], function);
	return err;
}

void expressions_free(struct expressions *all)
{
	unsigned int i;

	for (i = 0; i < all->count; i++)
		kctf_accessor_free(all->each[i].accessor);
}

/* Call on entry to the function and, if the result is needed, again when it @has_returned. */
void expressions_fetch(const struct expressions *all, struct call *call, struct pt_regs *regs,
		       bool has_returned)
{
	unsigned int i;

	for (i = 0; i < all->nr_args; i++) {
		const struct arg *arg = &all->args[i];
		struct kctf_arg_copy *copy = &call->args[i].copy;
		u64 *root = &call->args[i].root;

		if (arg->is_result && has_returned)
			call->args[i].err = kctf_result_read(&arg->place, regs, copy, root);
		else if (arg->is_result)
			kctf_result_prepare(regs, copy);
		else if (!has_returned)
			call->args[i].err = kctf_arg_read(&arg->place, regs, copy, root);
	}
}

static int start_walk(const struct expressions *all, const struct expression *expression,
		      const struct call *call, struct kctf_walk *walk)
{
	unsigned int i, nr_indexes = 0;

	*walk = (struct kctf_walk) { .limit = MAX_STEPS };
	for (i = 0; i < all->nr_args; i++) {
		if (all->args[i].user != expression)
			continue;
		if (call->args[i].err)
			return call->args[i].err;
		if (!all->args[i].is_index)
			walk->root = call->args[i].root;
		else if (nr_indexes < KCTF_MAX_LOOPS)
			walk->indexes[nr_indexes++] = call->args[i].root;
	}
	return 0;
}

/* @status is what the walk last gave. Like the next two, this returns as scnprintf() does. */
static size_t print_item(const struct kctf_walk *walk, int status, char *buffer, size_t size)
{
	const struct kctf_format format = {
		.skip_zeros = true, .stop_when_full = true, .max_depth = 3,
		.readable = READ_ONCE(readable),
	};

	if (status > 0)
		status = kctf_read_text(walk->accessor, walk->item, &format, buffer, size);
	if (status < 0)
		return scnprintf(buffer, size, "<%pe>", ERR_PTR(status));
	return min_t(size_t, status, size - 1);
}

static size_t print_sequence(const struct kctf_accessor *accessor, struct kctf_walk *walk,
			     char *buffer, size_t size)
{
	size_t len = scnprintf(buffer, size, "[");
	unsigned int count = 0;
	int status;

	while (len < size - 1 && (status = kctf_walk_next(accessor, walk))) {
		if (status == -EAGAIN)
			continue;
		if (count)
			len += scnprintf(buffer + len, size - len, ", ");
		if (count++ == MAX_ITEMS)
			return len + scnprintf(buffer + len, size - len, "...]");
		len += print_item(walk, status, buffer + len, size - len);
	}
	return len + scnprintf(buffer + len, size - len, "]");
}

size_t expressions_print(const struct expressions *all, const struct call *call,
			 struct kctf_walk *walk, char *buffer, size_t size)
{
	const struct expression *expression;
	size_t len = 0;

	for (expression = all->each; expression < all->each + all->count && len < size - 1;
	     expression++) {
		const struct kctf_accessor *accessor = expression->accessor;
		int err = start_walk(all, expression, call, walk);

		len += scnprintf(buffer + len, size - len, " %s=", expression->text);
		if (!err && kctf_accessor_is_sequence(accessor))
			len += print_sequence(accessor, walk, buffer + len, size - len);
		else
			len += print_item(walk, err ?: kctf_walk_next(accessor, walk), buffer + len,
					  size - len);
	}
	return len;
}
