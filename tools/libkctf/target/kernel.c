// SPDX-License-Identifier: GPL-2.0-or-later
/* What every kernel's target does alike: it finds views and symbols, and compiles expressions. */

#include "kernel.h"

struct held_accessor {
	struct kctf_accessor accessor;	/* first, so that the two have one address */
	bool has_root;			/* whose view is the caller's */
};

static int get_view(const struct kctf_target *target, const char *module, struct kctf_dict **view)
{
	*view = kctf_dict_open_module(kernel_of(target)->view, module, NULL);
	return *view ? 0 : -errno;
}

static int find_in_vmlinux(const struct kctf_symbols *symbols, const char *name,
			   struct kctf_variable *found)
{
	struct kctf_ksym symbol;
	int err = kctf_find_data_ksym(&symbols->table, name, &symbol);

	if (err)
		return err;
	found->address = kctf_ksym_address(symbol, symbols->start);
	found->is_percpu = symbol.flags & KCTF_KSYM_PERCPU;
	return 0;
}

static int find_variable(const struct kctf_target *target, const char *module, const char *name,
			 struct kctf_variable *found)
{
	struct kernel_target *kernel = kernel_of(target);
	u32 index;
	int err;

	if (!kernel->symbols)
		return kernel->symbols_err;
	if (!kctf_ksyms_named(&kernel->symbols->table, "init_task", &index))
		return -EOPNOTSUPP;
	err = module ? find_in_module(kernel, module, name, found) :
		       find_in_vmlinux(kernel->symbols, name, found);
	if (!err && module)
		kernel->module_variable = found->address;
	return err;
}

static int print_symbol(const struct kctf_target *target, struct kctf_meter *meter,
			struct kctf_text *text, u64 address, bool is_code)
{
	struct kernel_target *kernel = kernel_of(target);
	struct kctf_kernel_symbol symbol;

	if (!kernel->symbols)
		return -ENOENT;
	if (kctf_next_kernel_symbol_at(kernel->symbols, address, &(struct kctf_iter) {},
				       &symbol) <= 0)
		symbol.name = module_symbol_at(kernel, address, is_code, &symbol.address);
	if (!symbol.name)
		return -ENOENT;
	kctf_text_name(text, symbol.name);
	if (address != symbol.address)
		kctf_text_format(text, "+%#llx", address - symbol.address);
	return 0;
}

/* The kind has filled in the rest of the target's functions. Return: 0 or -ENOMEM. */
int kernel_target_init(struct kernel_target *kernel, const struct kctf_dict *view,
		       const char *vmcoreinfo)
{
	struct kctf_target *target = &kernel->target;

	target->get_view = get_view;
	target->find_variable = find_variable;
	target->is_gone = module_is_gone;
	target->next_cpu = next_cpu;
	target->cpu_offset = cpu_offset;
	target->print_error = print_error;
	target->print_symbol = print_symbol;
	kernel->view = view;
	/* Without symbols, an address can still be cast. */
	kernel->symbols = kctf_symbols_open(view, vmcoreinfo);
	kernel->symbols_err = kernel->symbols ? 0 : -errno;
	return kernel->symbols_err == -ENOMEM ? -ENOMEM : read_cpus(kernel);
}

void kctf_target_close(struct kctf_target *target)
{
	struct kernel_target *kernel = kernel_of(target);

	if (!kernel)
		return;
	free_modules(kernel);
	free(kernel->cpus);
	kctf_symbols_close(kernel->symbols);
	kernel->close(kernel);
}

struct kctf_accessor *kctf_target_compile(struct kctf_target *target, const struct kctf_scope *scope,
					  const char *expression, struct kctf_blame *blame)
{
	struct kctf_scope whole = scope ? *scope : (struct kctf_scope) {};
	struct held_accessor *held = expression ? calloc(1, sizeof(*held)) : NULL;
	struct kctf_blame unwanted;
	int err;

	blame = blame ?: &unwanted;
	if (!held) {
		*blame = (struct kctf_blame) { .reason = expression ? "out of memory" : "no expression" };
		errno = expression ? ENOMEM : EINVAL;
		return NULL;
	}
	kernel_of(target)->modules_are_current = false;
	held->accessor.target = target;
	held->has_root = whole.root.dict;
	if (held->has_root)
		held->accessor.views[held->accessor.nr_views++] = (struct kctf_dict *)whole.root.dict;
	if (!whole.module)
		whole.module = held->has_root ? open_view_of(whole.root.dict)->module :
						KCTF_VMLINUX_NAME;
	err = kctf_compile_expression(&held->accessor, &whole, expression, blame);
	if (!err)
		return &held->accessor;
	kctf_accessor_free(&held->accessor);
	errno = -err;
	return NULL;
}

void kctf_accessor_free(struct kctf_accessor *accessor)
{
	if (!accessor)
		return;
	kctf_free_parts(accessor);
	while (accessor->nr_views > ((struct held_accessor *)accessor)->has_root)
		kctf_dict_put(accessor->views[--accessor->nr_views]);
	free(accessor);
}

u64 kctf_target_blank_page(const struct kctf_target *target)
{
	return kernel_of(target)->blank_page;
}
