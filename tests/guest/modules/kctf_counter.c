// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Makes each "any context" call, with interrupts off, on every type and symbol of a view,
 * and notes the dearest. Under QEMU's -icount shift=0, a cycle is an instruction.
 *
 * Reading the parameter "report" gives lines of "CALL CYCLES SUBJECT". The call is
 * "unprinted" if the object at the parameter "address" could not be printed whole.
 */

#include <linux/kctf.h>
#include <linux/module.h>
#include <linux/sizes.h>
#include <linux/timex.h>
#include <linux/vmalloc.h>

#define ARENA_SIZE	SZ_8M
#define PARTS_ASKED	3
#define LOOP_TURNS	1000000

static char *module = "vmlinux";
module_param(module, charp, 0);

static char *type;
module_param(type, charp, 0);
MODULE_PARM_DESC(type, "Try only this type");

static char *query = "absent";
module_param(query, charp, 0);
MODULE_PARM_DESC(query, "A path or name to look up besides those that the types have");

static unsigned int stride = 1;
module_param(stride, uint, 0);

static char *expression;
module_param(expression, charp, 0);
MODULE_PARM_DESC(expression, "Only walk this, and print its items");

static unsigned long address;
module_param(address, ulong, 0);
MODULE_PARM_DESC(address, "An object of that type, to print besides the made-up ones");

/* The words of made-up objects: what costs most to print differs from type to type. */
enum filling { ZEROS, WILD_POINTERS, FUNCTION_POINTERS, STRING_POINTERS, LETTERS, NR_FILLINGS };

static struct record {
	const char *call;
	u64 cycles;
	char subject[40];
} records[40];

static unsigned long *arenas[NR_FILLINGS];
static struct kctf_dict *dict;
static const char *subject;
static char *buffer;

static void note(const char *call, u64 cycles)
{
	struct record *record = records;

	while (record->call && record->call != call && strcmp(record->call, call))
		record++;
	record->call = call;
	if (cycles > record->cycles) {
		record->cycles = cycles;
		strscpy(record->subject, subject, sizeof(record->subject));
	}
	cond_resched();
}

#define count(call, ...) ({				\
	typeof(call(__VA_ARGS__)) result;		\
	u64 cycles;					\
							\
	local_irq_disable();				\
	cycles = get_cycles();				\
	result = call(__VA_ARGS__);			\
	cycles = get_cycles() - cycles;			\
	local_irq_enable();				\
	note(#call, cycles);				\
	result;						\
})

/* Two instructions a turn, to show that cycles are what they are taken for. */
static int known_loop(unsigned long turns)
{
	asm volatile("1: dec %0; jnz 1b" : "+r" (turns));
	return 0;
}

static void try_printing(struct kctf_type root, const void *object)
{
	static const struct kctf_format formats[] = {
		{}, { .indent = true, .skip_zeros = true, .max_elements = U16_MAX },
		{ .readable = true, .hex = true, .max_elements = U16_MAX },
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(formats); i++)
		count(kctf_print, root, object, &formats[i], buffer, i ? ARENA_SIZE : 256);
}

static void try_reading(struct kctf_accessor *accessor)
{
	u64 value, place = (unsigned long)arenas[LETTERS];

	if (IS_ERR(accessor))
		return;
	count(kctf_read, accessor, place, &value);
	count(kctf_read_bytes, accessor, place + 1, buffer, ARENA_SIZE);
	count(kctf_read_string, accessor, place, buffer, ARENA_SIZE);
	count(kctf_read_text, accessor, place, NULL, buffer, ARENA_SIZE);
	kctf_accessor_free(accessor);
}

static void try_members(struct kctf_type root)
{
	struct kctf_iter iter = { .flatten = true };
	s64 size = count(kctf_type_size, root);
	struct kctf_member member;
	unsigned int i;

	count(kctf_find_member, root, query, &member);
	count(kctf_member_at, root, 0, &member);
	count(kctf_member_at, root, size - 1, &member);
	for (i = 0; i < PARTS_ASKED && count(kctf_next_member, root, &iter, &member) > 0; i++)
		count(kctf_find_member, root, member.name, &member);
}

static void try_enumerators(struct kctf_type root)
{
	struct kctf_constant constant;
	struct kctf_enumerator found;
	struct kctf_iter iter = {};

	if (count(kctf_next_enumerator, root, &iter, &found) <= 0)
		return;
	count(kctf_find_enumerator, dict, found.name, &found);
	count(kctf_find_constant, dict, found.name, &constant);
	count(kctf_enumerator_of, root, 0x12345678, &found);
	snprintf(buffer, ARENA_SIZE, "%s.%s", kctf_type_name(root), query);
	count(kctf_find_enumerator, dict, buffer, &found);
}

static void try_type(struct kctf_type root, struct kctf_type other)
{
	struct kctf_type target;
	unsigned int i;

	count(kctf_type_resolve, root);
	count(kctf_type_target, root, &target);
	count(kctf_type_align, root);
	count(kctf_type_encoding, root);
	count(kctf_array_length, root);
	count(kctf_type_declare, root, "x", buffer, ARENA_SIZE);
	count(kctf_types_same, root, other);
	try_members(root);
	try_enumerators(root);
	try_reading(kctf_accessor_compile(root, "$", NULL));
	for (i = 0; i < NR_FILLINGS; i++)
		try_printing(root, arenas[i]);
}

static void try_symbol(const char *name, struct kctf_type symbol)
{
	int arity = count(kctf_function_arity, symbol, NULL);
	const char *parameter;
	struct kctf_type found;
	struct kctf_arg arg;
	char last[12];

	count(kctf_find_symbol, dict, name, &found);
	count(kctf_type_declare, symbol, name, buffer, ARENA_SIZE);
	count(kctf_function_param, symbol, arity - 1, &found, &parameter);
	snprintf(last, sizeof(last), "%d", arity);
	count(kctf_find_arg, dict, name, last, &arg);
	count(kctf_explain_arg, dict, name, query);
}

static void try_view(void)
{
	struct kctf_iter types = {}, symbols = {};
	struct kctf_type listed, found, previous = {};
	unsigned int seen = 0;
	const char *name;

	count(kctf_find_type, dict, query, &found);
	count(kctf_find_symbol, dict, query, &found);
	while (count(kctf_next_type, dict, &types, &listed)) {
		subject = kctf_type_name(listed);
		/* Namesakes are listed one after the other, and are the dearest to compare. */
		if (!(seen++ % stride))
			try_type(listed, previous);
		count(kctf_find_type, dict, subject, &found);
		previous = listed;
	}
	while (count(kctf_next_symbol, dict, &symbols, &name, &listed)) {
		subject = name;
		if (!(seen++ % stride))
			try_symbol(name, listed);
	}
}

static int try_one_type(void)
{
	struct kctf_type found;
	int err = count(kctf_find_type, dict, type, &found);

	if (err)
		return err;
	try_type(found, found);
	if (address) {
		try_printing(found, (const void *)address);
		if (count(kctf_print, found, (const void *)address, NULL, buffer, ARENA_SIZE) < 0)
			note("unprinted", 0);
	}
	return 0;
}

static int try_walk(void)
{
	static const struct kctf_format format = { .readable = true, .max_elements = U16_MAX };
	struct kctf_accessor *accessor;
	struct kctf_walk walk = {};
	int status;

	accessor = kctf_accessor_compile_in(&(struct kctf_scope) {}, expression, NULL);
	if (IS_ERR(accessor))
		return PTR_ERR(accessor);
	while ((status = count(kctf_walk_next, accessor, &walk))) {
		if (status > 0)
			count(kctf_read_text, walk.accessor, walk.item, &format, buffer,
			      ARENA_SIZE);
	}
	kctf_accessor_free(accessor);
	return 0;
}

static int get_report(char *text, const struct kernel_param *parameter)
{
	const struct record *record;
	int len = 0;

	for (record = records; record->call; record++)
		len += sysfs_emit_at(text, len, "%s %llu %s\n", record->call, record->cycles,
				     record->subject);
	return len;
}
module_param_call(report, NULL, get_report, NULL, 0444);

static int fill_arenas(void)
{
	static char string[300];
	const unsigned long words[NR_FILLINGS] = {
		[WILD_POINTERS] = (unsigned long)ERR_PTR(-MAX_ERRNO) - SZ_4M + 0x55,
		[FUNCTION_POINTERS] = (unsigned long)kctf_print,
		[STRING_POINTERS] = (unsigned long)string,
		[LETTERS] = REPEAT_BYTE('x'),
	};
	unsigned int i;

	memset(string, 1, sizeof(string));
	for (i = 0; i < NR_FILLINGS; i++) {
		arenas[i] = vmalloc(ARENA_SIZE);
		if (!arenas[i])
			return -ENOMEM;
		memset_l(arenas[i], words[i], ARENA_SIZE / sizeof(long));
	}
	return 0;
}

static int __init counter_init(void)
{
	unsigned int i;
	int err;

	dict = kctf_dict_get(module);
	if (IS_ERR(dict))
		return PTR_ERR(dict);
	buffer = vmalloc(ARENA_SIZE);
	err = buffer ? fill_arenas() : -ENOMEM;
	subject = type ?: "-";
	count(known_loop, LOOP_TURNS);
	if (!err && expression)
		err = try_walk();
	else if (!err && type)
		err = try_one_type();
	else if (!err)
		try_view();

	for (i = 0; i < NR_FILLINGS; i++)
		vfree(arenas[i]);
	vfree(buffer);
	kctf_dict_put(dict);
	return err;
}
module_init(counter_init);

static void __exit counter_exit(void)
{
}
module_exit(counter_exit);

MODULE_DESCRIPTION("Counts the instructions of kctf's calls, for its tests");
MODULE_LICENSE("GPL");
