// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds a symbol table that can tell whether a function's or variable's name is shared. */

#include "read_file.h"
#include "running.h"
#include "symbol_counts.h"

/* A file that the user named may be the running kernel's archive too. */
static bool describes_running_kernel(const struct selection *selection)
{
	const struct ctf_file *base = selection->file->parent_file ?: selection->file;
	const struct kctf_build_id *running = &running_kernel()->build_id;

	if (selection->is_live)
		return true;
	return running->size &&
	       kctf_build_ids_equal(running, kctf_entry_build_id(base->archive.parent));
}

/* @module is "vmlinux" also for all of a file that is no kernel's archive. Return: NULL if none. */
struct symbol_table *symbols_at_hand(const struct selection *selection, const char *module)
{
	bool is_vmlinux = !strcmp(module, KCTF_VMLINUX_NAME);
	struct symbol_table *table = NULL;

	if (is_vmlinux)
		table = symbol_table_of_archive(ctf_file_symbol_table(selection->file));
	if (!table && describes_running_kernel(selection))
		return symbol_table_of_running(module);
	return table ?: is_vmlinux ? symbol_table_of_elf(selection->file->contents.bytes) : NULL;
}

static void raise_count(u32 *count, const struct selection *selection, const char *module,
			const char *name)
{
	struct symbol_table *table = symbols_at_hand(selection, module);

	*count = max(*count, symbol_table_count(table, name));
	symbol_table_free(table);
}

/* Return: zeros for a type or an enumerator. */
struct kctf_symbol_counts count_symbols_named(const struct selection *selection,
					      const struct kctf_match *match)
{
	struct kctf_symbol_counts counts = {};

	if (!kctf_match_is_symbol(match) || kctf_get_archived_counts(match, &counts))
		return counts;
	if (selection->module && strcmp(selection->module, KCTF_VMLINUX_NAME))
		raise_count(&counts.in_module, selection, selection->module,
			    kctf_match_name(match));
	if (!kctf_match_is_modules_own(match))
		raise_count(&counts.in_vmlinux, selection, KCTF_VMLINUX_NAME,
			    kctf_match_name(match));
	return counts;
}
