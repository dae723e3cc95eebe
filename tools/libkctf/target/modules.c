// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads a kernel's list of modules, and the symbols of each, from its memory. */

#include <elf.h>

#include "kernel.h"

/* Ends to tables that are corrupt. */
#define MAX_SYMBOLS	(1U << 20)
#define MAX_NAMES_SIZE	(64U << 20)
/* The kernel's KSYM_NAME_LEN. */
#define LONGEST_NAME	512
/* In the kernel's enum module_state, the values from this on are of a module that cannot be used. */
#define STATE_GOING	2

enum field { NAME, STATE, SERIAL, SYMTAB, NR_SYMBOLS, STRTAB, PERCPU, PERCPU_SIZE, NR_FIELDS };

static const char *const field_paths[NR_FIELDS] = {
	[NAME] = "$.name",
	[STATE] = "$.state",
	/* Another build can be loaded at the same address, but sysfs numbers it anew. */
	[SERIAL] = "$.mkobj.kobj.sd->id",
	[SYMTAB] = "$.core_kallsyms.symtab",
	[NR_SYMBOLS] = "$.core_kallsyms.num_symtab",
	[STRTAB] = "$.core_kallsyms.strtab",
	[PERCPU] = "$.percpu",
	[PERCPU_SIZE] = "$.percpu_size",
};

struct module_symbol {
	const char *name;
	u64 address;
	u64 size;
	u8 type;
};

/* One load of a module. Accessors point to it, so it is kept until the target is closed. */
struct kctf_presence {
	struct kctf_presence *next;
	u64 address;		/* of its struct module */
	u64 serial;
	bool is_listed;
	char name[NAME_MAX];
	struct module_symbol *symbols;	/* NULL until they are needed */
	u32 nr_symbols;
	char *names;
};

struct module_list {
	struct kctf_accessor *all;
	struct kctf_accessor *fields[NR_FIELDS];	/* NULL for one that this kernel lacks */
	struct kctf_presence *known;
};

/* Return: 0 if it cannot be read. */
static u64 field_of(const struct kernel_target *kernel, u64 module, enum field field)
{
	u64 value = 0;

	if (kernel->modules->fields[field])
		kctf_read(kernel->modules->fields[field], module, &value);
	return value;
}

bool module_is_gone(const struct kctf_target *target, const struct kctf_presence *module)
{
	return field_of(kernel_of(target), module->address, STATE) >= STATE_GOING ||
	       field_of(kernel_of(target), module->address, SERIAL) != module->serial;
}

static int start_list(struct kernel_target *kernel)
{
	struct module_list *list = calloc(1, sizeof(*list));
	struct kctf_scope scope = {};
	unsigned int i;

	kernel->modules = list;
	if (!list)
		return -ENOMEM;
	list->all = kctf_target_compile(&kernel->target, NULL,
					"*list(modules, struct module, list)", NULL);
	if (!list->all)
		return -errno;
	scope.root = kctf_accessor_type(list->all);
	for (i = 0; i < NR_FIELDS; i++) {
		list->fields[i] = kctf_target_compile(&kernel->target, &scope, field_paths[i], NULL);
		if (!list->fields[i] && (errno == ENOMEM || i == NAME))
			return -errno;
	}
	return 0;
}

static int note_module(struct kernel_target *kernel, u64 address)
{
	u64 serial = field_of(kernel, address, SERIAL);
	struct module_list *list = kernel->modules;
	struct kctf_presence *module = list->known;

	while (module && (module->address != address || module->serial != serial))
		module = module->next;
	if (!module) {
		module = calloc(1, sizeof(*module));
		if (!module)
			return -ENOMEM;
		*module = (struct kctf_presence) { list->known, address, serial };
		kctf_read_string(list->fields[NAME], address, module->name, sizeof(module->name));
		list->known = module;
	}
	module->is_listed = field_of(kernel, address, STATE) < STATE_GOING;
	return 0;
}

/* The list is read at most once for each expression that is compiled. */
static int update_list(struct kernel_target *kernel)
{
	struct kctf_presence *module;
	struct kctf_walk walk = {};
	int err;

	if (kernel->modules_are_current)
		return 0;
	err = kernel->modules ? 0 : start_list(kernel);
	if (err) {
		free_modules(kernel);
		return err;
	}
	for (module = kernel->modules->known; module; module = module->next)
		module->is_listed = false;
	while (!err && (err = kctf_walk_next(kernel->modules->all, &walk)) > 0)
		err = kctf_run_hops(walk.accessor, walk.item, &walk.item) ?:
		      note_module(kernel, walk.item);
	kernel->modules_are_current = !err;
	return err;
}

/* Return: where its name is among the module's; 0 if it is only imported. */
static u32 decode_symbol(const void *entry, bool is_64_bit, struct module_symbol *symbol)
{
	const Elf64_Sym *wide = entry;
	const Elf32_Sym *narrow = entry;

	symbol->address = is_64_bit ? wide->st_value : narrow->st_value;
	symbol->size = is_64_bit ? wide->st_size : narrow->st_size;
	symbol->type = ELF32_ST_TYPE(is_64_bit ? wide->st_info : narrow->st_info);
	/* A live patch keeps the symbols that it imports in a section that the OS defines. */
	switch (is_64_bit ? wide->st_shndx : narrow->st_shndx) {
	case SHN_UNDEF:
	case SHN_LOOS:
		return 0;
	}
	return wide->st_name;
}

/* The table does not give the size of its names, and nothing need be mapped after the last. */
static int read_names(struct kernel_target *kernel, struct kctf_presence *module, u32 last)
{
	u64 address = field_of(kernel, module->address, STRTAB);
	u32 end;
	int err;

	if (last > MAX_NAMES_SIZE)
		return -EFAULT;
	free(module->names);
	module->names = calloc(last + LONGEST_NAME + 1, 1);
	if (!module->names)
		return -ENOMEM;
	err = kctf_fetch(&kernel->target, module->names, address, last + 1);
	for (end = last; !err && module->names[end++] && end < last + LONGEST_NAME;)
		err = kctf_fetch(&kernel->target, &module->names[end], address + end, 1);
	return err;
}

static int fill_symbols(struct kernel_target *kernel, struct kctf_presence *module, u8 *table,
			u32 count)
{
	bool is_64_bit = kctf_dict_pointer_size(kernel->view) == sizeof(u64);
	size_t entry_size = is_64_bit ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
	struct module_symbol symbol;
	u32 i, last = 0;
	int err;

	err = kctf_fetch(&kernel->target, table, field_of(kernel, module->address, SYMTAB),
			 count * entry_size);
	for (i = 0; !err && i < count; i++)
		last = max(last, decode_symbol(table + i * entry_size, is_64_bit, &symbol));
	err = err ?: read_names(kernel, module, last);
	for (i = 0; !err && i < count; i++) {
		char *name = module->names + decode_symbol(table + i * entry_size, is_64_bit, &symbol);

		name[kctf_source_name_length(name)] = '\0';
		symbol.name = name;
		/* %pS passes over the assembler's local labels and mapping symbols. */
		if (*name && *name != '$' && strncmp(name, ".L", 2))
			module->symbols[module->nr_symbols++] = symbol;
	}
	return err;
}

static int read_symbols(struct kernel_target *kernel, struct kctf_presence *module)
{
	u32 count;
	u8 *table;
	int err;

	if (module->symbols)
		return 0;
	count = min(field_of(kernel, module->address, NR_SYMBOLS), MAX_SYMBOLS);
	table = calloc(count + 1, sizeof(Elf64_Sym));
	module->symbols = calloc(count + 1, sizeof(*module->symbols));
	err = table && module->symbols ? fill_symbols(kernel, module, table, count) : -ENOMEM;
	free(table);
	if (err) {
		free(module->symbols);
		module->symbols = NULL;
	}
	return err;
}

static bool is_percpu(const struct kernel_target *kernel, const struct kctf_presence *module,
		      u64 address)
{
	return address - field_of(kernel, module->address, PERCPU) <
	       field_of(kernel, module->address, PERCPU_SIZE);
}

/* Return: as the target's find_variable(). */
int find_in_module(struct kernel_target *kernel, const char *module, const char *name,
		   struct kctf_variable *found)
{
	struct kctf_presence *loaded;
	int err = update_list(kernel);
	u32 i, count = 0;

	if (err)
		return err == -ENOENT ? -EIO : err;
	for (loaded = kernel->modules->known; loaded; loaded = loaded->next) {
		if (loaded->is_listed && !kctf_module_name_cmp(loaded->name, module))
			break;
	}
	err = loaded ? read_symbols(kernel, loaded) : -ENODEV;
	for (i = 0; !err && i < loaded->nr_symbols; i++) {
		if (loaded->symbols[i].type == STT_OBJECT && !strcmp(loaded->symbols[i].name, name)) {
			found->address = loaded->symbols[i].address;
			count++;
		}
	}
	if (err || count != 1)
		return err ?: count ? -ENOTUNIQ : -ENOENT;
	found->is_percpu = is_percpu(kernel, loaded, found->address);
	found->presence = loaded;
	return 0;
}

/* Return: the name of the symbol that starts at @address or, if @is_code, covers it; or NULL. */
const char *module_symbol_at(struct kernel_target *kernel, u64 address, bool is_code, u64 *start)
{
	const struct module_symbol *symbol;
	struct kctf_presence *module;

	if (update_list(kernel))
		return NULL;
	for (module = kernel->modules->known; module; module = module->next) {
		if (!module->is_listed || read_symbols(kernel, module))
			continue;
		for (symbol = module->symbols; symbol->name; symbol++) {
			u64 size = is_code && symbol->type == STT_FUNC ? symbol->size : 0;

			*start = symbol->address;
			if (address - *start < max(size, 1U) && !is_percpu(kernel, module, address) &&
			    !module_is_gone(&kernel->target, module))
				return symbol->name;
		}
	}
	return NULL;
}

void free_modules(struct kernel_target *kernel)
{
	struct module_list *list = kernel->modules;
	struct kctf_presence *module;
	unsigned int i;

	if (!list)
		return;
	while ((module = list->known)) {
		list->known = module->next;
		free(module->symbols);
		free(module->names);
		free(module);
	}
	for (i = 0; i < NR_FIELDS; i++)
		kctf_accessor_free(list->fields[i]);
	kctf_accessor_free(list->all);
	free(list);
	kernel->modules = NULL;
}
