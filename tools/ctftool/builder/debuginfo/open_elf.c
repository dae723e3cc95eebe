// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Opens an ELF file, and its dwz alternate, for libdw. If the file is compressed, or has sections
 * that zstd has compressed, which not every libdw knows, that is undone in a copy.
 */

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <sys/mman.h>
#include <unistd.h>

#include "builder/read/read.h"
#include "open_elf.h"

#define COMPRESSED_BY_ZSTD 2

/* Return: the next such section after @section, or the first if that is NULL; or NULL. */
static Elf_Scn *next_in_zstd(Elf *elf, Elf_Scn *section)
{
	GElf_Chdr compression;

	while ((section = elf_nextscn(elf, section))) {
		if (gelf_getchdr(section, &compression) && compression.ch_type == COMPRESSED_BY_ZSTD)
			break;
	}
	return section;
}

static bool has_zstd_sections(struct kctf_bytes file)
{
	Elf *elf = elf_memory((char *)file.data, file.size);
	bool has_some = next_in_zstd(elf, NULL);

	elf_end(elf);
	return has_some;
}

/* Moves the section to @end, which moves on. Return: its contents, to keep until they are written. */
static GBytes *decompress_section(Elf *elf, Elf_Scn *section, u64 *end, struct kctf_error *error)
{
	size_t skip = gelf_fsize(elf, ELF_T_CHDR, 1, EV_CURRENT);
	Elf_Data *data = elf_getdata(section, NULL);
	g_autoptr(GBytes) packed = g_bytes_new_static((u8 *)data->d_buf + skip, data->d_size - skip);
	g_autoptr(GBytes) plain = unpack_zstd(packed, error);
	GElf_Chdr compression;
	GElf_Shdr header;

	gelf_getchdr(section, &compression);
	if (!plain || plain == packed || g_bytes_get_size(plain) != compression.ch_size)
		return NULL;
	*data = (Elf_Data) {
		.d_buf = (void *)bytes_of(plain).data, .d_size = compression.ch_size,
		.d_type = ELF_T_BYTE, .d_version = EV_CURRENT, .d_align = 1,
	};
	elf_flagdata(data, ELF_C_SET, ELF_F_DIRTY);
	gelf_getshdr(section, &header);
	header.sh_flags &= ~(u64)SHF_COMPRESSED;
	header.sh_offset = *end;
	header.sh_size = data->d_size;
	header.sh_addralign = 1;
	*end += data->d_size;
	return gelf_update_shdr(section, &header) ? g_steal_pointer(&plain) : NULL;
}

/* @fd is a copy, of @size bytes. The rest of it stays where it is, since segments point there. */
static int decompress_sections(int fd, u64 size, struct kctf_error *error)
{
	g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
	Elf *elf = elf_begin(fd, ELF_C_RDWR, NULL);
	Elf_Scn *section = NULL;
	GBytes *contents;
	int err = 0;

	elf_flagelf(elf, ELF_C_SET, ELF_F_LAYOUT | ELF_F_PERMISSIVE);
	while ((section = next_in_zstd(elf, section)) &&
	       (contents = decompress_section(elf, section, &size, error)))
		g_ptr_array_add(kept, contents);
	if (section)
		err = kctf_corrupt(error, "a section that zstd compressed is damaged, or is over 1 GiB; try objcopy --decompress-debug-sections");
	else if (elf_update(elf, ELF_C_WRITE) < 0)
		err = kctf_corrupt(error, "cannot decompress its sections: %s", elf_errmsg(-1));
	elf_end(elf);
	return err;
}

/* libdwfl writes to what it reads, and so needs a file that it can map. Return: -1 on failure. */
int open_unpacked(const char *path, struct kctf_error *error)
{
	g_autoptr(GBytes) packed = file_try_read_regular(path, error);
	g_autoptr(GBytes) contents = packed ? unpack(packed, error) : NULL;
	bool has_zstd, needs_copy;
	struct kctf_bytes bytes;
	struct kctf_elf elf;
	int fd;

	if (!contents)
		return -1;
	bytes = bytes_of(contents);
	if (!kctf_elf_matches(bytes))
		return kctf_fail(error, -1, "not an ELF file");
	if (kctf_elf_open(&elf, bytes, error))
		return -1;
	elf_version(EV_CURRENT);
	has_zstd = has_zstd_sections(bytes);
	needs_copy = has_zstd || contents != packed;
	fd = needs_copy ? memfd_create("dwarf", MFD_CLOEXEC) : open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0 || (needs_copy && write(fd, bytes.data, bytes.size) != (ssize_t)bytes.size))
		kctf_error_set(error, "%s", strerror(errno));
	else if (!has_zstd || !decompress_sections(fd, bytes.size, error))
		return fd;
	if (fd >= 0)
		close(fd);
	return -1;
}

/*
 * libdw finds a relative path from the file's descriptor, which a thread's own handle lacks.
 *
 * Return: the alternate file that @dwarf, from @path, names; -ENOENT if it names none; or -EBADMSG.
 */
int open_alternate(Dwarf *dwarf, const char *path, struct kctf_error *error)
{
	g_autofree char *real = realpath(path, NULL);
	g_autofree char *directory = g_path_get_dirname(real ?: path);
	g_autoptr(GBytes) contents = NULL;
	g_autofree char *found = NULL;
	struct kctf_build_id id;
	struct kctf_error cause;
	const void *wanted;
	const char *name;
	ssize_t size = dwelf_dwarf_gnu_debugaltlink(dwarf, &name, &wanted);
	int fd;

	if (size <= 0)
		return -ENOENT;
	found = g_canonicalize_filename(name, directory);
	contents = file_try_read_regular(found, &cause);
	/* libdw may yet find it, by its build ID. */
	if (!contents && dwarf_getalt(dwarf))
		return -ENOENT;
	fd = contents ? open_unpacked(found, &cause) : -1;
	if (fd < 0)
		return kctf_corrupt(error, "part of its DWARF is in %s: %s", found, cause.text);
	binary_build_id(bytes_of(contents), &id);
	if (id.size == size && !memcmp(id.bytes, wanted, size))
		return fd;
	close(fd);
	return kctf_corrupt(error, "part of its DWARF should be in %s, but that is of another build",
			    found);
}
