// SPDX-License-Identifier: GPL-2.0-or-later
/* Works out what each of vmlinux's symbols is, from the symbols that bound parts of the image. */

#include <gelf.h>

#include "linked_symbols.h"
#include "core/c_words.h"

/* A longer way to the next symbol is more likely a gap between sections. */
#define LARGEST_ROOM (1U << 16)

struct linked_symbols *linked_new(void)
{
	struct linked_symbols *symbols = g_new0(struct linked_symbols, 1);

	symbols->all = g_array_new(FALSE, FALSE, sizeof(struct linked_symbol));
	symbols->names = g_string_chunk_new(KCTF_MAX_NAME);
	return symbols;
}

void linked_free(struct linked_symbols *symbols)
{
	if (!symbols)
		return;
	g_array_unref(symbols->all);
	g_string_chunk_free(symbols->names);
	g_free(symbols);
}

/* @letter is the symbol's kind, as nm gives it. */
void linked_add(struct linked_symbols *symbols, const char *name, char letter, u64 address,
		u64 size)
{
	bool is_weak = strchr("wWvV", letter);
	struct linked_symbol symbol = {
		g_string_chunk_insert_len(symbols->names, name, kctf_source_name_length(name)),
		address, size,
		(strchr("tTwW", letter) ? KCTF_KSYM_CODE : 0) | (is_weak ? KCTF_KSYM_WEAK : 0) |
		(is_weak || g_ascii_isupper(letter) ? KCTF_KSYM_GLOBAL : 0),
	};

	g_array_append_val(symbols->all, symbol);
}

static struct linked_symbol *symbol_at(const struct linked_symbols *symbols, u32 index)
{
	return &g_array_index(symbols->all, struct linked_symbol, index);
}

/* Return: one that is all zeros if there is none. */
static struct linked_symbol symbol_named(const struct linked_symbols *symbols, const char *name)
{
	u32 i;

	for (i = 0; i < symbols->all->len; i++) {
		if (!strcmp(symbol_at(symbols, i)->name, name))
			return *symbol_at(symbols, i);
	}
	return (struct linked_symbol) {};
}

/* Return: 0 if there is no such symbol. */
u64 linked_address(const struct linked_symbols *symbols, const char *name)
{
	return symbol_named(symbols, name).address;
}

/* Return: an empty range if either symbol is missing. */
struct address_range linked_range(const struct linked_symbols *symbols, const char *start,
				  const char *end)
{
	struct linked_symbol first = symbol_named(symbols, start);

	return (struct address_range) { first.address, first.name ? linked_address(symbols, end) : 0 };
}

/* Debuggers print a symbol's name as it is. */
bool is_proper_symbol(const char *name)
{
	size_t len = 0;

	while ((u8)name[len] >= ' ' && name[len] != 0x7f)
		len++;
	return !name[len] && len < LONGEST_SYMBOL;
}

bool marks_an_end(const char *name)
{
	static const char *const names[] = { "_etext", "_einittext", "_edata", "_end", NULL };

	return g_strv_contains(names, name) || g_str_has_prefix(name, "__stop_") ||
	       g_str_has_prefix(name, "__end_") ||
	       (g_str_has_prefix(name, "__") && g_str_has_suffix(name, "_end"));
}

/* Return: what a symbol's size is taken to be, if the next is @room bytes away. */
u64 size_by_room(const char *name, u64 room)
{
	return room < LARGEST_ROOM && !marks_an_end(name) ? room : 0;
}

/*
 * @text_address is where _stext was linked, or 0 if that is not known.
 *
 * Return: whether they are a kernel's symbols, with their addresses.
 */
bool linked_settle(struct linked_symbols *symbols, u64 text_address)
{
	struct address_range text = linked_range(symbols, "_stext", "_etext");
	struct address_range init_text = linked_range(symbols, "_sinittext", "_einittext");
	struct address_range init = linked_range(symbols, "__init_begin", "__init_end");
	struct address_range percpu = linked_range(symbols, "__per_cpu_start", "__per_cpu_end");
	/* Linux 7.3 on x86 lists its variables as text. */
	bool lists_data_as_text = symbol_named(symbols, "_sdata").flags & KCTF_KSYM_CODE;
	/* With the addresses hidden, the order still shows which come after the text. */
	bool is_past_text = false;
	u32 i;

	for (i = 0; i < symbols->all->len; i++) {
		struct linked_symbol *symbol = symbol_at(symbols, i);

		if (!strcmp(symbol->name, "_etext") || !strcmp(symbol->name, "_einittext"))
			is_past_text = true;
		else if (!strcmp(symbol->name, "_sinittext"))
			is_past_text = false;
		if (is_past_text && !is_within(init_text, symbol->address) &&
		    (lists_data_as_text || symbol->flags & KCTF_KSYM_WEAK))
			symbol->flags &= ~KCTF_KSYM_CODE;
		/* What each CPU's variables were copied from may lie in the freed part. */
		if (is_within(percpu, symbol->address))
			symbol->flags |= KCTF_KSYM_PERCPU;
		else if (is_within(init, symbol->address))
			symbol->flags |= KCTF_KSYM_FREED;
	}
	symbols->start = symbol_named(symbols, "_text").address ?: text.start;
	symbols->link_address = text_address ? text_address - (text.start - symbols->start) : 0;
	return text.start < text.end;
}

static bool is_from_linker_script(const char *name)
{
	return g_str_has_prefix(name, "__start_") || g_str_has_prefix(name, "__stop_") ||
	       g_str_has_prefix(name, "__end_") ||
	       (g_str_has_prefix(name, "__") &&
		(g_str_has_suffix(name, "_start") || g_str_has_suffix(name, "_end")));
}

/* As the kernel orders its own table, so that the first name at an address is the one it prints. */
static int compare_symbols(const void *a, const void *b)
{
	const struct linked_symbol *one = a, *other = b;

	if (one->address != other->address)
		return one->address < other->address ? -1 : 1;
	return (one->flags & KCTF_KSYM_WEAK) - (other->flags & KCTF_KSYM_WEAK) ?:
	       is_from_linker_script(one->name) - is_from_linker_script(other->name) ?:
	       (int)strspn(one->name, "_") - (int)strspn(other->name, "_") ?:
	       strcmp(one->name, other->name);
}

/* The kernel's own table leaves these out too. */
static bool is_noise(const char *name)
{
	static const char *const prefixes[] = {
		"$", ".L", "__crc_", "__kstrtab_", "__kstrtabns_", "__efistub_", "__kcfi_typeid_",
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(prefixes); i++) {
		if (g_str_has_prefix(name, prefixes[i]))
			return true;
	}
	return !*name || strstr(name, "_$") || strlen(name) >= KCTF_MAX_NAME;
}

static void add_elf_symbol(struct linked_symbols *symbols, Elf *elf, const GElf_Sym *symbol,
			   const char *name)
{
	unsigned int type = GELF_ST_TYPE(symbol->st_info), binding = GELF_ST_BIND(symbol->st_info);
	GElf_Shdr section;
	bool is_code;

	if (!name || is_noise(name) || type > STT_FUNC || symbol->st_shndx >= SHN_LORESERVE ||
	    !gelf_getshdr(elf_getscn(elf, symbol->st_shndx), &section) ||
	    !(section.sh_flags & SHF_ALLOC))
		return;
	is_code = type != STT_OBJECT && section.sh_flags & SHF_EXECINSTR;
	linked_add(symbols, name,
		   (binding == STB_WEAK ? "VW" : binding == STB_LOCAL ? "dt" : "DT")[is_code],
		   symbol->st_value, symbol->st_size);
}

/* Return: the first section of that name, or NULL. */
static Elf_Scn *find_section(Elf *elf, const char *name, GElf_Shdr *header)
{
	Elf_Scn *section = NULL;
	size_t names;

	while (!elf_getshdrstrndx(elf, &names) && (section = elf_nextscn(elf, section))) {
		if (gelf_getshdr(section, header) &&
		    !g_strcmp0(elf_strptr(elf, names, header->sh_name), name))
			break;
	}
	return section;
}

static Elf *open_elf(struct kctf_bytes file)
{
	elf_version(EV_CURRENT);
	return elf_memory((char *)file.data, file.size);
}

/* Return: NULL unless the file is a linked kernel. */
struct linked_symbols *linked_of_elf(struct kctf_bytes file)
{
	struct linked_symbols *symbols = linked_new();
	Elf *elf = open_elf(file);
	GElf_Shdr header;
	Elf_Data *table = elf_getdata(find_section(elf, ".symtab", &header), NULL);
	GElf_Sym symbol;
	int i;

	for (i = 0; gelf_getsym(table, i, &symbol); i++)
		add_elf_symbol(symbols, elf, &symbol, elf_strptr(elf, header.sh_link, symbol.st_name));
	elf_end(elf);
	g_array_sort(symbols->all, compare_symbols);
	if (!linked_settle(symbols, symbol_named(symbols, "_stext").address))
		g_clear_pointer(&symbols, linked_free);
	return symbols;
}

/* Return: the address that _stext was linked at; 0 if the image is not ELF, and so does not say. */
u64 elf_text_address(struct kctf_bytes file)
{
	Elf *elf = open_elf(file);
	GElf_Shdr header;
	u64 address = find_section(elf, ".text", &header) ? header.sh_addr : 0;

	elf_end(elf);
	return address;
}
