// SPDX-License-Identifier: GPL-2.0-or-later
/* Counts the names in an ELF symbol table, in an archive's, or in the running kernel's. */

#include "read_file.h"
#include "core/c_words.h"
#include "linked_symbols.h"

#define KALLSYMS	"/proc/kallsyms"
/* A name's value in the hash table is its count, with these bits if one of its symbols is so. */
#define IS_CODE		0x80000000U
#define IS_GLOBAL	0x40000000U

struct symbol_table {
	GHashTable *counts;
	GStringChunk *names;
	struct linked_symbols *linked;	/* NULL unless it is of vmlinux, and has addresses */
};

struct symbol_table *symbol_table_new(void)
{
	struct symbol_table *table = g_new0(struct symbol_table, 1);

	table->counts = g_hash_table_new(g_str_hash, g_str_equal);
	table->names = g_string_chunk_new(KCTF_MAX_NAME);
	return table;
}

void symbol_table_free(struct symbol_table *table)
{
	if (!table)
		return;
	g_hash_table_unref(table->counts);
	g_string_chunk_free(table->names);
	linked_free(table->linked);
	g_free(table);
}

static u32 value_of(const struct symbol_table *table, const char *name)
{
	return table ? GPOINTER_TO_UINT(g_hash_table_lookup(table->counts, name)) : 0;
}

void symbol_table_add(struct symbol_table *table, const char *symbol, bool is_code, bool is_global)
{
	char *name = g_string_chunk_insert_len(table->names, symbol, kctf_source_name_length(symbol));
	u32 value = (value_of(table, name) + 1) | (is_code ? IS_CODE : 0) |
		    (is_global ? IS_GLOBAL : 0);

	g_hash_table_insert(table->counts, name, GUINT_TO_POINTER(value));
}

/* @table may be NULL, here and below. */
u32 symbol_table_count(const struct symbol_table *table, const char *name)
{
	return value_of(table, name) & ~(IS_CODE | IS_GLOBAL);
}

bool symbol_table_is_code(const struct symbol_table *table, const char *name)
{
	return value_of(table, name) & IS_CODE;
}

bool symbol_table_is_global(const struct symbol_table *table, const char *name)
{
	return value_of(table, name) & IS_GLOBAL;
}

/* Return: the names in no order, and then NULL; for g_free(). */
const char **symbol_table_names(const struct symbol_table *table)
{
	return table ? (const char **)g_hash_table_get_keys_as_array(table->counts, NULL) :
		       g_new0(const char *, 1);
}

const struct linked_symbols *symbol_table_linked(const struct symbol_table *table)
{
	return table ? table->linked : NULL;
}

/* Takes over @symbols, which are in the kernel's own order. */
struct symbol_table *symbol_table_of_list(struct linked_symbols *symbols, u64 text_address)
{
	bool is_kernel = linked_settle(symbols, text_address);
	struct symbol_table *table = symbol_table_new();
	u32 i;

	for (i = 0; i < symbols->all->len; i++) {
		const struct linked_symbol *symbol =
			&g_array_index(symbols->all, struct linked_symbol, i);

		symbol_table_add(table, symbol->name, symbol->flags & KCTF_KSYM_CODE,
				 symbol->flags & KCTF_KSYM_GLOBAL);
	}
	if (is_kernel)
		table->linked = symbols;
	else
		linked_free(symbols);
	return table;
}

struct symbol_table *symbol_table_of_archive(struct kctf_bytes stored)
{
	struct kctf_symbol_table archived;
	struct symbol_table *table;
	struct kctf_error error;
	int err = kctf_symbol_table_open(&archived, stored, &error);
	u32 i;

	die_if_no_memory(err);
	table = err ? NULL : symbol_table_new();
	for (i = 0; i < archived.count; i++) {
		struct kctf_ksym symbol = kctf_ksym_at(&archived, i);

		symbol_table_add(table, symbol.name, symbol.flags & KCTF_KSYM_CODE,
				 symbol.flags & KCTF_KSYM_GLOBAL);
	}
	free(archived.inflated);
	return table;
}

struct symbol_table *symbol_table_of_elf(struct kctf_bytes file)
{
	struct kctf_elf_symbols symbols;
	struct kctf_elf_symbol symbol;
	struct symbol_table *table;
	struct kctf_error error;
	struct kctf_elf elf;
	size_t i;

	if (!kctf_elf_matches(file) || kctf_elf_open(&elf, file, &error))
		return NULL;
	kctf_elf_symbols(&elf, false, &symbols);
	if (!symbols.table.size)
		return NULL;
	table = symbol_table_new();
	for (i = 0; kctf_elf_symbol(&symbols, i, &symbol); i++) {
		if (symbol.name && symbol.is_defined &&
		    (symbol.is_function || symbol.is_object || symbol.is_global))
			symbol_table_add(table, symbol.name, symbol.is_function, symbol.is_global);
	}
	if (symbol_table_count(table, "_stext"))
		table->linked = linked_of_elf(file);
	return table;
}

/* Each line is "ADDRESS TYPE NAME", and for a module's symbol, a tab and "[MODULE]". */
struct symbol_table *symbol_table_of_running(const char *module)
{
	struct kctf_error error;
	g_autoptr(GBytes) contents = file_try_read_regular(KALLSYMS, &error);
	g_autofree char *text = contents ? text_of(contents) : NULL;
	struct linked_symbols *symbols;
	char *rest = text, *line;

	if (!contents)
		return NULL;
	symbols = linked_new();
	while ((line = strsep(&rest, "\n"))) {
		const char *address = strsep(&line, " "), *type = strsep(&line, " ");
		const char *name = strsep(&line, "\t");

		strsep(&line, "[");
		/* A live patch lists the symbols that it imports too. */
		if (name && *type != 'U' &&
		    !kctf_module_name_cmp(strsep(&line, "]") ?: KCTF_VMLINUX_NAME, module))
			linked_add(symbols, name, *type, strtoull(address, NULL, 16), 0);
	}
	return symbol_table_of_list(symbols, 0);
}
