/* SPDX-License-Identifier: GPL-2.0-or-later */
/* For suites whose cases find vmlinux's dict in test->priv. */
#ifndef KCTF_TEST_WITH_DICT_H
#define KCTF_TEST_WITH_DICT_H

#include <kunit/test.h>
#include <linux/kctf.h>

static inline int get_dict(struct kunit *test, const char *module)
{
	test->priv = kctf_dict_get(module);
	if (test->priv == ERR_PTR(-ENOENT))
		kunit_skip(test, "kctf has no types for %s", module);
	return PTR_ERR_OR_ZERO(test->priv);
}

static inline int get_vmlinux(struct kunit *test)
{
	return get_dict(test, "vmlinux");
}

static inline void put_dict(struct kunit *test)
{
	kctf_dict_put(test->priv);
}

static inline struct kctf_type type_named(struct kunit *test, const char *name)
{
	struct kctf_type type;

	KUNIT_ASSERT_EQ_MSG(test, kctf_find_type(test->priv, name, &type), 0, "%s", name);
	return type;
}

static inline struct kctf_member member_named(struct kunit *test, const char *type,
					      const char *path)
{
	struct kctf_member member;

	KUNIT_ASSERT_EQ_MSG(test, kctf_find_member(type_named(test, type), path, &member), 0,
			    "%s.%s", type, path);
	return member;
}

static inline void need_kprobes(struct kunit *test)
{
	if (!IS_ENABLED(CONFIG_KRETPROBES))
		kunit_skip(test, "it needs CONFIG_KRETPROBES");
}

#endif /* KCTF_TEST_WITH_DICT_H */
