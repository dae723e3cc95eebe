// SPDX-License-Identifier: GPL-2.0-or-later
/* The harness installs tests/host/samples.py in each dialect, as modules' types. */

#include "with_dict.h"

/* What the samples describe. */
struct sample {
	int first;
	unsigned int narrow:8;
	int grid[2];
};

static const char *const modules[] = {
	"gnu_v3_le64", "gnu_v2_le64", "gnu_v1_upgraded_le64", "gnu_v1_le64",
	"illumos_v2_le64", "freebsd_v3_le64",
	"gnu_v3_be32", "gnu_v2_be32", "gnu_v1_upgraded_be32", "gnu_v1_be32",
	"illumos_v2_be32", "freebsd_v3_be32",
};

static void name_module(const char *const *module, char *description)
{
	strscpy(description, *module, KUNIT_PARAM_DESC_SIZE);
}

KUNIT_ARRAY_PARAM(modules, modules, name_module);

static void every_dialect_opens(struct kunit *test)
{
	const char *module = *(const char *const *)test->param_value;
	struct kctf_enumerator enumerator;
	struct kctf_type type;

	KUNIT_ASSERT_EQ(test, get_dict(test, module), 0);

	KUNIT_EXPECT_EQ(test, member_named(test, "sample", "grid[1]").bit_offset / 8,
			offsetof(struct sample, grid[1]));
	KUNIT_EXPECT_EQ(test, member_named(test, "sample", "narrow").bit_size, 8);
	KUNIT_EXPECT_EQ(test, kctf_type_size(type_named(test, "sample *")),
			strstr(module, "be32") ? 4 : 8);
	KUNIT_ASSERT_EQ(test, kctf_find_enumerator(test->priv, "MINUS_TWO", &enumerator), 0);
	KUNIT_EXPECT_EQ(test, (s64)enumerator.value, -2);
	KUNIT_EXPECT_EQ(test, kctf_find_symbol(test->priv, "sample_function", &type), 0);
	KUNIT_ASSERT_EQ(test, kctf_find_symbol(test->priv, "sample_object", &type), 0);
	KUNIT_EXPECT_EQ(test, kctf_type_size(type), sizeof(struct sample));
}

static struct kunit_case dialect_cases[] = {
	KUNIT_CASE_PARAM(every_dialect_opens, modules_gen_params),
	{}
};

static struct kunit_suite dialect_suite = {
	.name = "kctf_dialects",
	.exit = put_dict,
	.test_cases = dialect_cases,
};
kunit_test_suite(dialect_suite);
