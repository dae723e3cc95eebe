// SPDX-License-Identifier: GPL-2.0-or-later
/* Writes vmlinux's symbol table. core/format/symbol_table.h has its layout. */

#include "append.h"
#include "layout.h"

#define LARGEST_SIZE	(U32_MAX >> KCTF_KSYM_SIZE_SHIFT)

/* Each function has one for the padding before it, which would nearly double the table. */
static bool is_padding(const char *name)
{
	return g_str_has_prefix(name, "__pfx_") || g_str_has_prefix(name, "__cfi_");
}

/* @room is the distance to the next address. Return: false if the table has no place for it. */
static bool make_entry(const struct linked_symbol *symbol, u64 start, u64 room,
		       struct kctf_ksym *entry)
{
	*entry = (struct kctf_ksym) { symbol->name, symbol->address - start, 0, symbol->flags };
	if (symbol->size && symbol->size <= LARGEST_SIZE) {
		entry->size = symbol->size;
		entry->flags |= KCTF_KSYM_SIZED;
	} else {
		entry->size = size_by_room(symbol->name, room);
	}
	if (symbol->address >= start)
		return symbol->address - start <= U32_MAX && !is_padding(symbol->name);
	entry->offset = symbol->address;
	entry->flags |= KCTF_KSYM_ABSOLUTE;
	return symbol->address <= U32_MAX &&
	       (symbol->flags & KCTF_KSYM_PERCPU || marks_an_end(symbol->name));
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(((const struct kctf_ksym *)a)->name, ((const struct kctf_ksym *)b)->name);
}

/* Return: the entries, in order of name and then of address. */
static GArray *make_entries(const struct linked_symbols *symbols)
{
	const struct linked_symbol *all = (const void *)symbols->all->data;
	GArray *entries = g_array_new(FALSE, FALSE, sizeof(struct kctf_ksym));
	u32 i, next = 0, count = symbols->all->len;
	struct kctf_ksym entry;

	for (i = 0; i < count; i++) {
		bool is_alias = i < next;

		while (next < count && all[next].address == all[i].address)
			next++;
		if (!make_entry(&all[i], symbols->start,
				next < count ? all[next].address - all[i].address : 0, &entry))
			continue;
		entry.flags |= is_alias ? KCTF_KSYM_ALIAS : 0;
		g_array_append_val(entries, entry);
	}
	g_array_sort(entries, compare_names);
	return entries;
}

static void append_body(GByteArray *bytes, const GByteArray *body, u32 count,
			const struct kctf_build_id *id, bool compress)
{
	guint start = bytes->len, stored_size;
	u32 sum;

	if (compress)
		append_deflated(bytes, body, Z_DEFAULT_COMPRESSION);
	if (!compress || bytes->len - start >= body->len)
		append_array(g_byte_array_set_size(bytes, start), body);
	stored_size = bytes->len - start;
	g_byte_array_append(bytes, (const u8 *)id, sizeof(*id));
	append_le32(bytes, count);
	append_le32(bytes, body->len);
	append_le32(bytes, stored_size);
	sum = crc32(0, bytes->data + start, bytes->len - start);
	append_le32(bytes, sum);
	g_byte_array_append(bytes, (const u8 *)KCTF_SYMBOLS_TAG, strlen(KCTF_SYMBOLS_TAG));
}

void append_symbol_table(GByteArray *bytes, const struct linked_symbols *symbols,
			 const struct kctf_build_id *id, bool compress)
{
	g_autoptr(GArray) entries = make_entries(symbols);
	g_autoptr(GByteArray) names = g_byte_array_new();
	g_autoptr(GByteArray) body = g_byte_array_new();
	u32 i, name = 0;

	append_le64(body, symbols->link_address);
	for (i = 0; i < entries->len; i++) {
		const struct kctf_ksym *entry = &g_array_index(entries, struct kctf_ksym, i);

		if (!i || compare_names(entry - 1, entry)) {
			name = names->len;
			append_string(names, entry->name);
		}
		append_le32(body, name);
		append_le32(body, entry->offset);
		append_le32(body, entry->size << KCTF_KSYM_SIZE_SHIFT | entry->flags);
	}
	append_array(body, names);
	append_body(bytes, body, entries->len, id, compress);
}

void append_opened_table(GByteArray *bytes, const struct kctf_symbol_table *table,
			 const struct kctf_build_id *id, bool compress)
{
	g_autoptr(GByteArray) body = g_byte_array_new();

	append_le64(body, table->link_address);
	g_byte_array_append(body, (const u8 *)table->entries, table->count * sizeof(*table->entries));
	g_byte_array_append(body, table->names.data, table->names.size);
	append_body(bytes, body, table->count, id, compress);
}
