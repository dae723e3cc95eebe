// SPDX-License-Identifier: GPL-2.0-or-later
/* /proc/kctf_oracle lists ctffs queries, each with the compiler's answer. */

#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>

#include "../../kunit/members.h"

static int oracle_show(struct seq_file *seq, void *unused)
{
	const struct known_member *known;

	for (known = known_members; known < known_members + ARRAY_SIZE(known_members); known++) {
		seq_printf(seq, "offsetof/%s.%s %zu\n", known->type, known->path, known->offset);
		seq_printf(seq, "sizeof/%s.%s %zu\n", known->type, known->path, known->size);
		if (known == known_members || strcmp(known->type, known[-1].type))
			seq_printf(seq, "sizeof/%s %zu\n", known->type, known->type_size);
	}
	return 0;
}

static int __init oracle_init(void)
{
	return proc_create_single(KBUILD_MODNAME, 0444, NULL, oracle_show) ? 0 : -ENOMEM;
}
module_init(oracle_init);

static void __exit oracle_exit(void)
{
	remove_proc_entry(KBUILD_MODNAME, NULL);
}
module_exit(oracle_exit);

MODULE_DESCRIPTION("The compiler's answers, for kctf's tests");
MODULE_LICENSE("GPL");
