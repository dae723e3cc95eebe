// SPDX-License-Identifier: GPL-2.0-or-later
/* While the parameter "refuse" is set, fails each load of "loop" after kctf has seen it. */

#include <linux/module.h>

static bool refuse;
module_param(refuse, bool, 0644);

static int module_changed(struct notifier_block *block, unsigned long state, void *data)
{
	const struct module *mod = data;

	if (state == MODULE_STATE_COMING && READ_ONCE(refuse) && !strcmp(mod->name, "loop"))
		return notifier_from_errno(-EPERM);
	return NOTIFY_DONE;
}

static struct notifier_block notifier = { .notifier_call = module_changed, .priority = -1 };

static int __init refuser_init(void)
{
	return register_module_notifier(&notifier);
}
module_init(refuser_init);

static void __exit refuser_exit(void)
{
	unregister_module_notifier(&notifier);
}
module_exit(refuser_exit);

MODULE_DESCRIPTION("Refuses a module's load, for kctf's tests");
MODULE_LICENSE("GPL");
