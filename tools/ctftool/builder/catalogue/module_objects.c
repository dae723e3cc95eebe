// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Lists a module's variables. Its sections are laid end to end at made-up addresses, and each
 * pointer is given one that tells only whether it leads to code.
 */

#include <gelf.h>

#include "objects.h"

#define FIRST_ADDRESS	0xffffffffc0000000ULL
#define MAX_DATA_SIZE	(256U << 20)

/* Before the sections. */
enum { TO_CODE, TO_DATA, TO_EITHER, NR_DESTINATIONS };

struct section {
	u64 offset;	/* in the objects' bytes */
	u64 size;
	char storage;	/* 0 unless it holds variables */
	bool is_code;
};

struct reader {
	struct objects *objects;
	Elf *elf;
	struct section *sections;
	size_t nr_sections;
	Elf_Data *symbols;
	size_t symbol_names;
	GHashTable *signs;	/* of its parameters, by name */
};

static char storage_of(const char *name, const GElf_Shdr *header)
{
	if (!(header->sh_flags & SHF_ALLOC) || header->sh_flags & SHF_EXECINSTR ||
	    !strcmp(name, ".modinfo") || header->sh_type == SHT_NOTE)
		return 0;
	if (g_str_has_prefix(name, PERCPU_SECTION))
		return STORED_PERCPU;
	if (g_str_has_prefix(name, ".init"))
		return STORED_FOR_INIT;
	if (header->sh_type == SHT_NOBITS)
		return STORED_ZEROED;
	return header->sh_flags & SHF_WRITE ? STORED_WRITABLE : STORED_CONSTANT;
}

static void read_sections(struct reader *reader)
{
	GByteArray *bytes = reader->objects->bytes;
	Elf_Scn *each = NULL;
	GElf_Shdr header;
	size_t names;

	while (!elf_getshdrstrndx(reader->elf, &names) && (each = elf_nextscn(reader->elf, each)) &&
	       gelf_getshdr(each, &header)) {
		char storage = storage_of(elf_strptr(reader->elf, names, header.sh_name) ?: "", &header);
		Elf_Data *data = storage && header.sh_type != SHT_NOBITS ? elf_rawdata(each, NULL) : NULL;
		struct section *section = &reader->sections[elf_ndxscn(each)];

		*section = (struct section) { bytes->len, 0, storage, header.sh_flags & SHF_EXECINSTR };
		if (header.sh_type == SHT_SYMTAB) {
			reader->symbols = elf_getdata(each, NULL);
			reader->symbol_names = header.sh_link;
		}
		if (!data || data->d_size > MAX_DATA_SIZE - bytes->len)
			continue;
		section->size = data->d_size;
		g_byte_array_append(bytes, data->d_buf, data->d_size);
	}
}

static const struct section *section_at(const struct reader *reader, size_t index)
{
	return &reader->sections[index < reader->nr_sections ? index : 0];
}

static void relocate(const struct reader *reader, Elf_Data *table, const struct section *section)
{
	GElf_Sym symbol;
	GElf_Rela entry;
	int i;

	for (i = 0; gelf_getrela(table, i, &entry); i++) {
		u32 type = GELF_R_TYPE(entry.r_info);
		u64 address = FIRST_ADDRESS;

		/* The two machines that are catalogued do not share these numbers. */
		if ((type != R_X86_64_64 && type != R_AARCH64_ABS64) || section->size < sizeof(address) ||
		    entry.r_offset > section->size - sizeof(address) ||
		    !gelf_getsym(reader->symbols, GELF_R_SYM(entry.r_info), &symbol))
			continue;
		address += symbol.st_shndx == SHN_UNDEF ? TO_EITHER :
			   section_at(reader, symbol.st_shndx)->is_code ? TO_CODE : TO_DATA;
		address = htole64(address);
		memcpy(reader->objects->bytes->data + section->offset + entry.r_offset, &address,
		       sizeof(address));
	}
}

/* Most parameters have the name of their variable, and module_param() checks its type. */
static void read_signs(GHashTable *signs, struct kctf_bytes info)
{
	static const char *const with[] = { "short", "int", "long", NULL };
	static const char *const without[] = { "byte", "ushort", "uint", "ulong", "ullong", NULL };
	const char *pair, *type;
	size_t at;

	for (at = 0; (pair = kctf_bytes_string(info, at)); at += strlen(pair) + 1) {
		const char *name = pair + strcspn(pair, "=") + 1;

		type = g_str_has_prefix(pair, "parmtype=") ? strchr(name, ':') : NULL;
		if (type)
			g_hash_table_insert(signs, g_strndup(name, type - name),
					    GINT_TO_POINTER(g_strv_contains(without, type + 1) -
							    g_strv_contains(with, type + 1)));
	}
}

static int compare_addresses(const void *a, const void *b)
{
	const struct object *one = a, *other = b;

	return (one->address > other->address) - (one->address < other->address);
}

static void read_symbols(const struct reader *reader, bool is_relocated)
{
	struct objects *objects = reader->objects;
	GElf_Sym symbol;
	int i;

	for (i = 0; gelf_getsym(reader->symbols, i, &symbol); i++) {
		const char *name = elf_strptr(reader->elf, reader->symbol_names, symbol.st_name);
		const struct section *section = section_at(reader, symbol.st_shndx);
		struct object object = {
			.address = ((u64)symbol.st_shndx << 32) + symbol.st_value,
			.room = symbol.st_size,
			.storage = section->storage,
			.is_sized = true,
			.is_global = GELF_ST_BIND(symbol.st_info) != STB_LOCAL,
		};

		if (!name || !section->storage || GELF_ST_TYPE(symbol.st_info) != STT_OBJECT)
			continue;
		object.name = g_string_chunk_insert_len(objects->names, name,
							kctf_source_name_length(name));
		object.sign = GPOINTER_TO_INT(g_hash_table_lookup(reader->signs, object.name));
		if (is_relocated && section->size && symbol.st_value <= section->size &&
		    object.room <= section->size - symbol.st_value)
			object.initial = objects->bytes->data + section->offset + symbol.st_value;
		g_array_append_val(objects->all, object);
	}
	g_array_sort(objects->all, compare_addresses);
}

void objects_of_module(struct objects *objects, struct kctf_bytes module)
{
	g_autoptr(GHashTable) signs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct reader reader = { objects, .signs = signs };
	Elf_Scn *each = NULL;
	GElf_Shdr header;
	GElf_Ehdr file;
	bool knows_machine;

	*objects = (struct objects) {
		g_array_new(FALSE, FALSE, sizeof(struct object)), g_string_chunk_new(KCTF_MAX_NAME),
		g_byte_array_new(),
		.whole = { FIRST_ADDRESS, FIRST_ADDRESS + NR_DESTINATIONS },
		.code = { FIRST_ADDRESS + TO_CODE, FIRST_ADDRESS + TO_CODE + 1 },
		.mixed = { FIRST_ADDRESS + TO_EITHER, FIRST_ADDRESS + TO_EITHER + 1 },
	};
	elf_version(EV_CURRENT);
	reader.elf = elf_memory((char *)module.data, module.size);
	if (gelf_getehdr(reader.elf, &file) && !elf_getshdrnum(reader.elf, &reader.nr_sections)) {
		knows_machine = file.e_ident[EI_DATA] == ELFDATA2LSB &&
				(file.e_machine == EM_X86_64 || file.e_machine == EM_AARCH64);
		reader.sections = g_new0(struct section, reader.nr_sections + 1);
		read_sections(&reader);
		while (knows_machine && (each = elf_nextscn(reader.elf, each))) {
			if (gelf_getshdr(each, &header) && header.sh_type == SHT_RELA &&
			    section_at(&reader, header.sh_info)->size)
				relocate(&reader, elf_getdata(each, NULL),
					 section_at(&reader, header.sh_info));
		}
		read_signs(signs, binary_section(module, ".modinfo"));
		read_symbols(&reader, knows_machine);
	}
	g_free(reader.sections);
	elf_end(reader.elf);
}
