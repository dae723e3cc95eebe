// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * observe VMLINUX MODULES: prints what one kernel's DWARF declares, for merge.py. Each
 * line has an owner and a source file, and then the fields of a catalogue's entry but for "seen".
 */

#include "builder/builder.h"
#include "builder/debuginfo/debuginfo.h"

struct observer {
	const struct btf *btf;
	struct btf_index *indexes[2];	/* of vmlinux, and of the module if it is one */
	const char *owner;
};

static char *declare(const struct observer *observer, u32 id, const char *declarator);

/* Whether the tag alone would not tell the type. */
static bool has_namesake(const struct observer *observer, u32 id)
{
	g_autofree char *parts = names_of_parts(observer->btf, id);
	u32 i, other;

	for (i = 0; i < ARRAY_SIZE(observer->indexes) && observer->indexes[i]; i++) {
		btf_for_each_named(other, observer->indexes[i], btf_type_name(observer->btf, id)) {
			const struct btf_type *found = btf__type_by_id(observer->btf, other);
			g_autofree char *others = other == id ? NULL : names_of_parts(observer->btf, other);

			if (others && btf_kind(found) == btf_kind(btf__type_by_id(observer->btf, id)) &&
			    *others && strcmp(parts, others))
				return true;
		}
	}
	return false;
}

static char *specify(const struct observer *observer, u32 id)
{
	const struct btf_type *type = btf__type_by_id(observer->btf, id);
	const char *name = btf_type_name(observer->btf, id);
	u16 kind = btf_general_kind(type);
	const char *keyword = kind == BTF_KIND_STRUCT ? "struct" : kind == BTF_KIND_UNION ? "union" : "enum";
	g_autofree char *parts = NULL;

	if (kind != BTF_KIND_STRUCT && kind != BTF_KIND_UNION && kind != BTF_KIND_ENUM)
		return g_strdup(id ? name : "void");
	if (!btf_is_forward(type) && (!*name || has_namesake(observer, id)))
		parts = names_of_parts(observer->btf, id);
	return g_strconcat(keyword, *name ? " " : "", name, parts ? " {" : NULL, parts, " }", NULL);
}

static char *declare_function(const struct observer *observer, const struct btf_type *type,
			      const char *declarator)
{
	g_autoptr(GString) text = g_string_new(declarator);
	u32 i;

	g_string_append(text, btf_vlen(type) ? "(" : "(void");
	for (i = 0; i < btf_vlen(type); i++) {
		u32 id = btf_params(type)[i].type;
		g_autofree char *parameter = id ? declare(observer, id, "") : g_strdup("...");

		g_string_append_printf(text, "%s%s", i ? ", " : "", parameter);
	}
	g_string_append_c(text, ')');
	return declare(observer, type->type, text->str);
}

static char *declare_qualified(const struct observer *observer, u32 id, const char *qualifiers,
			       const char *declarator)
{
	const struct btf_type *type = btf__type_by_id(observer->btf, id), *target;
	g_autofree char *text = NULL;

	if (btf_is_mod(type)) {
		const char *word = btf_is_const(type) ? "const " : btf_is_volatile(type) ? "volatile " : "";

		text = g_strconcat(qualifiers, strstr(qualifiers, word) ? "" : word, NULL);
		return declare_qualified(observer, type->type, text, declarator);
	}
	if (btf_is_array(type)) {
		text = g_strdup_printf(btf_array(type)->nelems ? "%s[%u]" : "%s[]", declarator,
				       btf_array(type)->nelems);
		return declare_qualified(observer, btf_array(type)->type, qualifiers, text);
	}
	if (btf_is_func_proto(type))
		return declare_function(observer, type, declarator);
	if (!btf_is_ptr(type)) {
		text = specify(observer, id);
		return g_strchomp(g_strconcat(qualifiers, text, " ", declarator, NULL));
	}
	for (id = type->type; btf_is_mod(target = btf__type_by_id(observer->btf, id));)
		id = target->type;
	text = g_strdup_printf(btf_is_array(target) || btf_is_func_proto(target) ? "(*%s%s)" : "*%s%s",
			       qualifiers, declarator);
	return declare(observer, type->type, text);
}

static char *declare(const struct observer *observer, u32 id, const char *declarator)
{
	return declare_qualified(observer, id, "", declarator);
}

/* An array's outermost length has a field of its own, since the configuration may choose it. */
static void print_variable(const struct observer *observer, u32 id, const struct object *object)
{
	const struct btf_type *type = btf__type_by_id(observer->btf, id);
	g_autoptr(GString) qualifiers = g_string_new(NULL);
	g_autofree char *text = NULL;
	s64 size;

	for (; btf_is_mod(type); type = btf__type_by_id(observer->btf, type->type))
		g_string_append(qualifiers, btf_is_const(type) ? "const " : btf_is_volatile(type) ? "volatile " : "");
	text = btf_is_array(type) ? declare_qualified(observer, btf_array(type)->type, qualifiers->str, "") :
				    declare(observer, id, "");
	printf("%s\t%c\t%s", object->name,
	       object->is_global ? g_ascii_toupper(object->storage) : object->storage, text);
	if (btf_is_array(type)) {
		size = btf__resolve_size(observer->btf, btf_array(type)->type);
		printf("\t[%u]", btf_array(type)->nelems);
		if (size > 0 && count_filled(object, size, btf_array(type)->nelems))
			printf("\t%u", count_filled(object, size, btf_array(type)->nelems));
	}
	putchar('\n');
}

static void print_rows(const char *holder, const char *member, const struct shape *shape, void *data)
{
	u32 i;

	printf("%s\t-\t%s.%s\tm\t", ((struct observer *)data)->owner, holder, member);
	for (i = 0; i < shape->rank; i++)
		printf("[%u]", shape->lengths[i]);
	putchar('\n');
}

/*
 * A name that is shared cannot be given a type, but is listed all the same: another configuration
 * may have just one of its variables. Frees @objects.
 */
static void observe(struct observer *observer, struct debug_model *model, struct objects *objects)
{
	const struct btf_index *index = observer->indexes[1] ?: observer->indexes[0];
	u32 i, id;

	observer->btf = debug_model_dict(model)->btf;
	for (i = 0; i < objects->all->len; i++) {
		const struct object *object = object_at(objects, i);

		btf_for_each_named(id, index, object->name) {
			if (!btf_is_var(btf__type_by_id(observer->btf, id)))
				continue;
			printf("%s\t%s\t", observer->owner, debug_model_source_of(model, id));
			print_variable(observer, btf__type_by_id(observer->btf, id)->type, object);
		}
	}
	visit_rows(observer->btf, print_rows, observer);
	objects_free(objects);
}

static struct debug_file *read_debug_file(struct graph *graph, const char *path)
{
	struct kctf_error error;
	int err;
	struct debug_file *file = debug_file_read(graph, path, g_get_num_processors(), &err, &error);

	if (!file)
		die("%s: %s", path, error.text);
	return file;
}

/* A module's debug file is a whole module. */
static void observe_module(struct observer *observer, struct graph *graph,
			   const struct debug_model *vmlinux, const char *path)
{
	struct debug_file *file = read_debug_file(graph, path);
	struct debug_model *model = debug_model_new(file, vmlinux);
	g_autoptr(GBytes) contents = file_unpack(path);
	g_autofree char *name = module_name_of(path);
	struct objects objects;

	observer->owner = name;
	observer->indexes[1] = btf_index_new(debug_model_dict(model)->btf);
	objects_of_module(&objects, bytes_of(contents));
	observe(observer, model, &objects);
	btf_index_free(observer->indexes[1]);
	debug_model_free(model);
	debug_file_free(file);
}

int main(int argc, char **argv)
{
	struct observer observer = { .owner = KCTF_VMLINUX_NAME };
	struct graph *graph = graph_new();
	const struct debug_identity *identity;
	const struct linked_symbols *symbols;
	struct debug_model *vmlinux;
	struct loaded_image image;
	struct debug_file *file;
	struct objects objects;
	GPtrArray *modules;
	u32 i;

	if (argc != 3)
		die("usage: observe VMLINUX MODULES");
	file = read_debug_file(graph, argv[1]);
	identity = debug_file_identity(file);
	vmlinux = debug_model_new(file, NULL);
	observer.indexes[0] = btf_index_new(debug_model_dict(vmlinux)->btf);
	symbols = symbol_table_linked(identity->symbols);
	image = loaded_image_of_file(symbols, bytes_of(file_unpack(argv[1])), &identity->origin.target);
	objects_of_kernel(&objects, symbols, &image, &identity->origin.target);
	observe(&observer, vmlinux, &objects);
	modules = find_modules(argv[2]);
	for (i = 0; i < modules->len; i++)
		observe_module(&observer, graph, vmlinux, modules->pdata[i]);
	return fflush(stdout) || ferror(stdout);
}
