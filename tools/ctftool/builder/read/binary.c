// SPDX-License-Identifier: GPL-2.0-or-later
/* What an ELF file, and in particular a module, says about itself. */

#include <gelf.h>

#include "binary.h"

/* Return: the section, or nothing if it is missing or the file is not sound ELF. */
struct kctf_bytes binary_section(struct kctf_bytes file, const char *name)
{
	struct kctf_bytes contents;
	struct kctf_error error;
	struct kctf_elf elf;

	if (!kctf_elf_matches(file) || kctf_elf_open(&elf, file, &error) ||
	    kctf_elf_section(&elf, name, &contents, &error))
		return (struct kctf_bytes) {};
	return contents;
}

bool binary_is_stand_in(struct kctf_bytes file)
{
	return binary_section(file, STAND_IN_SECTION).size;
}

/* A compiler's, compressed or not, which binary_section() cannot tell from missing. */
bool binary_has_dwarf(struct kctf_bytes file)
{
	Elf_Scn *section = NULL;
	bool has_dwarf = false;
	GElf_Shdr header;
	size_t names;
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = elf_memory((char *)file.data, file.size);
	while (!has_dwarf && !elf_getshdrstrndx(elf, &names) &&
	       (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header)) {
		const char *name = elf_strptr(elf, names, header.sh_name) ?: "";

		has_dwarf = header.sh_type != SHT_NOBITS && header.sh_size &&
			    (!strcmp(name, ".debug_info") || !strcmp(name, ".zdebug_info"));
	}
	elf_end(elf);
	return has_dwarf && !binary_is_stand_in(file);
}

void binary_build_id(struct kctf_bytes file, struct kctf_build_id *id)
{
	struct kctf_bytes notes = binary_section(file, ".note.gnu.build-id");

	/* vmlinux gathers all its notes in one section. */
	if (!notes.size)
		notes = binary_section(file, ".notes");
	kctf_build_id_of_notes(notes, notes.size && file.data[EI_DATA] == ELFDATA2MSB, id);
}

/* Leaves @target alone unless the file is ELF. */
void binary_target(struct kctf_bytes file, struct target *target)
{
	struct kctf_error error;
	struct kctf_elf elf;

	if (!kctf_elf_matches(file) || kctf_elf_open(&elf, file, &error))
		return;
	target->elf_class = file.data[EI_CLASS];
	target->byte_order = file.data[EI_DATA];
	target->machine = kctf_read_uint(file.data + offsetof(Elf32_Ehdr, e_machine), 2,
					 elf.big_endian);
}

/* It may have: the section also lists other things for BPF. */
bool module_has_kfuncs(struct kctf_bytes module)
{
	return binary_section(module, ".BTF_ids").size;
}

/* Return: the value that modinfo would give, or NULL. */
char *module_info(struct kctf_bytes module, const char *key)
{
	struct kctf_bytes info = binary_section(module, ".modinfo");
	const char *pair;
	size_t at;

	for (at = 0; (pair = kctf_bytes_string(info, at)); at += strlen(pair) + 1) {
		if (g_str_has_prefix(pair, key) && pair[strlen(key)] == '=')
			return g_strdup(pair + strlen(key) + 1);
	}
	return NULL;
}

/* Return: @btf, with what the module's file adds. The caller frees the symbols. */
struct dict_model module_model(struct kctf_bytes module, struct btf *btf)
{
	struct dict_model model = {
		btf, symbol_table_of_elf(module), .is_module = true, .tagged = btf,
	};

	binary_build_id(module, &model.build_id);
	return model;
}

/* Return: the release of the kernel that the module was built for, or NULL. */
char *module_release(struct kctf_bytes module)
{
	char *magic = module_info(module, "vermagic");

	if (magic)
		magic[strcspn(magic, " ")] = '\0';
	return magic;
}
