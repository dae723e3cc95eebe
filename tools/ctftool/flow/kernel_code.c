// SPDX-License-Identifier: GPL-2.0-or-later
/* Gives vmlinux's code, from its image and the archive's table of symbols. */

#include <elf.h>

#include "flow.h"

static const char *const table_bounds[NR_PATCH_TABLES][2] = {
	[JUMP_LABELS] = { "__start___jump_table", "__stop___jump_table" },
	[ALTERNATIVES] = { "__alt_instructions", "__alt_instructions_end" },
	[BUGS] = { "__start___bug_table", "__stop___bug_table" },
	[FIXUPS] = { "__start___ex_table", "__stop___ex_table" },
};

/* Return: the few symbols that laying the image out needs. */
static struct linked_symbols *landmarks_of(const struct kctf_symbol_table *table)
{
	static const char *const names[] = { "linux_banner", "init_task" };
	struct linked_symbols *symbols = linked_new();
	unsigned int i;
	u32 index;

	symbols->start = table->link_address;
	symbols->link_address = table->link_address;
	for (i = 0; i < ARRAY_SIZE(names); i++) {
		if (kctf_ksyms_named(table, names[i], &index))
			linked_add(symbols, names[i], 'D',
				   kctf_ksym_address(kctf_ksym_at(table, index), symbols->start), 0);
	}
	return symbols;
}

static u64 address_of(const struct code *code, const struct kctf_symbol_table *table, const char *name)
{
	u32 index;

	return kctf_ksyms_named(table, name, &index) ?
	       kctf_ksym_address(kctf_ksym_at(table, index), code->address) : 0;
}

static void add_symbols(struct code *code, const struct kctf_symbol_table *table)
{
	struct address_range tables[NR_PATCH_TABLES];
	u32 i;

	for (i = 0; i < table->count; i++) {
		struct kctf_ksym symbol = kctf_ksym_at(table, i);

		code_add_symbol(code, (struct code_symbol) {
			symbol.name, kctf_ksym_address(symbol, code->address), 0, symbol.flags
		});
	}
	code_sort_symbols(code);
	for (i = 0; i < NR_PATCH_TABLES; i++)
		tables[i] = (struct address_range) {
			address_of(code, table, table_bounds[i][0]), address_of(code, table, table_bounds[i][1])
		};
	code_read_patches(code, tables);
}

static bool is_from_clang(const struct code *code, const struct kctf_symbol_table *table)
{
	const size_t banner_size = 256;
	const u8 *banner = code_at(code, address_of(code, table, "linux_banner"), banner_size);

	return banner && memmem(banner, banner_size, "clang", strlen("clang"));
}

/* @image has been unwrapped, and is of the same build as @symbol_table. */
struct code *code_of_kernel(struct kctf_bytes image, struct kctf_bytes symbol_table,
			    const struct kctf_dict *view, struct kctf_error *error)
{
	struct linked_symbols *landmarks;
	struct kctf_symbol_table table;
	struct loaded_image loaded;
	struct target target = { .byte_order = ELFDATA2LSB };
	struct code *code;

	if (!symbol_table.size)
		return kctf_fail(error, NULL, "the archive has no symbol table; add one with ctftool adopt");
	if (kctf_symbol_table_open(&table, symbol_table, error))
		return NULL;
	image_target(image, &target);
	landmarks = landmarks_of(&table);
	loaded = loaded_image_of_file(landmarks, image, &target);
	code = loaded.bytes ? code_new(target.machine, view) : NULL;
	if (code) {
		g_byte_array_unref(code->bytes);
		code->bytes = g_steal_pointer(&loaded.bytes);
		code->address = loaded.link_address;
		code->is_from_clang = is_from_clang(code, &table);
		add_symbols(code, &table);
	}
	loaded_image_free(&loaded);
	linked_free(landmarks);
	free(table.inflated);
	return code ?: kctf_fail(error, NULL, "its code cannot be read: it must be of x86-64, or of arm64 with CONFIG_KALLSYMS_ALL");
}
