// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the symbols of some code, and the type of each where that is certain. */

#include <elf.h>

#include "flow.h"

/* Return: NULL for a machine whose code cannot be followed. */
struct code *code_new(u16 machine, const struct kctf_dict *view)
{
	struct code *code;

	if (machine != EM_X86_64 && machine != EM_AARCH64)
		return NULL;
	code = g_new(struct code, 1);
	*code = (struct code) {
		machine == EM_X86_64 ? &x86_64_machine : &arm64_machine, view, g_byte_array_new(),
		.symbols = g_array_new(FALSE, FALSE, sizeof(struct code_symbol)),
		.patches = g_array_new(FALSE, FALSE, sizeof(struct patch)),
		.named = g_hash_table_new(g_str_hash, g_str_equal),
		.names = g_string_chunk_new(KCTF_MAX_NAME),
		.types = g_hash_table_new_full(NULL, NULL, NULL, g_free),
		.layouts = layouts_new(view),
	};
	return code;
}

static unsigned int count_named(const struct code *code, const char *name)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(code->named, name));
}

void code_add_symbol(struct code *code, struct code_symbol symbol)
{
	char *name = g_string_chunk_insert_len(code->names, symbol.name,
					       kctf_source_name_length(symbol.name));

	symbol.name = name;
	g_hash_table_insert(code->named, name, GUINT_TO_POINTER(count_named(code, name) + 1));
	g_array_append_val(code->symbols, symbol);
}

static int compare_symbols(const void *a, const void *b)
{
	const struct code_symbol *one = a, *other = b;

	if (one->address != other->address)
		return one->address < other->address ? -1 : 1;
	return (one->flags & KCTF_KSYM_ALIAS) - (other->flags & KCTF_KSYM_ALIAS);
}

void code_sort_symbols(struct code *code)
{
	struct code_symbol *all = (void *)code->symbols->data;
	u64 next = 0;
	u32 i;

	g_array_sort(code->symbols, compare_symbols);
	for (i = code->symbols->len; i--;) {
		if (i + 1 < code->symbols->len && all[i + 1].address > all[i].address)
			next = all[i + 1].address;
		all[i].size = all[i].size ?: next ? next - all[i].address : 0;
	}
}

void code_free(struct code *code)
{
	if (!code)
		return;
	g_byte_array_unref(code->bytes);
	g_array_unref(code->symbols);
	g_array_unref(code->patches);
	g_hash_table_unref(code->named);
	g_string_chunk_free(code->names);
	g_hash_table_unref(code->types);
	layouts_free(code->layouts);
	g_free(code);
}

/* Return: NULL unless all those bytes are known. */
const u8 *code_at(const struct code *code, u64 address, size_t size)
{
	struct kctf_bytes part;

	return kctf_bytes_slice((struct kctf_bytes) { code->bytes->data, code->bytes->len },
				address - code->address, size, &part) ? part.data : NULL;
}

/* Return: the first of the last symbols that start at or before @address; or NULL. */
const struct code_symbol *code_symbol_at(const struct code *code, u64 address)
{
	const struct code_symbol *all = (const void *)code->symbols->data;
	u32 count = kctf_count_before(at, code->symbols->len, all[at].address <= address);

	while (count > 1 && all[count - 2].address == all[count - 1].address)
		count--;
	return count ? &all[count - 1] : NULL;
}

/* @after is NULL for the first. */
const struct code_symbol *code_next_named(const struct code *code, const char *name,
					  const struct code_symbol *after)
{
	const struct code_symbol *symbol = after ? after + 1 : (const void *)code->symbols->data;

	for (; count_named(code, name) && symbol < code_symbols_end(code); symbol++) {
		if (*symbol->name == *name && !strcmp(symbol->name, name))
			return symbol;
	}
	return NULL;
}

static bool is_at_site(const struct code *code, const struct code_symbol *symbol,
		       const struct kctf_site *site)
{
	u64 address = symbol->address - (s32)get_unaligned_le32(site->details->distance);
	const struct code_symbol *anchor = code_symbol_at(code, address);

	return !(site->details->flags & KCTF_SITE_SHARED) ||
	       (anchor && anchor->address == address &&
		!strcmp(anchor->name, kctf_site_text(site, site->details->anchor)));
}

static struct kctf_type type_by_site(const struct code *code, const struct code_symbol *symbol)
{
	const struct kctf_context *ctx = KCTF_UNLIMITED_CONTEXT(code->view);
	size_t len = strlen(symbol->name);
	struct kctf_site site;

	kctf_seek_sites(ctx, code->is_module ? kctf_own_role(code->view) : KCTF_ROLE_PARENT,
			symbol->name, len, &site);
	while (!symbol->is_external && kctf_next_site(ctx, symbol->name, len, false, &site)) {
		if (is_at_site(code, symbol, &site))
			return kctf_site_type(&site);
	}
	return (struct kctf_type) {};
}

/* BTF keeps one type for a name, and a module's view has vmlinux's names too. */
static struct kctf_type type_by_name(const struct code *code, const char *name, bool is_external)
{
	struct kctf_key key = kctf_key_of_string(name);
	struct kctf_symbol_counts counts;
	struct kctf_match match;

	if (kctf_look_up(KCTF_UNLIMITED_CONTEXT(code->view), &key, KCTF_ANY_SYMBOL, &match) ||
	    kctf_match_is_ambiguous(&match) ||
	    kctf_match_is_modules_own(&match) != (code->is_module && !is_external))
		return (struct kctf_type) {};
	kctf_get_archived_counts(&match, &counts);
	return is_external && counts.in_vmlinux > 1 ? (struct kctf_type) {} : kctf_match_symbol_type(&match);
}

static struct kctf_type find_type(const struct code *code, const struct code_symbol *symbol)
{
	const struct code_symbol *alias;
	struct kctf_type type = {};

	for (alias = symbol; !type.dict && alias < code_symbols_end(code) &&
	     alias->address == symbol->address; alias++) {
		type = type_by_site(code, alias);
		if (!type.dict && count_named(code, alias->name) == 1)
			type = type_by_name(code, alias->name, alias->is_external);
	}
	return type;
}

/* @symbol is from code_symbol_at(). Return: a zeroed type if it has none, or may have another. */
struct kctf_type code_symbol_type(const struct code *code, const struct code_symbol *symbol)
{
	struct kctf_type *type = g_hash_table_lookup(code->types, symbol);

	if (!type) {
		type = g_new(struct kctf_type, 1);
		*type = find_type(code, symbol);
		g_hash_table_insert(code->types, (void *)symbol, type);
	}
	return *type;
}

/* Return: the type of "foo" for "foo.isra.0", whose result is the same if it has one. */
struct kctf_type code_original_type(const struct code *code, const struct code_symbol *clone)
{
	g_autofree char *name = g_strndup(clone->name, strcspn(clone->name, "."));

	if (!clone->name[strlen(name)] || count_named(code, clone->name) > 1 || count_named(code, name) > 1)
		return (struct kctf_type) {};
	return type_by_name(code, name, false);
}
