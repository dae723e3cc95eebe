// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The object and function sections hold only types. The names are in an index, or
 * else the entries follow the order of the ELF symbol table.
 */

#include "translate.h"

static void put_symbol(struct kctf_translator *t, u32 name, u32 type)
{
	kctf_put(t, &t->symbols, name);
	kctf_put(t, &t->symbols, type);
}

static void translate_indexed(struct kctf_translator *t, struct kctf_bytes names,
			      struct kctf_bytes types)
{
	while (!t->err && names.size) {
		u32 name = kctf_take_name(t, &names);

		put_symbol(t, name, kctf_take_id(t, &types));
	}
}

/* Before GNU v3, an entry spells out the prototype rather than naming a type. */
static u32 take_function_type(struct kctf_translator *t, struct kctf_bytes *functions)
{
	struct kctf_type_info info;

	if (t->raw->dialect == &kctf_gnu_v3)
		return kctf_take_id(t, functions);
	info = kctf_take_info(t, functions);
	if (info.kind == KCTF_K_FUNCTION)
		return kctf_translate_function(t, functions, info.count);
	if (info.kind != KCTF_K_UNKNOWN || info.count)
		kctf_translator_fail(t, -EBADMSG, "the function section is corrupt");
	return 0;
}

static bool has_entry(const struct kctf_elf_symbol *symbol)
{
	if (!symbol->has_name || !symbol->is_defined ||
	    (symbol->is_object && symbol->is_absolute_zero))
		return false;
	return !symbol->name || (strcmp(symbol->name, "_START_") && strcmp(symbol->name, "_END_"));
}

static void translate_unindexed(struct kctf_translator *t, struct kctf_bytes objects,
				struct kctf_bytes functions)
{
	struct kctf_elf_symbol symbol;
	size_t i;

	for (i = 0; !t->err && (objects.size || functions.size) &&
	     kctf_elf_symbol(t->elf, i, &symbol); i++) {
		u32 type = 0;

		if (kctf_yield_periodically(i))
			kctf_translator_fail(t, -EINTR, KCTF_KILLED);
		if (!has_entry(&symbol))
			continue;
		if (symbol.is_object && objects.size)
			type = kctf_take_id(t, &objects);
		else if (symbol.is_function && functions.size)
			type = take_function_type(t, &functions);
		if (type && symbol.name)
			put_symbol(t, kctf_put_string(t, symbol.name), type);
	}
}

void kctf_translate_symbols(struct kctf_translator *t)
{
	const struct kctf_bytes *sections = t->raw->sections;
	struct kctf_bytes variables = sections[KCTF_SEC_VARIABLES];
	struct kctf_bytes objects = sections[KCTF_SEC_OBJECTS];
	struct kctf_bytes functions = sections[KCTF_SEC_FUNCTIONS];

	while (!t->err && variables.size) {
		u32 name = kctf_take_name(t, &variables);

		put_symbol(t, name, kctf_translate_id(t, kctf_take(t, &variables, 4)));
	}

	translate_indexed(t, sections[KCTF_SEC_OBJECT_NAMES], objects);
	translate_indexed(t, sections[KCTF_SEC_FUNCTION_NAMES], functions);
	if (sections[KCTF_SEC_OBJECT_NAMES].size)
		objects.size = 0;
	if (sections[KCTF_SEC_FUNCTION_NAMES].size)
		functions.size = 0;
	/* The linker that joined dicts also made a new symbol table. */
	if (!t->is_joined)
		translate_unindexed(t, objects, functions);
}
