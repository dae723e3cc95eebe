// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds sections and symbols in an ELF file of either class and byte order. */

#include "elf_file.h"
#include "core/yield.h"

#define IDENT_CLASS		4
#define IDENT_DATA		5
#define IDENT_SIZE		16
#define SECTION_INDEX_ESCAPE	0xffff
#define SECTION_INDEX_ABSOLUTE	0xfff1
#define SECTION_TYPE_SYMTAB	2
#define SECTION_TYPE_NOBITS	8
#define SECTION_TYPE_DYNSYM	11
#define SECTION_FLAG_COMPRESSED	0x800
#define SYMBOL_TYPE_OBJECT	1
#define SYMBOL_TYPE_FUNCTION	2

/* 32-bit and 64-bit files have these fields in the same order, but words of different sizes. */
#define FILE_SECTIONS_AT(word)		(24 + 2 * (word))
#define FILE_SECTION_SIZE_AT(word)	(34 + 3 * (word))
#define FILE_NR_SECTIONS_AT(word)	(36 + 3 * (word))
#define FILE_NAMES_INDEX_AT(word)	(38 + 3 * (word))
#define FILE_HEADER_SIZE(word)		(40U + 3 * (word))
#define SECTION_HEADER_SIZE(word)	(16U + 6 * (word))

struct section {
	u32 name;
	u32 type;
	u64 flags;
	u64 offset;
	u64 size;
	u32 link;
};

static struct section read_section(const struct kctf_elf *elf, u32 index)
{
	const u8 *header = elf->headers.data + index * elf->header_size;
	size_t word = elf->word_size;
	bool big = elf->big_endian;

	kctf_yield_periodically(index);
	return (struct section) {
		.name = kctf_read_uint(header, 4, big),
		.type = kctf_read_uint(header + 4, 4, big),
		.flags = kctf_read_uint(header + 8, word, big),
		.offset = kctf_read_uint(header + 8 + 2 * word, word, big),
		.size = kctf_read_uint(header + 8 + 3 * word, word, big),
		.link = kctf_read_uint(header + 8 + 4 * word, 4, big),
	};
}

static int locate_sections(struct kctf_elf *elf, struct kctf_error *error)
{
	const u8 *header = elf->file.data;
	size_t word = elf->word_size;
	bool big = elf->big_endian;
	u64 start = kctf_read_uint(header + FILE_SECTIONS_AT(word), word, big);
	u64 count = kctf_read_uint(header + FILE_NR_SECTIONS_AT(word), 2, big);
	u32 names = kctf_read_uint(header + FILE_NAMES_INDEX_AT(word), 2, big);
	struct section section;

	if (!start)
		return 0;
	elf->header_size = kctf_read_uint(header + FILE_SECTION_SIZE_AT(word), 2, big);
	if (elf->header_size < SECTION_HEADER_SIZE(word))
		return kctf_corrupt(error, "ELF section headers are too small");
	if (!kctf_bytes_from(elf->file, start, &elf->headers) ||
	    elf->headers.size < elf->header_size)
		goto truncated;

	/* Section 0 holds the numbers that overflow the file header. */
	section = read_section(elf, 0);
	if (!count)
		count = section.size;
	if (names == SECTION_INDEX_ESCAPE)
		names = section.link;
	if (count > elf->headers.size / elf->header_size)
		goto truncated;
	elf->nr_sections = count;

	if (names >= elf->nr_sections)
		return kctf_corrupt(error, "ELF section names are missing");
	section = read_section(elf, names);
	if (!kctf_bytes_slice(elf->file, section.offset, section.size, &elf->names))
		goto truncated;
	return 0;

truncated:
	return kctf_corrupt(error, "truncated: the ELF section table runs past the end of the file");
}

bool kctf_elf_matches(struct kctf_bytes file)
{
	return file.size >= 4 && !memcmp(file.data, "\177ELF", 4);
}

int kctf_elf_open(struct kctf_elf *elf, struct kctf_bytes file,
		  struct kctf_error *error)
{
	u8 class, order;

	if (file.size < IDENT_SIZE)
		goto truncated;
	class = file.data[IDENT_CLASS];
	order = file.data[IDENT_DATA];
	if (class < 1 || class > 2 || order < 1 || order > 2)
		return kctf_corrupt(error, "unknown ELF class %u or byte order %u",
				    class, order);

	*elf = (struct kctf_elf) {
		.file = file,
		.word_size = 4 * class,
		.big_endian = order == 2,
	};
	if (file.size < FILE_HEADER_SIZE(elf->word_size))
		goto truncated;
	return locate_sections(elf, error);

truncated:
	return kctf_corrupt(error, "truncated: the ELF header is incomplete");
}

static bool section_is_named(const struct kctf_elf *elf,
			     const struct section *section, const char *name)
{
	struct kctf_bytes stored;

	return kctf_bytes_slice(elf->names, section->name, strlen(name) + 1, &stored) &&
	       !memcmp(stored.data, name, stored.size);
}

/* A missing section is no error: @contents is then empty. */
int kctf_elf_section(const struct kctf_elf *elf, const char *name,
		     struct kctf_bytes *contents, struct kctf_error *error)
{
	u32 i;

	*contents = (struct kctf_bytes) {};
	for (i = 1; i < elf->nr_sections; i++) {
		struct section section = read_section(elf, i);

		if (section.type == SECTION_TYPE_NOBITS ||
		    !section_is_named(elf, &section, name))
			continue;
		if (section.flags & SECTION_FLAG_COMPRESSED)
			return kctf_corrupt(error, "ELF section %s is compressed; run objcopy --decompress-debug-sections",
					    name);
		if (!kctf_bytes_slice(elf->file, section.offset, section.size, contents))
			return kctf_corrupt(error, "truncated: ELF section %s runs past the end of the file",
					    name);
		break;
	}
	return 0;
}

/*
 * Gives .dynsym if @dynamic, and else .symtab. Leaves @symbols empty if it is missing or
 * corrupt.
 */
void kctf_elf_symbols(const struct kctf_elf *elf, bool dynamic, struct kctf_elf_symbols *symbols)
{
	struct kctf_elf_symbols found = {
		.word_size = elf->word_size,
		.big_endian = elf->big_endian,
	};
	u32 i;

	*symbols = found;
	for (i = 1; i < elf->nr_sections; i++) {
		struct section table = read_section(elf, i), strings;

		if (table.type != (dynamic ? SECTION_TYPE_DYNSYM : SECTION_TYPE_SYMTAB) ||
		    table.link >= elf->nr_sections)
			continue;
		strings = read_section(elf, table.link);
		if (kctf_bytes_slice(elf->file, table.offset, table.size, &found.table) &&
		    kctf_bytes_slice(elf->file, strings.offset, strings.size, &found.strings))
			*symbols = found;
		return;
	}
}

bool kctf_elf_links_to_dynsym(const struct kctf_elf *elf, const char *name)
{
	u32 i;

	for (i = 1; i < elf->nr_sections; i++) {
		struct section section = read_section(elf, i);

		if (section_is_named(elf, &section, name))
			return section.link < elf->nr_sections &&
			       read_section(elf, section.link).type == SECTION_TYPE_DYNSYM;
	}
	return false;
}

/* Return: false once @index is past the table. */
bool kctf_elf_symbol(const struct kctf_elf_symbols *symbols, size_t index,
		     struct kctf_elf_symbol *symbol)
{
	bool is_64 = symbols->word_size == 8, big = symbols->big_endian;
	size_t size = is_64 ? 24 : 16;
	struct kctf_bytes entry;
	const u8 *info;
	u32 name, section;
	u64 value;

	if (!kctf_bytes_slice(symbols->table, (u64)index * size, size, &entry))
		return false;
	name = kctf_read_uint(entry.data, 4, big);
	value = kctf_read_uint(entry.data + symbols->word_size, symbols->word_size, big);
	info = entry.data + (is_64 ? 4 : 12);
	section = kctf_read_uint(info + 2, 2, big);

	*symbol = (struct kctf_elf_symbol) {
		.name = kctf_bytes_name(symbols->strings, name),
		.has_name = name,
		.is_defined = section,
		.is_object = (*info & 0xf) == SYMBOL_TYPE_OBJECT,
		.is_function = (*info & 0xf) == SYMBOL_TYPE_FUNCTION,
		.is_global = *info >> 4,
		.is_absolute_zero = section == SECTION_INDEX_ABSOLUTE && !value,
	};
	return true;
}
