// SPDX-License-Identifier: GPL-2.0-or-later
/* Follows each global name to the unit that defines it, and to the object that types it best. */

#include "symbol_owners.h"

/* What one unit has of a global name. Every module has an init_module. */
struct definition {
	const struct unit *unit;
	enum linkage strongest_typed;	/* absent if only assembler or an alias defines it */
};

struct global {
	GArray *definitions;		/* in the order of the units */
	const struct unit *declaring_unit;
	const char *declaring_object;	/* the first with the best declaration */
	unsigned int declaration_rank;
	bool is_referenced;
};

struct owners {
	const struct unit *vmlinux;
	GHashTable *globals;
};

static void global_free(void *data)
{
	struct global *global = data;

	g_array_unref(global->definitions);
	g_free(global);
}

struct owners *owners_new(const struct unit *vmlinux)
{
	struct owners *owners = g_new(struct owners, 1);

	owners->vmlinux = vmlinux;
	owners->globals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, global_free);
	return owners;
}

void owners_free(struct owners *owners)
{
	g_hash_table_unref(owners->globals);
	g_free(owners);
}

static struct global *get_global(struct owners *owners, const char *name)
{
	struct global *global = g_hash_table_lookup(owners->globals, name);

	if (!global) {
		global = g_new0(struct global, 1);
		global->definitions = g_array_new(FALSE, FALSE, sizeof(struct definition));
		g_hash_table_insert(owners->globals, g_strdup(name), global);
	}
	return global;
}

static struct definition *definition_in(const struct global *global, const struct unit *unit)
{
	struct definition *definitions = (void *)global->definitions->data;
	u32 i;

	for (i = 0; i < global->definitions->len; i++) {
		if (definitions[i].unit == unit)
			return &definitions[i];
	}
	return NULL;
}

static void survey_symbol_table(struct owners *owners, const struct unit *unit,
				const struct object *object)
{
	struct definition added = { .unit = unit };
	GHashTableIter iterator;
	void *name, *value;

	g_hash_table_iter_init(&iterator, object->symbols);
	while (g_hash_table_iter_next(&iterator, &name, &value)) {
		const struct elf_symbol *symbol = value;
		struct global *global;

		if (symbol->linkage == LINKAGE_LOCAL)
			continue;
		global = get_global(owners, name);
		if (symbol->linkage == LINKAGE_UNDEFINED)
			global->is_referenced = true;
		else if (!definition_in(global, unit))
			g_array_append_val(global->definitions, added);
	}
}

/* Higher is better: a file that uses the name surely means this symbol, and a[4] beats a[]. */
static unsigned int rank_declaration(enum linkage linkage, s64 size)
{
	return 1 + 2 * (linkage == LINKAGE_UNDEFINED) + (size > 0);
}

static void survey_typed_name(struct owners *owners, const struct unit *unit,
			      const struct object *object, const char *name, s64 size)
{
	enum linkage linkage = object_symbol(object, name).linkage;
	struct global *global;

	if (linkage == LINKAGE_LOCAL)
		return;
	global = get_global(owners, name);
	if (linkage >= LINKAGE_WEAK) {
		struct definition *definition = definition_in(global, unit);

		definition->strongest_typed = max(definition->strongest_typed, linkage);
	} else if (rank_declaration(linkage, size) > global->declaration_rank) {
		global->declaring_unit = unit;
		global->declaring_object = object->path;
		global->declaration_rank = rank_declaration(linkage, size);
	}
}

/* Call on every object of the tree, vmlinux's first, before asking anything. */
void owners_survey(struct owners *owners, const struct unit *unit, const struct object *object)
{
	const char *name;
	u32 i, j, type;

	survey_symbol_table(owners, unit, object);
	for (i = 0; i < object->nr_views; i++) {
		const struct kctf_context *ctx = KCTF_UNLIMITED_CONTEXT(&object->views[i]);

		for (j = 0; kctf_own_symbol(ctx->view, j, &name, &type); j++)
			survey_typed_name(owners, unit, object, name, kctf_id_size(ctx, type));
	}
}

/* Return: the definition that a reference from @unit reaches. */
static struct definition resolve(const struct owners *owners, const struct global *global,
				 const struct unit *unit)
{
	const struct definition *own = definition_in(global, unit);

	if (own)
		return *own;
	if (global->definitions->len)
		return g_array_index(global->definitions, struct definition, 0);
	/* If no object defines it, the linker script does. */
	return (struct definition) { owners->vmlinux };
}

/* Whether the linker knows the name at all. If not, it named statics that were inlined. */
static bool is_linked(const struct global *global)
{
	return global->definitions->len || global->is_referenced;
}

/* Return: the unit whose symbol has only declarations to give it a type, or NULL. */
static const struct unit *untyped_owner(const struct owners *owners, const struct global *global)
{
	struct definition definition = resolve(owners, global, global->declaring_unit);

	if (!global->declaring_object || !is_linked(global) ||
	    definition.strongest_typed != LINKAGE_ABSENT)
		return NULL;
	return definition.unit;
}

/* Whether @object's entry for @name belongs in @unit's dict. */
bool owners_keep(const struct owners *owners, const struct unit *unit,
		 const struct object *object, const char *name)
{
	const struct global *global = g_hash_table_lookup(owners->globals, name);
	enum linkage linkage = object_symbol(object, name).linkage;

	if (linkage == LINKAGE_LOCAL || !is_linked(global))
		return true;
	if (linkage >= LINKAGE_WEAK)
		return linkage == definition_in(global, unit)->strongest_typed;
	/* Declarations of one symbol differ only in spelling, so one is enough. */
	return object->path == global->declaring_object && untyped_owner(owners, global) == unit;
}

static int compare_declarations(const void *a, const void *b)
{
	const struct outside_declaration *left = a, *right = b;

	return strcmp(left->name, right->name);
}

/* Return: a struct outside_declaration for each such symbol of @unit, sorted by name. */
GArray *owners_outside_declarations(const struct owners *owners, const struct unit *unit)
{
	GArray *found = g_array_new(FALSE, FALSE, sizeof(struct outside_declaration));
	GHashTableIter iterator;
	void *name, *value;

	g_hash_table_iter_init(&iterator, owners->globals);
	while (g_hash_table_iter_next(&iterator, &name, &value)) {
		const struct global *global = value;
		struct outside_declaration declaration = { name, global->declaring_object };

		if (global->declaring_unit != unit && untyped_owner(owners, global) == unit)
			g_array_append_val(found, declaration);
	}
	g_array_sort(found, compare_declarations);
	return found;
}
