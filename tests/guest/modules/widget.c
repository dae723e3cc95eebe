// SPDX-License-Identifier: GPL-2.0-or-later
/* Oopses for make demo, when its parameter "poke" is written. */

#include <linux/fs.h>
#include <linux/module.h>

struct widget {
	const char *name;
	struct inode *inode;
};

static struct widget spare_widget = { "spare" };

/* The compiler must not learn that there is only one widget. */
static __attribute__((noipa)) loff_t widget_poke(struct widget *w)
{
	return w->inode->i_size;
}

static int set_poke(const char *text, const struct kernel_param *parameter)
{
	return widget_poke(&spare_widget) ? 0 : -ENODATA;
}
module_param_call(poke, set_poke, NULL, NULL, 0200);

MODULE_DESCRIPTION("Follows a NULL pointer on demand");
MODULE_LICENSE("GPL");
