// SPDX-License-Identifier: GPL-2.0-or-later
/* Opens an object file: its ELF symbols, and a view of each of its dicts. */

#include "binary.h"
#include "object.h"

static enum linkage linkage_of(const GElf_Sym *symbol)
{
	if (symbol->st_shndx == SHN_UNDEF)
		return LINKAGE_UNDEFINED;
	if (GELF_ST_BIND(symbol->st_info) == STB_LOCAL)
		return LINKAGE_LOCAL;
	return GELF_ST_BIND(symbol->st_info) == STB_WEAK ? LINKAGE_WEAK : LINKAGE_GLOBAL;
}

static bool is_percpu(Elf *elf, const GElf_Sym *symbol)
{
	const char *section_name = NULL;
	GElf_Shdr header;
	size_t names;

	if (!elf_getshdrstrndx(elf, &names) &&
	    gelf_getshdr(elf_getscn(elf, symbol->st_shndx), &header))
		section_name = elf_strptr(elf, names, header.sh_name);
	return section_name && g_str_has_prefix(section_name, PERCPU_SECTION);
}

static void add_symbol(struct object *object, Elf *elf, const GElf_Sym *stored, const char *name)
{
	struct elf_symbol symbol = { linkage_of(stored), is_percpu(elf, stored) };
	int type = GELF_ST_TYPE(stored->st_info);
	char *key;

	if (!name || !*name || type == STT_FILE || type == STT_SECTION)
		return;
	/* foo.isra.0 is all that is left of foo, but count.0 is some function's own. */
	key = g_strndup(name, type == STT_FUNC ? strcspn(name, ".") : strlen(name));
	if (object_symbol(object, key).linkage < symbol.linkage)
		g_hash_table_insert(object->symbols, key, g_memdup2(&symbol, sizeof(symbol)));
	else
		g_free(key);
}

static void read_elf(struct object *object, GBytes *contents)
{
	struct kctf_bytes bytes = bytes_of(contents);
	Elf_Scn *section = NULL;
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = elf_memory((char *)bytes.data, bytes.size);
	if (elf_kind(elf) != ELF_K_ELF)
		die("%s: not an ELF object", object->path);
	binary_target(bytes, &object->target);
	while ((section = elf_nextscn(elf, section))) {
		GElf_Shdr header;
		GElf_Sym symbol;
		Elf_Data *data;
		int i;

		if (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB)
			continue;
		data = elf_getdata(section, NULL);
		if (!data)
			die("%s: %s", object->path, elf_errmsg(-1));
		for (i = 0; gelf_getsym(data, i, &symbol); i++)
			add_symbol(object, elf, &symbol,
				   elf_strptr(elf, header.sh_link, symbol.st_name));
	}
	elf_end(elf);
}

static void read_ctf(struct object *object, GBytes *contents)
{
	struct kctf_error error;
	int err;
	u32 i;

	object->ctf = ctf_file_open(object->path, contents, &err, &error);
	if (err == -ENODATA)
		return;
	if (!err) {
		object->nr_views = object->ctf->archive.nr_entries;
		object->views = g_new(struct kctf_dict, object->nr_views);
	}
	for (i = 0; !err && i < object->nr_views; i++)
		err = ctf_file_view(object->ctf, &object->ctf->archive.entries[i],
				    &object->views[i], &error);
	if (err)
		die("%s: %s", object->path, error.text);
}

/* @path must outlive the object. */
void object_open(struct object *object, const char *path)
{
	g_autoptr(GBytes) contents = file_unpack(path);

	*object = (struct object) {
		.path = path,
		.symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
	};
	read_elf(object, contents);
	read_ctf(object, contents);
}

void object_close(struct object *object)
{
	g_free(object->views);
	ctf_file_free(object->ctf);
	g_hash_table_unref(object->symbols);
}

struct elf_symbol object_symbol(const struct object *object, const char *name)
{
	const struct elf_symbol *symbol = g_hash_table_lookup(object->symbols, name);

	return symbol ? *symbol : (struct elf_symbol) { LINKAGE_ABSENT };
}
