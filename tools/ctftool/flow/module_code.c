// SPDX-License-Identifier: GPL-2.0-or-later
/* Gives a module's code: lays its sections out, and relocates them, as the kernel's loader would. */

#include <gelf.h>

#include "flow.h"

/* x86-64's 32-bit addresses reach this. */
#define MODULE_ADDRESS	0xffffffffa0000000
/* With the symbols from outside, that is within the reach of arm64's calls. */
#define MAX_SIZE	(64U << 20)
/* Each symbol from outside gets this much room, so that an address in it has one meaning. */
#define EXTERNAL_ROOM	(1U << 14)
#define MAX_EXTERNALS	4000

struct loader {
	struct code *code;
	Elf *elf;
	GArray *addresses;	/* of each section, or 0 */
	GArray *values;		/* of each symbol */
	size_t percpu;		/* the index of that section */
	struct address_range tables[NR_PATCH_TABLES];
};

static u64 address_of(const GArray *addresses, size_t index)
{
	return index < addresses->len ? g_array_index(addresses, u64, index) : 0;
}

static bool lay_out(struct loader *loader, struct kctf_bytes file)
{
	static const char *const tables[NR_PATCH_TABLES] = {
		[JUMP_LABELS] = "__jump_table", [ALTERNATIVES] = ".altinstructions",
		[BUGS] = "__bug_table", [FIXUPS] = "__ex_table",
	};
	GByteArray *bytes = loader->code->bytes;
	struct kctf_bytes contents;
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	size_t names, i;

	while (!elf_getshdrstrndx(loader->elf, &names) && (section = elf_nextscn(loader->elf, section)) &&
	       gelf_getshdr(section, &header)) {
		const char *name = elf_strptr(loader->elf, names, header.sh_name) ?: "";
		/* The gap keeps an address just past one section out of the next. */
		u64 start = (bytes->len | 63) + 65, end = bytes->len;

		if (!(header.sh_flags & SHF_ALLOC))
			continue;
		if (header.sh_size > MAX_SIZE || start + header.sh_size > MAX_SIZE)
			return false;
		memset(g_byte_array_set_size(bytes, start + header.sh_size)->data + end, 0,
		       start + header.sh_size - end);
		if (header.sh_type != SHT_NOBITS && kctf_bytes_slice(file, header.sh_offset, header.sh_size, &contents))
			memcpy(bytes->data + start, contents.data, contents.size);
		start += MODULE_ADDRESS;
		g_array_set_size(loader->addresses, elf_ndxscn(section) + 1);
		g_array_index(loader->addresses, u64, elf_ndxscn(section)) = start;
		loader->percpu = strcmp(name, PERCPU_SECTION) ? loader->percpu : elf_ndxscn(section);
		for (i = 0; i < NR_PATCH_TABLES; i++) {
			if (!strcmp(name, tables[i]))
				loader->tables[i] = (struct address_range) { start, start + header.sh_size };
		}
	}
	return true;
}

static void add_symbols(struct loader *loader, Elf_Scn *table, const GElf_Shdr *header)
{
	u64 external = MODULE_ADDRESS + MAX_SIZE;
	Elf_Data *data = elf_getdata(table, NULL);
	GElf_Sym entry;
	int i;

	for (i = 0; gelf_getsym(data, i, &entry); i++) {
		u64 section = address_of(loader->addresses, entry.st_shndx);
		struct code_symbol symbol = {
			elf_strptr(loader->elf, header->sh_link, entry.st_name) ?: "",
			section ? section + entry.st_value : 0, entry.st_size,
			(GELF_ST_TYPE(entry.st_info) == STT_FUNC ? KCTF_KSYM_CODE : 0) |
			(GELF_ST_BIND(entry.st_info) == STB_LOCAL ? 0 : KCTF_KSYM_GLOBAL) |
			(section && entry.st_shndx == loader->percpu ? KCTF_KSYM_PERCPU : 0),
			entry.st_shndx == SHN_UNDEF,
		};

		if (symbol.is_external && external < MODULE_ADDRESS + MAX_SIZE + MAX_EXTERNALS * EXTERNAL_ROOM)
			symbol.address = external += EXTERNAL_ROOM;
		g_array_append_val(loader->values, symbol.address);
		if (symbol.address && !strchr("$.", *symbol.name) && GELF_ST_TYPE(entry.st_info) <= STT_FUNC)
			code_add_symbol(loader->code, symbol);
	}
}

static void relocate(struct loader *loader, Elf_Scn *table, const GElf_Shdr *header)
{
	u64 section = address_of(loader->addresses, header->sh_info);
	Elf_Data *data = elf_getdata(table, NULL);
	struct code *code = loader->code;
	GElf_Rela entry;
	int i;

	for (i = 0; section && gelf_getrela(data, i, &entry); i++) {
		struct patch patch = { section + entry.r_offset };
		u8 *place = (u8 *)code_at(code, patch.address, sizeof(u64));

		if (!place)
			continue;
		patch.size = code->machine->relocate(GELF_R_TYPE(entry.r_info), place, patch.address,
						     address_of(loader->values, GELF_R_SYM(entry.r_info)) +
						     entry.r_addend);
		g_array_append_val(code->patches, patch);
	}
}

static void visit_sections(struct loader *loader, u32 type,
			   void (*visit)(struct loader *, Elf_Scn *, const GElf_Shdr *))
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	while ((section = elf_nextscn(loader->elf, section)) && gelf_getshdr(section, &header)) {
		if (header.sh_type == type)
			visit(loader, section, &header);
	}
}

struct code *code_of_module(struct kctf_bytes file, const struct kctf_dict *view,
			    struct kctf_error *error)
{
	g_autoptr(GArray) addresses = g_array_new(FALSE, TRUE, sizeof(u64));
	g_autoptr(GArray) values = g_array_new(FALSE, TRUE, sizeof(u64));
	struct kctf_bytes comment = binary_section(file, ".comment");
	struct loader loader = { .addresses = addresses, .values = values };
	struct target target = {};
	bool fits;

	binary_target(file, &target);
	loader.code = target.byte_order == ELFDATA2LSB ? code_new(target.machine, view) : NULL;
	if (!loader.code)
		return kctf_fail(error, NULL, "it is no module of x86-64 or little-endian arm64");
	loader.code->address = MODULE_ADDRESS;
	loader.code->is_module = true;
	loader.code->is_from_clang = comment.size && memmem(comment.data, comment.size, "clang", strlen("clang"));
	elf_version(EV_CURRENT);
	loader.elf = elf_memory((char *)file.data, file.size);
	fits = lay_out(&loader, file);
	if (fits) {
		/* Each relocation is given a whole word to work in. */
		g_byte_array_append(loader.code->bytes, (const u8 *)&(u64) { 0 }, sizeof(u64));
		visit_sections(&loader, SHT_SYMTAB, add_symbols);
		visit_sections(&loader, SHT_RELA, relocate);
		code_sort_symbols(loader.code);
		code_read_patches(loader.code, loader.tables);
	}
	elf_end(loader.elf);
	if (fits)
		return loader.code;
	code_free(loader.code);
	return kctf_fail(error, NULL, "its sections take over 64 MiB");
}
