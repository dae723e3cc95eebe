// SPDX-License-Identifier: GPL-2.0-or-later
/* vmlinux's symbols at their addresses in one boot, by name and by address. */

#include "kernel.h"

/* A key in the index by address is the offset, then this bit, and then the symbol's index. */
#define KEY_IS_ALIAS	0x80000000U
#define KEY_OFFSET(key)	((key) >> 32)

static int locate(struct kctf_symbols *symbols, const char *vmcoreinfo, struct kctf_error *error)
{
	/* Not any that it has: for some names it gives what the variable points to. */
	static const char *const names[] = { "_stext", "init_uts_ns", "prb", "log_buf" };
	struct kctf_witness witnesses[ARRAY_SIZE(names)];
	size_t i, count = 0;
	int err;

	for (i = 0; vmcoreinfo && i < ARRAY_SIZE(names); i++) {
		char key[32];
		int len = snprintf(key, sizeof(key), "SYMBOL(%s)=", names[i]);
		const char *line = strstr(vmcoreinfo, key);

		if (line)
			witnesses[count++] = (struct kctf_witness) {
				names[i], strtoull(line + len, NULL, 16)
			};
	}
	err = kctf_locate_image(&symbols->table, witnesses, count, &symbols->start);
	if (err == -ESTALE)
		return kctf_fail(error, err, "its symbol table is of another build");
	return err ? kctf_fail(error, -EINVAL, "VMCOREINFO does not say where the kernel is") : 0;
}

/* Without CONFIG_KALLSYMS_ALL, the table ends with the code. */
static u64 size_of_image(const struct kctf_symbol_table *table)
{
	static const char *const ends[] = { "_end", "_einittext", "_etext" };
	u32 i, index;

	for (i = 0; i < ARRAY_SIZE(ends); i++) {
		if (kctf_ksyms_named(table, ends[i], &index))
			return kctf_ksym_at(table, index).offset;
	}
	return 0;
}

struct kctf_symbols *kctf_symbols_open(const struct kctf_dict *view, const char *vmcoreinfo)
{
	const struct ctf_file *file = open_view_of(view)->source->file;
	struct kctf_symbols *symbols = calloc(1, sizeof(*symbols));
	struct kctf_error error;
	int err;

	if (!symbols)
		return conclude_open(kctf_no_memory(&error), NULL, &error, NULL);
	pthread_mutex_init(&symbols->lock, NULL);
	err = kctf_symbol_table_open(&symbols->table, ctf_file_symbol_table(file), &error) ?:
	      locate(symbols, vmcoreinfo, &error);
	symbols->size = size_of_image(&symbols->table);
	if (err)
		kctf_symbols_close(symbols);
	return conclude_open(err, file->path, &error, err ? NULL : symbols);
}

void kctf_symbols_close(struct kctf_symbols *symbols)
{
	if (!symbols)
		return;
	pthread_mutex_destroy(&symbols->lock);
	free(symbols->table.inflated);
	free(symbols->by_address);
	free(symbols);
}

static int give(const struct kctf_symbols *symbols, u32 index, struct kctf_kernel_symbol *found)
{
	struct kctf_ksym symbol = kctf_ksym_at(&symbols->table, index);

	*found = (struct kctf_kernel_symbol) {
		.name = symbol.name,
		.address = kctf_ksym_address(symbol, symbols->start),
		.size = symbol.size,
		.is_sized = symbol.flags & KCTF_KSYM_SIZED,
		.is_code = symbol.flags & KCTF_KSYM_CODE,
		.is_percpu = symbol.flags & KCTF_KSYM_PERCPU,
		.is_freed = symbol.flags & KCTF_KSYM_FREED,
		.is_global = symbol.flags & KCTF_KSYM_GLOBAL,
		.is_weak = symbol.flags & KCTF_KSYM_WEAK,
	};
	return 1;
}

int kctf_next_kernel_symbol(const struct kctf_symbols *symbols, const char *name,
			    struct kctf_iter *iter, struct kctf_kernel_symbol *found)
{
	u32 first = 0;
	u32 count = name ? kctf_ksyms_named(&symbols->table, name, &first) : symbols->table.count;

	return iter->position[0] < count && give(symbols, first + iter->position[0]++, found);
}

static int compare_keys(const void *a, const void *b)
{
	return (*(const u64 *)a > *(const u64 *)b) - (*(const u64 *)a < *(const u64 *)b);
}

static int index_by_address(struct kctf_symbols *symbols)
{
	u64 *keys = reallocarray(NULL, symbols->table.count, sizeof(*keys));
	u32 i, count = 0;

	if (!keys)
		return -ENOMEM;
	for (i = 0; i < symbols->table.count; i++) {
		struct kctf_ksym symbol = kctf_ksym_at(&symbols->table, i);

		if (!(symbol.flags & KCTF_KSYM_ABSOLUTE))
			keys[count++] = (u64)symbol.offset << 32 | i |
					(symbol.flags & KCTF_KSYM_ALIAS ? KEY_IS_ALIAS : 0);
	}
	qsort(keys, count, sizeof(*keys), compare_keys);
	symbols->by_address = keys;
	symbols->nr_by_address = count;
	return 0;
}

static u32 count_below(const struct kctf_symbols *symbols, u64 offset)
{
	u32 low = 0, high = symbols->nr_by_address;

	while (low < high) {
		u32 middle = low + (high - low) / 2;

		if (KEY_OFFSET(symbols->by_address[middle]) < offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

int kctf_next_kernel_symbol_at(struct kctf_symbols *symbols, u64 address, struct kctf_iter *iter,
			       struct kctf_kernel_symbol *found)
{
	u32 at, end;
	int err;

	if (address - symbols->start >= symbols->size)
		return 0;
	pthread_mutex_lock(&symbols->lock);
	err = symbols->by_address ? 0 : index_by_address(symbols);
	pthread_mutex_unlock(&symbols->lock);
	end = err ? 0 : count_below(symbols, address - symbols->start + 1);
	if (!end)
		return err;
	at = count_below(symbols, KEY_OFFSET(symbols->by_address[end - 1])) + iter->position[0];
	if (at >= end)
		return 0;
	iter->position[0]++;
	return give(symbols, symbols->by_address[at] & (KEY_IS_ALIAS - 1), found);
}
