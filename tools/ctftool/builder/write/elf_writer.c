// SPDX-License-Identifier: GPL-2.0-or-later
/* Writes an ELF file with libelf, and puts it in place atomically. */

#include <fcntl.h>
#include <gelf.h>
#include <sys/stat.h>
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

/* A reader sees the old file or the whole new one, even after a crash. */
void write_elf(const char *path, const struct target *target, const struct section *sections,
	       size_t count)
{
	g_autofree char *temporary = g_strconcat(path, ".XXXXXX", NULL);
	struct stat existing;
	int fd, cause;
	sigset_t signals;
	bool filled;
	Elf *elf;

	if (!stat(path, &existing) && !S_ISREG(existing.st_mode))
		die("cannot write %s: it is not a regular file", path);
	hold_signals(&signals);
	fd = g_mkstemp_full(temporary, O_RDWR | O_CLOEXEC, 0666);
	if (fd < 0)
		die("cannot write %s: %s", path, strerror(errno));

	elf_version(EV_CURRENT);
	errno = 0;
	elf = elf_begin(fd, ELF_C_WRITE, NULL);
	filled = elf && fill_elf(elf, target, sections, count);
	cause = errno;
	elf_end(elf);
	if (filled && !fsync(fd) && !close(fd) && !rename(temporary, path)) {
		release_signals(&signals);
		return;
	}

	cause = filled ? errno : cause;
	unlink(temporary);
	die_if_no_memory(cause);
	die("cannot write %s: %s", path, cause ? strerror(cause) : elf_errmsg(-1));
}
