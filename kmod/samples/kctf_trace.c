// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * DOC: kctf_trace
 *
 * A tracer that knows no layout, on kctf's public API alone::
 *
 *	echo 'vfs_read $file->f_path.dentry->d_name.name $3' >/proc/kctf_trace
 *	cat /proc/kctf_trace
 *	echo clear >/proc/kctf_trace
 *
 * Each expression has one $NAME, $NUMBER or $retval. With $retval, the line is
 * written when the function returns, from the arguments that it was called with;
 * but memory, and a struct that was passed on the stack, is read as it is by then.
 * Reading takes the lines that have gathered.
 */

#include <linux/ctype.h>
#include <linux/kctf.h>
#include <linux/kfifo.h>
#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/security.h>
#include <linux/slab.h>

#define MAX_EXPRESSIONS	8
#define MAX_COMMAND	1024
#define LINE_SIZE	1024
#define BUFFER_SIZE	65536
#define LOCK_ATTEMPTS	10000

struct expression {
	const char *text;
	struct kctf_arg arg;
	struct kctf_accessor *accessor;
	bool is_result;
};

struct probe {
	struct list_head node;
	struct kretprobe kretprobe;	/* without $retval, only its kprobe is used */
	bool waits_for_return;
	char *command;			/* holds the function's name and the texts */
	unsigned int nr_expressions;
	struct expression expressions[MAX_EXPRESSIONS];
};

/* The roots of one call. */
struct call {
	struct {
		struct kctf_arg_copy copy;
		u64 root;
		int err;
	} args[MAX_EXPRESSIONS];
};

/* A kprobe that is hit within a handler is skipped, so a CPU needs only one of these. */
struct scratch {
	struct call call;
	char line[LINE_SIZE];
};

static struct scratch __percpu *scratch;
static DEFINE_MUTEX(control_lock);	/* for the list, and for reading the lines */
static LIST_HEAD(probes);
static DEFINE_RAW_SPINLOCK(writers_lock);
static DEFINE_KFIFO(lines, char, BUFFER_SIZE);
static atomic_t lost;

static void fetch_args(const struct probe *probe, struct call *call, struct pt_regs *regs,
		       bool results)
{
	unsigned int i;

	for (i = 0; i < probe->nr_expressions; i++) {
		if (probe->expressions[i].is_result == results)
			call->args[i].err = kctf_arg_read(&probe->expressions[i].arg, regs,
							  &call->args[i].copy, &call->args[i].root);
	}
}

/* Never waits for long: the handler may have interrupted anything. */
static void add_line(const char *line, size_t len)
{
	unsigned int attempts = 0;
	unsigned long flags;

	while (!raw_spin_trylock_irqsave(&writers_lock, flags)) {
		if (++attempts == LOCK_ATTEMPTS) {
			atomic_inc(&lost);
			return;
		}
		cpu_relax();
	}
	if (kfifo_avail(&lines) >= len)
		kfifo_in(&lines, line, len);
	else
		atomic_inc(&lost);
	raw_spin_unlock_irqrestore(&writers_lock, flags);
}

static void report(const struct probe *probe, const struct call *call)
{
	static const struct kctf_format format = {
		.skip_zeros = true, .stop_when_full = true, .max_depth = 3
	};
	char *line = this_cpu_ptr(scratch)->line;
	size_t len, room = LINE_SIZE - 1;
	unsigned int i;

	len = scnprintf(line, room, "%d %s:", task_pid_nr(current), probe->kretprobe.kp.symbol_name);
	for (i = 0; i < probe->nr_expressions; i++) {
		int printed;

		len += scnprintf(line + len, room - len, " %s=", probe->expressions[i].text);
		printed = call->args[i].err ?:
			  kctf_read_text(probe->expressions[i].accessor, call->args[i].root, &format,
					 line + len, room - len);
		if (printed < 0)
			len += scnprintf(line + len, room - len, "<%pe>", ERR_PTR(printed));
		else
			len = min(len + printed, room - 1);
	}
	line[len++] = '\n';
	add_line(line, len);
}

static int on_call(struct kprobe *kprobe, struct pt_regs *regs)
{
	const struct probe *probe = container_of(kprobe, struct probe, kretprobe.kp);
	struct call *call = &this_cpu_ptr(scratch)->call;

	fetch_args(probe, call, regs, false);
	report(probe, call);
	return 0;
}

/* Return: NULL if the probe has been removed since the call began. */
static const struct probe *probe_of(struct kretprobe_instance *instance)
{
	struct kretprobe *kretprobe = get_kretprobe(instance);

	return kretprobe ? container_of(kretprobe, struct probe, kretprobe) : NULL;
}

static int on_entry(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	const struct probe *probe = probe_of(instance);

	if (probe)
		fetch_args(probe, (void *)instance->data, regs, false);
	return !probe;
}

static int on_return(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	const struct probe *probe = probe_of(instance);

	if (probe) {
		fetch_args(probe, (void *)instance->data, regs, true);
		report(probe, (void *)instance->data);
	}
	return 0;
}

/* Cuts off the next word; spaces within parentheses are part of it. */
static char *next_word(char **rest)
{
	char *word = skip_spaces(*rest), *end;
	int depth = 0;

	for (end = word; *end && (depth > 0 || !isspace(*end)); end++)
		depth += (*end == '(') - (*end == ')');
	*rest = *end ? end + 1 : end;
	*end = '\0';
	return *word ? word : NULL;
}

/* Return: the length of the name after a '$'. */
static size_t name_length(const char *name)
{
	size_t len = 0;

	while (isalnum(name[len]) || name[len] == '_')
		len++;
	return len;
}

static int split_command(struct probe *probe)
{
	char *rest = probe->command, *word;

	probe->kretprobe.kp.symbol_name = next_word(&rest);
	while ((word = next_word(&rest))) {
		struct expression *expression = &probe->expressions[probe->nr_expressions];
		const char *dollar = strchr(word, '$');

		if (probe->nr_expressions == MAX_EXPRESSIONS || !dollar) {
			pr_err("%s: give up to %d expressions, each with a $NAME, $NUMBER or $retval\n",
			       word, MAX_EXPRESSIONS);
			return -EINVAL;
		}
		expression->text = word;
		expression->is_result = str_has_prefix(dollar, "$retval") &&
					name_length(dollar + 1) == strlen("retval");
		probe->waits_for_return |= expression->is_result;
		probe->nr_expressions++;
	}
	return probe->kretprobe.kp.symbol_name ? 0 : -EINVAL;
}

static const char *why_no_argument(int err)
{
	switch (err) {
	case -EOPNOTSUPP:
		return "its place is not certain, as in a compiler's clone";
	case -ENOTUNIQ:
		return "several functions have this name";
	case -ENOENT:
		return "no such function or parameter in the types; try $NUMBER";
	default:
		return "the function has no such value";
	}
}

static int compile_expression(const struct kctf_dict *dict, const char *function,
			      struct expression *expression)
{
	size_t start = strchr(expression->text, '$') + 1 - expression->text;
	size_t len = name_length(expression->text + start);
	char *which = kstrndup(expression->text + start, len, GFP_KERNEL);
	char *rooted = kstrdup(expression->text, GFP_KERNEL);
	struct kctf_blame blame;
	int err = -ENOMEM;

	if (!which || !rooted)
		goto out;
	err = kctf_find_arg(dict, function, which, &expression->arg);
	if (err) {
		pr_err("%s: $%s: %s\n", function, which, why_no_argument(err));
		goto out;
	}
	/* To kctf the root is a bare "$". Spaces keep the blame's offsets right. */
	memset(rooted + start, ' ', len);
	expression->accessor = kctf_accessor_compile(expression->arg.type, rooted, &blame);
	err = PTR_ERR_OR_ZERO(expression->accessor);
	if (err)
		pr_err("%s: at \"%.*s\": %s\n", expression->text, blame.length,
		       expression->text + blame.start, blame.reason);
out:
	kfree(rooted);
	kfree(which);
	return err;
}

/* The accessors hold the dict, and with it the types of the arguments. */
static int compile_expressions(struct probe *probe)
{
	const struct kprobe *kprobe = &probe->kretprobe.kp;
	struct kctf_dict *dict = kctf_dict_get_for_address((unsigned long)kprobe->addr);
	const char *colon = strchr(kprobe->symbol_name, ':');
	int err = PTR_ERR_OR_ZERO(dict);
	unsigned int i;

	if (err)
		pr_err("%s: its module has no usable types (%pe)\n", kprobe->symbol_name, dict);
	for (i = 0; !err && i < probe->nr_expressions; i++)
		err = compile_expression(dict, colon ? colon + 1 : kprobe->symbol_name,
					 &probe->expressions[i]);
	kctf_dict_put(dict);
	return err;
}

/* Disabled at first: registering gives the address, and the address gives the types. */
static int attach(struct probe *probe)
{
	struct kretprobe *kretprobe = &probe->kretprobe;
	int err;

	kretprobe->kp.flags = KPROBE_FLAG_DISABLED;
	if (probe->waits_for_return) {
		kretprobe->entry_handler = on_entry;
		kretprobe->handler = on_return;
		kretprobe->data_size = sizeof(struct call);
		kretprobe->maxactive = max(64U, 4 * num_possible_cpus());
		err = register_kretprobe(kretprobe);
	} else {
		kretprobe->kp.pre_handler = on_call;
		err = register_kprobe(&kretprobe->kp);
	}
	if (err)
		pr_err("%s: cannot be probed (%pe)\n", kretprobe->kp.symbol_name, ERR_PTR(err));
	return err;
}

/* Waits for running handlers. */
static void detach(struct probe *probe)
{
	if (probe->waits_for_return)
		unregister_kretprobe(&probe->kretprobe);
	else
		unregister_kprobe(&probe->kretprobe.kp);
	atomic_add(probe->kretprobe.nmissed + probe->kretprobe.kp.nmissed, &lost);
}

static void free_probe(struct probe *probe)
{
	unsigned int i;

	for (i = 0; i < probe->nr_expressions; i++)
		kctf_accessor_free(probe->expressions[i].accessor);
	kfree(probe->command);
	kfree(probe);
}

static int add_probe(const char *command)
{
	struct probe *probe = kzalloc(sizeof(*probe), GFP_KERNEL);
	int err;

	if (!probe)
		return -ENOMEM;
	probe->command = kstrdup(command, GFP_KERNEL);
	err = probe->command ? split_command(probe) ?: attach(probe) : -ENOMEM;
	if (err)
		goto free;
	err = compile_expressions(probe) ?: enable_kprobe(&probe->kretprobe.kp);
	if (err)
		goto detach;
	list_add(&probe->node, &probes);
	return 0;

detach:
	detach(probe);
free:
	free_probe(probe);
	return err;
}

static void remove_probes(void)
{
	struct probe *probe, *next;

	list_for_each_entry_safe(probe, next, &probes, node) {
		list_del(&probe->node);
		detach(probe);
		free_probe(probe);
	}
}

/* This shows kernel memory, which a kernel that is locked down keeps even from root. */
static int check_access(void)
{
	return capable(CAP_SYS_ADMIN) ? security_locked_down(LOCKDOWN_KPROBES) : -EPERM;
}

static ssize_t trace_write(struct file *file, const char __user *from, size_t size, loff_t *pos)
{
	int err = size > MAX_COMMAND ? -E2BIG : check_access();
	char *command = err ? ERR_PTR(err) : memdup_user_nul(from, size);

	if (IS_ERR(command))
		return PTR_ERR(command);
	mutex_lock(&control_lock);
	if (sysfs_streq(command, "clear"))
		remove_probes();
	else
		err = add_probe(command);
	mutex_unlock(&control_lock);
	kfree(command);
	return err ?: (ssize_t)size;
}

/*
 * One open takes only what had gathered by its first read. Otherwise, tracing
 * vfs_read would keep cat busy with its own reads for ever.
 */
static ssize_t trace_read(struct file *file, char __user *to, size_t size, loff_t *pos)
{
	unsigned long left = (unsigned long)file->private_data;
	unsigned int copied = 0;
	int err = check_access();
	int dropped;

	if (err)
		return err;
	mutex_lock(&control_lock);
	if (!*pos)
		left = kfifo_len(&lines);
	err = kfifo_to_user(&lines, to, min_t(size_t, size, left), &copied);
	file->private_data = (void *)(left - copied);
	*pos += copied;
	mutex_unlock(&control_lock);

	dropped = atomic_xchg(&lost, 0);
	if (dropped)
		pr_warn_ratelimited("%d lines were lost\n", dropped);
	return err ?: (ssize_t)copied;
}

static const struct proc_ops trace_ops = {
	.proc_open = nonseekable_open,
	.proc_read = trace_read,
	.proc_write = trace_write,
};

static int __init tracer_init(void)
{
	scratch = alloc_percpu(struct scratch);
	if (scratch && proc_create(KBUILD_MODNAME, 0600, NULL, &trace_ops))
		return 0;
	free_percpu(scratch);
	return -ENOMEM;
}
module_init(tracer_init);

static void __exit tracer_exit(void)
{
	remove_proc_entry(KBUILD_MODNAME, NULL);
	remove_probes();
	free_percpu(scratch);
}
module_exit(tracer_exit);

MODULE_DESCRIPTION("Traces typed expressions over the arguments of kernel functions");
MODULE_LICENSE("GPL");
