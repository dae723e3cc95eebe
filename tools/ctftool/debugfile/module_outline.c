// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Gives a module's sections and symbols, from its file or from a dump. No section has contents:
 * those are of no use until they are relocated, and so debuggers read them from memory.
 */

#include <gelf.h>

#include "outline.h"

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

/* The kernel keeps no section's size or flags, so those are what its symbols show. */
void outline_of_dumped_module(struct outline *outline, const struct dumped_module *module)
{
	const struct dumped_section *sections = (const void *)module->sections->data;
	u32 i, at = 0, count = min(module->sections->len, SHN_LORESERVE / 2U);

	outline_init(outline, module->name, true, module->dump->machine);
	outline->build_id = module->build_id;
	for (i = 0; i < count; i++)
		g_array_append_val(outline->sections, ((struct outline_section) {
			sections[i].name, .flags = SHF_ALLOC }));
	for (i = 0; count && i < module->symbols->len; i++) {
		const struct dumped_symbol *found = &g_array_index(module->symbols, struct dumped_symbol, i);
		struct outline_section *section;
		struct outline_symbol symbol;

		while (at + 1 < count && sections[at + 1].address <= found->address)
			at++;
		if (found->address - sections[at].address > U32_MAX)
			continue;
		symbol = (struct outline_symbol) {
			found->name, found->address - sections[at].address, found->size, at, found->info,
		};
		section = section_of(outline, at);
		section->size = max(section->size, symbol.value + symbol.size);
		section->flags |= flags_by_letter(found->letter);
		g_array_append_val(outline->symbols, symbol);
	}
}
