// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Gives each symbol of the ELF file its type, and a site if it needs one. The symbol table leads,
 * since DWARF also describes what was inlined, overridden or discarded.
 */

#include "file.h"

#define MAX_PATCHABLE_BYTES 16

/* How well an entity is known to describe a symbol. Only the best are kept. */
enum proof {
	NO_PROOF,
	DECLARED_WITHOUT_LENGTH,
	DECLARED,
	DEFINED_BY_NAME,
	DEFINED_AT_ADDRESS,
};

struct claim {
	const struct entity *entity;
	const struct debug_unit *unit;
};

struct symbol {
	const char *name;	/* without ThinLTO's suffix */
	const char *stem;	/* without any suffix */
	const char *section;
	const char *file;	/* the last part of its source's path, if it is local */
	u64 address;		/* as DWARF has it */
	u64 value;		/* as the file has it */
	u64 size;
	bool is_function;
	bool is_local;
	bool is_percpu;
	bool has_alias;
	enum proof proof;
	GArray *claims;
	struct symbol *next_of_stem;
};

struct table {
	struct debug_file *file;
	Dwarf *dwarf;
	bool is_relocatable;
	GArray *symbols;	/* in order of address */
	GHashTable *stems;	/* to the first symbol that has each */
};

static struct symbol *symbol_at(const struct table *table, u32 position)
{
	return &g_array_index(table->symbols, struct symbol, position);
}

static const char *section_name(Elf *elf, GElf_Word index)
{
	GElf_Shdr header;
	size_t names;

	if (elf_getshdrstrndx(elf, &names) || !gelf_getshdr(elf_getscn(elf, index), &header))
		return "";
	return elf_strptr(elf, names, header.sh_name) ?: "";
}

/* The linker gives a section's number to the symbols that mark its end, too. */
static bool lies_within(const struct table *table, Elf *elf, GElf_Word index, u64 value)
{
	GElf_Shdr header;

	return table->is_relocatable || (gelf_getshdr(elf_getscn(elf, index), &header) &&
					 value - header.sh_addr < header.sh_size);
}

static int compare_addresses(const void *a, const void *b)
{
	const struct symbol *left = a, *right = b;

	return (left->address > right->address) - (left->address < right->address);
}

static void read_symbols(struct table *table, Dwfl_Module *module, Dwarf_Addr bias)
{
	GStringChunk *strings = table->file->strings;
	int i, count = dwfl_module_getsymtab(module);
	const char *file = "";

	for (i = 1; i < count; i++) {
		GElf_Word section;
		GElf_Addr address;
		GElf_Sym found;
		Elf *elf;
		const char *name = dwfl_module_getsym_info(module, i, &found, &address, &section,
							   &elf, NULL);
		struct symbol symbol;

		if (name && GELF_ST_TYPE(found.st_info) == STT_FILE)
			file = name;
		/* Arm's "$x" and the assembler's ".L1" are no symbols to the kernel either. */
		if (!name || name == file || strchr("$.", *name) || section == SHN_UNDEF ||
		    section == (GElf_Word)-1 || strlen(name) >= KCTF_MAX_NAME)
			continue;
		symbol = (struct symbol) {
			.section = section_name(elf, section),
			.file = basename(file),
			.address = address - bias,
			.value = found.st_value,
			.size = found.st_size,
			.is_function = GELF_ST_TYPE(found.st_info) == STT_FUNC,
			.is_local = GELF_ST_BIND(found.st_info) == STB_LOCAL,
		};
		symbol.is_percpu = g_str_has_prefix(symbol.section, PERCPU_SECTION) &&
				   lies_within(table, elf, section, found.st_value);
		symbol.name = g_string_chunk_insert_len(strings, name,
							kctf_source_name_length(name));
		symbol.stem = g_string_chunk_insert_len(strings, name, strcspn(name, "."));
		g_array_append_val(table->symbols, symbol);
	}
	g_array_sort(table->symbols, compare_addresses);
}

static void index_symbols(struct table *table)
{
	u32 i;

	for (i = table->symbols->len; i--;) {
		struct symbol *symbol = symbol_at(table, i);

		symbol->next_of_stem = g_hash_table_lookup(table->stems, symbol->stem);
		g_hash_table_insert(table->stems, (void *)symbol->stem, symbol);
		if (i && symbol[-1].address == symbol->address) {
			symbol[-1].has_alias = true;
			symbol->has_alias = true;
		}
	}
}

static const char *suffix_of(const struct symbol *symbol)
{
	return symbol->name + strlen(symbol->stem);
}

static u32 count_namesakes(const struct table *table, const struct symbol *symbol)
{
	const struct symbol *other = g_hash_table_lookup(table->stems, symbol->stem);
	u32 count = 0;

	for (; other; other = other->next_of_stem)
		count += !strcmp(other->name, symbol->name);
	return count;
}

/*
 * On arm64, GCC says that a function starts after the instructions that ftrace patches.
 *
 * Return: the address that DWARF gives for the symbol's start; NULL if the entity is elsewhere.
 */
static const u64 *start_within(const struct entity *entity, const struct symbol *symbol)
{
	u64 room = symbol->is_function ? min(symbol->size, MAX_PATCHABLE_BYTES + 1) : 0;
	unsigned int i;

	for (i = 0; i < entity->nr_addresses; i++) {
		if (entity->addresses[i] - symbol->address < max(room, 1))
			return &entity->addresses[i];
	}
	return NULL;
}

static enum proof proof_of(const struct table *table, struct claim claim,
			   const struct symbol *symbol)
{
	const struct entity *entity = claim.entity;

	if (start_within(entity, symbol) && !strstr(suffix_of(symbol), ".cold"))
		return DEFINED_AT_ADDRESS;
	if (entity->nr_addresses || *suffix_of(symbol))
		return NO_PROOF;
	/* GCC leaves no address in a function that it has folded into an identical one. */
	if (!entity->is_external)
		return symbol->is_local && !strcmp(symbol->file, basename(claim.unit->source)) ?
		       DEFINED_BY_NAME : NO_PROOF;
	/* The linker makes hidden symbols local, and lists them under no file. */
	if (symbol->is_local && (*symbol->file || count_namesakes(table, symbol) > 1))
		return NO_PROOF;
	/* This file declares every Rust symbol as an int, only to export it. */
	if (g_str_has_suffix(claim.unit->source, "rust/exports.c"))
		return NO_PROOF;
	/* An "extern inline" definition only shows how the real one is declared. */
	if (!entity->is_declaration && !entity->is_inline)
		return DEFINED_BY_NAME;
	if (node_is_array(entity->type) && !node_unaliased(entity->type)->length)
		return DECLARED_WITHOUT_LENGTH;
	return DECLARED;
}

static void add_claim(struct symbol *symbol, struct claim claim, enum proof proof)
{
	u32 i;

	if (!proof || proof < symbol->proof || symbol->proof == DEFINED_AT_ADDRESS)
		return;
	symbol->claims = symbol->claims ?: g_array_new(FALSE, FALSE, sizeof(claim));
	if (proof > symbol->proof)
		g_array_set_size(symbol->claims, 0);
	symbol->proof = proof;
	for (i = 0; i < symbol->claims->len; i++) {
		if (g_array_index(symbol->claims, struct claim, i).entity->type ==
		    claim.entity->type)
			return;
	}
	g_array_append_val(symbol->claims, claim);
}

static void add_claims_of(struct table *table, const struct debug_unit *unit)
{
	u32 i;

	for (i = 0; i < unit->entities->len; i++) {
		struct claim claim = { &g_array_index(unit->entities, struct entity, i), unit };
		struct symbol *symbol = g_hash_table_lookup(table->stems, claim.entity->name);

		for (; symbol; symbol = symbol->next_of_stem)
			add_claim(symbol, claim, proof_of(table, claim, symbol));
	}
}

static struct claim first_claim(const struct symbol *symbol)
{
	return g_array_index(symbol->claims, struct claim, 0);
}

/* A function that nothing describes by its own name is the one that lies at its address. */
static void claim_alias(const struct table *table, u32 position)
{
	struct symbol *symbol = symbol_at(table, position);

	if (symbol->proof || !symbol->is_function || *suffix_of(symbol))
		return;
	while (position && symbol_at(table, position - 1)->address == symbol->address)
		position--;
	for (; position < table->symbols->len; position++) {
		const struct symbol *other = symbol_at(table, position);

		if (other->address != symbol->address)
			return;
		if (other->proof == DEFINED_AT_ADDRESS && other->is_function && !*suffix_of(other))
			add_claim(symbol, first_claim(other), DEFINED_AT_ADDRESS);
	}
}

static bool can_be_anchor(const struct table *table, const struct symbol *symbol,
			  const struct symbol *of)
{
	s64 distance = of->address - symbol->address;

	return symbol->proof == DEFINED_AT_ADDRESS && !symbol->has_alias &&
	       distance == (s32)distance && symbol->section == of->section &&
	       count_namesakes(table, symbol) == 1;
}

/* Return: the nearest symbol that will do, or NULL. */
static const struct symbol *find_anchor(const struct table *table, u32 position)
{
	const struct symbol *symbol = symbol_at(table, position);
	u32 step;

	for (step = 1; step <= position || position + step < table->symbols->len; step++) {
		if (step <= position && can_be_anchor(table, symbol - step, symbol))
			return symbol - step;
		if (position + step < table->symbols->len &&
		    can_be_anchor(table, symbol + step, symbol))
			return symbol + step;
	}
	return NULL;
}

/* GCC renames a function whose convention it changes. Clang does not, but only changes statics. */
static bool has_own_convention(const struct symbol *symbol, struct claim claim)
{
	return claim.entity->type->kind == NODE_FUNCTION &&
	       (*suffix_of(symbol) || (claim.unit->is_from_clang && !claim.entity->is_external));
}

static bool has_relative(const struct table *table, const struct symbol *symbol)
{
	const struct symbol *other = g_hash_table_lookup(table->stems, symbol->stem);

	for (; other; other = other->next_of_stem) {
		if (other != symbol && (other->proof || !*suffix_of(other)))
			return true;
	}
	return false;
}

/* Return: NULL if the symbol's name says all that a site would. */
static struct site *make_site(struct table *table, u32 position)
{
	const struct symbol *symbol = symbol_at(table, position), *anchor;
	struct claim claim = first_claim(symbol);
	GStringChunk *strings = table->file->strings;
	struct site *site;

	if (symbol->claims->len > 1 || !(*suffix_of(symbol) || has_own_convention(symbol, claim) ||
					 has_relative(table, symbol)))
		return NULL;
	site = g_new0(struct site, 1);
	g_ptr_array_add(table->file->sites, site);
	site->name = symbol->name;
	site->source = claim.unit->source;
	site->section = table->is_relocatable && strlen(symbol->section) < KCTF_MAX_NAME ?
			g_string_chunk_insert_const(strings, symbol->section) : "";
	/* The types are public, so vmlinux's addresses are in the symbol table alone. */
	site->address = symbol_table_linked(table->file->identity.symbols) ? 0 : symbol->value;
	site->is_shared = count_namesakes(table, symbol) > 1;
	anchor = site->is_shared ? find_anchor(table, position) : NULL;
	site->anchor = anchor ? anchor->name : "";
	site->distance = anchor ? symbol->address - anchor->address : 0;
	if (!has_own_convention(symbol, claim))
		return site;
	/* A ".part" starts in the middle of its function, which may have changed its parameters. */
	if (start_within(claim.entity, symbol) && !strstr(suffix_of(symbol), ".part"))
		site->locations = read_locations(table->dwarf, claim.unit, claim.entity,
					   *start_within(claim.entity, symbol));
	else
		site->locations = g_array_new(FALSE, FALSE, sizeof(struct location));
	return site;
}

static void keep_symbol(struct table *table, u32 position)
{
	const struct symbol *symbol = symbol_at(table, position);
	struct site *site = make_site(table, position);
	u32 i;

	for (i = 0; i < symbol->claims->len; i++) {
		struct claim claim = g_array_index(symbol->claims, struct claim, i);

		g_array_append_val(table->file->typed_symbols, ((struct typed_symbol) {
			.name = symbol->stem,
			.type = claim.entity->type,
			.unit = claim.unit,
			.site = site,
			.attribute = claim.entity->attribute,
			.is_percpu = symbol->is_percpu,
		}));
	}
}

/* Call once the units have been read, while their handles are still open. */
void type_symbols(struct debug_file *file, Dwfl_Module *module)
{
	g_autoptr(GArray) symbols = g_array_new(FALSE, FALSE, sizeof(struct symbol));
	g_autoptr(GHashTable) stems = g_hash_table_new(g_str_hash, g_str_equal);
	struct table table = { file, .symbols = symbols, .stems = stems };
	GElf_Ehdr header;
	Dwarf_Addr bias;
	u32 i;

	table.dwarf = dwfl_module_getdwarf(module, &bias);
	table.is_relocatable = gelf_getehdr(dwarf_getelf(table.dwarf), &header) &&
			       header.e_type == ET_REL;
	read_symbols(&table, module, bias);
	index_symbols(&table);
	for (i = 0; i < file->units->len; i++)
		add_claims_of(&table, file->units->pdata[i]);
	for (i = 0; i < symbols->len; i++)
		claim_alias(&table, i);
	for (i = 0; i < symbols->len; i++) {
		if (symbol_at(&table, i)->proof)
			keep_symbol(&table, i);
	}
	for (i = 0; i < symbols->len; i++)
		g_clear_pointer(&symbol_at(&table, i)->claims, g_array_unref);
}
