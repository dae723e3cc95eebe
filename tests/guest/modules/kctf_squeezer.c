// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Calls a shrinker's two functions, whose addresses it is given. Reading "pages" counts, and
 * writing a number to it scans that many. drop_caches could only take everything at once.
 */

#include <linux/module.h>
#include <linux/shrinker.h>

typedef unsigned long shrinker_fn(struct shrinker *shrinker, struct shrink_control *control);

static unsigned long count, scan;
module_param(count, ulong, 0400);
module_param(scan, ulong, 0400);

static int count_pages(char *buffer, const struct kernel_param *param)
{
	return sysfs_emit(buffer, "%lu\n", ((shrinker_fn *)count)(NULL, &(struct shrink_control) {}));
}

static int scan_pages(const char *value, const struct kernel_param *param)
{
	struct shrink_control control = { .gfp_mask = GFP_KERNEL };
	int err = kstrtoul(value, 0, &control.nr_to_scan);

	if (!err)
		((shrinker_fn *)scan)(NULL, &control);
	return err;
}

static const struct kernel_param_ops pages_ops = { .get = count_pages, .set = scan_pages };

module_param_cb(pages, &pages_ops, NULL, 0600);

MODULE_DESCRIPTION("Drives a shrinker for kctf's tests");
MODULE_LICENSE("GPL");
