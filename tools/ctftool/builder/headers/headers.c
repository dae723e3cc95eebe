// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Checks that the headers are the kernel's own, and takes the probe's answers into the model.
 * Headers declare much that a kernel does not have, so only its global symbols are asked about.
 */

#include "builder/debuginfo/debuginfo.h"
#include "builder/read/read.h"
#include "headers.h"
#include "probe.h"

struct kernel {
	struct dict_model *model;
	struct btf_index *index;
	GHashTable *exports;	/* a set, which stands in for a missing symbol table */
};

/* A symbol whose type has been imported, but not yet added. */
struct addition {
	const char *name;
	u32 type;
	u32 replaced;		/* the function that has a false prototype, or 0 */
};

/* Return: the string that a generated header gives @macro, for g_free(); or NULL. */
static char *generated_string(const char *kdir, const char *file, const char *macro)
{
	g_autofree char *path = g_build_filename(kdir, "include/generated", file, NULL);
	g_autofree char *text = NULL;
	const char *start, *end;

	if (!g_file_get_contents(path, &text, NULL, NULL) || !strstr(text, macro))
		return NULL;
	start = strchr(strstr(text, macro), '"');
	end = start ? strrchr(start + 1, '"') : NULL;
	return end ? g_strndup(start + 1, end - start - 1) : NULL;
}

/* Ubuntu's banner has a remark in brackets after the version. */
static bool is_version_in(const char *version, const char *banner)
{
	const char *rest = g_str_has_prefix(banner, version) ? banner + strlen(version) : NULL;

	return rest && (!*rest || (*rest == ' ' && rest[strspn(rest, " ")] == '('));
}

/* A distribution may rebuild a kernel under the same release, but its version then differs. */
static int check_identity(const char *kdir, const struct origin *origin, struct kctf_error *error)
{
	g_autofree char *release = generated_string(kdir, "utsrelease.h", "UTS_RELEASE");
	g_autofree char *version = generated_string(kdir, "utsversion.h", "UTS_VERSION");

	if (!g_file_test(kdir, G_FILE_TEST_IS_DIR))
		return kctf_fail(error, -ENOTDIR, "no such directory");
	if (!release)
		return kctf_fail(error, -ENOENT, "it has no include/generated/utsrelease.h; name the headers of a built kernel, such as /lib/modules/RELEASE/build");
	if (*origin->release && strcmp(release, origin->release))
		return kctf_fail(error, -ESTALE, "these headers are for Linux %s, not %s", release,
				 origin->release);
	if (version && *origin->version && !is_version_in(g_strchomp(version), origin->version))
		return kctf_fail(error, -ESTALE, "these headers are for another build of Linux %s: \"%s\", not \"%s\"",
				 release, version, origin->version);
	return 0;
}

/* Each line is a checksum, a symbol, its module and more, with tabs between. */
static GHashTable *read_exports(const char *kdir)
{
	GHashTable *exports = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autofree char *path = g_build_filename(kdir, "Module.symvers", NULL);
	g_autofree char *text = NULL;
	char *rest, *line;

	g_file_get_contents(path, &text, NULL, NULL);
	for (rest = text; (line = strsep(&rest, "\n"));) {
		g_auto(GStrv) fields = g_strsplit(line, "\t", 4);

		if (g_strv_length(fields) == 4 && !strcmp(fields[2], KCTF_VMLINUX_NAME))
			g_hash_table_add(exports, g_strdup(fields[1]));
	}
	return exports;
}

/* Return: the next function or variable of the name after @id, or the first if that is 0; or 0. */
static u32 next_symbol(const struct kernel *kernel, const char *name, u32 id)
{
	while ((id = btf_index_next(kernel->index, name, id))) {
		const struct btf_type *type = btf__type_by_id(kernel->model->btf, id);

		if (btf_is_func(type) || btf_is_var(type))
			break;
	}
	return id;
}

/* pahole writes "void f(void)" for a function in assembly. */
static bool may_be_false(const struct btf *btf, u32 symbol)
{
	const struct btf_type *record = btf__type_by_id(btf, symbol);
	const struct btf_type *type = btf__type_by_id(btf, record->type);

	return btf_is_func(record) && btf_is_func_proto(type) && !type->type && !btf_vlen(type);
}

/* Where a name is shared, the type that BTF has kept may be a static namesake's. */
static bool wants_symbol(const char *name, void *data)
{
	const struct kernel *kernel = data;
	u32 symbol = next_symbol(kernel, name, 0);

	if (!symbol_table_is_global(kernel->model->symbols, name) &&
	    !g_hash_table_contains(kernel->exports, name))
		return false;
	return !symbol || may_be_false(kernel->model->btf, symbol) ||
	       symbol_table_count(kernel->model->symbols, name) > 1;
}

static int check_layouts(const struct importer *importer, struct kctf_error *error)
{
	u32 id;

	for (id = 1; id < btf__type_cnt(importer->from->btf); id++) {
		if (importer_conflicts(importer, id))
			return kctf_fail(error, -ESTALE, "these headers are for another build: their struct %s is not the kernel's",
					 btf_type_name(importer->from->btf, id));
	}
	return 0;
}

static void clear_macro(void *macro)
{
	g_free(((struct macro *)macro)->name);
}

/* Return: what follows @prefix in the name of type @id's only enumerator; or NULL. */
static const char *answer_at(const struct btf *probe, u32 id, const char *prefix, u64 *answer)
{
	const struct btf_type *type = btf__type_by_id(probe, id);
	const char *name;

	if (!btf_is_enum64(type) || btf_vlen(type) != 1)
		return NULL;
	name = btf__name_by_offset(probe, btf_enum64(type)->name_off);
	*answer = btf_enum64_value(btf_enum64(type));
	return g_str_has_prefix(name, prefix) ? name + strlen(prefix) : NULL;
}

/* The probe asked in order of name. */
static GArray *collect_macros(const struct btf *probe)
{
	g_autoptr(GHashTable) forms = g_hash_table_new(g_str_hash, g_str_equal);
	GArray *macros = g_array_new(FALSE, FALSE, sizeof(struct macro));
	const char *name;
	u64 answer;
	u32 id;

	g_array_set_clear_func(macros, clear_macro);
	for (id = 1; id < btf__type_cnt(probe); id++) {
		name = answer_at(probe, id, PROBE_FORM, &answer);
		if (name && answer >> PROBE_FORM_SHIFT <= sizeof(u64))
			g_hash_table_insert(forms, (char *)name, GUINT_TO_POINTER(answer));
	}
	for (id = 1; id < btf__type_cnt(probe); id++) {
		u32 form;

		name = answer_at(probe, id, PROBE_VALUE, &answer);
		form = name ? GPOINTER_TO_UINT(g_hash_table_lookup(forms, name)) : 0;
		if (form)
			g_array_append_val(macros, ((struct macro) {
				g_strdup(name), answer, form >> PROBE_FORM_SHIFT,
				form & (BIT(PROBE_FORM_SHIFT) - 1),
			}));
	}
	return macros;
}

static void import_symbol(const struct kernel *kernel, struct importer *importer, const char *name,
			  u32 type, GArray *additions)
{
	struct addition addition = { name };
	u32 id = 0;

	while ((id = next_symbol(kernel, name, id))) {
		if (importer_alike(importer, type, btf__type_by_id(importer->to->btf, id)->type))
			return;
		if (may_be_false(importer->to->btf, id) &&
		    symbol_table_count(kernel->model->symbols, name) <= 1)
			addition.replaced = id;
	}
	addition.type = importer_add(importer, type);
	g_array_append_val(additions, addition);
}

static void add_symbols(struct btf *btf, const GArray *additions, GHashTable *percpu)
{
	u32 i;

	for (i = 0; i < additions->len; i++) {
		const struct addition *addition = &g_array_index(additions, struct addition, i);
		int id;

		if (addition->replaced) {
			((struct btf_type *)btf__type_by_id(btf, addition->replaced))->type =
				addition->type;
			continue;
		}
		/* The writer tells a function by its type. */
		id = btf__add_var(btf, addition->name, BTF_VAR_STATIC, addition->type);
		if (id < 0)
			die_of_no_memory();
		if (g_hash_table_contains(percpu, addition->name))
			model_mark_percpu(btf, id);
	}
}

static void take_rows(const char *holder, const char *member, const struct shape *shape, void *data)
{
	const struct kernel *kernel = data;
	struct member_place place;
	u32 id;

	btf_for_each_named(id, kernel->index, holder) {
		if (find_member_place(kernel->model->btf, id, member, &place) &&
		    flat_length(kernel->model, place) == (s64)shape_count(shape))
			restore_rows(kernel->model, place, shape);
	}
}

static void mark_percpu_pointers(struct dict_model *model, const GPtrArray *pairs)
{
	struct btf_index *index = btf_index_new(model->btf);
	struct member_place at;
	u32 i, id, type;

	for (i = 0; i < pairs->len; i += 2) {
		const char *holder = pairs->pdata[i], *name = pairs->pdata[i + 1];

		btf_for_each_named(id, index, *holder ? holder : name) {
			if (*holder && find_member_place(model->btf, id, name, &at)) {
				type = marked_as_percpu(model, model_member_type(model, at.holder, at.position));
				model_set_member_type(model, at.holder, at.position, type);
			} else if (!*holder && btf_is_var(btf__type_by_id(model->btf, id)) &&
				   symbol_table_count(model->symbols, name) <= 1) {
				type = marked_as_percpu(model, btf__type_by_id(model->btf, id)->type);
				((struct btf_type *)btf__type_by_id(model->btf, id))->type = type;
			}
		}
	}
	btf_index_free(index);
}

static int take_answers(const struct kernel *kernel, const struct dict_model *probe,
			const struct survey *survey, struct kctf_error *error)
{
	struct importer importer = { probe, kernel->model, kernel->index, U32_MAX };
	g_autoptr(GArray) additions = g_array_new(FALSE, FALSE, sizeof(struct addition));
	int err = check_layouts(&importer, error);
	u32 id;

	if (err)
		return err;
	importer_start(&importer);
	for (id = 1; id < btf__type_cnt(probe->btf); id++) {
		const struct btf_type *pointer = btf__type_by_id(probe->btf, id);
		const char *name = btf_type_name(probe->btf, id);

		if (!btf_is_var(pointer) || !g_str_has_prefix(name, PROBE_SYMBOL))
			continue;
		name += strlen(PROBE_SYMBOL);
		/* If the probe defines it, it is a header's static, not the kernel's symbol. */
		if (!symbol_table_count(probe->symbols, name))
			import_symbol(kernel, &importer, name,
				      btf__type_by_id(probe->btf, pointer->type)->type, additions);
	}
	importer_finish(&importer);
	add_symbols(kernel->model->btf, additions, survey->percpu);
	visit_rows(probe->btf, take_rows, (void *)kernel);
	mark_percpu_pointers(kernel->model, survey->percpu_pointers);
	kernel->model->macros = collect_macros(probe->btf);
	return 0;
}

static int read_object(const struct kernel *kernel, const char *object, const struct survey *survey,
		       struct kctf_error *error)
{
	struct graph *graph = graph_new();
	struct kctf_error cause;
	int err;
	struct debug_file *file = debug_file_read(graph, object, 1, &err, &cause);

	if (file) {
		struct debug_model *model = debug_model_new(file, NULL);

		err = take_answers(kernel, debug_model_dict(model), survey, error);
		debug_model_free(model);
	} else {
		kctf_error_set(error, "cannot read the object that Kbuild made: %s", cause.text);
	}
	debug_file_free(file);
	graph_free(graph);
	return err;
}

/* After a failure, nothing has been added. With -EIO or -EINTR, the headers are not to blame. */
int headers_add(const char *kdir, struct dict_model *vmlinux, struct origin *origin,
		struct kctf_error *error)
{
	struct kernel kernel = { vmlinux };
	struct probe probe = { .wants_symbol = wants_symbol, .data = &kernel };
	g_autofree char *object = NULL;
	int err = check_identity(kdir, origin, error);

	if (err)
		return err;
	kernel.index = btf_index_new(vmlinux->btf);
	kernel.exports = read_exports(kdir);
	probe.headers = list_headers();
	err = kbuild_start(&probe.kbuild, kdir, error);
	if (!err)
		err = probe_compile(&probe, &object, error);
	if (!err)
		err = read_object(&kernel, object, &probe.survey, error);
	if (!err)
		origin->sources |= KCTF_DETAILS_FROM_HEADERS;
	kbuild_finish(&probe.kbuild);
	survey_free(&probe.survey);
	g_ptr_array_unref(probe.headers);
	g_hash_table_unref(kernel.exports);
	btf_index_free(kernel.index);
	return err;
}
