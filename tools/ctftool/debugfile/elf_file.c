// SPDX-License-Identifier: GPL-2.0-or-later
/* Puts an outline and its DWARF in an ELF file, with libelf. */

#include <gelf.h>
#include <sys/mman.h>
#include <unistd.h>

#include "outline.h"

#define REMARK "Made by ctftool debuginfo. It is not this kernel's own debug file."

struct file {
	const struct outline *outline;
	Elf *elf;
	GString *section_names;
	GString *symbol_names;
	Elf64_Sym *symbols;
	u32 *symbol_indexes;	/* in the file, of each of the outline's */
	Elf64_Rela *relocations;
};

static void *checked(void *result)
{
	if (!result)
		die("libelf cannot write the file: %s", elf_errmsg(-1));
	return result;
}

static u32 add_name(GString *table, const char *name)
{
	g_string_append_len(table, name, strlen(name) + 1);
	return table->len - strlen(name) - 1;
}

/* @data must last until the file is written. Return: the section's index. */
static size_t add_section(struct file *file, const char *name, Elf64_Shdr header, Elf_Type type,
			  const void *data, size_t size)
{
	Elf_Scn *section = checked(elf_newscn(file->elf));
	Elf_Data *contents = checked(elf_newdata(section));

	header.sh_name = add_name(file->section_names, name);
	*(Elf64_Shdr *)checked(elf64_getshdr(section)) = header;
	*contents = (Elf_Data) {
		(void *)data, type, EV_CURRENT, size, .d_align = header.sh_addralign ?: 1,
	};
	return elf_ndxscn(section);
}

static size_t add_bytes(struct file *file, const char *name, u32 kind, const void *data, size_t size)
{
	return add_section(file, name, (Elf64_Shdr) { .sh_type = kind }, ELF_T_BYTE, data, size);
}

static void add_own_sections(struct file *file)
{
	u32 i;

	for (i = 0; i < file->outline->sections->len; i++) {
		const struct outline_section *own = section_of(file->outline, i);

		add_section(file, own->name, (Elf64_Shdr) {
				.sh_type = own->contents ? SHT_PROGBITS : SHT_NOBITS,
				.sh_flags = own->flags, .sh_addr = own->address,
			    }, ELF_T_BYTE, own->contents, own->size);
	}
}

/* The local ones come first. Return: the table's index. */
static size_t add_symbols(struct file *file)
{
	u32 i, nr_local = 1, count = file->outline->symbols->len, next[2];
	size_t names;

	for (i = 0; i < count; i++)
		nr_local += ELF64_ST_BIND(symbol_of(file->outline, i)->info) == STB_LOCAL;
	next[true] = 1;
	next[false] = nr_local;
	for (i = 0; i < count; i++) {
		const struct outline_symbol *own = symbol_of(file->outline, i);

		file->symbol_indexes[i] = next[ELF64_ST_BIND(own->info) == STB_LOCAL]++;
		file->symbols[file->symbol_indexes[i]] = (Elf64_Sym) {
			add_name(file->symbol_names, own->name), own->info, 0, own->section + 1, own->value,
			own->size,
		};
	}
	names = add_bytes(file, ".strtab", SHT_STRTAB, file->symbol_names->str, file->symbol_names->len);
	return add_section(file, ".symtab", (Elf64_Shdr) {
				.sh_type = SHT_SYMTAB, .sh_link = names, .sh_info = nr_local,
				.sh_addralign = sizeof(u64), .sh_entsize = sizeof(Elf64_Sym),
			   }, ELF_T_SYM, file->symbols, (count + 1) * sizeof(Elf64_Sym));
}

static void add_dwarf(struct file *file, const struct dwarf *dwarf, size_t symbols)
{
	size_t info = add_bytes(file, ".debug_info", SHT_PROGBITS, dwarf->info->data, dwarf->info->len);
	u32 i, kind = file->outline->machine == EM_X86_64 ? R_X86_64_64 : R_AARCH64_ABS64;

	add_bytes(file, ".debug_abbrev", SHT_PROGBITS, dwarf->abbreviations->data,
		  dwarf->abbreviations->len);
	if (!file->outline->is_module)
		return;
	file->relocations = g_new(Elf64_Rela, dwarf->address_uses->len + 1);
	for (i = 0; i < dwarf->address_uses->len; i++) {
		const struct address_use *use = &g_array_index(dwarf->address_uses, struct address_use, i);

		file->relocations[i] = (Elf64_Rela) {
			use->offset, ELF64_R_INFO(file->symbol_indexes[use->symbol], kind),
		};
	}
	add_section(file, ".rela.debug_info", (Elf64_Shdr) {
			.sh_type = SHT_RELA, .sh_flags = SHF_INFO_LINK, .sh_link = symbols, .sh_info = info,
			.sh_addralign = sizeof(u64), .sh_entsize = sizeof(Elf64_Rela),
		    }, ELF_T_RELA, file->relocations, i * sizeof(Elf64_Rela));
}

struct build_id_note {
	Elf64_Nhdr header;
	char owner[sizeof(ELF_NOTE_GNU)];
	u8 id[KCTF_BUILD_ID_MAX + 1];
};

static void add_build_id(struct file *file, struct build_id_note *note)
{
	const struct kctf_build_id *id = &file->outline->build_id;

	*note = (struct build_id_note) { { sizeof(note->owner), id->size, NT_GNU_BUILD_ID }, ELF_NOTE_GNU };
	memcpy(note->id, id->bytes, id->size);
	if (id->size)
		add_section(file, ".note.gnu.build-id", (Elf64_Shdr) {
				.sh_type = SHT_NOTE, .sh_addralign = sizeof(u32),
			    }, ELF_T_NHDR, note,
			    offsetof(struct build_id_note, id) + DIV_ROUND_UP(id->size, 4) * 4);
}

/* One for each section, once libelf has placed them. */
static void add_segments(struct file *file)
{
	u32 i, count = file->outline->sections->len;
	Elf64_Phdr *segments = checked(elf64_newphdr(file->elf, count));

	checked(elf_update(file->elf, ELF_C_NULL) < 0 ? NULL : file);
	for (i = 0; i < count; i++) {
		const struct outline_section *own = section_of(file->outline, i);

		segments[i] = (Elf64_Phdr) {
			PT_LOAD,
			PF_R | (own->flags & SHF_WRITE ? PF_W : 0) | (own->flags & SHF_EXECINSTR ? PF_X : 0),
			elf64_getshdr(elf_getscn(file->elf, i + 1))->sh_offset, own->address, own->address,
			own->contents ? own->size : 0, own->size, 1,
		};
	}
	elf_flagphdr(file->elf, ELF_C_SET, ELF_F_DIRTY);
}

static void write_file(struct file *file, const struct dwarf *dwarf)
{
	Elf64_Ehdr *header = checked(elf64_newehdr(file->elf));
	struct build_id_note note;
	Elf_Data *names;

	header->e_ident[EI_DATA] = ELFDATA2LSB;
	header->e_type = file->outline->is_module ? ET_REL : ET_EXEC;
	header->e_machine = file->outline->machine;
	header->e_version = EV_CURRENT;
	add_own_sections(file);
	add_build_id(file, &note);
	add_dwarf(file, dwarf, add_symbols(file));
	add_bytes(file, STAND_IN_SECTION, SHT_PROGBITS, REMARK, sizeof(REMARK));
	header->e_shstrndx = add_bytes(file, ".shstrtab", SHT_STRTAB, NULL, 0);
	names = elf_getdata(elf_getscn(file->elf, header->e_shstrndx), NULL);
	names->d_buf = file->section_names->str;
	names->d_size = file->section_names->len;
	if (!file->outline->is_module)
		add_segments(file);
	checked(elf_update(file->elf, ELF_C_WRITE) < 0 ? NULL : file);
}

GBytes *make_debug_file(const struct outline *outline, const struct kctf_dict *view)
{
	g_autoptr(GString) section_names = g_string_new_len("", 1);
	g_autoptr(GString) symbol_names = g_string_new_len("", 1);
	g_autofree Elf64_Sym *symbols = g_new0(Elf64_Sym, outline->symbols->len + 1);
	g_autofree u32 *indexes = g_new(u32, outline->symbols->len);
	struct file file = { outline, NULL, section_names, symbol_names, symbols, indexes };
	struct dwarf dwarf = make_dwarf(outline, view);
	int fd = memfd_create("ctftool", MFD_CLOEXEC);
	g_autoptr(GMappedFile) written = NULL;

	if (fd < 0)
		die("cannot make a file in memory: %s", strerror(errno));
	elf_version(EV_CURRENT);
	file.elf = checked(elf_begin(fd, ELF_C_WRITE, NULL));
	write_file(&file, &dwarf);
	elf_end(file.elf);
	g_free(file.relocations);
	dwarf_free(&dwarf);
	written = g_mapped_file_new_from_fd(fd, FALSE, NULL);
	close(fd);
	if (!written)
		die_of_no_memory();
	return g_mapped_file_get_bytes(written);
}
