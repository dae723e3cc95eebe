// SPDX-License-Identifier: GPL-2.0-or-later
/* Points the value stage at the running kernel, and holds the views that an accessor uses. */

#include "load/load.h"
#include "target.h"

static struct kctf_accessor *refuse(struct kctf_blame *blame, int err, const char *reason)
{
	if (blame)
		*blame = (struct kctf_blame) { .reason = reason };
	return ERR_PTR(err);
}

struct kctf_accessor *kctf_accessor_compile_in(const struct kctf_scope *scope,
					       const char *expression, struct kctf_blame *blame)
{
	struct kctf_accessor *accessor;
	struct kctf_blame unwanted;
	struct kctf_scope whole;
	int err;

	if (!scope || !expression)
		return refuse(blame, -EINVAL, "no scope, or no expression");
	accessor = kctf_zalloc(1, sizeof(*accessor));
	if (!accessor)
		return refuse(blame, -ENOMEM, "out of memory");
	accessor->target = &kctf_running_kernel;
	whole = *scope;
	if (whole.root.dict)
		accessor->views[accessor->nr_views++] = kctf_dict_get_again(whole.root.dict);
	if (!whole.module)
		whole.module = whole.root.dict ? kctf_view_module(whole.root.dict) :
						 KCTF_VMLINUX_NAME;
	err = kctf_compile_expression(accessor, &whole, expression, blame ?: &unwanted);
	if (!err)
		return accessor;
	kctf_accessor_free(accessor);
	return ERR_PTR(err);
}
EXPORT_SYMBOL_GPL(kctf_accessor_compile_in);

struct kctf_accessor *kctf_accessor_compile(struct kctf_type root, const char *expression,
					    struct kctf_blame *blame)
{
	if (!root.dict)
		return refuse(blame, -EINVAL, "no root type");
	return kctf_accessor_compile_in(&(struct kctf_scope) { .root = root }, expression, blame);
}
EXPORT_SYMBOL_GPL(kctf_accessor_compile);

void kctf_accessor_free(struct kctf_accessor *accessor)
{
	if (IS_ERR_OR_NULL(accessor))
		return;
	kctf_free_parts(accessor);
	while (accessor->nr_views)
		kctf_dict_put(accessor->views[--accessor->nr_views]);
	kctf_free(accessor);
}
EXPORT_SYMBOL_GPL(kctf_accessor_free);

int kctf_print(struct kctf_type type, const void *address, const struct kctf_format *format,
	       char *buffer, size_t size)
{
	struct kctf_item item = { type, (unsigned long)address };

	return kctf_print_item(&kctf_running_kernel, &item, format, NULL, buffer, size);
}
EXPORT_SYMBOL_GPL(kctf_print);
