// SPDX-License-Identifier: GPL-2.0-or-later

#include <linux/fs.h>
#include <linux/sched.h>

#include "fixtures.h"

static struct kctf_type symbol_named(struct kunit *test, const char *name)
{
	struct kctf_type type;

	KUNIT_ASSERT_EQ_MSG(test, kctf_find_symbol(test->priv, name, &type), 0, "%s", name);
	return type;
}

static void kinds_names_and_targets(struct kunit *test)
{
	static const enum kctf_kind chain[] = {
		KCTF_ARRAY, KCTF_POINTER, KCTF_TYPEDEF, KCTF_TYPEDEF, KCTF_INTEGER
	};
	struct kctf_type type = type_named(test, "pid_t *[3]");
	unsigned int i;

	KUNIT_EXPECT_EQ(test, kctf_array_length(type), 3);
	for (i = 0; i < ARRAY_SIZE(chain); i++) {
		KUNIT_EXPECT_EQ(test, kctf_type_kind(type), chain[i]);
		KUNIT_EXPECT_EQ(test, kctf_type_target(type, &type),
				chain[i] == KCTF_INTEGER ? -EINVAL : 0);
	}
	KUNIT_EXPECT_STREQ(test, kctf_type_name(type), "int");
	KUNIT_EXPECT_STREQ(test, kctf_type_name(type_named(test, "inode *")), "");
	KUNIT_EXPECT_EQ(test, kctf_type_kind(type_named(test, "void")), KCTF_VOID);
	KUNIT_EXPECT_EQ(test, kctf_type_kind(kctf_type_resolve(type_named(test, "atomic_t"))),
			KCTF_STRUCT);
	KUNIT_EXPECT_EQ(test, kctf_type_encoding(type_named(test, "s8")), KCTF_SIGNED | KCTF_CHAR);
	KUNIT_EXPECT_EQ(test, kctf_type_encoding(type_named(test, "u64")), 0);
	KUNIT_EXPECT_EQ(test, kctf_type_encoding(type_named(test, "bool")), KCTF_BOOL);
	KUNIT_EXPECT_EQ(test, kctf_type_encoding(type_named(test, "int *")), -EINVAL);
}

static void a_zeroed_type_is_harmless(struct kunit *test)
{
	struct kctf_enumerator enumerator;
	struct kctf_type none = {}, type;
	struct kctf_member member;
	struct kctf_iter iter = {};
	char text[8];

	KUNIT_EXPECT_EQ(test, kctf_type_kind(kctf_type_resolve(none)), KCTF_UNKNOWN);
	KUNIT_EXPECT_STREQ(test, kctf_type_name(none), "");
	KUNIT_EXPECT_FALSE(test, kctf_types_same(none, none) || kctf_type_is_percpu(none));
	KUNIT_EXPECT_LT(test, kctf_type_declare(none, NULL, text, sizeof(text)), 0);
	KUNIT_EXPECT_LT(test, kctf_type_align(none), 0);
	KUNIT_EXPECT_LT(test, kctf_array_length(none), 0);
	KUNIT_EXPECT_LT(test, kctf_function_param(none, 0, &type, NULL), 0);
	KUNIT_EXPECT_LT(test, kctf_enumerator_of(none, 0, &enumerator), 0);
	KUNIT_EXPECT_LT(test, kctf_next_member(none, &iter, &member), 0);
	KUNIT_EXPECT_LT(test, kctf_member_at(none, 0, &member), 0);
	KUNIT_EXPECT_LT(test, kctf_print(none, text, NULL, text, sizeof(text)), 0);
	KUNIT_EXPECT_TRUE(test, IS_ERR(kctf_accessor_compile(none, "$", NULL)));
}

static void declarations(struct kunit *test)
{
	char text[40];

	kctf_type_declare(member_named(test, "fixture", "release").type, "f", text, sizeof(text));
	KUNIT_EXPECT_STREQ(test, text, "void (*f)(const void *)");
	kctf_type_declare(type_named(test, "inode **[2][3]"), NULL, text, sizeof(text));
	KUNIT_EXPECT_STREQ(test, text, "struct inode **[2][3]");
	KUNIT_EXPECT_EQ(test, kctf_type_declare(type_named(test, "inode"), "x", text, 4), 14);
	KUNIT_EXPECT_STREQ(test, text, "str");
}

#define EXPECT_ALIGN(type) \
	KUNIT_EXPECT_EQ(test, kctf_type_align(type_named(test, #type)), __alignof__(type))

static void alignments_are_the_compilers(struct kunit *test)
{
	EXPECT_ALIGN(u8[9]);
	EXPECT_ALIGN(u8 *);
	EXPECT_ALIGN(struct fixture);
	EXPECT_ALIGN(struct fixture_leaf);
	EXPECT_ALIGN(struct fixture_bits);
	EXPECT_ALIGN(struct fixture_packed_arg);
	EXPECT_ALIGN(struct fixture_crossing);
	EXPECT_ALIGN(struct inode);
}

static void functions_and_variables(struct kunit *test)
{
	struct kctf_type function = symbol_named(test, "vfs_read"), type;
	bool is_variadic;

	KUNIT_EXPECT_EQ(test, kctf_function_arity(function, &is_variadic), 4);
	KUNIT_EXPECT_FALSE(test, is_variadic);
	KUNIT_ASSERT_EQ(test, kctf_function_param(function, 0, &type, NULL), 0);
	KUNIT_EXPECT_TRUE(test, kctf_types_same(type, type_named(test, "struct file *")));
	KUNIT_EXPECT_EQ(test, kctf_function_param(function, 4, &type, NULL), -ERANGE);
	KUNIT_ASSERT_EQ(test, kctf_type_target(function, &type), 0);
	KUNIT_EXPECT_STREQ(test, kctf_type_name(type), "ssize_t");
	KUNIT_EXPECT_EQ(test, kctf_function_arity(symbol_named(test, "snprintf"), &is_variadic), 3);
	KUNIT_EXPECT_TRUE(test, is_variadic);
	KUNIT_EXPECT_TRUE(test, kctf_type_is_percpu(symbol_named(test, "runqueues")));
	KUNIT_EXPECT_FALSE(test, kctf_type_is_percpu(symbol_named(test, "init_task")));
}

static void sameness_holds_across_dicts(struct kunit *test)
{
	struct kctf_dict *vmlinux = kctf_dict_get_for_address((unsigned long)kernel_read + 1);
	struct kctf_type theirs;

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, vmlinux);
	KUNIT_EXPECT_EQ(test, kctf_find_type(vmlinux, "fixture", &theirs),
			__is_defined(MODULE) ? -ENOENT : 0);
	KUNIT_EXPECT_EQ(test, kctf_find_type(vmlinux, "list_head", &theirs), 0);
	KUNIT_EXPECT_TRUE(test,
			  kctf_types_same(theirs, member_named(test, "fixture", "link").type));
	KUNIT_EXPECT_FALSE(test, kctf_types_same(theirs, type_named(test, "hlist_node")));
	KUNIT_EXPECT_FALSE(test, kctf_types_same(theirs, type_named(test, "list_head *")));
	KUNIT_EXPECT_TRUE(test, kctf_types_same(type_named(test, "pid_t[2]"),
						type_named(test, "int[2]")));
	KUNIT_EXPECT_FALSE(test, kctf_types_same(type_named(test, "int[2]"),
						 type_named(test, "int[3]")));
	kctf_dict_put(vmlinux);
}

static void an_address_gives_its_modules_dict(struct kunit *test)
{
	struct kctf_dict *own = kctf_dict_get_for_address((unsigned long)fixture_many);
	struct kctf_dict *expected = kctf_dict_get(__is_defined(MODULE) ? KBUILD_MODNAME : "vmlinux");

	KUNIT_EXPECT_NOT_ERR_OR_NULL(test, own);
	KUNIT_EXPECT_PTR_EQ(test, own, expected);
	kctf_dict_put(expected);
	kctf_dict_put(own);
	KUNIT_EXPECT_EQ(test, PTR_ERR(kctf_dict_get_for_address(0)), -ENOENT);
	KUNIT_EXPECT_EQ(test, PTR_ERR(kctf_dict_get_for_address((unsigned long)test)), -ENOENT);
}

static void expect_member_names(struct kunit *test, bool flatten, const char *expected)
{
	struct kctf_type type = type_named(test, "fixture");
	struct kctf_iter iter = { .flatten = flatten };
	struct kctf_member member;
	char names[128] = "";

	while (kctf_next_member(type, &iter, &member) > 0) {
		strlcat(names, member.name, sizeof(names));
		strlcat(names, ",", sizeof(names));
		if (!strcmp(member.name, "high"))
			KUNIT_EXPECT_EQ(test, member.bit_offset,
					offsetof(struct fixture, high) * 8);
	}
	KUNIT_EXPECT_STREQ(test, names, expected);
}

static void iterating_over_members_and_enumerators(struct kunit *test)
{
	struct kctf_type flags = type_named(test, "fixture_flags");
	struct kctf_enumerator found;
	struct kctf_iter iter = {};
	u64 sum = 0;

	expect_member_names(test, false,
			    "small,colour,flags,,leaf,bits,text,next,opaque,release,link,");
	expect_member_names(test, true,
			    "small,colour,flags,whole,low,high,leaf,bits,text,next,opaque,release,link,");
	while (kctf_next_enumerator(flags, &iter, &found) > 0)
		sum += found.value;
	KUNIT_EXPECT_EQ(test, sum, FIXTURE_READ + FIXTURE_WRITE + FIXTURE_SYNC);
	KUNIT_ASSERT_EQ(test, kctf_enumerator_of(flags, FIXTURE_WRITE, &found), 0);
	KUNIT_EXPECT_STREQ(test, found.name, "FIXTURE_WRITE");
	KUNIT_EXPECT_EQ(test, kctf_enumerator_of(flags, 8, &found), -ENOENT);
}

static void iterating_over_a_whole_view(struct kunit *test)
{
	struct kctf_iter types = {}, symbols = {};
	unsigned int seen = 0;
	struct kctf_type type;
	const char *name;

	while (kctf_next_type(test->priv, &types, &type))
		seen += !strcmp(kctf_type_name(type), "fixture") ||
			!strcmp(kctf_type_name(type), "n_tty_data");
	while (kctf_next_symbol(test->priv, &symbols, &name, &type))
		seen += !strcmp(name, "fixture_many") ||
			(!strcmp(name, "runqueues") && kctf_type_is_percpu(type));
	KUNIT_EXPECT_EQ(test, seen, 4);
}

static void the_member_at_an_offset(struct kunit *test)
{
	struct kctf_type type = type_named(test, "fixture");
	size_t cell = offsetof(struct fixture, leaf.grid[1][0]);
	struct kctf_member member;

	KUNIT_ASSERT_EQ(test, kctf_member_at(type, cell + 1, &member), 0);
	KUNIT_EXPECT_STREQ(test, member.name, "grid");
	KUNIT_EXPECT_EQ(test, member.bit_offset, cell * 8);
	KUNIT_EXPECT_EQ(test, member.bit_size, 16);
	KUNIT_ASSERT_EQ(test, kctf_member_at(type, offsetof(struct fixture, bits) + 3, &member), 0);
	KUNIT_EXPECT_EQ(test, member.bit_offset, offsetof(struct fixture, bits) * 8 + 3);
	KUNIT_EXPECT_EQ(test, kctf_member_at(type, 1, &member), -ENOENT);
	KUNIT_EXPECT_EQ(test, kctf_member_at(type, sizeof(struct fixture), &member), -ERANGE);
}

static struct kunit_case inspect_cases[] = {
	KUNIT_CASE(kinds_names_and_targets),
	KUNIT_CASE(a_zeroed_type_is_harmless),
	KUNIT_CASE(declarations),
	KUNIT_CASE(alignments_are_the_compilers),
	KUNIT_CASE(functions_and_variables),
	KUNIT_CASE(sameness_holds_across_dicts),
	KUNIT_CASE(an_address_gives_its_modules_dict),
	KUNIT_CASE(iterating_over_members_and_enumerators),
	KUNIT_CASE(iterating_over_a_whole_view),
	KUNIT_CASE(the_member_at_an_offset),
	{}
};

static struct kunit_suite inspect_suite = {
	.name = "kctf_inspect",
	.init = get_fixtures,
	.exit = put_dict,
	.test_cases = inspect_cases,
};
kunit_test_suite(inspect_suite);
