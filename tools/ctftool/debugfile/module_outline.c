// SPDX-License-Identifier: GPL-2.0-or-later
/* Gives a module's sections and symbols, from its file or from a dump. */

#include <gelf.h>

#include "outline.h"

#define MAX_MODULE_SIZE	(256U << 20)
#define MAX_PERCPU_SIZE	(256U << 10)

static void add_file_symbols(struct outline *outline, Elf *elf, Elf_Scn *table, const GArray *indexes)
{
	Elf_Data *data = elf_getdata(table, NULL);
	GElf_Shdr header;
	GElf_Sym entry;
	int i;

	for (i = 0; gelf_getshdr(table, &header) && gelf_getsym(data, i, &entry); i++) {
		const char *name = elf_strptr(elf, header.sh_link, entry.st_name);
		u32 index = entry.st_shndx < indexes->len ? g_array_index(indexes, u32, entry.st_shndx) : 0;
		struct outline_symbol symbol = {
			NULL, entry.st_value, entry.st_size, index - 1, entry.st_info,
		};

		if (!index || !name || strchr("$.", *name) || GELF_ST_TYPE(entry.st_info) > STT_FUNC)
			continue;
		symbol.name = g_string_chunk_insert_len(outline->names, name, kctf_source_name_length(name));
		g_array_append_val(outline->symbols, symbol);
	}
}

/* Call outline_free() even if it fails. */
int outline_of_module_file(struct outline *outline, const char *name, struct kctf_bytes module,
			   struct kctf_error *error)
{
	/* For each section of the file, 1 more than its index in the outline; or 0. */
	g_autoptr(GArray) indexes = g_array_new(FALSE, TRUE, sizeof(u32));
	Elf_Scn *each = NULL, *table = NULL;
	struct target target = {};
	struct kctf_bytes contents;
	GElf_Shdr header;
	size_t names;
	Elf *elf;

	binary_target(module, &target);
	outline_init(outline, name, true, target.machine);
	binary_build_id(module, &outline->build_id);
	elf_version(EV_CURRENT);
	elf = elf_memory((char *)module.data, module.size);
	while (!elf_getshdrstrndx(elf, &names) && (each = elf_nextscn(elf, each)) &&
	       gelf_getshdr(each, &header) && elf_ndxscn(each) < SHN_LORESERVE / 2) {
		struct outline_section section = {
			g_string_chunk_insert(outline->names, elf_strptr(elf, names, header.sh_name) ?: ""),
			0, header.sh_size, header.sh_flags & (SHF_ALLOC | SHF_WRITE | SHF_EXECINSTR),
		};

		table = header.sh_type == SHT_SYMTAB ? each : table;
		if (!(header.sh_flags & SHF_ALLOC) || header.sh_type == SHT_NOTE)
			continue;
		if (header.sh_type != SHT_NOBITS &&
		    kctf_bytes_slice(module, header.sh_offset, header.sh_size, &contents))
			section.contents = contents.data;
		g_array_append_val(outline->sections, section);
		g_array_set_size(indexes, elf_ndxscn(each) + 1);
		g_array_index(indexes, u32, elf_ndxscn(each)) = outline->sections->len;
	}
	if (table)
		add_file_symbols(outline, elf, table, indexes);
	elf_end(elf);
	return table ? 0 : kctf_corrupt(error, "it has no symbol table");
}

static u64 flags_by_letter(char letter)
{
	if (g_ascii_tolower(letter) == 't')
		return SHF_ALLOC | SHF_EXECINSTR;
	return SHF_ALLOC | (g_ascii_tolower(letter) == 'r' ? 0 : SHF_WRITE);
}

/* Return: NULL if they cannot be read. A CPU's own copy is not at a per-CPU section's address. */
static const u8 *read_contents(struct outline *outline, struct dump *dump, const char *name,
			       u64 address, u64 size)
{
	g_autofree char *bytes = g_malloc0(size + 1);

	if (strcmp(name, PERCPU_SECTION) ? dump_read(dump, bytes, address, size) : size > MAX_PERCPU_SIZE)
		return NULL;
	return (const u8 *)g_string_chunk_insert_len(outline->names, bytes, size);
}

/* Takes the symbols from *@next on that lie before @end. The kernel keeps no size or flags. */
static void add_dumped_section(struct outline *outline, const struct dumped_module *module,
			       const struct dumped_section *own, u64 end, u32 *next, u64 *room)
{
	struct outline_section section = { own->name };
	bool is_zeroed = true;

	for (; *next < module->symbols->len; ++*next) {
		const struct dumped_symbol *found =
			&g_array_index(module->symbols, struct dumped_symbol, *next);
		struct outline_symbol symbol = {
			found->name, found->address - own->address, found->size, outline->sections->len,
			found->info,
		};

		if (found->address >= end)
			break;
		if (symbol.value > *room || symbol.size > *room - symbol.value ||
		    g_str_has_prefix(own->name, ".note"))
			continue;
		section.size = max(section.size, symbol.value + symbol.size);
		section.flags |= flags_by_letter(found->letter);
		is_zeroed &= g_ascii_tolower(found->letter) == 'b';
		g_array_append_val(outline->symbols, symbol);
	}
	if (!section.flags)
		return;
	*room -= section.size;
	if (!is_zeroed)
		section.contents = read_contents(outline, module->dump, own->name, own->address, section.size);
	g_array_append_val(outline->sections, section);
}

void outline_of_dumped_module(struct outline *outline, const struct dumped_module *module)
{
	const struct dumped_section *sections = (const void *)module->sections->data;
	u32 i, next = 0, count = min(module->sections->len, SHN_LORESERVE / 2U);
	u64 room = MAX_MODULE_SIZE;

	outline_init(outline, module->name, true, module->dump->machine);
	outline->build_id = module->build_id;
	for (i = 0; i < count; i++)
		add_dumped_section(outline, module, &sections[i],
				   i + 1 < count ? sections[i + 1].address : U64_MAX, &next, &room);
}
