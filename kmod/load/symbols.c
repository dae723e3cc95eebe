// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds and counts the running kernel's symbols. By name, vmlinux's are in the archive's table,
 * and a module's are in its struct module. By address, the kernel itself is asked.
 */

#include <linux/jiffies.h>
#include <linux/sched/task.h>

#include "loaded_modules.h"
#include "registry.h"
#include "symbols.h"

#define WITNESS(symbol) { #symbol, (unsigned long)&(symbol) }

/*
 * This is the one place that takes apart what %pS gives, "NAME+0x1c/0x80 [MODULE]". It works in any
 * context. KSYM_SYMBOL_LEN is room for any symbol.
 *
 * Return: 0; -ENOENT; or -ENAMETOOLONG, with only the name, or as much of that as fits.
 */
int kctf_running_symbol_at(unsigned long address, char *buffer, size_t size,
			   struct kctf_running_symbol *symbol)
{
	bool fits = snprintf(buffer, size, "%pS", (void *)address) < size;
	char *rest = buffer, *module = strchr(buffer, '[');
	unsigned long length;

	symbol->name = strsep(&rest, "+");
	if (!fits)
		return -ENAMETOOLONG;
	if (!rest || sscanf(rest, "%lx/%lx", &symbol->offset, &length) != 2 ||
	    symbol->offset >= length)
		return -ENOENT;
	symbol->module = module ? strsep(&module, "]") + 1 : KCTF_VMLINUX_NAME;
	return 0;
}

/* Return: as the target's find_variable(). */
int kctf_find_in_vmlinux(const char *name, struct kctf_variable *found)
{
	/* Exported variables from each end of the image: read-only data, data and BSS. */
	const struct kctf_witness witnesses[] = {
		WITNESS(_ctype), WITNESS(init_task), WITNESS(jiffies_64), WITNESS(oops_in_progress),
	};
	struct kctf_dict *view = kctf_pin_symbols();
	struct kctf_ksym symbol;
	u64 start;
	int err;

	if (IS_ERR(view))
		return PTR_ERR(view);
	err = kctf_locate_image(kctf_view_symbols(view), witnesses, ARRAY_SIZE(witnesses), &start) ?:
	      kctf_find_data_ksym(kctf_view_symbols(view), name, &symbol);
	kctf_view_unpin(view);
	if (err)
		return err;
	found->address = kctf_ksym_address(symbol, start);
	found->is_percpu = symbol.flags & KCTF_KSYM_PERCPU;
	return 0;
}

/* An archive without a symbol table may still count the symbols that have types. */
static int count_by_types(const char *name)
{
	struct kctf_dict *view = kctf_pin_parent();
	struct kctf_symbol_counts counts;
	struct kctf_match match;
	int err;

	if (IS_ERR(view))
		return PTR_ERR(view);
	err = kctf_count_symbols_named(KCTF_UNLIMITED_CONTEXT(view), name, KCTF_ANY_SYMBOL, &match,
				       &counts);
	kctf_view_unpin(view);
	return err ? -ENODATA : counts.in_vmlinux;
}

static int count_in_vmlinux(const char *name)
{
	struct kctf_dict *view = kctf_pin_symbols();
	u32 first, count;

	if (IS_ERR(view))
		return PTR_ERR(view) == -ENODATA ? count_by_types(name) : PTR_ERR(view);
	count = kctf_ksyms_named(kctf_view_symbols(view), name, &first);
	kctf_view_unpin(view);
	return count;
}

int kctf_count_symbols(const char *module, const char *name)
{
	int count = 0;

	might_sleep();
	if (!name || !*name)
		return -EINVAL;
	if (!kctf_registry_is_ready())
		return -ENOENT;
	if (!module || !strcmp(module, KCTF_VMLINUX_NAME))
		count = count_in_vmlinux(name);
	return count < 0 ? count : count + kctf_count_in_modules(module, name);
}
EXPORT_SYMBOL_GPL(kctf_count_symbols);

/*
 * Looks up a function or variable, and counts the symbols that have its name, in any context. It
 * takes what the archive records with the types and, if that may be too little, the symbol tables.
 *
 * Return: as a lookup; or -ENODATA, with the match, if vmlinux's count may be too low.
 */
int kctf_count_symbols_named(const struct kctf_context *ctx, const char *name, unsigned int classes,
			     struct kctf_match *match, struct kctf_symbol_counts *counts)
{
	const struct kctf_symbol_table *table = kctf_view_symbols(ctx->view);
	struct kctf_key key = kctf_key_of(name, kctf_source_name_length(name));
	int err = kctf_look_up(ctx, &key, classes, match);
	u32 first, count;

	if (err || kctf_get_archived_counts(match, counts))
		return err;
	name = kctf_match_name(match);
	count = kctf_module_count_symbols(kctf_view_module(ctx->view), name, ctx->meter);
	counts->in_module = max(counts->in_module, count);
	if (kctf_match_is_modules_own(match) || kctf_view_has_vmlinux_counts(ctx->view))
		return kctf_result_or_e2big(ctx, 0);
	if (table)
		counts->in_vmlinux = max(counts->in_vmlinux, kctf_ksyms_named(table, name, &first));
	return kctf_result_or_e2big(ctx, table ? 0 : -ENODATA);
}

int kctf_symbol_is_shared(const struct kctf_dict *view, const char *name)
{
	struct kctf_symbol_counts counts;
	struct kctf_match match;
	int err;

	might_sleep();
	if (!name)
		return -EINVAL;
	err = kctf_count_symbols_named(KCTF_UNLIMITED_CONTEXT(view), name, KCTF_ANY_SYMBOL, &match,
				       &counts);
	if (err)
		return err;
	return match.count > 1 || kctf_nr_symbols_sharing(&match, counts) > 1;
}
EXPORT_SYMBOL_GPL(kctf_symbol_is_shared);
