// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Makes and frees accessors. The value stage compiles and runs them; this file keeps the views
 * that they use from being freed meanwhile.
 */

#include "core/value/value.h"
#include "load/load.h"

int kctf_hook_get_view(const char *module, struct kctf_dict **view)
{
	*view = kctf_dict_get(module);
	return IS_ERR(*view) ? PTR_ERR(*view) : 0;
}

static struct kctf_accessor *refuse(struct kctf_blame *blame, int err, const char *reason)
{
	*blame = (struct kctf_blame) { .reason = reason };
	return ERR_PTR(err);
}

struct kctf_accessor *kctf_accessor_compile(struct kctf_type root, const char *expression,
					    struct kctf_blame *blame)
{
	struct kctf_accessor *accessor;
	struct kctf_blame unwanted;
	int err;

	if (!blame)
		blame = &unwanted;
	if (!root.dict || !expression)
		return refuse(blame, -EINVAL, "no root type, or no expression");
	accessor = kzalloc(sizeof(*accessor), GFP_KERNEL);
	if (!accessor)
		return refuse(blame, -ENOMEM, "out of memory");

	accessor->views[accessor->nr_views++] = kctf_dict_get_again(root.dict);
	err = kctf_compile_expression(accessor, root, expression, blame);
	if (err) {
		kctf_accessor_free(accessor);
		return ERR_PTR(err);
	}
	return accessor;
}
EXPORT_SYMBOL_GPL(kctf_accessor_compile);

void kctf_accessor_free(struct kctf_accessor *accessor)
{
	if (IS_ERR_OR_NULL(accessor))
		return;
	while (accessor->nr_views)
		kctf_dict_put(accessor->views[--accessor->nr_views]);
	kfree(accessor);
}
EXPORT_SYMBOL_GPL(kctf_accessor_free);
