// SPDX-License-Identifier: GPL-2.0-or-later
/* Makes an ELF file with libelf. */

#include <gelf.h>
#include <sys/mman.h>
#include <unistd.h>

#include "elf_writer.h"

#define ALIGNMENT 8

/* Return: the section's index, or 0. */
static size_t add_section(Elf *elf, size_t name, u32 type, const void *contents, size_t size)
{
	Elf_Scn *section = elf_newscn(elf);
	Elf_Data *data = elf_newdata(section);
	GElf_Shdr header = { .sh_name = name, .sh_type = type };

	if (!data)
		return 0;
	data->d_buf = (void *)contents;
	data->d_size = size;
	data->d_align = ALIGNMENT;
	return gelf_update_shdr(section, &header) ? elf_ndxscn(section) : 0;
}

static bool fill_elf(Elf *elf, const struct target *target,
		     const struct section *sections, size_t count)
{
	g_autoptr(GString) names = g_string_new_len("\0.shstrtab", sizeof("\0.shstrtab"));
	GElf_Ehdr header;
	size_t i;

	if (!gelf_newehdr(elf, target->elf_class) || !gelf_getehdr(elf, &header))
		return false;
	for (i = 0; i < count; i++) {
		if (!add_section(elf, names->len, SHT_PROGBITS, sections[i].contents->data,
				 sections[i].contents->len))
			return false;
		g_string_append_len(names, sections[i].name, strlen(sections[i].name) + 1);
	}
	header.e_ident[EI_DATA] = target->byte_order;
	header.e_type = ET_REL;
	header.e_machine = target->machine;
	header.e_version = EV_CURRENT;
	header.e_shstrndx = add_section(elf, 1, SHT_STRTAB, names->str, names->len);
	return header.e_shstrndx && gelf_update_ehdr(elf, &header) &&
	       elf_update(elf, ELF_C_WRITE) >= 0;
}

/* libelf writes only to a file, so this gives it one in memory. */
GByteArray *make_elf(const struct target *target, const struct section *sections, size_t count)
{
	GByteArray *file = g_byte_array_new();
	int fd = memfd_create("archive", MFD_CLOEXEC);
	bool filled;
	Elf *elf;

	elf_version(EV_CURRENT);
	errno = fd < 0 ? errno : 0;
	elf = fd < 0 ? NULL : elf_begin(fd, ELF_C_WRITE, NULL);
	filled = elf && fill_elf(elf, target, sections, count);
	if (filled)
		g_byte_array_set_size(file, lseek(fd, 0, SEEK_END));
	if (!filled || pread(fd, file->data, file->len, 0) != (ssize_t)file->len) {
		die_if_no_memory(errno);
		die("cannot write the archive: %s", errno ? strerror(errno) : elf_errmsg(-1));
	}
	elf_end(elf);
	close(fd);
	return file;
}
