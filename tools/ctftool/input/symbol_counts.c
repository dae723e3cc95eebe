// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds a symbol table that can tell whether a function's or variable's name is shared. */

#include "read_file.h"
#include "symbol_counts.h"
#include "running.h"

/* A file that the user named may be the running kernel's archive too. */
static bool describes_running_kernel(const struct source *source)
{
	const struct input *base = source->file->parent_file ?: source->file;
	struct kctf_build_id running;

	if (source->is_live)
		return true;
	running_build_id(&running);
	return running.size && kctf_build_ids_equal(&running, kctf_entry_build_id(base->archive.parent));
}

/* @module is "vmlinux" also for all of a file that is no kernel's archive. Return: NULL if none. */
struct symbol_table *symbols_at_hand(const struct source *source, const char *module)
{
	if (describes_running_kernel(source))
		return symbol_table_of_running(module);
	return strcmp(module, KCTF_VMLINUX_NAME) ? NULL :
	       symbol_table_of_elf(bytes_of(source->file->contents));
}

static void raise_count(u32 *count, const struct source *source, const char *module, const char *name)
{
	struct symbol_table *table = symbols_at_hand(source, module);

	*count = max(*count, symbol_table_count(table, name));
	symbol_table_free(table);
}

/* Return: zeros for a type or an enumerator. */
struct kctf_symbol_counts count_namesakes(const struct source *source, const struct kctf_match *match)
{
	struct kctf_symbol_counts counts = {};

	if (!(BIT(match->slot->class) & KCTF_ANY_SYMBOL) || kctf_recorded_counts(match, &counts))
		return counts;
	if (source->module && strcmp(source->module, KCTF_VMLINUX_NAME))
		raise_count(&counts.in_module, source, source->module, kctf_match_name(match));
	if (!kctf_match_is_modules_own(match))
		raise_count(&counts.in_vmlinux, source, KCTF_VMLINUX_NAME, kctf_match_name(match));
	return counts;
}

/* For an answer that has no room for a comment. */
void warn_if_shared(const struct source *source, const struct kctf_match *match)
{
	u32 sharers = kctf_count_sharers(match, count_namesakes(source, match));

	if (sharers > match->count)
		complain("warning: the name %s is shared by %u symbols, which may have other types",
			 kctf_match_name(match), sharers);
}
