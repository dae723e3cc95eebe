// SPDX-License-Identifier: GPL-2.0-or-later
/* Walks a dump's list of modules, by the layouts in its BTF. Every count and pointer may be false. */

#include <elf.h>

#include "dumped_modules.h"
#include "peek.h"

#define MAX_MODULES	4096
#define MAX_SECTIONS	(1U << 16)
#define MAX_SYMBOLS	(1U << 18)
#define MAX_PARAMETERS	4096
#define MAX_BTF_SIZE	(16U << 20)
#define TAINT_OOT_MODULE	BIT(12)
/* In the kernel's enum module_state. */
#define STATE_UNFORMED	3

struct walk {
	struct peek peek;
	const struct linked_symbols *symbols;
	u64 distance;		/* from those to the dump's addresses */
	GHashTable *btfs;	/* the address of each struct btf, by that of its module */
	GHashTable *signs;	/* by the address of a struct kernel_param_ops */
};

static u64 address_of(const struct walk *walk, const char *name)
{
	u64 address = linked_address(walk->symbols, name);

	return address ? address + walk->distance : 0;
}

static GHashTable *table_of_numbers(void)
{
	return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
}

static void put_number(GHashTable *table, u64 key, u64 value)
{
	g_hash_table_insert(table, g_memdup2(&key, sizeof(key)), g_memdup2(&value, sizeof(value)));
}

static u64 get_number(GHashTable *table, u64 key)
{
	const u64 *value = g_hash_table_lookup(table, &key);

	return value ? *value : 0;
}

/* Return: the address of each @holder on the list, up to a fault or a repeat. */
static GArray *read_list(struct walk *walk, const char *name, const char *holder)
{
	GArray *items = g_array_new(FALSE, FALSE, sizeof(u64));
	g_autoptr(GHashTable) seen = table_of_numbers();
	s64 offset = peek_offset(&walk->peek, holder, "list");
	u64 head = address_of(walk, name), link = head;

	while (head && offset >= 0 && (link = peek_word(&walk->peek, link)) != head) {
		u64 item = link - offset;

		if (walk->peek.err == -ENODATA)
			die("%s: cannot read its list of modules: %s", walk->peek.dump->path,
			    dump_explain(walk->peek.err));
		if (walk->peek.err || get_number(seen, link) || items->len == MAX_MODULES) {
			complain("warning: %s: the kernel's list \"%s\" is corrupt, so some modules may be left out",
				 walk->peek.dump->path, name);
			break;
		}
		put_number(seen, link, true);
		g_array_append_val(items, item);
	}
	walk->peek.err = 0;
	return items;
}

/* The kernel frees a module's .BTF section, but keeps a copy for /sys/kernel/btf. */
static void find_btfs(struct walk *walk)
{
	g_autoptr(GArray) items = read_list(walk, "btf_modules", "btf_module");
	u32 i;

	for (i = 0; i < items->len; i++) {
		u64 item = g_array_index(items, u64, i);

		put_number(walk->btfs, peek_member(&walk->peek, item, "btf_module", "module"),
			   peek_member(&walk->peek, item, "btf_module", "btf"));
	}
}

static void find_signs(struct walk *walk)
{
	static const char *const names[] = {
		"param_ops_short", "param_ops_int", "param_ops_long",
		"param_ops_byte", "param_ops_ushort", "param_ops_uint", "param_ops_ulong",
		"param_ops_ullong",
	};
	int i;

	for (i = 0; i < ARRAY_SIZE(names); i++)
		put_number(walk->signs, address_of(walk, names[i]), i < 3 ? -1 : 1);
}

static GBytes *read_btf(struct peek *peek, u64 btf)
{
	u64 size = btf ? peek_member(peek, btf, "btf", "data_size") : 0;
	u8 *bytes;

	if (!size || size > MAX_BTF_SIZE)
		return NULL;
	bytes = g_malloc(size);
	peek_bytes(peek, bytes, peek_member(peek, btf, "btf", "data"), size);
	return g_bytes_new_take(bytes, size);
}

static int compare_sections(const void *a, const void *b)
{
	const struct dumped_section *one = a, *other = b;

	return (one->address > other->address) - (one->address < other->address);
}

static void add_section(struct dumped_module *module, const char *name, u64 address)
{
	struct dumped_section section = { g_string_chunk_insert(module->names, name), address };

	g_array_append_val(module->sections, section);
}

static void read_build_id(struct peek *peek, struct dumped_module *module, u64 address)
{
	u8 note[sizeof(Elf32_Nhdr) + sizeof("GNU") + KCTF_BUILD_ID_MAX + 1] = {};
	size_t start = sizeof(Elf32_Nhdr) + sizeof("GNU"), size;

	peek_bytes(peek, note, address, start);
	size = min((size_t)get_unaligned_le32(note + offsetof(Elf32_Nhdr, n_descsz)), sizeof(note) - start);
	peek_bytes(peek, note + start, address + start, size);
	kctf_build_id_of_notes((struct kctf_bytes) { note, start + size }, false, &module->build_id);
}

/* From the files of /sys/module/NAME/sections. Since Linux 6.14, a file itself has the address. */
static void read_sections(struct peek *peek, struct dumped_module *module, u64 address)
{
	u64 group = peek_member(peek, address, "module", "sect_attrs"), file, place;
	u64 files = group ? peek_member(peek, group, "module_sect_attrs", "grp.bin_attrs") : 0;
	bool has_own = peek_offset(peek, "module_sect_attr", "address") >= 0;
	char name[LONGEST_SYMBOL];
	u32 i;

	for (i = 0; files && i < MAX_SECTIONS && (file = peek_word(peek, files + i * sizeof(u64))); i++) {
		peek_string(peek, name, peek_member(peek, file, "bin_attribute", "attr.name"),
			    sizeof(name));
		place = has_own ? peek_member(peek, file, "module_sect_attr", "address") :
				  peek_member(peek, file, "bin_attribute", "private");
		if (!strcmp(name, ".note.gnu.build-id"))
			read_build_id(peek, module, place);
		/* What was freed after loading may be another module's now. */
		if (!g_str_has_prefix(name, ".init") && is_proper_symbol(name))
			add_section(module, name, place);
	}
	if (peek_member(peek, address, "module", "percpu_size"))
		add_section(module, PERCPU_SECTION, peek_member(peek, address, "module", "percpu"));
	g_array_sort(module->sections, compare_sections);
}

/* Return: the sign of each parameter, by its variable's address. */
static GHashTable *read_parameters(struct walk *walk, u64 address)
{
	struct peek *peek = &walk->peek;
	u64 i, count = min_t(u64, peek_member(peek, address, "module", "num_kp"), MAX_PARAMETERS);
	u64 at = peek_member(peek, address, "module", "kp");
	GHashTable *signs = table_of_numbers();

	for (i = 0; i < count && !peek->err; i++, at += peek_size(peek, "kernel_param"))
		put_number(signs, peek_member(peek, at, "kernel_param", "arg"),
			   get_number(walk->signs, peek_member(peek, at, "kernel_param", "ops")));
	return signs;
}

static int compare_symbols(const void *a, const void *b)
{
	const struct dumped_symbol *one = a, *other = b;

	return (one->address > other->address) - (one->address < other->address);
}

static void read_symbols(struct walk *walk, struct dumped_module *module, u64 address)
{
	struct peek *peek = &walk->peek;
	g_autoptr(GHashTable) signs = read_parameters(walk, address);
	u64 table = peek_member(peek, address, "module", "core_kallsyms.symtab");
	u64 names = peek_member(peek, address, "module", "core_kallsyms.strtab");
	u64 letters = peek_member(peek, address, "module", "core_kallsyms.typetab");
	u64 i, count = peek_member(peek, address, "module", "core_kallsyms.num_symtab");
	u64 percpu = peek_member(peek, address, "module", "percpu");
	u64 percpu_size = peek_member(peek, address, "module", "percpu_size");
	char name[LONGEST_SYMBOL];
	Elf64_Sym entry;

	if (count > MAX_SYMBOLS)
		peek->err = -EBADMSG;
	for (i = 1; i < count && !peek->err; i++) {
		struct dumped_symbol symbol = {};

		peek_bytes(peek, &entry, table + i * sizeof(entry), sizeof(entry));
		peek_bytes(peek, &symbol.letter, letters + i, 1);
		peek_string(peek, name, names + le32toh(entry.st_name), sizeof(name));
		if (!*name || *name == '$' || *name == '.' || symbol.letter == 'U' ||
		    le16toh(entry.st_shndx) >= SHN_LORESERVE || !is_proper_symbol(name))
			continue;
		symbol.name = g_string_chunk_insert_len(module->names, name, kctf_source_name_length(name));
		symbol.address = le64toh(entry.st_value);
		symbol.size = le64toh(entry.st_size);
		symbol.info = entry.st_info;
		symbol.sign = get_number(signs, symbol.address);
		symbol.is_percpu = symbol.address - percpu < percpu_size;
		g_array_append_val(module->symbols, symbol);
	}
	g_array_sort(module->symbols, compare_symbols);
}

static bool is_proper_name(const char *name)
{
	return kctf_can_name_module(name) && strcmp(name, KCTF_VMLINUX_NAME) &&
	       !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-")];
}

static void visit_one(struct walk *walk, u64 address, dumped_module_visitor *visit, void *data)
{
	g_autoptr(GArray) sections = g_array_new(FALSE, FALSE, sizeof(struct dumped_section));
	g_autoptr(GArray) symbols = g_array_new(FALSE, FALSE, sizeof(struct dumped_symbol));
	g_autoptr(GStringChunk) names = g_string_chunk_new(KCTF_MAX_NAME);
	struct peek *peek = &walk->peek;
	char name[LONGEST_SYMBOL];
	struct dumped_module module = {
		peek->dump, name, .sections = sections, .symbols = symbols, .names = names,
	};

	peek->err = 0;
	if (peek_member(peek, address, "module", "state") == STATE_UNFORMED)
		return;
	peek_string(peek, name, address + peek_offset(peek, "module", "name"), sizeof(name));
	if (!peek->err && !is_proper_name(name)) {
		complain("warning: %s: skipped a module whose name is corrupt", peek->dump->path);
		return;
	}
	module.is_out_of_tree = peek_member(peek, address, "module", "taints") & TAINT_OOT_MODULE;
	module.btf = read_btf(peek, get_number(walk->btfs, address));
	read_sections(peek, &module, address);
	read_symbols(walk, &module, address);
	if (peek->err == -E2BIG)
		die("%s: %s", peek->dump->path, dump_explain(peek->err));
	if (peek->err)
		complain("warning: %s: skipped the module %s: %s", peek->dump->path,
			 is_proper_name(name) ? name : "at the list's end", dump_explain(peek->err));
	else
		visit(&module, data);
	g_clear_pointer(&module.btf, g_bytes_unref);
}

/* @kernel must have its BTF and its symbols. A module that cannot be read gets a warning. */
void visit_dumped_modules(struct dump *dump, const struct btf_kernel *kernel,
			  dumped_module_visitor *visit, void *data)
{
	struct walk walk = {
		peek_new(dump, kernel->btf), symbol_table_linked(kernel->symbols),
		.btfs = table_of_numbers(), .signs = table_of_numbers(),
	};
	g_autoptr(GArray) modules = NULL;
	u32 i;

	walk.distance = dump_fact(dump, "SYMBOL(_stext)") - linked_address(walk.symbols, "_stext");
	if (!address_of(&walk, "init_task"))
		complain("warning: %s: the kernel does not list its variables (CONFIG_KALLSYMS_ALL), so its modules cannot be found",
			 dump->path);
	find_btfs(&walk);
	find_signs(&walk);
	walk.peek.err = 0;
	modules = read_list(&walk, "modules", "module");
	for (i = 0; i < modules->len; i++)
		visit_one(&walk, g_array_index(modules, u64, i), visit, data);
	g_hash_table_unref(walk.signs);
	g_hash_table_unref(walk.btfs);
	peek_destroy(&walk.peek);
}

struct symbol_table *dumped_module_symbols(const struct dumped_module *module)
{
	struct symbol_table *table = symbol_table_new();
	u32 i;

	for (i = 0; i < module->symbols->len; i++) {
		const struct dumped_symbol *symbol =
			&g_array_index(module->symbols, struct dumped_symbol, i);

		symbol_table_add(table, symbol->name, ELF64_ST_TYPE(symbol->info) == STT_FUNC,
				 ELF64_ST_BIND(symbol->info) != STB_LOCAL);
	}
	return table;
}
